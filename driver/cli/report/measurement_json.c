/* The fields that verify, bench and capture add to the JSON report. docs/measuring.md lists them. */
#include "driver/cli/report/report.h"

#include "driver/support/names.h"

#include <math.h>

/* JSON has no infinity. No two different images reach this PSNR. */
constexpr double EQUAL_IMAGES_PSNR = 999;

static json_t *encode_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *encode_psnr(double psnr)
{
    return encode_number(isinf(psnr) ? EQUAL_IMAGES_PSNR : psnr);
}

static json_t *encode_estimate(shaderhone_estimate estimate)
{
    return json_pack("{so so so}", "median", encode_number(estimate.median), "low",
                     encode_number(estimate.low), "high", encode_number(estimate.high));
}

static json_t *encode_timing(const shaderhone_timing *time)
{
    if (!time->num_rounds)
        return json_null();
    bool has_after = time->speedup.median > 0;
    return json_pack("{so so so so sI}", "before", encode_estimate(time->before), "after",
                     has_after ? encode_estimate(time->after) : json_null(), "speedup",
                     has_after ? encode_estimate(time->speedup) : json_null(), "within_noise",
                     has_after ? json_boolean(time->within_noise) : json_null(), "rounds",
                     (json_int_t)time->num_rounds);
}

static json_t *encode_frame(const shaderhone_frame *frame)
{
    json_t *difference =
        frame->verdict == SHADERHONE_UNVERIFIED
            ? json_null()
            : json_pack("{so so si si so so}", "psnr", encode_psnr(frame->psnr), "tile_psnr",
                        encode_psnr(frame->tile_psnr), "tile_x", (int)frame->tile_x, "tile_y",
                        (int)frame->tile_y, "differing_share", encode_number(frame->differing_share),
                        "max_error", encode_number(frame->max_error));
    return json_pack("{ss so so so}", "verdict", verdict_names[frame->verdict], "difference", difference,
                     "replay_psnr", encode_psnr(frame->replay_psnr), "time", encode_timing(&frame->time));
}

static json_t *encode_program(struct arena *arena, const shaderhone_result *result,
                              const shaderhone_program *program)
{
    bool has_draws = result->capture && result->command == SHADERHONE_BENCH;
    return json_pack("{so so so sb ss so so so so so so}", "name", encode_text(arena, program->name), "stage",
                     encode_text(arena, program->stage ? stage_suffixes[program->stage] : nullptr), "label",
                     encode_text(arena, program->label), "changed", program->changed, "verdict",
                     verdict_names[program->verdict], "detail", encode_text(arena, program->detail), "inputs",
                     encode_text(arena, program->inputs), "time", encode_timing(&program->time), "share",
                     encode_number(has_draws ? program->share : NAN), "draws",
                     encode_number(has_draws ? program->draws : NAN), "pixels",
                     encode_number(has_draws ? program->pixels : NAN));
}

static json_t *encode_measurement(struct arena *arena, const shaderhone_result *result)
{
    json_t *frames = json_array(), *programs = json_array();
    each_of (frame, result, frames)
        json_array_append_new(frames, encode_frame(frame));
    each_of (program, result, programs)
        json_array_append_new(programs, encode_program(arena, result, program));
    return json_pack("{so so so so sb ss so so so}", "capture", encode_text(arena, result->capture),
                     "capture_size",
                     result->capture ? json_integer((json_int_t)result->capture_size) : json_null(), "api",
                     encode_text(arena, result->api), "renderer", encode_text(arena, result->renderer),
                     "software", result->software, "verdict", verdict_names[result->verdict], "time",
                     encode_timing(&result->time), "frames", frames, "programs", programs);
}

void report_add_measurement_json(struct report_writer *report, json_t *document)
{
    json_t *measurements = json_array();
    report_each_result (result, report)
        if (result->status == SHADERHONE_OK)
            json_array_append_new(measurements, encode_measurement(report->arena, result));
    json_object_set_new(document, "ok",
                        json_boolean(shaderhone_has_succeeded(report->results, report->count)));
    json_object_set_new(document, "verdict", json_string(verdict_names[combine_verdicts(report)]));
    json_object_set_new(document, "geometric_mean", encode_number(summarize_speedups(report).geometric_mean));
    json_object_set_new(document, "measurements", measurements);
}
