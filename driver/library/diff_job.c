/* Runs driver/diff on the units of a job, and converts its result to the public types. */
#include "driver/library/job.h"

#include "driver/diff/diff.h"
#include "passes/pipeline.h"

/* Formats `name` as git does: C-quoted if necessary, and followed by a tab if it contains a space. */
static void add_patch_header(struct text *patch, const char *marker, char side, const char *name)
{
    struct text quoted = {.arena = patch->arena};
    name += strspn(name, "/");
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        text_printf(&quoted, *byte < ' ' ? "\\%03o" : strchr("\"\\", *byte) ? "\\%c" : "%c", *byte);
    const char *quote = quoted.size > strlen(name) ? "\"" : "";
    text_printf(patch, "%s %s%c/%s%s%s\n", marker, quote, side, text_get_string(&quoted), quote,
                strchr(name, ' ') ? "\t" : "");
}

static void add_patch_outputs(struct job *job, const struct diff_file *file)
{
    struct text patch = {.arena = job->arena};
    add_patch_header(&patch, "---", 'a', file->name);
    add_patch_header(&patch, "+++", 'b', file->name);
    text_add_bytes(&patch, file->hunks, file->hunks_size);
    array_push(job->arena, &job->outputs,
               (shaderhone_output){SHADERHONE_OUTPUT_PATCH, file->name, patch.bytes, patch.size});
    array_push(job->arena, &job->outputs,
               (shaderhone_output){SHADERHONE_OUTPUT_EDITED, file->name, file->edited, file->edited_size});
}

static void add_suggestion(struct job *job, const struct job_unit *unit, const struct suggestion *suggestion)
{
    shaderhone_edit *edits = arena_new(job->arena, shaderhone_edit, suggestion->edits.count);
    for (size_t i = 0; i < suggestion->edits.count; i++) {
        const struct diff_edit *edit = &suggestion->edits.items[i];
        edits[i] = (shaderhone_edit){edit->start.file,   edit->offset,   edit->size,       edit->start.line,
                                     edit->start.column, edit->end.line, edit->end.column, edit->replacement};
    }
    job_add_finding(job, unit, suggestion->kind, suggestion->source_location,
                    (shaderhone_finding){
                        .rule = suggestion->rule->name,
                        .reason = suggestion->reason ? suggestion->reason : suggestion->rule->reason,
                        .before = suggestion->before,
                        .after = suggestion->after,
                        .waits_for = suggestion->waits_for,
                        .saving = suggestion->saving,
                        .edits = edits,
                        .num_edits = suggestion->edits.count,
                    });
}

/* A rewrite across stages cannot be an edit to one of them, so it is reported as a note. */
static void report_varying_rewrites(struct job *job, struct job_group *group)
{
    if (!job->request->options.link || !group_run_passes(job, group))
        return;
    const struct pass *pass;
    for (size_t i = 0; (pass = pipeline_get_pass(i)); i++)
        array_each (finding, &group->program->findings)
            if (!strcmp(pass->name, "varyings") && finding->rule >= pass->rules &&
                finding->rule < pass->rules + pass->rule_count)
                job_collect_finding(job, group, finding);
}

void job_run_diff(struct job *job)
{
    ARRAY(struct diff_input) inputs = {};
    ARRAY(struct job_unit *) units = {};
    array_each (group, &job->groups) {
        if (!group_read_modules(job, group))
            continue;
        group_each_unit (unit, group) {
            if (!unit->module)
                continue;
            struct diff_input input = {unit_make_request(job, unit), unit_get_front_end(unit),
                                       group_make_options(job, group)};
            array_push(job->arena, &inputs, input);
            array_push(job->arena, &units, unit);
        }
        report_varying_rewrites(job, group);
    }
    if (job->failed || !inputs.count)
        return;
    struct diff_result result = diff_run(job->arena, inputs.items, inputs.count);
    for (size_t i = 0; i < units.count; i++) {
        struct job_unit *unit = units.items[i];
        unit->summary->cost_before = result.costs[i].before;
        unit->summary->cost_after = result.costs[i].after;
        unit->summary->changed = result.costs[i].after < result.costs[i].before;
        if (result.costs[i].failure) {
            unit->module = nullptr;
            unit->skip_reason = result.costs[i].failure;
        }
    }
    array_each (suggestion, &result.suggestions)
        add_suggestion(job, units.items[suggestion->input], suggestion);
    array_each (file, &result.files)
        add_patch_outputs(job, file);
}
