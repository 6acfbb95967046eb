/* The text reports of verify, bench and capture. */
#include "driver/cli/report/report.h"

#include "driver/support/names.h"

#include <math.h>

enum {
    MAX_COLUMN_COUNT = 9,
    MIN_INTERVAL_ROUND_COUNT = 6, /* the range of fewer values misses the median more often than 5% */
    MAX_PROGRAM_ROW_COUNT = 20,   /* without --verbose */
};

struct table_row {
    const char *cells[MAX_COLUMN_COUNT]; /* a null cell is empty */
    const char *color;                   /* may be null */
};

typedef ARRAY(struct table_row) table_rows;

/* `alignments` has an 'l' or an 'r' for each column. Empty columns are omitted. */
static void add_table(struct report_writer *report, const table_rows *rows, const char *alignments)
{
    size_t widths[MAX_COLUMN_COUNT] = {};
    array_each (row, rows)
        for (size_t i = 0; i < MAX_COLUMN_COUNT; i++)
            widths[i] = MAX(widths[i], row->cells[i] ? strlen(row->cells[i]) : 0);
    array_each (row, rows) {
        struct text line = {.arena = report->arena};
        for (size_t i = 0; alignments[i]; i++)
            if (widths[i])
                text_printf(&line, "%*s  ", (alignments[i] == 'l' ? -1 : 1) * (int)widths[i],
                            row->cells[i] ? row->cells[i] : "");
        while (line.size && line.bytes[line.size - 1] == ' ')
            line.size--;
        report_add_line(report, row->color ? row->color : "", "%.*s", (int)line.size, text_get_string(&line));
    }
}

