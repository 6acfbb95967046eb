#include "driver/cli/batch.h"

#include "driver/cli/client.h"
#include "driver/cli/depfile.h"
#include "driver/cli/write.h"
#include "driver/support/names.h"

#include <errno.h>

struct task_runner {
    struct cli_batch *batch;
    struct cli_task *task;
    shaderhone_context *context;
    struct arena *arena;
    string_array includes;
    struct map included;
    struct include_reader include_reader;
};

static const char *copy_string(struct cli_batch *batch, const char *text)
{
    return text ? arena_printf(batch->arena, "%s", text) : nullptr;
}

void task_add_message(struct cli_batch *batch, struct cli_task *task, shaderhone_message message)
{
    shaderhone_result *result = &task->result;
    pthread_mutex_lock(&batch->lock);
    shaderhone_message *messages = arena_new(batch->arena, shaderhone_message, result->num_messages + 1);
    for (size_t i = 0; i < result->num_messages; i++)
        messages[i] = result->messages[i];
    message.file = copy_string(batch, message.file);
    message.text = copy_string(batch, message.text);
    pthread_mutex_unlock(&batch->lock);
    messages[result->num_messages++] = message;
    result->messages = messages;
    if (message.severity != SHADERHONE_ERROR)
        return;
    result->status = SHADERHONE_FAILED;
    result->num_outputs = result->num_findings = result->num_shaders = 0;
}

static void add_error(struct task_runner *runner, const char *file, const char *rule, const char *text)
{
    task_add_message(runner->batch, runner->task,
                     (shaderhone_message){SHADERHONE_ERROR, file, 0, text, rule});
}

/* Returns one canonical name for `path`, which `git apply` accepts: without "." and, unless a symbolic link
 * makes that wrong, without "directory/..". For diff it is also relative to the current directory. */
static const char *normalize_path(const struct task_runner *runner, const char *path)
{
    struct arena *arena = runner->arena;
    if (*path == '/' && runner->batch->plan.command == SHADERHONE_DIFF) {
        const char *current = os_resolve_path(arena, "."), *real = os_resolve_path(arena, path);
        if (!strncmp(real, current, strlen(current)) && real[strlen(current)] == '/')
            return real + strlen(current) + 1;
    }
    if (!strstr(path, "./") && !strstr(path, "//"))
        return path;
    string_array parts = {};
    for (const char *next = path; *(next += strspn(next, "/")); next += strcspn(next, "/")) {
        const char *part = arena_copy(arena, next, strcspn(next, "/"));
        if (!strcmp(part, "..") && parts.count && strcmp(parts.items[parts.count - 1], "..") != 0)
            parts.count--;
        else if (strcmp(part, ".") != 0)
            array_push(arena, &parts, part);
    }
    struct text normalized = {.arena = arena};
    array_each (part, &parts)
        text_printf(&normalized, "%s%s", normalized.size || *path == '/' ? "/" : "", *part);
    return os_is_same_file(path, text_get_string(&normalized)) ? text_get_string(&normalized) : path;
}

static bool read_include(void *user, const char *path, shaderhone_file *file)
{
    struct task_runner *runner = user;
    if (!read_include_file(&runner->include_reader, path, file))
        return false;
    const char *name = normalize_path(runner, arena_copy(runner->arena, path, strlen(path)));
    if (string_set_add(&runner->included, name))
        array_push(runner->arena, &runner->includes, name);
    file->name = name;
    return true;
}

static shaderhone_source read_source(struct task_runner *runner, const struct cli_input *input)
{
    shaderhone_file file = runner->batch->standard_input;
    file.name = "<stdin>";
    if (strcmp(input->path, "-") != 0) {
        struct text content = {.arena = runner->arena};
        int error = input->scan_error ? 0 : os_read_file(input->path, MAX_FILE_SIZE, &content);
        if (input->scan_error)
            add_error(runner, input->path, "input", input->scan_error);
        else if (error)
            add_error(runner, input->path, "input",
                      arena_printf(runner->arena, "cannot read: %s", os_describe_error(error)));
        file =
            (shaderhone_file){normalize_path(runner, input->path), text_get_string(&content), content.size};
    }
    return (shaderhone_source){file.name, file.data, file.size, input->stage, input->language, input->entry};
}

