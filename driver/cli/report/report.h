/* Formats results. This directory is linked into the library, but uses only its public header. */
#ifndef SHADERHONE_REPORT_H
#define SHADERHONE_REPORT_H

#include "driver/support/collections.h"
#include "passes/support/text.h"

#include <jansson.h>
#include <shaderhone.h>

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"

struct report_writer {
    struct arena *arena;
    const shaderhone_result *const *results;
    size_t count;
    shaderhone_report_options options;
    struct text out;
};

#define report_each_result(result, report) \
    for (const shaderhone_result *const *at_ = (report)->results, *result; \
         at_ < (report)->results + (report)->count && (result = *at_); at_++)

/* Each appends one format to `report->out`. */
void report_add_messages(struct report_writer *report);
void report_add_text(struct report_writer *report);
void report_add_patch(struct report_writer *report);
void report_add_json(struct report_writer *report);
void report_add_sarif(struct report_writer *report);
void report_add_html(struct report_writer *report);

/* Returns whether there are results, and all are from verify, bench or capture. Other results may come from a
 * program whose shaderhone_result lacks the fields of those commands. */
bool report_has_measurements(const struct report_writer *report);
/* Returns DIFFERENT or UNREPEATABLE if any result is, or else SAME if any is and none failed. */
shaderhone_verdict combine_verdicts(const struct report_writer *report);
void report_add_measurement_text(struct report_writer *report);
void report_add_measurement_json(struct report_writer *report, json_t *document);
/* Appends one line of the text format, with control characters replaced. */
[[gnu::format(printf, 3, 4)]]
void report_add_line(struct report_writer *report, const char *color, const char *format, ...);
/* Appends each line of `text`, which may be null, with an indent. */
void report_add_indented(struct report_writer *report, const char *text);

/* Covers the mean frame of each capture, and each shader that was timed on generated inputs. */
struct speedup_summary {
    size_t count, faster_count, slower_count;
    double geometric_mean; /* NaN if `count` is 0 */
};

struct speedup_summary summarize_speedups(const struct report_writer *report);

extern const char *const severity_names[], *const verdict_names[];

typedef ARRAY(const shaderhone_finding *) finding_list;
/* Returns the findings of all results, largest saving first. */
finding_list sort_findings(const struct report_writer *report);

/* Decodes bytes that are not valid UTF-8 as Latin-1, since comments may be in any encoding. Drops NUL. */
const char *convert_to_utf8(struct arena *arena, const char *bytes, size_t size);
/* Returns a JSON string, or JSON null if `text` is null. */
json_t *encode_text(struct arena *arena, const char *text);
/* Rounds `cost` to two decimals. */
json_t *encode_cost(double cost);
/* Appends `document` and releases it. */
void report_dump_json(struct report_writer *report, json_t *document);

#endif
