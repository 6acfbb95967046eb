#include "driver/cli/batch.h"

#include "driver/cli/client.h"
#include "driver/cli/depfile.h"
#include "driver/cli/write.h"

static void print_results(struct cli_batch *batch, const shaderhone_result *const *results, size_t count,
                          shaderhone_format format, FILE *stream)
{
    if (print_report(batch->settings, results, count, format, stream))
        return;
    batch->failed = true;
    fputs("shaderhone: error: out of memory\n", stderr);
}

static void print_result(struct cli_batch *batch, const shaderhone_result *result)
{
    batch->failed |= result->status != SHADERHONE_OK;
    each_of (finding, result, findings)
        batch->has_findings |= finding->kind == SHADERHONE_ADVICE || finding->num_edits;
    each_of (shader, result, shaders)
        batch->has_changes |= shader->changed;
    each_of (output, result, outputs)
        if (output->kind == SHADERHONE_OUTPUT_IR)
            fprintf(stderr, "%s:\n%s", output->name, output->data);
    if (result->num_messages)
        print_results(batch, &result, 1, SHADERHONE_FORMAT_MESSAGES, stderr);
    if (batch->is_streaming && (!batch->settings->quiet || result->command == SHADERHONE_CHECK))
        print_results(batch, &result, 1, SHADERHONE_FORMAT_TEXT, batch->report_stream);
}

static void finish_task(struct cli_batch *batch, struct cli_task *task)
{
    pthread_mutex_lock(&batch->lock);
    task->is_done = true;
    batch->finished_count++;
    if (batch->shows_progress)
        fputs("\r\033[K", stderr);
    while (batch->writes_early && batch->printed_count < batch->plan.tasks.count &&
           batch->plan.tasks.items[batch->printed_count]->is_done) {
        struct cli_task *next = batch->plan.tasks.items[batch->printed_count++];
        unmatched_collect(&batch->unmatched, next);
        print_result(batch, &next->result);
        if (batch->is_streaming)
            task_free_result(next);
    }
    if (batch->shows_progress && batch->finished_count < batch->plan.tasks.count)
        fprintf(stderr, "[%zu/%zu]", batch->finished_count, batch->plan.tasks.count);
    pthread_mutex_unlock(&batch->lock);
}

static void *run_task_thread(void *data)
{
    struct cli_batch *batch = data;
    /* A context for each thread keeps the worker that has compiled the thread's GLSL versions. */
    shaderhone_context *context = create_context(batch->settings);
    for (uint64_t warm_versions = 0;;) {
        pthread_mutex_lock(&batch->lock);
        struct cli_task *task = schedule_take(&batch->schedule, &warm_versions);
        pthread_mutex_unlock(&batch->lock);
        if (!task)
            break;
        task_run(batch, context, task);
        if (batch->writes_early && batch->plan.command == SHADERHONE_OPTIMIZE)
            task_write_outputs(batch, task);
        finish_task(batch, task);
    }
    shaderhone_context_destroy(context);
    return nullptr;
}

static void run_tasks(struct cli_batch *batch)
{
    size_t thread_count = count_threads(batch->settings, batch->plan.tasks.count);
    batch->schedule = schedule_create(batch->arena, &batch->plan, thread_count);
    batch->finished_count = 0;
    run_threads(thread_count, run_task_thread, batch);
}

/* Runs the tasks again with the union of the vertex layouts that they chose separately. */
static void share_packing(struct cli_batch *batch)
{
    array_each (task, &batch->plan.tasks)
        each_of (output, &(*task)->result, outputs)
            if (output->kind == SHADERHONE_OUTPUT_MANIFEST)
                array_push(batch->arena, &batch->shared_packings,
                           (shaderhone_file){arena_printf(batch->arena, "%s", output->name),
                                             arena_copy(batch->arena, output->data, output->size),
                                             output->size});
    run_tasks(batch);
}

/* Does the work that needs the results of all tasks. Returns the messages on the run as a whole. */
static shaderhone_result finish_batch(struct cli_batch *batch)
{
    if (batch->writes_early)
        return unmatched_make_result(&batch->unmatched, batch->plan.command);
    if (batch->settings->share_packing)
        share_packing(batch);
    if (batch->plan.command == SHADERHONE_DIFF)
        patches_reconcile(batch);
    array_each (task, &batch->plan.tasks)
        unmatched_collect(&batch->unmatched, *task);
    shaderhone_result run_result = unmatched_make_result(&batch->unmatched, batch->plan.command);
    if (batch->settings->apply && run_result.status == SHADERHONE_OK)
        patches_apply(batch);
    array_each (task, &batch->plan.tasks) {
        if (run_result.status != SHADERHONE_OK)
            (*task)->result.num_outputs = (*task)->result.num_findings = (*task)->result.num_shaders = 0;
        if (batch->plan.command == SHADERHONE_OPTIMIZE)
            task_write_outputs(batch, *task);
        print_result(batch, &(*task)->result);
    }
    return run_result;
}

