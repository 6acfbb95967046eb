#include "driver/library/job.h"

#include "driver/frontend/source/resolve.h"
#include "driver/support/names.h"
#include "driver/support/os.h"

static void lower_units(struct job *job)
{
    const struct wire_request *request = job->request;
    job->shaders = arena_new(job->arena, shaderhone_shader, request->num_sources);
    job->units = arena_new(job->arena, struct job_unit, request->num_sources);
    for (size_t i = 0; i < request->num_sources; i++) {
        job->units[i] = unit_create(job, &request->sources[i], &job->shaders[i]);
        if (i)
            job_send_progress(job, (struct wire_progress){.source = i});
        unit_lower(job, &job->units[i]);
    }
}

/* Stages must be in one group to share varyings, host files, or the locations that a translation assigns.
 * With `reorder_position` they are grouped too, since a later stage may hash a part of the position. */
static void create_groups(struct job *job)
{
    const shaderhone_options *options = &job->request->options;
    bool must_group = options->link || options->host || unit_is_translated(job, job->units);
    bool by_stem = job->request->command == SHADERHONE_DIFF || !must_group;
    struct map groups = {.arena = job->arena};
    job->groups.items = arena_new(job->arena, struct job_group, job->request->num_sources);
    job_each_unit (unit, job) {
        const char *path = unit->source->name, *name = path_get_file_name(path);
        enum stage stage = unit->lowered->stage;
        void **slot = map_get_slot(&groups, path, by_stem ? shaderhone_identify(path).stem_size : 0);
        struct job_group *group = *slot;
        if (!group || !(must_group || (options->reorder_position && !group->units[stage]))) {
            group = *slot = &job->groups.items[job->groups.count++];
            group->name = arena_copy(job->arena, name, shaderhone_identify(name).stem_size);
        }
        if (group->units[stage])
            job_log(job, SHADERHONE_ERROR, get_unit_location(unit), "program",
                    "%s is a %s shader too, and a program has only one", group->units[stage]->source->name,
                    stage_titles[unit->summary->stage]);
        group->units[stage] = unit;
    }
}

static void report_skipped_units(struct job *job)
{
    shaderhone_command command = job->request->command;
    job_each_unit (unit, job) {
        if (!unit->skip_reason || (command != SHADERHONE_OPTIMIZE && unit->module))
            continue;
        struct source_location location =
            unit->skip_location.file ? unit->skip_location : get_unit_location(unit);
        if (unit_must_be_written(job, unit))
            job_log(job, SHADERHONE_ERROR, location, "cannot-emit", "cannot be regenerated: %s",
                    unit->skip_reason);
        else
            job_log(job, SHADERHONE_WARNING, location, "pass-through", "%s: %s",
                    command == SHADERHONE_OPTIMIZE ? "left unchanged" : "not analyzed", unit->skip_reason);
    }
}

/* Returns the output of a unit that was not regenerated: its source, with macros and includes resolved. */
static shaderhone_output make_source_output(struct job *job, const struct job_unit *unit)
{
    const shaderhone_source *source = unit->source;
    struct preprocess_options options = unit_make_request(job, unit).preprocess;
    struct text text = {.arena = job->arena};
    bool may_resolve =
        unit->language != SHADERHONE_SPIRV &&
        (options.define_count || strstr(unit->lowered->sources.files.items[0].text, "include"));
    if (may_resolve && resolve_source(&text, unit->lowered, &options, 0))
        return (shaderhone_output){SHADERHONE_OUTPUT_SHADER, source->name, text_get_string(&text), text.size};
    return (shaderhone_output){SHADERHONE_OUTPUT_SHADER, source->name, source->data ? source->data : "",
                               source->size};
}

static void add_shader_outputs(struct job *job)
{
    struct map written = {.arena = job->arena};
    job_each_unit (unit, job) {
        const char *name = unit->source->name;
        if (!string_set_add(&written, name))
            continue;
        shaderhone_output output = {SHADERHONE_OUTPUT_SHADER, .name = name};
        job_each_unit (entry, job)
            if (entry->output && !strcmp(entry->source->name, name))
                output = (shaderhone_output){output.kind, name, entry->output, entry->output_size};
        array_push(job->arena, &job->outputs, output.data ? output : make_source_output(job, unit));
    }
}

