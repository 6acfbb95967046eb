#include "driver/cli/pairs.h"

#include "driver/cli/plan.h"
#include "driver/support/names.h"

struct pair_reader {
    struct cli_session *session;
    struct arena *arena;
    const struct cli_settings *settings;
    struct program_pairs pairs;
    struct map names;       /* the set of the pairs' names */
    struct map after_files; /* struct cli_input, by make_key with and without the language */
};

static const char *get_stem(struct arena *arena, const char *path)
{
    return arena_copy(arena, path, shaderhone_identify(path).stem_size);
}

static const char *make_key(struct arena *arena, const struct cli_input *input, bool has_language)
{
    return has_language ? arena_printf(arena, "f%s", input->relative_path)
                        : arena_printf(arena, "%d%s", input->stage, get_stem(arena, input->relative_path));
}

static void set_error(struct program_pair *pair, const char *file, const char *text)
{
    if (!pair->error.text)
        pair->error = (shaderhone_message){SHADERHONE_ERROR, file, 0, text, "input"};
}

static shaderhone_file read_file(const struct pair_reader *reader, struct program_pair *pair,
                                 const char *path)
{
    if (!strcmp(path, "-")) {
        shaderhone_file file = session_read_file(reader->session, path);
        return (shaderhone_file){"<stdin>", file.data, file.size};
    }
    struct text content = {.arena = reader->arena};
    int error = os_read_file(path, MAX_FILE_SIZE, &content);
    if (error)
        set_error(pair, path, arena_printf(reader->arena, "cannot read: %s", os_describe_error(error)));
    return (shaderhone_file){path, text_get_string(&content), content.size};
}

static void add_manifest(const struct pair_reader *reader, struct program_pair *pair,
                         struct paired_variant *variant, const char *stem)
{
    const char *path = arena_printf(reader->arena, "%s.json", stem);
    array_each (manifest, &variant->manifests)
        if (!strcmp(manifest->name, path))
            return;
    if (os_stat_file(path, nullptr) != OS_FILE)
        return;
    shaderhone_file file = read_file(reader, pair, path);
    if (shaderhone_is_host_file(file.data, file.size))
        array_push(reader->arena, &variant->manifests, file);
}

static void add_source(const struct pair_reader *reader, struct program_pair *pair,
                       struct paired_variant *variant, const struct cli_input *input)
{
    struct arena *arena = reader->arena;
    if (input->scan_error)
        set_error(pair, input->path, input->scan_error);
    shaderhone_file file = read_file(reader, pair, input->path);
    /* Without --rename, --emit spirv keeps the name of the source. */
    bool is_spirv = file.size >= 4 && !memcmp(file.data, &(uint32_t){0x07230203}, 4);
    array_push(arena, &variant->sources,
               (shaderhone_source){file.name, file.data, file.size, input->stage,
                                   is_spirv ? SHADERHONE_SPIRV : input->language, input->entry});
    const char *host_name = reader->settings->options.host_name, *path = input->path;
    const char *stem =
        host_name ? arena_printf(arena, "%.*s%s", (int)(path_get_file_name(path) - path), path, host_name)
                  : get_stem(arena, path);
    add_manifest(reader, pair, variant, stem);
    add_manifest(reader, pair, variant, arena_printf(arena, "%s.%s", stem, stage_suffixes[input->stage]));
}

/* Returns whether `input` is a further stage of the program in `pair`. */
static bool is_further_stage(struct arena *arena, const struct program_pair *pair,
                             const struct cli_input *input)
{
    array_each (source, &pair->before.sources)
        if (!source->stage || !input->stage || source->stage == input->stage ||
            source->stage == SHADERHONE_STAGE_COMPUTE || input->stage == SHADERHONE_STAGE_COMPUTE ||
            source->language != input->language ||
            strcmp(get_stem(arena, source->name), get_stem(arena, input->path)) != 0)
            return false;
    return true;
}

static struct program_pair *get_pair(struct pair_reader *reader, const struct cli_input *input)
{
    struct arena *arena = reader->arena;
    const char *name = get_stem(arena, input->relative_path);
    for (size_t i = reader->pairs.count; map_get(&reader->names, name, strlen(name)) && i--;)
        if (is_further_stage(arena, &reader->pairs.items[i], input))
            return &reader->pairs.items[i];
    struct program_pair pair = {.name = string_set_add(&reader->names, name) ? name : input->relative_path};
    const char *uniforms = arena_printf(arena, "%s.uniforms", get_stem(arena, input->path));
    if (os_stat_file(uniforms, nullptr) == OS_FILE)
        pair.uniforms = read_file(reader, &pair, uniforms);
    array_push(arena, &reader->pairs, pair);
    return &reader->pairs.items[reader->pairs.count - 1];
}