static const char *format_count(struct arena *arena, size_t count, const char *noun)
{
    return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *format_time(struct arena *arena, shaderhone_estimate time, bool has_interval)
{
    double milliseconds = 1e3 * time.median;
    int decimals = milliseconds >= 100 ? 1 : milliseconds >= 10 ? 2 : milliseconds >= 1 ? 3 : 4;
    if (!has_interval)
        return arena_printf(arena, "%.*f ms", decimals, milliseconds);
    return arena_printf(arena, "%.*f ms (%.*f to %.*f)", decimals, milliseconds, decimals, 1e3 * time.low,
                        decimals, 1e3 * time.high);
}

static const char *format_speedup(struct arena *arena, const shaderhone_timing *time)
{
    if (!(time->speedup.median > 0))
        return nullptr;
    return arena_printf(arena, "%.3fx (%.3f to %.3f)%s", time->speedup.median, time->speedup.low,
                        time->speedup.high, time->within_noise ? ", within noise" : "");
}

static const char *get_speedup_color(const shaderhone_timing *time)
{
    return time->within_noise || !(time->speedup.median > 0) ? "" : time->speedup.median > 1 ? GREEN : RED;
}

static struct table_row make_time_heading(const char *title, bool has_after)
{
    return has_after
               ? (struct table_row){{title, "before (95% interval)", "after (95% interval)", "speed-up"},
                                    FAINT}
               : (struct table_row){{title, "time (95% interval)"}, FAINT};
}

static struct table_row make_time_row(struct arena *arena, const char *title, const shaderhone_timing *time)
{
    return (struct table_row){{title, format_time(arena, time->before, true),
                               time->after.median > 0 ? format_time(arena, time->after, true) : nullptr,
                               format_speedup(arena, time)},
                              get_speedup_color(time)};
}

static void add_renderer(struct report_writer *report, const shaderhone_result *result)
{
    report_add_line(report, "", "renderer: %s", result->renderer);
    if (result->software && result->command == SHADERHONE_BENCH)
        report_add_line(report, YELLOW, "This is a software renderer, so its times say little about a GPU.");
}

static void add_capture_summary(struct report_writer *report, const shaderhone_result *result)
{
    double kilobytes = (double)result->capture_size / 1e3;
    report_add_line(report, BOLD, "%s: %s, %.1f %s", result->capture,
                    format_count(report->arena, result->num_frames, "frame"),
                    kilobytes < 1e3 ? kilobytes : kilobytes / 1e3, kilobytes < 1e3 ? "kB" : "MB");
    report_add_line(
        report, "",
        "A capture holds the application's shaders and assets; share it only as you would share those.");
}

static void add_replay_heading(struct report_writer *report, const shaderhone_result *result)
{
    struct arena *arena = report->arena;
    size_t changed_count = 0;
    each_of (program, result, programs)
        changed_count += program->changed;
    report_add_line(report, BOLD, "%s: %s, %s, %s%s", result->capture, result->api,
                    format_count(arena, result->num_frames, "frame"),
                    format_count(arena, result->num_programs, "program"),
                    result->has_after ? arena_printf(arena, ", %zu replaced", changed_count) : "");
    add_renderer(report, result);
    text_add(&report->out, "\n");
}

static const char *get_verdict_color(shaderhone_verdict verdict)
{
    return verdict == SHADERHONE_SAME                                              ? ""
           : verdict == SHADERHONE_DIFFERENT || verdict == SHADERHONE_UNREPEATABLE ? RED
                                                                                   : YELLOW;
}

static struct table_row make_comparison_row(struct arena *arena, size_t index, const shaderhone_frame *frame)
{
    struct table_row row = {{arena_printf(arena, "%zu", index + 1), verdict_names[frame->verdict]},
                            get_verdict_color(frame->verdict)};
    if (frame->verdict == SHADERHONE_UNVERIFIED)
        return row;
    row.cells[2] = isinf(frame->psnr) ? "infinite" : arena_printf(arena, "%.1f dB", frame->psnr);
    if (!isinf(frame->tile_psnr))
        row.cells[3] =
            arena_printf(arena, "%.1f dB at %u,%u", frame->tile_psnr, frame->tile_x, frame->tile_y);
    row.cells[4] = arena_printf(arena, "%.3f%%", 100 * frame->differing_share);
    row.cells[5] = arena_printf(arena, "%.0f/255", 255 * frame->max_error);
    return row;
}

static void add_frame_comparisons(struct report_writer *report, const shaderhone_result *result)
{
    static const char *const conclusions[][2] = {
        [SHADERHONE_UNVERIFIED] = {"nothing was compared", "nothing was compared"},
        [SHADERHONE_SAME] = {"the replay matches the images that the application showed",
                             "the replacements give the same images"},
        [SHADERHONE_DIFFERENT] = {"the replay does not match the images that the application showed",
                                  "the replacements change the image"},
        [SHADERHONE_UNREPEATABLE] =
            {"", "the frame changes even if its programs are replaced with their own sources, "
                 "so this replay cannot judge the replacements"},
    };
    struct arena *arena = report->arena;
    table_rows rows = {};
    array_push(arena, &rows,
               (struct table_row){
                   {"frame", "result", "PSNR", "worst tile", "differing pixels", "largest error"}, FAINT});
    each_of (frame, result, frames)
        array_push(arena, &rows, make_comparison_row(arena, (size_t)(frame - result->frames), frame));
    add_table(report, &rows, "llrlrr");
    text_add(&report->out, "\n");
    each_of (program, result, programs)
        if (program->verdict == SHADERHONE_DIFFERENT)
            report_add_line(report, "", "responsible: %s%s", program->detail,
                            *program->label ? arena_printf(arena, " (%s)", program->label) : "");
    if (result->verdict < COUNT_OF(conclusions))
        report_add_line(report, BOLD, "%s: %s", verdict_names[result->verdict],
                        conclusions[result->verdict][result->has_after]);
}

static struct table_row make_program_row(struct arena *arena, const shaderhone_program *program)
{
    const shaderhone_timing *time = &program->time;
    return (struct table_row){
        {program->name, arena_printf(arena, "%.1f%%", 100 * program->share),
         format_time(arena, time->before, false),
         program->changed ? format_time(arena, time->after, false) : nullptr,
         program->changed ? format_speedup(arena, time) : nullptr,
         arena_printf(arena, "%.*f", program->draws == floor(program->draws) ? 0 : 1, program->draws),
         isnan(program->pixels) ? "unknown" : arena_printf(arena, "%.0f", program->pixels), program->label},
        program->changed ? get_speedup_color(time) : ""};
}

static void add_program_times(struct report_writer *report, const shaderhone_result *result)
{
    struct arena *arena = report->arena;
    table_rows rows = {};
    bool has_after = result->has_after;
    array_push(
        arena, &rows,
        (struct table_row){{"program", "share", has_after ? "before" : "time", has_after ? "after" : nullptr,
                            has_after ? "speed-up" : nullptr, "draws", "pixels", "label"},
                           FAINT});
    double omitted_share = 0;
    each_of (program, result, programs) {
        if (rows.count <= MAX_PROGRAM_ROW_COUNT || report->options.verbose)
            array_push(arena, &rows, make_program_row(arena, program));
        else
            omitted_share += program->share;
    }
    add_table(report, &rows, "lrrrlrrl");
    if (rows.count <= result->num_programs)
        report_add_line(report, FAINT, "--verbose lists %s with %.1f%% of the time.",
                        format_count(arena, result->num_programs + 1 - rows.count, "more program"),
                        100 * omitted_share);
    report_add_line(
        report, FAINT,
        "Programs are per frame. Each draw is timed by itself, so they may not add up to the frame.");
}

static void add_frame_times(struct report_writer *report, const shaderhone_result *result)
{
    struct arena *arena = report->arena;
    table_rows rows = {};
    array_push(arena, &rows, make_time_heading("frame", result->has_after));
    each_of (frame, result, frames)
        array_push(
            arena, &rows,
            make_time_row(arena, arena_printf(arena, "%td", frame - result->frames + 1), &frame->time));
    array_push(arena, &rows, make_time_row(arena, "mean", &result->time));
    add_table(report, &rows, "llll");
    if (result->time.num_rounds < MIN_INTERVAL_ROUND_COUNT)
        report_add_line(report, YELLOW,
                        "Only %zu measurements fit in the time, so an interval is just their range; "
                        "--duration allows more.",
                        result->time.num_rounds);
    text_add(&report->out, "\n");
    add_program_times(report, result);
}

static void add_shader_verdict(struct report_writer *report, const shaderhone_program *program)
{
    report_add_line(report, get_verdict_color(program->verdict), "%s: %s%s%s", program->name,
                    verdict_names[program->verdict], program->detail ? ": " : "",
                    program->detail ? program->detail : "");
    if (report->options.verbose)
        report_add_indented(report, program->inputs);
}

static void add_shader_verdicts(struct report_writer *report)
{
    struct arena *arena = report->arena;
    size_t counts[SHADERHONE_INVISIBLE + 1] = {};
    report_each_result (result, report) {
        counts[SHADERHONE_UNVERIFIED] += !result->capture && result->status != SHADERHONE_OK;
        each_of (program, result, programs) {
            if (result->capture)
                break;
            counts[program->verdict]++;
            add_shader_verdict(report, program);
        }
    }
    struct text totals = {.arena = arena};
    for (size_t i = 1; i <= COUNT_OF(counts); i++) {
        size_t verdict = i % COUNT_OF(counts);
        if (counts[verdict])
            text_printf(&totals, "%s%zu %s", totals.size ? ", " : "", counts[verdict],
                        verdict ? verdict_names[verdict] : "failed");
    }
    bool is_vacuous = !counts[SHADERHONE_SAME] && !counts[SHADERHONE_DIFFERENT];
    report_add_line(report, BOLD, "%s%s", text_get_string(&totals),
                    is_vacuous ? "; nothing was verified" : "");
}

static void add_shader_times(struct report_writer *report)
{
    struct arena *arena = report->arena;
    table_rows rows = {};
    report_each_result (result, report)
        each_of (program, result, programs) {
            if (!result->capture && !program->time.num_rounds)
                add_shader_verdict(report, program);
            if (result->capture || !program->time.num_rounds)
                continue;
            if (!rows.count)
                array_push(arena, &rows, make_time_heading("shader", result->has_after));
            const char *name = arena_printf(arena, "%s (%s)", program->name, stage_suffixes[program->stage]);
            array_push(arena, &rows, make_time_row(arena, name, &program->time));
        }
    add_table(report, &rows, "llll");
    struct speedup_summary summary = summarize_speedups(report);
    if (summary.count)
        report_add_line(
            report, BOLD, "geometric mean of %s: %.3fx (%zu faster, %zu slower, %zu within noise)",
            format_count(arena, summary.count, "shader"), summary.geometric_mean, summary.faster_count,
            summary.slower_count, summary.count - summary.faster_count - summary.slower_count);
}

void report_add_measurement_text(struct report_writer *report)
{
    struct map renderers = {.arena = report->arena};
    const shaderhone_result *shader_result = nullptr;
    report_each_result (result, report) {
        if (!result->capture) {
            shader_result = result;
            if (result->renderer && string_set_add(&renderers, result->renderer))
                add_renderer(report, result);
        } else if (result->status == SHADERHONE_OK && result->command == SHADERHONE_CAPTURE) {
            add_capture_summary(report, result);
        } else if (result->status == SHADERHONE_OK) {
            add_replay_heading(report, result);
            (result->command == SHADERHONE_VERIFY ? add_frame_comparisons : add_frame_times)(report, result);
        }
    }
    if (shader_result)
        (shader_result->command == SHADERHONE_VERIFY ? add_shader_verdicts : add_shader_times)(report);
}
