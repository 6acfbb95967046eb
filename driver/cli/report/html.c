/* A self-contained HTML page without scripts. */
#include "driver/cli/report/report.h"

#include <stdlib.h>

static const char page_start[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>shaderhone report</title>\n<style>\n"
    ":root { color-scheme: light dark; --line: #8884; --faint: #777; --old: #e5484d2b; --new: #30a46c2b; }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 1200px; margin: 2em auto; padding: 0 1em; }\n"
    "h2 { font-size: 1.15em; margin: 2em 0 .5em; overflow-wrap: anywhere; }\n"
    "table { border-collapse: collapse; width: 100%; margin: .6em 0; }\n"
    "th { text-align: left; color: var(--faint); font-weight: normal; }\n"
    "th, td { padding: .25em .5em; vertical-align: top; overflow-wrap: anywhere; }\n"
    ".list td { border-top: 1px solid var(--line); }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }\n"
    ".rule { width: 13em; white-space: nowrap; }\n"
    ".narrow { width: 3em; }\n"
    ".bars { width: 35%; }\n"
    ".bar { height: .55em; margin: .15em 0; border-radius: 2px; background: #8b8d98; min-width: 1px; }\n"
    ".bar.after { background: #30a46c; }\n"
    ".faint { color: var(--faint); }\n"
    "code, .change { font: 13px/1.4 ui-monospace, monospace; }\n"
    ".change { table-layout: fixed; border: 1px solid var(--line); }\n"
    ".change td { white-space: pre-wrap; padding: 0 .5em; tab-size: 4; }\n"
    ".change .line { width: 3.5em; text-align: right; color: var(--faint); user-select: none; }\n"
    ".change .gap td { text-align: center; color: var(--faint); background: #8881; }\n"
    ".old { background: var(--old); }\n.new { background: var(--new); }\n.error { color: #e5484d; }\n"
    "</style>\n<h1>shaderhone report</h1>\n";

struct html_section {
    const char *file;
    size_t index;
    double saving, cost_before, cost_after;
    finding_list findings;
    const shaderhone_output *patch;
};

struct html_sections {
    struct map by_file;
    ARRAY(struct html_section *) list;
};

struct html_line {
    const char *text;
    size_t size;
    unsigned long number;
};

/* The removed and added lines that are pending, to be printed side by side. */
struct html_hunk {
    ARRAY(struct html_line) old, new;
    unsigned long old_number, new_number;
};

static const char *escape_bytes(struct arena *arena, const char *bytes, size_t size)
{
    struct text out = {.arena = arena};
    for (const char *next = convert_to_utf8(arena, bytes, size); *next; next++) {
        if (strchr("<>&\"", *next))
            text_printf(&out, "&#%d;", *next);
        else if (*next != '\r')
            text_add_bytes(&out, next, 1);
    }
    return text_get_string(&out);
}

static const char *escape_text(struct arena *arena, const char *text)
{
    return escape_bytes(arena, text, strlen(text));
}

static struct html_section *get_section(struct arena *arena, struct html_sections *sections, const char *file)
{
    struct html_section *section = map_get_or_create(&sections->by_file, file, strlen(file), sizeof *section);
    if (!section->file) {
        *section = (struct html_section){.file = file, .index = sections->list.count};
        array_push(arena, &sections->list, section);
    }
    return section;
}

static int compare_sections(const void *left, const void *right)
{
    const struct html_section *a = *(struct html_section *const *)left,
                              *b = *(struct html_section *const *)right;
    if (a->saving != b->saving)
        return a->saving > b->saving ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static struct html_sections collect_sections(const struct report_writer *report)
{
    struct arena *arena = report->arena;
    struct html_sections sections = {.by_file.arena = arena};
    report_each_result (result, report) {
        each_of (shader, result, shaders) {
            struct html_section *section = get_section(arena, &sections, shader->name);
            section->cost_before += shader->cost_before;
            section->cost_after += shader->cost_after;
            section->saving += shader->cost_before - shader->cost_after;
        }
        each_of (output, result, outputs)
            if (output->kind == SHADERHONE_OUTPUT_PATCH)
                get_section(arena, &sections, output->name)->patch = output;
    }
    finding_list findings = sort_findings(report);
    array_each (finding, &findings) {
        struct html_section *section = get_section(arena, &sections, (*finding)->file);
        array_push(arena, &section->findings, *finding);
        /* An include has no cost of its own. */
        if (section->cost_before == 0 && (*finding)->kind == SHADERHONE_REWRITE)
            section->saving += (*finding)->saving;
    }
    if (sections.list.count)
        qsort(sections.list.items, sections.list.count, sizeof(struct html_section *), compare_sections);
    return sections;
}

static void add_ranking(struct report_writer *report, const struct html_sections *sections)
{
    struct text *out = &report->out;
    double largest = 1;
    array_each (section, &sections->list)
        largest = MAX(largest, MAX((*section)->cost_before, (*section)->cost_after));
    text_add(out, "<p class=\"faint\">Costs are estimates for one invocation, counted in multiply-adds. "
                  "<code>shaderhone bench</code> measures the time on your GPU.</p>\n"
                  "<table class=\"list\">\n<tr><th>File<th class=\"number\">Before<th class=\"number\">After"
                  "<th class=\"number\">Saving<th class=\"bars\">Cost before and after\n");
    array_each (item, &sections->list) {
        const struct html_section *section = *item;
        const char *name = escape_text(report->arena, section->file);
        if (section->findings.count || section->patch)
            name = arena_printf(report->arena, "<a href=\"#file%zu\">%s</a>", section->index, name);
        text_printf(out, "<tr><td>%s", name);
        if (section->cost_before == 0) {
            text_printf(out, "<td><td><td class=\"number\">%.1f<td>\n", section->saving);
            continue;
        }
        text_printf(out,
                    "<td class=\"number\">%.1f<td class=\"number\">%.1f<td class=\"number\">%.1f<td>"
                    "<div class=\"bar\" style=\"width:%.1f%%\"></div>"
                    "<div class=\"bar after\" style=\"width:%.1f%%\"></div>\n",
                    section->cost_before, section->cost_after, section->saving,
                    100 * section->cost_before / largest, 100 * section->cost_after / largest);
    }
    text_add(out, "</table>\n");
}

static void add_finding(struct report_writer *report, const shaderhone_finding *finding)
{
    struct arena *arena = report->arena;
    struct text *out = &report->out;
    text_printf(out, "<tr><td class=\"number\">%u<td class=\"rule\"><code>%s</code><td>%s",
                MAX(finding->line, 1), escape_text(arena, finding->rule),
                escape_text(arena, finding->reason));
    if (finding->waits_for)
        text_printf(out, "<div class=\"faint\">Needs <code>%s</code></div>",
                    escape_text(arena, finding->waits_for));
    if (finding->remedy)
        text_printf(out, "<div class=\"faint\">Remedy: %s</div>", escape_text(arena, finding->remedy));
    if (finding->before && finding->after && !finding->num_edits)
        text_printf(out, "<table class=\"change\"><tr><td class=\"old\">%s<td class=\"new\">%s</table>",
                    escape_text(arena, finding->before), escape_text(arena, finding->after));
    text_printf(out, finding->saving > 0 ? "<td class=\"number\">%.1f\n" : "<td>\n", finding->saving);
}

static void add_cells(struct report_writer *report, const struct html_line *line, const char *class)
{
    if (line)
        text_printf(&report->out, "<td class=\"line\">%lu<td class=\"%s\">%s", line->number, class,
                    escape_bytes(report->arena, line->text, line->size));
    else
        text_add(&report->out, "<td class=\"line\"><td>");
}

static void add_rows(struct report_writer *report, struct html_hunk *hunk, bool changed)
{
    for (size_t i = 0; i < MAX(hunk->old.count, hunk->new.count); i++) {
        text_add(&report->out, "<tr>");
        add_cells(report, i < hunk->old.count ? &hunk->old.items[i] : nullptr, changed ? "old" : "same");
        add_cells(report, i < hunk->new.count ? &hunk->new.items[i] : nullptr, changed ? "new" : "same");
    }
    hunk->old.count = hunk->new.count = 0;
}

static void add_patch(struct report_writer *report, const shaderhone_output *patch)
{
    struct html_hunk hunk = {};
    bool started = false;
    text_add(&report->out, "<table class=\"change\"><col class=\"line\"><col><col class=\"line\"><col>");
    for (const char *line = patch->data, *next; *line; line = next + (*next == '\n')) {
        next = line + strcspn(line, "\n");
        size_t size = next > line ? (size_t)(next - line) - 1 : 0;
        if (*line == '@' || *line == ' ')
            add_rows(report, &hunk, true);
        if (!strncmp(line, "@@ -", 4)) {
            text_add(&report->out, started ? "<tr class=\"gap\"><td colspan=\"4\">&#8943;" : "");
            started = true;
            hunk.old_number = strtoul(line + 4, nullptr, 10);
            hunk.new_number = strtoul(line + strcspn(line, "+"), nullptr, 10);
        }
        if (started && (*line == '-' || *line == ' '))
            array_push(report->arena, &hunk.old, (struct html_line){line + 1, size, hunk.old_number++});
        if (started && (*line == '+' || *line == ' '))
            array_push(report->arena, &hunk.new, (struct html_line){line + 1, size, hunk.new_number++});
        if (*line == ' ')
            add_rows(report, &hunk, false);
    }
    add_rows(report, &hunk, true);
    text_add(&report->out, "</table>\n");
}

static void add_findings(struct report_writer *report, const struct html_section *section, bool with_edits,
                         const char *title)
{
    bool started = false;
    array_each (finding, &section->findings) {
        if (((*finding)->num_edits > 0) != with_edits)
            continue;
        if (!started)
            text_printf(
                &report->out,
                "<table class=\"list\">\n<tr><th class=\"number narrow\">Line<th class=\"rule\">Rule<th>%s"
                "<th class=\"number narrow\">Saving\n",
                title);
        started = true;
        add_finding(report, *finding);
    }
    text_add(&report->out, started ? "</table>\n" : "");
}

static void add_section(struct report_writer *report, const struct html_section *section)
{
    text_printf(&report->out, "<h2 id=\"file%zu\">%s</h2>\n", section->index,
                escape_text(report->arena, section->file));
    add_findings(report, section, true, "Suggestion");
    if (section->patch)
        add_patch(report, section->patch);
    add_findings(report, section, false,
                 report->results[0]->command == SHADERHONE_DIFF ? "Not in the patch" : "Reason");
}

void report_add_html(struct report_writer *report)
{
    struct arena *arena = report->arena;
    text_add(&report->out, page_start);
    report_each_result (result, report)
        each_of (message, result, messages)
            text_printf(&report->out, "<p class=\"%s\"><code>%s:%u</code> %s: %s</p>\n",
                        severity_names[message->severity],
                        escape_text(arena, message->file ? message->file : ""), MAX(message->line, 1),
                        severity_names[message->severity], escape_text(arena, message->text));
    struct html_sections sections = collect_sections(report);
    add_ranking(report, &sections);
    array_each (section, &sections.list)
        if ((*section)->findings.count || (*section)->patch)
            add_section(report, *section);
    text_add(&report->out, "</html>\n");
}
