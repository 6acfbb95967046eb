#include "tests/render/findings.h"

#include "driver/backend/host/manifest.h"

static const char *get_string_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void add_findings(struct arena *arena, const json_t *list, const char *kind_key, const char *text_key,
                         struct reported_findings *findings)
{
    size_t index;
    json_t *entry;
    json_array_foreach (list, index, entry)
        array_push(
            arena, findings,
            (struct reported_finding){.kind = get_string_member(entry, kind_key),
                                      .rule = get_string_member(entry, "rule"),
                                      .file = get_string_member(entry, "file"),
                                      .message = get_string_member(entry, text_key),
                                      .waits_for = get_string_member(entry, "waits_for"),
                                      .line = (int)json_integer_value(json_object_get(entry, "line"))});
}

static void add_costs(struct arena *arena, const json_t *shaders, struct tool_report *report)
{
    size_t index;
    json_t *shader;
    json_array_foreach (shaders, index, shader)
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            if (!strstr(get_string_member(shader, "file"),
                        arena_printf(arena, ".%s", render_stage_names[stage])))
                continue;
            report->cost_before[stage] = json_number_value(json_object_get(shader, "cost_before"));
            report->cost_after[stage] = json_number_value(json_object_get(shader, "cost_after"));
        }
}

struct tool_report findings_parse_report(struct arena *arena, const char *json)
{
    json_error_t error;
    const json_t *root = adopt_json(arena, json_loads(json, 0, &error));
    if (!root)
        arena_fail(arena, "the tool's report is not valid JSON: %s", error.text);
    struct tool_report report = {};
    add_findings(arena, json_object_get(root, "findings"), "kind", "reason", &report.findings);
    add_findings(arena, json_object_get(root, "messages"), "severity", "text", &report.findings);
    add_costs(arena, json_object_get(root, "shaders"), &report);
    return report;
}

struct render_program render_optimize_with_report(struct arena *arena, const struct render_program *program,
                                                  const struct render_string_list *options,
                                                  struct tool_report *report)
{
    struct render_string_list all_options = {};
    struct command_result printed;
    string_list_append(arena, &all_options, options);
    string_list_add(arena, &all_options, "--format", "json", nullptr);
    struct render_program output =
        render_optimize_program(arena, program, &all_options, system_create_temp_directory(arena), &printed);
    *report = findings_parse_report(arena, printed.output);
    return output;
}
