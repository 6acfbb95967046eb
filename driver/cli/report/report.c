#include "driver/cli/report/report.h"

#include "driver/support/os.h"

#include <math.h>
#include <stdlib.h>

const char *const severity_names[] = {"error", "warning", "note"};
const char *const verdict_names[] = {"unverified",   "same",       "different",
                                     "unrepeatable", "undrawable", "invisible"};

struct ranked_finding {
    const shaderhone_finding *finding;
    size_t index;
};

static int compare_savings(const void *left, const void *right)
{
    const struct ranked_finding *a = left, *b = right;
    if (a->finding->saving != b->finding->saving)
        return a->finding->saving > b->finding->saving ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

finding_list sort_findings(const struct report_writer *report)
{
    ARRAY(struct ranked_finding) ranking = {};
    report_each_result (result, report)
        each_of (finding, result, findings)
            array_push(report->arena, &ranking, (struct ranked_finding){finding, ranking.count});
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof *ranking.items, compare_savings);
    finding_list findings = {};
    array_each (ranked, &ranking)
        array_push(report->arena, &findings, ranked->finding);
    return findings;
}

shaderhone_verdict combine_verdicts(const struct report_writer *report)
{
    unsigned verdicts = 0;
    bool has_failed = false;
    report_each_result (result, report) {
        has_failed |= result->status != SHADERHONE_OK;
        if (result->command == SHADERHONE_VERIFY)
            verdicts |= 1u << result->verdict;
    }
    return verdicts & 1u << SHADERHONE_DIFFERENT             ? SHADERHONE_DIFFERENT
           : verdicts & 1u << SHADERHONE_UNREPEATABLE        ? SHADERHONE_UNREPEATABLE
           : verdicts & 1u << SHADERHONE_SAME && !has_failed ? SHADERHONE_SAME
                                                             : SHADERHONE_UNVERIFIED;
}

bool shaderhone_has_succeeded(const shaderhone_result *const *results, size_t num_results)
{
    struct report_writer report = {.results = results, .count = num_results};
    bool has_verify = false, has_bench = false, has_time = false;
    report_each_result (result, &report) {
        if (result->status != SHADERHONE_OK)
            return false;
        has_verify |= result->command == SHADERHONE_VERIFY;
        has_bench |= result->command == SHADERHONE_BENCH;
        has_time |= result->command == SHADERHONE_BENCH && result->verdict != SHADERHONE_UNDRAWABLE;
    }
    return (!has_verify || combine_verdicts(&report) == SHADERHONE_SAME) && has_bench == has_time;
}

bool report_has_measurements(const struct report_writer *report)
{
    report_each_result (result, report)
        if (result->command < SHADERHONE_VERIFY)
            return false;
    return report->count > 0;
}

static void add_speedup(struct speedup_summary *summary, double *log_sum, const shaderhone_timing *time)
{
    if (!(time->speedup.median > 0))
        return;
    summary->count++;
    summary->faster_count += !time->within_noise && time->speedup.median > 1;
    summary->slower_count += !time->within_noise && time->speedup.median < 1;
    *log_sum += log(time->speedup.median);
}

struct speedup_summary summarize_speedups(const struct report_writer *report)
{
    struct speedup_summary summary = {};
    double log_sum = 0;
    report_each_result (result, report) {
        add_speedup(&summary, &log_sum, &result->time);
        for (size_t i = 0; !result->capture && i < result->num_programs; i++)
            add_speedup(&summary, &log_sum, &result->programs[i].time);
    }
    summary.geometric_mean = summary.count ? exp(log_sum / (double)summary.count) : NAN;
    return summary;
}

const char *convert_to_utf8(struct arena *arena, const char *bytes, size_t size)
{
    struct text text = {.arena = arena};
    for (const char *next = bytes, *end = next + size; next < end;) {
        unsigned char lead = (unsigned char)*next;
        size_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        /* jansson rejects an invalid sequence. */
        json_t *character =
            length > 1 && length <= (size_t)(end - next) ? json_stringn(next, length) : nullptr;
        bool is_valid = length == 1 || character;
        json_decref(character);
        if (!is_valid)
            text_printf(&text, "%c%c", 0xc0 | lead >> 6, 0x80 | (lead & 0x3f));
        else if (lead)
            text_add_bytes(&text, next, length);
        next += is_valid ? length : 1;
    }
    return text_get_string(&text);
}

json_t *encode_text(struct arena *arena, const char *text)
{
    return text ? json_string(convert_to_utf8(arena, text, strlen(text))) : json_null();
}

json_t *encode_cost(double cost)
{
    return json_real(isfinite(cost) ? round(cost * 100) / 100 : 0);
}

static void release_json(void *document)
{
    json_decref(document);
}

static int append_json(const char *bytes, size_t size, void *text)
{
    text_add_bytes(text, bytes, size);
    return 0;
}

void report_dump_json(struct report_writer *report, json_t *document)
{
    arena_defer(report->arena, release_json, document);
    if (json_dump_callback(document, append_json, &report->out, JSON_INDENT(2) | JSON_REAL_PRECISION(12)))
        arena_fail(report->arena, "out of memory");
    text_add(&report->out, "\n");
}

static void write_format(void *data)
{
    struct report_writer *report = data;
    switch (report->options.format) {
    case SHADERHONE_FORMAT_TEXT: report_add_text(report); break;
    case SHADERHONE_FORMAT_JSON: report_add_json(report); break;
    case SHADERHONE_FORMAT_SARIF: report_add_sarif(report); break;
    case SHADERHONE_FORMAT_HTML: report_add_html(report); break;
    case SHADERHONE_FORMAT_MESSAGES: report_add_messages(report); break;
    case SHADERHONE_FORMAT_PATCH: report_add_patch(report); break;
    }
}

char *shaderhone_report(const shaderhone_result *const *results, size_t num_results,
                        const shaderhone_report_options *options, size_t *size)
{
    struct arena *arena = arena_create();
    struct report_writer report = {
        .arena = arena, .results = results, .count = num_results, .out.arena = arena};
    if (options)
        report.options = *options;
    char *copy =
        arena && !os_try_in_default_env(arena, write_format, &report) ? malloc(report.out.size + 1) : nullptr;
    if (copy)
        memcpy(copy, text_get_string(&report.out), report.out.size + 1);
    if (size)
        *size = copy ? report.out.size : 0;
    arena_destroy(arena);
    return copy;
}
