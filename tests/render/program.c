#include "tests/render/program.h"

#include "driver/backend/host/host.h"
#include "tests/render/glsl_text.h"

#include <stdlib.h>
#include <unistd.h>

const char *const render_stage_names[STAGE_COUNT] = {"vert", "tesc", "tese", "geom", "frag", "comp"};

static const struct {
    const char *suffix;
    enum render_language language;
} suffixes[] = {{"", RENDER_GLSL}, {".glsl", RENDER_GLSL}, {".hlsl", RENDER_HLSL}, {".spv", RENDER_SPIRV}};

static bool needs_vulkan(struct arena *arena, const char *text)
{
    return source_find_match(arena, source_strip_comments(arena, text),
                             "layout *\\([^)]*\\b(set *=|push_constant|constant_id|input_attachment_index)|"
                             "\\bgl_(Vertex|Instance)Index\\b|\\buniform +(\\w+ +)?(sampler|texture2D) ");
}

struct render_program render_load_program(struct arena *arena, const char *stem)
{
    struct render_program program = {.stem = stem, .api = API_VULKAN};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct render_shader *shader = &program.shaders[stage];
        for (size_t i = 0; i < COUNT_OF(suffixes) && !shader->text; i++) {
            const char *path =
                arena_printf(arena, "%s.%s%s", stem, render_stage_names[stage], suffixes[i].suffix);
            if (!(shader->text = system_read_file(arena, path, &shader->size)))
                continue;
            shader->path = path;
            shader->entry = source_find_match(arena, shader->text, "^// entry: (\\w+)");
            program.language = suffixes[i].language;
            program.has_explicit_api |= program.language == RENDER_GLSL && needs_vulkan(arena, shader->text);
        }
    }
    return program;
}

static const char *get_stem(struct arena *arena, const char *path)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            const char *suffix = arena_printf(arena, ".%s%s", render_stage_names[stage], suffixes[i].suffix);
            if (has_suffix(path, suffix))
                return arena_copy(arena, path, strlen(path) - strlen(suffix));
        }
    return nullptr;
}

void render_find_programs(struct arena *arena, const char *path, struct render_programs *programs)
{
    struct render_program named = render_load_program(arena, path);
    if (render_count_stages(&named) > 0) {
        array_push(arena, programs, named);
        return;
    }
    struct render_string_list files = {};
    struct map seen = {.arena = arena};
    system_list_files(arena, path, &files);
    array_each (file, &files) {
        const char *stem = get_stem(arena, *file), *relative_path = *file + strlen(path);
        if (!stem || strstr(relative_path, "fixtures/") || strstr(relative_path, "rejected/") ||
            map_get(&seen, stem, strlen(stem)))
            continue;
        *map_get_slot(&seen, stem, strlen(stem)) = &seen;
        array_push(arena, programs, render_load_program(arena, stem));
    }
}

static void load_manifests(struct arena *arena, struct render_program *program)
{
    struct raw_file *manifests = arena_new(arena, struct raw_file, STAGE_COUNT + 1);
    for (int stage = 0; stage <= STAGE_COUNT; stage++) {
        struct raw_file file = {
            .name = stage == STAGE_COUNT
                        ? arena_printf(arena, "%s.json", program->stem)
                        : arena_printf(arena, "%s.%s.json", program->stem, render_stage_names[stage])};
        if ((file.bytes = system_read_file(arena, file.name, &file.size)) &&
            host_file_is_generated(file.bytes, file.size))
            manifests[program->manifest_count++] = file;
    }
    program->manifests = manifests;
}

struct render_program render_load_counterpart(struct arena *arena, const struct render_program *program,
                                              const char *directory)
{
    struct render_program counterpart = render_load_program(
        arena, arena_printf(arena, "%s/%s", directory, path_get_file_name(program->stem)));
    counterpart.has_explicit_api |= program->has_explicit_api;
    load_manifests(arena, &counterpart);
    for (int stage = 0; stage < STAGE_COUNT && counterpart.language == program->language; stage++)
        counterpart.shaders[stage].entry = program->shaders[stage].entry;
    return counterpart;
}