/* With --link, the stages of a program work only together, so a file brings those beside it. */
static void add_other_stages(const struct pair_reader *reader, cli_input_array *inputs)
{
    struct arena *arena = reader->arena;
    struct cli_input file = inputs->items[0];
    const char *directory = arena_copy(arena, file.path, (size_t)(path_get_file_name(file.path) - file.path));
    string_array names = {};
    os_list_directory(arena, *directory ? directory : ".", &names);
    array_each (name, &names) {
        shaderhone_identity identity = shaderhone_identify(*name);
        if (identity.stage && identity.stage != file.stage && identity.stage != SHADERHONE_STAGE_COMPUTE &&
            identity.language == shaderhone_identify(file.path).language &&
            !strcmp(get_stem(arena, *name), get_stem(arena, file.relative_path)))
            array_push(arena, inputs,
                       (struct cli_input){path_join(arena, directory, *name), reader->settings->entry,
                                          identity.stage, file.language, .relative_path = *name});
    }
}

static cli_input_array scan_operand(const struct pair_reader *reader, const struct cli_settings *settings,
                                    const char *operand, const char *other_operand)
{
    if (*operand == '@')
        arena_fail(reader->arena, "verify and bench take no job list");
    cli_input_array inputs = plan_scan_operand(reader->session, settings, operand, other_operand);
    if (settings->options.link && os_stat_file(operand, nullptr) != OS_DIRECTORY)
        add_other_stages(reader, &inputs);
    return inputs;
}

static void index_after_files(struct pair_reader *reader, const cli_input_array *before, const char *operand)
{
    struct arena *arena = reader->arena;
    const char *before_operand = reader->settings->operands.items[0];
    bool is_directory = os_stat_file(operand, nullptr) == OS_DIRECTORY;
    if (!is_directory && os_stat_file(before_operand, nullptr) == OS_DIRECTORY)
        arena_fail(arena, "%s is a directory, but %s is not", before_operand, operand);
    struct cli_settings settings = *reader->settings;
    settings.language = SHADERHONE_LANGUAGE_AUTO;
    /* A file whose name has no stage is not an include if BEFORE names its entry point. */
    settings.entry = before->items[0].entry;
    cli_input_array after = scan_operand(reader, &settings, operand, before_operand);
    array_each (input, &after) {
        if (input->entry == settings.entry)
            input->entry = nullptr;
        if (!is_directory && input == after.items)
            input->relative_path = before->items[0].relative_path;
        else if (!is_directory)
            input->relative_path =
                arena_printf(arena, "%s.%s", get_stem(arena, before->items[0].relative_path),
                             stage_suffixes[input->stage]);
        for (int has_language = 0; has_language < 2; has_language++) {
            const char *key = make_key(arena, input, has_language);
            *map_get_slot(&reader->after_files, key, strlen(key)) = input;
        }
    }
}

static void add_counterpart(const struct pair_reader *reader, struct program_pair *pair,
                            const struct cli_input *before)
{
    const char *key = make_key(reader->arena, before, true),
               *stage_key = make_key(reader->arena, before, false);
    const struct cli_input *found = map_get(&reader->after_files, key, strlen(key));
    found = found ? found : map_get(&reader->after_files, stage_key, strlen(stage_key));
    if (!found) {
        set_error(pair, before->path,
                  arena_printf(reader->arena, "%s has no such shader", reader->settings->operands.items[1]));
        return;
    }
    struct cli_input after = *found;
    after.stage = after.stage ? after.stage : before->stage;
    if (!after.language || after.language == shaderhone_identify(before->path).language)
        after.language = before->language;
    add_source(reader, pair, &pair->after, &after);
    shaderhone_source *source = &pair->after.sources.items[pair->after.sources.count - 1];
    if (!source->entry && source->language == before->language)
        source->entry = before->entry;
}

struct program_pairs pairs_read(struct cli_session *session, const struct cli_settings *settings)
{
    struct arena *arena = session->arena;
    struct pair_reader reader = {session, arena, settings, .names.arena = arena, .after_files.arena = arena};
    const char *after_operand = settings->operands.count > 1 ? settings->operands.items[1] : nullptr;
    cli_input_array before = scan_operand(&reader, settings, settings->operands.items[0], after_operand);
    if (after_operand)
        index_after_files(&reader, &before, after_operand);
    array_each (input, &before) {
        struct program_pair *pair = get_pair(&reader, input);
        add_source(&reader, pair, &pair->before, input);
        if (after_operand)
            add_counterpart(&reader, pair, input);
    }
    return reader.pairs;
}
