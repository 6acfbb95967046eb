#include "driver/replay/replacements.h"

#include "passes/support/text.h"

#include <strings.h>

struct variant_request {
    struct replay *replay;
    const struct replay_program *sources;
    size_t variant;
};

static struct replay_source read_source(struct replay *replay, const struct replay_program *program,
                                        const struct replacement_file *file)
{
    if (file->is_spirv != program->is_spirv)
        arena_fail(replay->arena, "%s must be %s, as the captured program is", file->path,
                   program->is_spirv ? "SPIR-V with the suffix .spv" : "GLSL");
    /* Editors add a byte-order mark, which drivers reject. */
    size_t start = !file->is_spirv && file->size >= 3 && !memcmp(file->data, "\xef\xbb\xbf", 3) ? 3 : 0;
    const char *data = arena_copy(replay->arena, start ? file->data + start : file->data, file->size - start);
    if (!file->is_spirv && strlen(data) != file->size - start)
        arena_fail(replay->arena, "%s contains NUL bytes, as UTF-16 does; save it as UTF-8", file->path);
    return (struct replay_source){data, file->size - start, program->sources[file->stage].entry};
}

static struct replacement match_program(struct replay *replay, size_t index,
                                        const struct replacement_file *files, size_t file_count,
                                        bool *is_matched)
{
    const struct replay_program *program = &replay->programs.items[index];
    struct replacement replacement = {.program = index};
    const char *paths[STAGE_COUNT] = {};
    for (const struct replacement_file *file = files; file < files + file_count; file++) {
        if (file->stage == STAGE_COUNT || strcasecmp(file->program_name, program->name) != 0 ||
            !program->sources[file->stage].data)
            continue;
        if (paths[file->stage])
            arena_fail(replay->arena, "%s and %s replace the same shader", paths[file->stage], file->path);
        paths[file->stage] = file->path;
        is_matched[file - files] = true;
        struct replay_source source = read_source(replay, program, file);
        const struct replay_source *captured = &program->sources[file->stage];
        if (source.size == captured->size && !memcmp(source.data, captured->data, source.size))
            continue;
        replacement.sources[file->stage] = source;
        replacement.paths = replacement.paths
                                ? arena_printf(replay->arena, "%s, %s", replacement.paths, file->path)
                                : file->path;
    }
    return replacement;
}

struct replacement_set replacements_match(struct replay *replay, const struct replacement_file *files,
                                          size_t file_count)
{
    struct replacement_set set = {};
    bool *is_matched = arena_new(replay->arena, bool, file_count);
    for (size_t i = 0; i < replay->programs.count; i++) {
        struct replacement replacement = match_program(replay, i, files, file_count, is_matched);
        if (replacement.paths)
            array_push(replay->arena, &set.changed, replacement);
    }
    for (size_t i = 0; i < file_count; i++)
        if (!is_matched[i])
            array_push(replay->arena, &set.unmatched_paths, files[i].path);
    if (set.unmatched_paths.count == file_count)
        arena_fail(replay->arena, "no replacement matches a program of the capture; "
                                  "--save-shaders writes the programs under the expected names");
    return set;
}

static void compile_variant(void *data)
{
    struct variant_request *request = data;
    request->variant = request->replay->backend->add_variant(request->replay, request->sources);
}

size_t replacements_add_variant(struct replay *replay, const struct replacement *replacements, size_t count)
{
    struct replay_program *sources = arena_new(replay->arena, struct replay_program, replay->programs.count);
    for (size_t i = 0; i < replay->programs.count; i++)
        sources[i] = (struct replay_program){.name = replay->programs.items[i].name,
                                             .is_spirv = replay->programs.items[i].is_spirv};
    for (size_t i = 0; i < count; i++)
        memcpy(sources[replacements[i].program].sources, replacements[i].sources, sizeof sources->sources);
    struct variant_request request = {.replay = replay, .sources = sources};
    const char *failure = arena_try(replay->arena, compile_variant, &request);
    if (!failure)
        return request.variant;
    for (size_t i = 0; i < count; i++)
        if (strstr(failure, sources[replacements[i].program].name))
            arena_fail(replay->arena, "%s: %s", replacements[i].paths, failure);
    arena_fail(replay->arena, "%s", failure);
}
