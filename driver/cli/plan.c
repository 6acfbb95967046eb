#include "driver/cli/plan.h"

#include "driver/support/names.h"

#include <ctype.h>

struct task_planner {
    struct cli_session *session;
    struct arena *arena;
    struct cli_plan plan;
    struct map inputs;  /* the path of each file that the run reads, by struct os_file_id */
    struct map outputs; /* a description of each file that it writes, by real path */
};

/* Collects the inputs of one command line or job. */
struct input_scanner {
    struct task_planner *planner;
    const struct cli_settings *settings;
    cli_input_array inputs;
    bool has_directory;
    struct os_file_id output_id; /* zero if the output does not exist */
};

struct directory_ancestor {
    const struct directory_ancestor *parent;
    struct os_file_id id;
};

static void add_input(struct input_scanner *scanner, struct cli_input input, const char *relative)
{
    const struct cli_settings *settings = scanner->settings;
    shaderhone_identity identity = shaderhone_identify(input.path);
    input.entry = input.entry ? input.entry : settings->entry;
    input.stage = input.stage ? input.stage : settings->stage ? settings->stage : identity.stage;
    input.language = settings->language ? settings->language : identity.language;
    input.relative_path = relative;
    array_push(scanner->planner->arena, &scanner->inputs, input);
}

/* A file without a stage suffix counts as an include, unless the options give a stage or an entry. */
static bool is_shader(const struct cli_settings *settings, const char *name)
{
    shaderhone_identity identity = shaderhone_identify(name);
    return identity.stage || identity.language == SHADERHONE_SPIRV ||
           (identity.language && (settings->stage || settings->entry));
}

static void add_directory(struct input_scanner *scanner, const char *path, const char *relative,
                          const struct directory_ancestor *current)
{
    struct arena *arena = scanner->planner->arena;
    string_array names = {};
    int error = os_list_directory(arena, path, &names);
    if (error)
        add_input(scanner, (struct cli_input){.path = path, .scan_error = os_describe_error(error)},
                  *relative ? relative : path_get_file_name(path));
    array_each (name, &names) {
        const char *child = path_join(arena, strcmp(path, ".") ? path : "", *name);
        struct directory_ancestor next = {.parent = current};
        if (os_stat_file(child, &next.id) != OS_DIRECTORY) {
            if (is_shader(scanner->settings, *name))
                add_input(scanner, (struct cli_input){.path = child}, path_join(arena, relative, *name));
            continue;
        }
        bool skip = !memcmp(&next.id, &scanner->output_id, sizeof next.id);
        for (const struct directory_ancestor *ancestor = current; ancestor; ancestor = ancestor->parent)
            skip |= !memcmp(&next.id, &ancestor->id, sizeof next.id);
        if (!skip)
            add_directory(scanner, child, path_join(arena, relative, *name), &next);
    }
}

/* Removes a final ":WORD" from `*path` and returns WORD, unless a file has that exact name. */
static const char *split_suffix(struct arena *arena, const char **path)
{
    const char *colon = strrchr(*path, ':');
    if (!colon || colon == *path || !colon[1] || os_stat_file(*path, nullptr) != OS_MISSING)
        return nullptr;
    for (const char *character = colon + 1; *character; character++)
        if (!isalnum((unsigned char)*character) && *character != '_')
            return nullptr;
    *path = arena_copy(arena, *path, (size_t)(colon - *path));
    return colon + 1;
}

static void add_operand(struct input_scanner *scanner, const char *operand)
{
    struct arena *arena = scanner->planner->arena;
    struct cli_input input = {.path = operand};
    input.entry = split_suffix(arena, &input.path);
    const char *previous = input.entry ? split_suffix(arena, &input.path) : nullptr;
    if (previous) {
        for (int stage = 1; stage_suffixes[stage]; stage++)
            if (!strcmp(input.entry, stage_suffixes[stage]))
                input.stage = (shaderhone_stage)stage;
        if (!input.stage)
            arena_fail(arena, "in '%s', the stage must be vert, tesc, tese, geom, frag or comp", operand);
        input.entry = previous;
    }
    struct directory_ancestor root = {};
    if (!strcmp(input.path, "-") || os_stat_file(input.path, &root.id) != OS_DIRECTORY) {
        add_input(scanner, input, path_get_file_name(input.path));
        return;
    }
    if (input.entry)
        arena_fail(arena, "%s is a directory; name the entry point of its files with -E", input.path);
    size_t initial_count = scanner->inputs.count;
    scanner->has_directory = true;
    add_directory(scanner, input.path, "", &root);
    if (scanner->inputs.count == initial_count)
        add_input(scanner,
                  (struct cli_input){.path = input.path, .scan_error = "no shaders in this directory"},
                  path_get_file_name(input.path));
}

cli_input_array plan_scan_operand(struct cli_session *session, const struct cli_settings *settings,
                                  const char *operand, const char *excluded)
{
    struct task_planner planner = {.session = session, .arena = session->arena};
    struct input_scanner scanner = {.planner = &planner, .settings = settings};
    if (excluded)
        os_stat_file(excluded, &scanner.output_id);
    add_operand(&scanner, operand);
    return scanner.inputs;
}

