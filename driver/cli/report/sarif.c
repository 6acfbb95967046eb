/* SARIF 2.1.0, for code-scanning services and editors. */
#include "driver/cli/report/report.h"

struct sarif_writer {
    struct arena *arena;
    json_t *rules, *results;
    struct map described;
};

static json_t *encode_artifact(struct arena *arena, const char *path)
{
    static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    struct text uri = {.arena = arena};
    text_add(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++)
        text_printf(&uri, strchr(unreserved, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    return json_pack("{ss}", "uri", text_get_string(&uri));
}

/* In a SARIF message, braces delimit placeholders and square brackets delimit links. */
static json_t *encode_message(struct arena *arena, const char *text)
{
    struct text escaped = {.arena = arena};
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            text_add_bytes(&escaped, text, 1);
        else if (*text == ']' && text[1] == '(')
            text_add(&escaped, "\\");
        text_add_bytes(&escaped, text, 1);
    }
    return json_pack("{so}", "text", encode_text(arena, text_get_string(&escaped)));
}

static void describe_rule(struct sarif_writer *sarif, const char *name)
{
    if (!string_set_add(&sarif->described, name))
        return;
    json_t *description = json_pack("{ss}", "id", name);
    json_array_append_new(sarif->rules, description);
    shaderhone_rule rule;
    for (size_t i = 0; shaderhone_rule_at(i, &rule); i++) {
        if (strcmp(rule.name, name) != 0)
            continue;
        json_object_set_new(description, "shortDescription", encode_message(sarif->arena, rule.summary));
        if (rule.remedy)
            json_object_set_new(description, "help", encode_message(sarif->arena, rule.remedy));
    }
}

static json_t *add_result(struct sarif_writer *sarif, const char *rule, const char *level, const char *text,
                          const char *file, unsigned line)
{
    describe_rule(sarif, rule);
    json_t *result = json_pack("{ss ss so}", "ruleId", rule, "level", level, "message",
                               encode_message(sarif->arena, text));
    if (file)
        json_object_set_new(result, "locations",
                            json_pack("[{s{so s{si}}}]", "physicalLocation", "artifactLocation",
                                      encode_artifact(sarif->arena, file), "region", "startLine",
                                      (int)MAX(line, 1)));
    return json_array_append_new(sarif->results, result) ? nullptr : result;
}

static json_t *encode_fixes(struct arena *arena, const shaderhone_finding *finding)
{
    json_t *changes = json_array();
    struct map by_file = {.arena = arena};
    each_of (edit, finding, edits) {
        void **replacements = map_get_slot(&by_file, edit->file, strlen(edit->file));
        if (!*replacements) {
            *replacements = json_array();
            json_array_append_new(changes,
                                  json_pack("{so sO}", "artifactLocation", encode_artifact(arena, edit->file),
                                            "replacements", *replacements));
            json_decref(*replacements);
        }
        json_array_append_new(*replacements,
                              json_pack("{s{si si si si} s{so}}", "deletedRegion", "startLine",
                                        (int)edit->line, "startColumn", (int)edit->column, "endLine",
                                        (int)edit->end_line, "endColumn", (int)edit->end_column,
                                        "insertedContent", "text", encode_text(arena, edit->replacement)));
    }
    return json_pack("[{so so}]", "description", encode_message(arena, finding->reason), "artifactChanges",
                     changes);
}

static void add_finding(struct sarif_writer *sarif, const char *target, const shaderhone_finding *finding)
{
    struct arena *arena = sarif->arena;
    struct text text = {.arena = arena};
    text_add(&text, finding->reason);
    if (finding->before && finding->after && !finding->num_edits)
        text_printf(&text, ": %s becomes %s", finding->before, finding->after);
    if (finding->waits_for)
        text_printf(&text, "; needs %s", finding->waits_for);
    if (finding->remedy)
        text_printf(&text, "; %s", finding->remedy);
    bool is_actionable = finding->kind == SHADERHONE_ADVICE || finding->num_edits;
    json_t *result = add_result(sarif, finding->rule, is_actionable ? "warning" : "note",
                                text_get_string(&text), finding->file, finding->line);
    json_object_set_new(result, "properties",
                        json_pack("{so ss}", "saving", encode_cost(finding->saving), "target", target));
    if (finding->num_edits)
        json_object_set_new(result, "fixes", encode_fixes(arena, finding));
}

void report_add_sarif(struct report_writer *report)
{
    struct sarif_writer sarif = {report->arena, json_array(), json_array(), {.arena = report->arena}};
    bool succeeded = true;
    report_each_result (result, report) {
        succeeded &= result->status == SHADERHONE_OK;
        each_of (message, result, messages)
            add_result(&sarif, message->rule, severity_names[message->severity], message->text, message->file,
                       message->line);
        each_of (finding, result, findings)
            add_finding(&sarif, result->target, finding);
    }
    json_t *run =
        json_pack("{s{s{ss ss so}} s[{sb}] ss so}", "tool", "driver", "name", "shaderhone", "version",
                  shaderhone_version(), "rules", sarif.rules, "invocations", "executionSuccessful", succeeded,
                  "columnKind", "unicodeCodePoints", "results", sarif.results);
    report_dump_json(report, json_pack("{ss ss s[o]}", "$schema",
                                       "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                                       "sarif-schema-2.1.0.json",
                                       "version", "2.1.0", "runs", run));
}
