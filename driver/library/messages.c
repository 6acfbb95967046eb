/* Collects the messages and findings of a job, and reports unmatched facts. */
#include "driver/library/job.h"

#include "passes/program/facts/facts.h"

/* Returns true the first time that it is called with this location, rule and text. */
static bool mark_reported(struct job *job, struct source_location location, const char *rule,
                          const char *text)
{
    const char *file = location.file ? location.file : "";
    return string_set_add(&job->reported,
                          arena_printf(job->arena, "%s:%u:%s:%s", file, location.line, rule, text));
}

void job_log(struct job *job, shaderhone_severity severity, struct source_location location, const char *rule,
             const char *format, ...)
{
    struct text text = {.arena = job->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    job->failed |= severity == SHADERHONE_ERROR;
    if (mark_reported(job, location, rule, text_get_string(&text)))
        array_push(
            job->arena, &job->messages,
            (shaderhone_message){severity, location.file, location.line, text_get_string(&text), rule});
}

/* Adds a key for each rule in `// shaderhone: ignore RULE, RULE`. An empty rule name matches all rules. */
static void find_ignore_comments(struct map *ignored, const struct source_file *file)
{
    static const char marker[] = "shaderhone: ignore";
    uint32_t line = 1;
    const char *counted = file->text;
    for (const char *next = file->text; (next = strstr(next, marker));) {
        for (; counted < next; counted++)
            line += *counted == '\n' || (*counted == '\r' && counted[1] != '\n');
        next += strlen(marker);
        size_t size;
        do {
            next += strspn(next, " \t,");
            size = strspn(next, "abcdefghijklmnopqrstuvwxyz0123456789-");
            string_set_add(ignored,
                           arena_printf(ignored->arena, "%s:%u:%.*s", file->raw.name, line, (int)size, next));
            next += size;
        } while (size && next[strspn(next, " \t")] == ',');
    }
}

static bool is_ignored(const struct map *ignored, struct source_location location, const char *rule)
{
    if (!ignored->count)
        return false;
    const char *key = arena_printf(ignored->arena, "%s:%u:%s", location.file, location.line, rule);
    return map_get(ignored, key, strlen(key)) || map_get(ignored, key, strlen(key) - strlen(rule));
}

void job_add_finding(struct job *job, const struct job_unit *unit, enum finding_kind kind,
                     struct source_location location, shaderhone_finding finding)
{
    if (kind == FINDING_ERROR || kind == FINDING_WARNING || kind == FINDING_NOTE) {
        shaderhone_severity severity = kind == FINDING_ERROR     ? SHADERHONE_ERROR
                                       : kind == FINDING_WARNING ? SHADERHONE_WARNING
                                                                 : SHADERHONE_NOTE;
        job_log(job, severity, location, finding.rule, "%s", finding.reason);
        return;
    }
    if (kind == FINDING_REWRITE && job->request->command == SHADERHONE_OPTIMIZE && !unit->summary->changed)
        return;
    if (kind == FINDING_ADVICE && (is_ignored(&job->ignored, location, finding.rule) ||
                                   !mark_reported(job, location, finding.rule, finding.reason)))
        return;
    finding.kind = kind == FINDING_REWRITE  ? SHADERHONE_REWRITE
                   : kind == FINDING_ADVICE ? SHADERHONE_ADVICE
                                            : SHADERHONE_WITHHELD;
    finding.source = (size_t)(unit - job->units);
    finding.file = location.file ? location.file : unit->source->name;
    finding.line = location.line;
    array_push(job->arena, &job->findings, finding);
}

void job_collect_finding(struct job *job, const struct job_group *group, const struct finding *finding)
{
    const struct job_unit *unit =
        group->units[finding->stage] ? group->units[finding->stage] : group_find_unit(group, 0);
    job_add_finding(job, unit, finding->kind,
                    get_lowered_location(unit->lowered, finding->source_location.line),
                    (shaderhone_finding){
                        .rule = finding->rule->name,
                        .reason = finding->message ? finding->message : finding->rule->reason,
                        .remedy = finding->rule->remedy,
                        .before = finding->before_text,
                        .after = finding->after_text,
                        .waits_for = finding->waits_for,
                        .saving = finding->saving,
                    });
}

void job_collect_findings(struct job *job, const struct job_group *group)
{
    if (!group->program)
        return;
    if (job->request->command == SHADERHONE_CHECK)
        group_each_unit (unit, group)
            array_each (file, &unit->lowered->sources.files)
                find_ignore_comments(&job->ignored, file);
    array_each (finding, &group->program->findings)
        job_collect_finding(job, group, finding);
}

/* A stage without a module may contain what a fact refers to. */
static bool has_unread_stage(const struct job_group *group)
{
    group_each_unit (unit, group)
        if (!unit->module)
            return true;
    return false;
}

static void report_fact_line(struct job *job, const struct fact_line *line, bool is_matched)
{
    const shaderhone_options *options = &job->request->options;
    if (is_matched)
        array_push(job->arena, &job->matched_facts, (shaderhone_place){line->file, line->line});
    else
        job_log(job, options->strict_facts && !options->allow_unmatched ? SHADERHONE_ERROR : SHADERHONE_NOTE,
                (struct source_location){line->file, line->line, 0}, "unmatched-fact", "nothing matches '%s'",
                line->text);
}

static void report_facts(struct job *job)
{
    const struct facts *first = job->groups.items[0].facts;
    /* Without `strict_facts`, a file may have sections for the programs of other runs. */
    for (size_t i = 0; i < first->program_lines.count; i++) {
        bool is_matched = false;
        array_each (group, &job->groups)
            is_matched |= group->facts->program_lines.items[i].matched;
        if (is_matched || job->request->options.strict_facts)
            report_fact_line(job, &first->program_lines.items[i], is_matched);
    }
    for (size_t i = 0; i < first->lines.count && !first->lines.items[i].is_pragma; i++) {
        const struct fact_line *line = &first->lines.items[i];
        bool applies = false, matched = false;
        array_each (group, &job->groups) {
            const struct fact_line *group_line = &group->facts->lines.items[i];
            applies |= group_line->stages != 0;
            matched |= group_line->matched || (group_line->stages && has_unread_stage(group));
        }
        if (matched || applies)
            report_fact_line(job, line, matched);
    }
}

void job_report_unmatched(struct job *job)
{
    report_facts(job);
    const shaderhone_options *options = &job->request->options;
    for (size_t i = 0; options->keep && options->keep[i]; i++) {
        bool is_matched = false;
        array_each (group, &job->groups)
            is_matched |= group->has_kept_output[i];
        if (!is_matched)
            job_log(job, options->allow_unmatched ? SHADERHONE_NOTE : SHADERHONE_ERROR,
                    (struct source_location){}, "unmatched-keep",
                    "--keep names '%s', but no stage has such a varying as an output", options->keep[i]);
    }
}
