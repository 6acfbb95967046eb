/* Reports for a terminal or a log. */
#include "driver/cli/report/report.h"

/* Without --verbose, a summary names only this many of the options and facts that would save more. */
enum { MAX_HINTS = 3 };

struct saving_total {
    const char *name;
    unsigned count;
    double saving;
};

struct saving_totals {
    struct map by_name;
    ARRAY(struct saving_total *) list;
};

/* Replaces control characters, so that a file's name or text cannot control the terminal or start a line. */
[[gnu::format(printf, 3, 0)]]
static void add_styled_arguments(struct report_writer *report, const char *color, const char *format,
                                 va_list arguments)
{
    struct text *out = &report->out;
    bool colored = *color && report->options.color;
    text_add(out, colored ? color : "");
    size_t start = out->size;
    text_vprintf(out, format, arguments);
    for (size_t i = start; i < out->size; i++)
        if ((unsigned char)out->bytes[i] < ' ')
            out->bytes[i] = ' ';
    text_add(out, colored ? "\033[0m" : "");
}

[[gnu::format(printf, 3, 4)]]
static void add_styled(struct report_writer *report, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_styled_arguments(report, color, format, arguments);
    va_end(arguments);
}

void report_add_line(struct report_writer *report, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_styled_arguments(report, color, format, arguments);
    va_end(arguments);
    text_add(&report->out, "\n");
}

void report_add_indented(struct report_writer *report, const char *text)
{
    for (const char *line = text; line && *line; line += *line == '\n') {
        report_add_line(report, "", "    %.*s", (int)strcspn(line, "\n"), line);
        line += strcspn(line, "\n");
    }
}

static void add_line(struct report_writer *report, const char *file, unsigned line, const char *color,
                     const char *severity, const char *text, const char *rule)
{
    if (file)
        add_styled(report, BOLD, "%s:%u: ", file, MAX(line, 1));
    else
        add_styled(report, BOLD, "shaderhone: ");
    add_styled(report, color, "%s: ", severity);
    add_styled(report, "", "%s", text);
    if (rule)
        add_styled(report, FAINT, " [%s]", rule);
    text_add(&report->out, "\n");
}

static void add_detail(struct report_writer *report, const char *label, const char *text)
{
    if (!text)
        return;
    add_styled(report, FAINT, "    %s: ", label);
    add_styled(report, "", "%s", text);
    text_add(&report->out, "\n");
}

void report_add_messages(struct report_writer *report)
{
    static const char *const colors[] = {BOLD RED, BOLD YELLOW, BOLD CYAN};
    report_each_result (result, report)
        each_of (message, result, messages)
            add_line(report, message->file, message->line, colors[message->severity],
                     severity_names[message->severity], message->text, message->rule);
}

static void add_finding(struct report_writer *report, const shaderhone_result *result,
                        const shaderhone_finding *finding)
{
    bool is_advice = finding->kind == SHADERHONE_ADVICE;
    const char *text = finding->reason;
    if (finding->saving >= 0.05)
        text = arena_printf(report->arena, "%s (saves %.1f)", text, finding->saving);
    const char *severity = is_advice ? "warning" : finding->num_edits ? "suggestion" : "note";
    add_line(report, finding->file, finding->line, is_advice ? BOLD YELLOW : BOLD CYAN, severity, text,
             finding->rule);
    if (!finding->num_edits) {
        add_detail(report, finding->after ? "before" : "at", finding->before);
        add_detail(report, "after", finding->after);
    }
    add_detail(report, "needs", finding->waits_for);
    add_detail(report, "remedy", finding->remedy);
    if (is_advice && strcmp(result->target, "generic") != 0)
        add_detail(report, "target", result->target);
}

static void add_to_total(struct arena *arena, struct saving_totals *totals, const char *name, double saving)
{
    totals->by_name.arena = arena;
    struct saving_total *total = map_get_or_create(&totals->by_name, name, strlen(name), sizeof *total);
    if (!total->count)
        array_push(arena, &totals->list, total);
    total->name = name;
    total->count++;
    total->saving += saving;
}

static void add_hints(struct report_writer *report, struct saving_totals *withheld)
{
    for (size_t i = 0; i < withheld->list.count && (i < MAX_HINTS || report->options.verbose); i++) {
        struct saving_total *best = nullptr;
        array_each (total, &withheld->list)
            if ((*total)->count && (!best || (*total)->saving > best->saving))
                best = *total;
        if (!best || best->saving < 0.05)
            return;
        add_styled(report, FAINT, "    %s would save %.1f more", best->name, best->saving);
        text_add(&report->out, "\n");
        best->count = 0;
    }
}

