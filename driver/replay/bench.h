/* Times the frames of a replay, and attributes the time to programs. */
#ifndef SHADERHONE_REPLAY_BENCH_H
#define SHADERHONE_REPLAY_BENCH_H

#include "driver/render/timing.h"
#include "driver/replay/progress.h"

/* The times in seconds with the captured programs, and with a variant. Without one, `after` is zero. */
struct bench_time {
    struct timing_estimate before;
    struct timing_variant after;
    size_t round_count;
};

/* The means over the frames. */
struct bench_program {
    struct bench_time time; /* of its draws, each timed by itself */
    double share;           /* of the time of all draws with the captured programs */
    double draw_count;
    double pixel_count; /* NaN if it is unknown for any draw */
};

struct replay_bench {
    struct replay *replay;
    struct replay_progress progress;
    size_t variant;  /* REPLAY_ORIGINAL times only the captured programs */
    double duration; /* seconds for all frames; exceeded only by the minimum number of rounds */

    /* Set by bench_time_frame. */
    struct bench_time *frames;
    struct bench_time *program_times; /* for each program, the time in each frame */
    struct bench_program *programs;
    /* Set by bench_summarize_frames. */
    struct bench_time mean;
};

/* Call this for each frame in order, and then bench_summarize_frames. */
void bench_time_frame(struct replay_bench *bench, size_t frame);
void bench_summarize_frames(struct replay_bench *bench);

#endif