static void call_library(void *data)
{
    static shaderhone_result *(*const functions[])(shaderhone_context *, const shaderhone_source *, size_t,
                                                   const shaderhone_options *) = {
        [SHADERHONE_OPTIMIZE] = shaderhone_optimize,
        [SHADERHONE_DIFF] = shaderhone_diff,
        [SHADERHONE_CHECK] = shaderhone_check,
    };
    struct task_runner *runner = data;
    struct cli_batch *batch = runner->batch;
    struct cli_task *task = runner->task;
    ARRAY(shaderhone_source) sources = {};
    array_each (input, &task->inputs)
        array_push(runner->arena, &sources, read_source(runner, input));
    if (task->result.status != SHADERHONE_OK)
        return;

    shaderhone_options options = task->settings->options;
    options.include = read_include;
    options.include_user = runner;
    /* A fact or a name is unmatched only if it matches in no task. */
    options.allow_unmatched |= batch->plan.tasks.count > 1;
    if (batch->shared_packings.count && options.pack_attributes) {
        options.packings = batch->shared_packings.items;
        options.num_packings = batch->shared_packings.count;
    }
    if (task->symbol_stem)
        options.host_name = task->symbol_stem;
    task->library_result =
        functions[batch->plan.command](runner->context, sources.items, sources.count, &options);
    if (!task->library_result)
        arena_fail(runner->arena, "%s", os_describe_error(ENOMEM));
    task->result = *task->library_result;
    if (runner->include_reader.error)
        add_error(runner, task->inputs.items[0].path, "input", runner->include_reader.error);

    pthread_mutex_lock(&batch->lock);
    array_each (include, &runner->includes)
        array_push(batch->arena, &task->includes, copy_string(batch, *include));
    pthread_mutex_unlock(&batch->lock);
}

static void try_step(struct task_runner runner, void (*step)(void *), const char *rule)
{
    struct arena *arena = runner.arena = runner.included.arena = runner.include_reader.arena = arena_create();
    const char *failure = arena ? arena_try(arena, step, &runner) : os_describe_error(ENOMEM);
    if (failure)
        add_error(&runner, runner.task->inputs.items[0].path, rule, failure);
    arena_destroy(arena);
}

void task_free_result(struct cli_task *task)
{
    shaderhone_result_free(task->library_result);
    task->library_result = nullptr;
}

void task_run(struct cli_batch *batch, shaderhone_context *context, struct cli_task *task)
{
    task_free_result(task);
    task->result = (shaderhone_result){.command = batch->plan.command, .target = "generic"};
    task->includes.count = 0;
    try_step((struct task_runner){.batch = batch, .task = task, .context = context}, call_library, "input");
}

/* The plan protects the inputs, but does not know the includes or the names of the host files. */
static void check_replaceable(const struct task_runner *runner, const char *path,
                              const shaderhone_output *output)
{
    struct arena *arena = runner->arena;
    if (os_stat_file(path, nullptr) != OS_FILE)
        return;
    task_protect_includes(arena, runner->task, path);
    if (output->kind == SHADERHONE_OUTPUT_SHADER)
        return;
    struct text old = {.arena = arena};
    /* Build systems create empty files in advance. */
    if (os_read_file(path, MAX_FILE_SIZE, &old) ||
        (old.size && !shaderhone_is_host_file(old.bytes, old.size)))
        arena_fail(arena,
                   "%s was not generated by shaderhone, so it is not replaced; move it, or choose another "
                   "--host-name",
                   path);
}

static void write_outputs(void *data)
{
    struct task_runner *runner = data;
    const struct cli_task *task = runner->task;
    /* Otherwise the next build would treat the output as up to date without knowing its dependencies. */
    const char *depfile_error = depfile_check_task(runner->arena, task);
    if (depfile_error)
        arena_fail(runner->arena, "%s", depfile_error);
    ARRAY(shaderhone_file) files = {};
    const struct cli_input *input = task->inputs.items;
    each_of (output, &task->result, outputs) {
        if (output->kind == SHADERHONE_OUTPUT_IR)
            continue;
        const char *path;
        if (output->kind == SHADERHONE_OUTPUT_SHADER) {
            while (task_repeats_file(task, input))
                input++;
            path = input++->output;
        } else {
            const char *suffix = output->name + strlen(task->symbol_stem);
            path = task_get_host_path(
                runner->arena, task,
                arena_printf(runner->arena, "%s%s", task_get_host_stem(runner->arena, task), suffix));
        }
        check_replaceable(runner, path, output);
        array_push(runner->arena, &files, (shaderhone_file){path, output->data, output->size});
    }
    write_files(runner->arena, files.items, files.count);
}

void task_write_outputs(struct cli_batch *batch, struct cli_task *task)
{
    try_step((struct task_runner){.batch = batch, .task = task}, write_outputs, "output");
}