/* Regenerated code would hard-code one compiler's interpretation of ambiguous directives. */
static void skip_ambiguous_units(struct job *job)
{
    job_each_unit (unit, job)
        if (unit->lowered->unit.ambiguity && !unit->skip_reason) {
            unit->skip_reason = unit->lowered->unit.ambiguity;
            unit->skip_location = unit->lowered->unit.ambiguity_location;
        }
}

static void run_groups(struct job *job)
{
    const struct wire_request *request = job->request;
    /* The interface between stages, and with the host, must match the emitted text. So if a stage cannot be
     * emitted, the passes run again with its text unchanged. Each round adds one such stage. */
    do {
        array_each (group, &job->groups)
            if (group_read_modules(job, group))
                group_run_passes(job, group);
    } while (request->command == SHADERHONE_OPTIMIZE && !job->failed && !job_write_outputs(job) &&
             (request->options.link || request->options.host));
    job_each_unit (unit, job) {
        unit->summary->changed = unit->output != nullptr;
        if (unit->output)
            unit->summary->cost_after = unit->group->program->stages[unit->lowered->stage].cost_after;
    }
    array_each (group, &job->groups)
        job_collect_findings(job, group);
}

static void run_compiler_command(struct job *job)
{
    const struct wire_request *request = job->request;
    lower_units(job);
    if (!job->failed)
        create_groups(job);
    array_each (group, &job->groups)
        group_resolve_api(job, group);
    if (job->failed)
        return;
    skip_ambiguous_units(job);
    job_send_progress(job, (struct wire_progress){.all_valid = true});
    if (request->command == SHADERHONE_DIFF)
        job_run_diff(job);
    else
        run_groups(job);
    job_report_unmatched(job);
    report_skipped_units(job);
    if (job->failed)
        return;
    if (request->command == SHADERHONE_OPTIMIZE) {
        add_shader_outputs(job);
        if (request->options.host)
            job_add_host_files(job, &job->groups.items[0]);
    }
    job_each_unit (unit, job)
        if (request->options.dump_ir && unit->module)
            job_add_text_output(job, SHADERHONE_OUTPUT_IR, unit->source->name, ir_dump(unit->module));
}

static void execute_request(void *data)
{
    struct job *job = data;
    job->includes.arena = job->ignored.arena = job->reported.arena = job->arena;
    if (job->request->command == SHADERHONE_CAPTURE)
        job_run_capture(job);
    else if (job->request->capture_path)
        job_run_replay(job);
    else if (is_measuring_command(job->request->command))
        job_run_drawing(job);
    else
        run_compiler_command(job);
}

shaderhone_result job_run(struct job *job)
{
    const struct wire_request *request = job->request;
    const char *failure = os_try_in_default_env(job->arena, execute_request, job);
    shaderhone_result result = failure || job->failed ? (shaderhone_result){} : job->measurement;
    result.status = SHADERHONE_FAILED;
    result.command = request->command;
    result.target = target_find(request->options.target)->name;
    result.capture = request->capture_path;
    result.has_after = request->has_after;
    if (failure) {
        /* The failure may be out of memory, so nothing more is allocated. */
        job->crash_message =
            request->capture_path
                ? (shaderhone_message){SHADERHONE_ERROR, nullptr, 0, failure, "capture"}
                : (shaderhone_message){SHADERHONE_ERROR, request->sources[0].name, 0, failure, "input"};
        result.messages = &job->crash_message;
        result.num_messages = 1;
        return result;
    }
    result.messages = job->messages.items;
    result.num_messages = job->messages.count;
    result.matched_facts = job->matched_facts.items;
    result.num_matched_facts = job->matched_facts.count;
    if (job->failed)
        return result;
    result.status = SHADERHONE_OK;
    result.outputs = job->outputs.items;
    result.num_outputs = job->outputs.count;
    result.findings = job->findings.items;
    result.num_findings = job->findings.count;
    result.host_summary = job->host_summary;
    result.shaders = job->shaders;
    result.num_shaders = is_measuring_command(request->command) ? 0 : request->num_sources;
    result.images = job->images.items;
    result.num_images = job->images.count;
    return result;
}