static void add_summary(struct report_writer *report, const shaderhone_result *result, size_t source)
{
    const shaderhone_shader *shader = &result->shaders[source];
    struct saving_totals applied = {}, withheld = {};
    each_of (finding, result, findings) {
        if (finding->source == source && finding->kind == SHADERHONE_REWRITE)
            add_to_total(report->arena, &applied, finding->rule, finding->saving);
        else if (finding->source == source && finding->waits_for)
            add_to_total(report->arena, &withheld, finding->waits_for, finding->saving);
    }
    add_styled(report, BOLD, "%s%s%s: ", shader->name, shader->entry ? ":" : "",
               shader->entry ? shader->entry : "");
    if (shader->changed)
        add_styled(report, "", "cost %.1f -> %.1f", shader->cost_before, shader->cost_after);
    else
        add_styled(report, "", shader->cost_before > 0 ? "unchanged, cost %.1f" : "unchanged",
                   shader->cost_before);
    if (shader->changed && shader->cost_after > 0)
        add_styled(report, shader->cost_after < shader->cost_before ? GREEN : "", " (estimated %.2fx)",
                   shader->cost_before / shader->cost_after);
    array_each (total, &applied.list) {
        add_styled(report, "", "%s %s", total == applied.list.items ? ":" : ",", (*total)->name);
        if ((*total)->count > 1)
            add_styled(report, "", " x%u", (*total)->count);
    }
    text_add(&report->out, "\n");
    add_hints(report, &withheld);
    each_of (finding, result, findings)
        if (finding->source == source && report->options.verbose)
            add_finding(report, result, finding);
}

static void add_suggestions(struct report_writer *report)
{
    finding_list findings = sort_findings(report);
    struct saving_totals withheld = {};
    size_t suggestion_count = 0;
    double saving = 0;
    array_each (item, &findings) {
        const shaderhone_finding *finding = *item;
        if (finding->waits_for && !finding->num_edits)
            add_to_total(report->arena, &withheld, finding->waits_for, finding->saving);
        if (finding->kind == SHADERHONE_REWRITE || report->options.verbose)
            add_finding(report, report->results[0], finding);
        suggestion_count += finding->num_edits > 0;
        saving += finding->num_edits ? finding->saving : 0;
    }
    if (suggestion_count)
        add_styled(report, BOLD, "%zu suggestion%s, saving an estimated %.1f", suggestion_count,
                   suggestion_count == 1 ? "" : "s", saving);
    else
        add_styled(report, BOLD, "no suggestions");
    text_add(&report->out, "\n");
    add_hints(report, &withheld);
}

void report_add_text(struct report_writer *report)
{
    if (report_has_measurements(report)) {
        report_add_measurement_text(report);
        return;
    }
    if (report->count && report->results[0]->command == SHADERHONE_DIFF) {
        add_suggestions(report);
        return;
    }
    report_each_result (result, report) {
        for (size_t i = 0; result->command == SHADERHONE_OPTIMIZE && i < result->num_shaders; i++)
            add_summary(report, result, i);
        if (result->num_shaders)
            report_add_indented(report, result->host_summary);
        each_of (finding, result, findings)
            if (result->command == SHADERHONE_CHECK)
                add_finding(report, result, finding);
    }
}

static void add_colored_patch(struct text *out, const shaderhone_output *patch)
{
    bool in_hunk = false;
    for (const char *line = patch->data, *end = line + patch->size; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        in_hunk |= *line == '@';
        text_add(out, !in_hunk ? BOLD : *line == '@' ? CYAN : *line == '+' ? GREEN : *line == '-' ? RED : "");
        text_add_bytes(out, line, (size_t)(line_end - line));
        text_add(out, "\033[0m\n");
        line = line_end + 1;
    }
}

void report_add_patch(struct report_writer *report)
{
    report_each_result (result, report)
        each_of (output, result, outputs) {
            if (output->kind != SHADERHONE_OUTPUT_PATCH)
                continue;
            if (report->options.color)
                add_colored_patch(&report->out, output);
            else
                text_add_bytes(&report->out, output->data, output->size);
        }
}