bool render_is_gl_program(const struct render_program *program)
{
    return program->language == RENDER_GLSL && !(program->has_explicit_api && program->api == API_VULKAN);
}

int render_count_stages(const struct render_program *program)
{
    int count = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        count += program->shaders[stage].text != nullptr;
    return count;
}

bool render_contains_text(const struct render_program *program, const char *text)
{
    for (const struct render_shader *shader = program->shaders; shader < program->shaders + STAGE_COUNT;
         shader++)
        if (shader->text && memmem(shader->text, shader->size, text, strlen(text)))
            return true;
    return false;
}

bool render_are_programs_equal(const struct render_program *a, const struct render_program *b)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct render_shader *left = &a->shaders[stage], *right = &b->shaders[stage];
        if (left->size != right->size || (left->size && memcmp(left->text, right->text, left->size) != 0))
            return false;
    }
    return true;
}

struct render_string_list render_get_option_values(struct arena *arena,
                                                   const struct render_string_list *options, const char *name)
{
    struct render_string_list values = {};
    const char *prefix = arena_printf(arena, "%s%s", name, has_prefix(name, "--") ? "=" : "");
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        if (are_strings_equal(option, name) && i + 1 < options->count)
            array_push(arena, &values, options->items[i + 1]);
        else if (has_prefix(option, prefix))
            array_push(arena, &values, option + strlen(prefix));
    }
    return values;
}

const char *render_get_option(struct arena *arena, const struct render_string_list *options, const char *name)
{
    struct render_string_list values = render_get_option_values(arena, options, name);
    return values.count ? values.items[values.count - 1] : nullptr;
}

const char *render_get_tool_path(struct arena *arena)
{
    const char *named = getenv("SHADERHONE");
    return system_resolve_path(arena, named ? named : BUILT_TOOL);
}

struct render_string_list render_build_command(struct arena *arena, const struct render_program *program,
                                               const char *command, const struct render_string_list *options)
{
    struct render_string_list arguments = {};
    string_list_add(arena, &arguments, render_get_tool_path(arena), command, nullptr);
    string_list_append(arena, &arguments, options);
    for (const struct render_shader *shader = program->shaders; shader < program->shaders + STAGE_COUNT;
         shader++) {
        if (!shader->text)
            continue;
        const char *name = path_get_file_name(shader->path);
        array_push(arena, &arguments,
                   shader->entry ? arena_printf(arena, "%s:%s", name, shader->entry) : name);
    }
    return arguments;
}

/* Returns the --api value that a user would pass for `program` because the source alone is ambiguous, or
 * null. */
static const char *get_explicit_api(const struct render_program *program,
                                    const struct render_string_list *options)
{
    if (program->language == RENDER_GLSL && !render_is_gl_program(program))
        return "vulkan";
    for (int stage = 0; stage < STAGE_COUNT && render_is_gl_program(program); stage++) {
        if (!program->shaders[stage].text || !string_list_contains(options, "--host"))
            continue;
        struct render_glsl_version version = source_parse_version(program->shaders[stage].text);
        if (version.stated)
            return version.es ? "gles" : "gl";
    }
    return nullptr;
}

struct render_program render_optimize_program(struct arena *arena, const struct render_program *program,
                                              const struct render_string_list *options, const char *directory,
                                              struct command_result *messages)
{
    struct render_string_list all_options = {};
    string_list_append(arena, &all_options, options);
    const char *api = get_explicit_api(program, options);
    if (api && !render_get_option(arena, options, "--api"))
        string_list_add(arena, &all_options, "--api", api, nullptr);
    string_list_add(arena, &all_options, "--rename", "-o",
                    arena_printf(arena, "%s/", system_resolve_path(arena, directory)), nullptr);
    struct render_string_list command = render_build_command(arena, program, "optimize", &all_options);
    struct command_result result =
        system_run_command(arena, system_get_directory(arena, program->stem), &command);
    if (messages)
        *messages = result;
    if (result.status != 0)
        arena_fail(arena, "the tool exited with status %d: %s", result.status,
                   *result.errors ? result.errors : result.output);
    return render_load_counterpart(arena, program, directory);
}