static const char *get_translated_name(struct arena *arena, const struct cli_input *input,
                                       shaderhone_language emit)
{
    if (!emit || emit == input->language)
        return input->relative_path;
    const char *stem =
        arena_copy(arena, input->relative_path, shaderhone_identify(input->relative_path).stem_size);
    const char *suffix = emit == SHADERHONE_HLSL ? ".hlsl" : emit == SHADERHONE_SPIRV ? ".spv" : ".glsl";
    if (!input->stage)
        return arena_printf(arena, "%s%s", stem, suffix);
    return arena_printf(arena, "%s.%s%s", stem, stage_suffixes[input->stage],
                        emit == SHADERHONE_GLSL ? "" : suffix);
}

static void choose_outputs(struct input_scanner *scanner)
{
    struct arena *arena = scanner->planner->arena;
    const struct cli_settings *settings = scanner->settings;
    const char *output = settings->output;
    if (!output && !settings->in_place)
        arena_fail(arena, "optimize needs -o with a directory or a file, or --in-place");
    bool has_many = scanner->has_directory;
    array_each (input, &scanner->inputs)
        has_many |= strcmp(input->path, scanner->inputs.items[0].path) != 0;
    enum os_file_kind kind = !output                ? OS_MISSING
                             : !strcmp(output, "-") ? OS_DEVICE
                                                    : os_stat_file(output, nullptr);
    if (has_many && (kind == OS_FILE || kind == OS_DEVICE))
        arena_fail(arena, "there are several inputs, so -o must name a directory, not '%s'", output);
    if (kind == OS_DEVICE && settings->options.host)
        arena_fail(arena, "--host writes several files, so -o must name a file or a directory");
    bool to_directory = output && (has_many || kind == OS_DIRECTORY || output[strlen(output) - 1] == '/');
    array_each (input, &scanner->inputs) {
        const char *translated = get_translated_name(arena, input, settings->options.emit);
        const char *name = settings->rename ? translated : input->relative_path;
        if (!output && translated != input->relative_path)
            arena_fail(arena, "--emit changes the language of %s, so it needs -o", input->path);
        if (to_directory && !strcmp(input->path, "-"))
            arena_fail(arena, "standard input has no name, so -o must name a file");
        input->output = to_directory ? path_join(arena, output, name) : output ? output : input->path;
    }
}

static void register_output(struct task_planner *planner, const char *path, const char *source)
{
    const char *real = strcmp(path, "-") ? os_resolve_path(planner->arena, path) : path;
    void **slot = map_get_slot(&planner->outputs, real, strlen(real));
    if (*slot)
        arena_fail(planner->arena, "%s and %s would both be written to %s", (const char *)*slot, source,
                   path);
    *slot = (void *)source;
}

static void register_input(struct task_planner *planner, const char *path)
{
    struct os_file_id id;
    if (os_stat_file(path, &id) == OS_FILE)
        *map_get_slot(&planner->inputs, &id, sizeof id) = (void *)path;
}

/* Inputs with equal keys share a task: the entry points of one file, or the stages of one program. */
static const char *make_task_key(struct arena *arena, const struct cli_settings *settings,
                                 const struct cli_input *input)
{
    const shaderhone_options *options = &settings->options;
    if (input->scan_error || !(options->link || options->host || options->emit || options->reorder_position))
        return input->path;
    const char *name = input->output ? input->output : input->path;
    return arena_printf(arena, "%d%.*s", input->language, (int)shaderhone_identify(name).stem_size, name);
}

static void add_to_task(struct task_planner *planner, struct cli_task *task, const struct cli_input *input)
{
    array_each (other, &task->inputs)
        if (!strcmp(other->path, input->path) &&
            !strcmp(other->entry ? other->entry : "main", input->entry ? input->entry : "main"))
            return;
    array_push(planner->arena, &task->inputs, *input);
    register_input(planner, input->path);
    if (input->output && !input->scan_error &&
        !task_repeats_file(task, &task->inputs.items[task->inputs.count - 1]))
        register_output(planner, input->output, input->path);
}

bool task_repeats_file(const struct cli_task *task, const struct cli_input *input)
{
    for (const struct cli_input *previous = task->inputs.items; previous < input; previous++)
        if (!strcmp(previous->path, input->path))
            return true;
    return false;
}

void task_protect_includes(struct arena *arena, const struct cli_task *task, const char *path)
{
    array_each (include, &task->includes)
        if (os_is_same_file(path, *include))
            arena_fail(arena, "writing %s would overwrite a file that %s includes", path,
                       task->inputs.items[0].path);
}

const char *task_get_host_stem(struct arena *arena, const struct cli_task *task)
{
    if (task->settings->options.host_name)
        return task->settings->options.host_name;
    const struct cli_input *first = &task->inputs.items[0];
    const char *name = path_get_file_name(first->output ? first->output : first->path);
    return arena_copy(arena, name, shaderhone_identify(name).stem_size);
}

