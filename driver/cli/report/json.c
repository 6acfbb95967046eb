/* The JSON report, whose fields docs/command-line.md lists. */
#include "driver/cli/report/report.h"

#include "driver/support/names.h"

enum { REPORT_VERSION = 1 };

static json_t *encode_edit(struct arena *arena, const shaderhone_edit *edit)
{
    return json_pack("{so sI sI si si si si so}", "file", encode_text(arena, edit->file), "offset",
                     (json_int_t)edit->offset, "size", (json_int_t)edit->size, "line", (int)edit->line,
                     "column", (int)edit->column, "end_line", (int)edit->end_line, "end_column",
                     (int)edit->end_column, "replacement", encode_text(arena, edit->replacement));
}

static json_t *encode_finding(struct arena *arena, const shaderhone_result *result,
                              const shaderhone_finding *finding)
{
    static const char *const kinds[] = {"rewrite", "withheld", "advice"};
    json_t *edits = json_array();
    each_of (edit, finding, edits)
        json_array_append_new(edits, encode_edit(arena, edit));
    return json_pack("{ss ss so so si so so so so so so ss so}", "kind", kinds[finding->kind], "rule",
                     finding->rule, "shader", encode_text(arena, result->shaders[finding->source].name),
                     "file", encode_text(arena, finding->file), "line", (int)finding->line, "reason",
                     encode_text(arena, finding->reason), "remedy", encode_text(arena, finding->remedy),
                     "before", encode_text(arena, finding->before), "after",
                     encode_text(arena, finding->after), "waits_for", encode_text(arena, finding->waits_for),
                     "saving", encode_cost(finding->saving), "target", result->target, "edits", edits);
}

static json_t *encode_shader(struct arena *arena, const shaderhone_result *result,
                             const shaderhone_shader *shader)
{
    return json_pack("{so so ss ss sb so so so}", "file", encode_text(arena, shader->name), "entry",
                     encode_text(arena, shader->entry), "stage", stage_suffixes[shader->stage], "target",
                     result->target, "changed", shader->changed, "cost_before",
                     encode_cost(shader->cost_before), "cost_after", encode_cost(shader->cost_after),
                     "host_summary", encode_text(arena, result->host_summary));
}

static json_t *encode_message(struct arena *arena, const shaderhone_message *message)
{
    return json_pack("{ss so si so so}", "severity", severity_names[message->severity], "file",
                     encode_text(arena, message->file), "line", (int)message->line, "text",
                     encode_text(arena, message->text), "rule", encode_text(arena, message->rule));
}

void report_add_json(struct report_writer *report)
{
    struct arena *arena = report->arena;
    json_t *shaders = json_array(), *findings = json_array(), *messages = json_array(),
           *patches = json_array();
    bool succeeded = true;
    report_each_result (result, report) {
        succeeded &= result->status == SHADERHONE_OK;
        each_of (shader, result, shaders)
            json_array_append_new(shaders, encode_shader(arena, result, shader));
        each_of (finding, result, findings)
            json_array_append_new(findings, encode_finding(arena, result, finding));
        each_of (message, result, messages)
            json_array_append_new(messages, encode_message(arena, message));
        each_of (output, result, outputs)
            if (output->kind == SHADERHONE_OUTPUT_PATCH)
                json_array_append_new(patches,
                                      json_pack("{so ss}", "file", encode_text(arena, output->name), "patch",
                                                convert_to_utf8(arena, output->data, output->size)));
    }
    json_t *document = json_pack("{si ss sb so so so so}", "version", REPORT_VERSION, "shaderhone",
                                 shaderhone_version(), "ok", succeeded, "shaders", shaders, "findings",
                                 findings, "messages", messages, "patches", patches);
    if (report_has_measurements(report))
        report_add_measurement_json(report, document);
    report_dump_json(report, document);
}