static void write_final_report(struct cli_batch *batch, const shaderhone_result *run_result)
{
    const struct cli_settings *settings = batch->settings;
    shaderhone_command command = batch->plan.command;
    ARRAY(const shaderhone_result *) results = {};
    array_each (task, &batch->plan.tasks)
        array_push(batch->arena, &results, &(*task)->result);
    array_push(batch->arena, &results, run_result);

    bool is_patch = command == SHADERHONE_DIFF && settings->format == SHADERHONE_FORMAT_TEXT;
    shaderhone_format format = is_patch ? SHADERHONE_FORMAT_PATCH : settings->format;
    if (command != SHADERHONE_OPTIMIZE && settings->output) {
        array_each (task, &batch->plan.tasks)
            task_protect_includes(batch->arena, *task, settings->output);
        shaderhone_file file = {.name = settings->output};
        char *text = shaderhone_report(results.items, results.count,
                                       &(shaderhone_report_options){.format = format}, &file.size);
        if (!text)
            arena_fail(batch->arena, "out of memory");
        arena_defer(batch->arena, shaderhone_free, text);
        file.data = text;
        write_files(batch->arena, &file, 1);
    } else if (!is_patch || !settings->apply) {
        print_results(batch, results.items, results.count, format, batch->report_stream);
    }
    if (is_patch && !settings->quiet)
        print_results(batch, results.items, results.count, SHADERHONE_FORMAT_TEXT, stderr);
}

static void destroy_batch(void *data)
{
    struct cli_batch *batch = data;
    array_each (task, &batch->plan.tasks)
        task_free_result(*task);
    pthread_mutex_destroy(&batch->lock);
}

static void check_run_options(struct arena *arena, shaderhone_command command,
                              const struct cli_settings *settings)
{
    if (settings->apply && command != SHADERHONE_DIFF)
        arena_fail(arena, "--apply is only for diff");
    if (settings->exit_code && command == SHADERHONE_OPTIMIZE)
        arena_fail(arena, "--exit-code is only for diff and check");
    if (settings->share_packing && (command != SHADERHONE_OPTIMIZE || !settings->options.pack_attributes))
        arena_fail(arena, "--share-packing is for optimize, and needs --pack-attributes");
}

static void prepare_batch(struct cli_batch *batch, struct cli_session *session)
{
    const struct cli_settings *settings = batch->settings;
    shaderhone_command command = batch->plan.command;
    batch->writes_early = command != SHADERHONE_DIFF && !settings->share_packing;
    batch->is_streaming =
        settings->format == SHADERHONE_FORMAT_TEXT &&
        (command == SHADERHONE_OPTIMIZE || (command == SHADERHONE_CHECK && !settings->output));
    batch->shows_progress = batch->plan.tasks.count > 1 && should_show_progress(settings);
    batch->report_stream = stdout;
    array_each (task, &batch->plan.tasks) {
        batch->writes_early &= !unmatched_may_fail_run(*task);
        /* A later task may include the file that this one replaces. */
        batch->writes_early &= !(*task)->settings->in_place;
        array_each (input, &(*task)->inputs) {
            if (input->output && !strcmp(input->output, "-"))
                batch->report_stream = stderr;
            if (strcmp(input->path, "-") != 0)
                continue;
            if (settings->apply)
                arena_fail(batch->arena, "--apply cannot change standard input");
            batch->standard_input = session_read_file(session, "-");
        }
    }
    session->failure_status = EXIT_INPUT_FAILED;
}

enum cli_status batch_run(struct cli_session *session, shaderhone_command command,
                          const struct cli_settings *settings)
{
    struct arena *arena = session->arena;
    check_run_options(arena, command, settings);
    struct cli_batch *batch = arena_new(arena, struct cli_batch, 1);
    *batch = (struct cli_batch){
        .arena = arena,
        .settings = settings,
        .plan = plan_create(session, command, settings),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .unmatched = {arena, settings->quiet, .matched_keys.arena = arena, .messages_by_key.arena = arena}};
    arena_defer(arena, destroy_batch, batch);
    prepare_batch(batch, session);

    run_tasks(batch);
    shaderhone_result run_result = finish_batch(batch);
    print_result(batch, &run_result);
    if (!batch->is_streaming)
        write_final_report(batch, &run_result);
    else if (command == SHADERHONE_OPTIMIZE && batch->has_changes && !settings->quiet)
        fputs("Costs are estimates; 'shaderhone bench BEFORE AFTER' measures the time on your GPU.\n",
              batch->report_stream);
    depfiles_write(arena, &batch->plan);
    return batch->failed || (settings->exit_code && batch->has_findings) ? EXIT_INPUT_FAILED : EXIT_OK;
}