const char *task_add_stage_suffix(struct arena *arena, const struct cli_task *task, const char *stem)
{
    return task->inputs.count == 1
               ? arena_printf(arena, "%s.%s", stem, stage_suffixes[task->inputs.items[0].stage])
               : stem;
}

const char *task_get_host_path(struct arena *arena, const struct cli_task *task, const char *name)
{
    const char *output = task->inputs.items[0].output;
    return arena_printf(arena, "%.*s%s", (int)(path_get_file_name(output) - output), output, name);
}

static void register_host_files(struct task_planner *planner, const struct cli_task *task)
{
    struct arena *arena = planner->arena;
    const struct cli_input *first = &task->inputs.items[0];
    const char *name = task_add_stage_suffix(arena, task, task_get_host_stem(arena, task));
    register_output(planner, task_get_host_path(arena, task, arena_printf(arena, "%s.json", name)),
                    arena_printf(arena, "the manifest of %s", first->path));
}

static void add_tasks(struct input_scanner *scanner)
{
    struct task_planner *planner = scanner->planner;
    struct map tasks = {.arena = planner->arena};
    size_t first = planner->plan.tasks.count;
    array_each (input, &scanner->inputs) {
        const char *key = make_task_key(planner->arena, scanner->settings, input);
        struct cli_task *task = map_get_or_create(&tasks, key, strlen(key), sizeof *task);
        if (!task->settings)
            array_push(planner->arena, &planner->plan.tasks, task);
        task->settings = scanner->settings;
        add_to_task(planner, task, input);
    }
    if (planner->plan.command == SHADERHONE_OPTIMIZE && scanner->settings->options.host)
        for (size_t i = first; i < planner->plan.tasks.count; i++)
            register_host_files(planner, planner->plan.tasks.items[i]);
}

static void add_job(void *data, const struct cli_settings *settings)
{
    struct task_planner *planner = data;
    struct input_scanner scanner = {.planner = planner, .settings = settings};
    bool is_optimize = planner->plan.command == SHADERHONE_OPTIMIZE;
    char *error = shaderhone_validate_options(&settings->options);
    if (error) {
        arena_defer(planner->arena, shaderhone_free, error);
        arena_fail(planner->arena, "%s", error);
    }
    if (!settings->operands.count)
        arena_fail(planner->arena, "no input given");
    if (!is_optimize && (settings->in_place || settings->depfile))
        arena_fail(planner->arena, "--in-place and --depfile are only for optimize");
    each_of (file, &settings->options, facts)
        register_input(planner, file->name);
    if (settings->output)
        os_stat_file(settings->output, &scanner.output_id);
    array_each (operand, &settings->operands) {
        if (**operand != '@') {
            add_operand(&scanner, *operand);
            continue;
        }
        if (settings->job_list)
            arena_fail(planner->arena, "a job list cannot name another");
        register_input(planner, *operand + 1);
        job_list_read(planner->session, *operand + 1, settings, add_job, planner);
    }
    if (scanner.inputs.count && !settings->depfile && (settings->depfile_target || settings->depfile_reader))
        arena_fail(planner->arena, "--depfile-target and --depfile-for need --depfile");
    if (is_optimize && scanner.inputs.count)
        choose_outputs(&scanner);
    add_tasks(&scanner);
}

/* Calls arena_fail if `path` is an input other than `replaceable`, which may be null. */
static void protect_inputs(struct task_planner *planner, const char *path, const char *replaceable)
{
    struct os_file_id id;
    if (!path || !strcmp(path, "-") || os_stat_file(path, &id) != OS_FILE)
        return;
    const char *input = map_get(&planner->inputs, &id, sizeof id);
    if (input && !(replaceable && os_is_same_file(replaceable, path)))
        arena_fail(planner->arena, "writing %s would overwrite the input %s%s", path, input,
                   replaceable || planner->plan.command != SHADERHONE_OPTIMIZE ? ""
                                                                               : "; --in-place allows that");
}

struct cli_plan plan_create(struct cli_session *session, shaderhone_command command,
                            const struct cli_settings *settings)
{
    struct arena *arena = session->arena;
    struct task_planner planner = {session, arena, {.command = command}, {.arena = arena}, {.arena = arena}};
    add_job(&planner, settings);
    if (command != SHADERHONE_OPTIMIZE)
        protect_inputs(&planner, settings->output, nullptr);
    struct map depfiles = {.arena = arena};
    array_each (task, &planner.plan.tasks) {
        const struct cli_settings *job = (*task)->settings;
        array_each (input, &(*task)->inputs)
            protect_inputs(&planner, input->output, job->in_place ? input->path : nullptr);
        if (job->depfile && string_set_add(&depfiles, job->depfile)) {
            protect_inputs(&planner, job->depfile, "");
            register_output(&planner, job->depfile, "the depfile");
        }
    }
    assign_symbol_stems(arena, &planner.plan);
    return planner.plan;
}
