#include "driver/replay/bench.h"

#include <math.h>

/* The rest of a frame's budget times its draws. */
constexpr double WHOLE_FRAME_SHARE = 0.65;
/* A frame on a software renderer can take seconds. */
enum { MIN_ROUND_COUNT = 3, MAX_DRAW_ROUND_COUNT = 64 };

struct frame_timer {
    struct replay_bench *bench;
    size_t frame;
    struct arena *scratch;
};

static size_t count_variants(const struct replay_bench *bench)
{
    return bench->variant == REPLAY_ORIGINAL ? 1 : 2;
}

static void sample_frame(void *data, size_t index, double *seconds, size_t count)
{
    const struct frame_timer *timer = data;
    struct replay *replay = timer->bench->replay;
    progress_report_frame(&timer->bench->progress, replay, "timing", timer->frame);
    replay->backend->time_frame(replay, timer->frame, index ? timer->bench->variant : REPLAY_ORIGINAL,
                                seconds, count);
}

static struct bench_time time_whole_frame(struct frame_timer *timer, double budget)
{
    struct timing_request request = {
        .variant_count = count_variants(timer->bench),
        .take_samples = sample_frame,
        .data = timer,
        .limits = {.budget_seconds = budget, .min_round_count = MIN_ROUND_COUNT}};
    struct timing_result result = timing_measure_variants(timer->bench->replay->arena, &request);
    return (struct bench_time){result.variants[0].seconds,
                               request.variant_count > 1 ? result.variants[1] : (struct timing_variant){},
                               result.round_count};
}

/* Adds the time of each draw to its program's element of `series`. */
static void sample_draws(const struct frame_timer *timer, size_t index, size_t round,
                         double (*series)[2][MAX_DRAW_ROUND_COUNT])
{
    struct replay_bench *bench = timer->bench;
    struct replay *replay = bench->replay;
    progress_report_frame(&bench->progress, replay, "timing the draws of", timer->frame);
    struct replay_draws draws = replay->backend->time_draws(replay, timer->scratch, timer->frame,
                                                            index ? bench->variant : REPLAY_ORIGINAL);
    array_each (draw, &draws) {
        /* A timer may report 0, which would make the speed-up undefined. */
        series[draw->program][index][round] += fmax(draw->seconds, 1e-9);
        if (index || round)
            continue;
        struct bench_program *program = &bench->programs[draw->program];
        program->draw_count++;
        program->pixel_count += draw->pixel_count < 0 ? NAN : (double)draw->pixel_count;
    }
    arena_clear(timer->scratch);
}

static void time_programs(const struct frame_timer *timer, double deadline)
{
    struct replay_bench *bench = timer->bench;
    struct replay *replay = bench->replay;
    double (*series)[2][MAX_DRAW_ROUND_COUNT] =
        arena_alloc(replay->arena, replay->programs.count, sizeof *series);
    size_t round_count = 0, variant_count = count_variants(bench);
    while (round_count < MIN_ROUND_COUNT ||
           (round_count < MAX_DRAW_ROUND_COUNT && timing_read_clock() < deadline)) {
        for (size_t step = 0; step < variant_count; step++)
            sample_draws(timer, (round_count + step) % variant_count, round_count, series);
        round_count++;
    }
    for (size_t i = 0; i < replay->programs.count; i++) {
        struct bench_time *time = &bench->program_times[i * replay->frame_count + timer->frame];
        if (variant_count > 1 && series[i][0][0] > 0)
            time->after = timing_compare_series(replay->arena, series[i][0], series[i][1], round_count);
        time->before = timing_estimate_median(series[i][0], round_count);
        time->round_count = round_count;
    }
}

void bench_time_frame(struct replay_bench *bench, size_t frame)
{
    struct replay *replay = bench->replay;
    if (!frame) {
        bench->frames = arena_new(replay->arena, struct bench_time, replay->frame_count);
        bench->program_times =
            arena_new(replay->arena, struct bench_time, replay->programs.count * replay->frame_count);
        bench->programs = arena_new(replay->arena, struct bench_program, replay->programs.count);
    }
    struct frame_timer timer = {bench, frame, arena_create_scratch(replay->arena)};
    double budget = bench->duration / (double)replay->frame_count, deadline = timing_read_clock() + budget;
    bench->frames[frame] = time_whole_frame(&timer, WHOLE_FRAME_SHARE * budget);
    time_programs(&timer, deadline);
}

static void add_scaled(struct timing_estimate *sum, struct timing_estimate term, double scale)
{
    sum->median += scale * term.median;
    sum->low += scale * term.low;
    sum->high += scale * term.high;
}

/* Averages the bounds like the medians, which makes the interval wider than necessary. The speed-up weights
 * each frame by its time. */
static struct bench_time average_times(const struct bench_time *times, size_t count)
{
    struct bench_time mean = {.after.is_within_noise = true, .round_count = SIZE_MAX};
    struct timing_estimate scaled_time = {};
    for (const struct bench_time *time = times; time < times + count; time++) {
        const struct timing_estimate *speedup = &time->after.speedup;
        add_scaled(&mean.before, time->before, 1 / (double)count);
        add_scaled(&mean.after.seconds, time->after.seconds, 1 / (double)count);
        mean.round_count = MIN(mean.round_count, time->round_count);
        if (!(time->before.median > 0 && speedup->low > 0))
            continue;
        add_scaled(&scaled_time,
                   (struct timing_estimate){1 / speedup->median, 1 / speedup->low, 1 / speedup->high},
                   time->before.median / (double)count);
        mean.after.is_within_noise &= time->after.is_within_noise;
    }
    if (scaled_time.median > 0)
        mean.after.speedup = (struct timing_estimate){mean.before.median / scaled_time.median,
                                                      mean.before.median / scaled_time.low,
                                                      mean.before.median / scaled_time.high};
    mean.after.is_within_noise |= mean.after.speedup.low <= 1 && mean.after.speedup.high >= 1;
    return mean;
}

void bench_summarize_frames(struct replay_bench *bench)
{
    size_t frame_count = bench->replay->frame_count, program_count = bench->replay->programs.count;
    bench->mean = average_times(bench->frames, frame_count);
    double total_seconds = 0;
    for (size_t i = 0; i < program_count; i++) {
        struct bench_program *program = &bench->programs[i];
        program->time = average_times(&bench->program_times[i * frame_count], frame_count);
        program->draw_count /= (double)frame_count;
        program->pixel_count /= (double)frame_count;
        total_seconds += program->time.before.median;
    }
    for (size_t i = 0; total_seconds > 0 && i < program_count; i++)
        bench->programs[i].share = bench->programs[i].time.before.median / total_seconds;
}
