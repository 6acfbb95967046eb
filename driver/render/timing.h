/* Measures several variants of one workload in alternation, so that drift in the machine's speed affects all
 * of them alike. A round takes one batch of samples from each variant. Samples of one batch are correlated,
 * so each batch counts as one observation, its median. The intervals come from order statistics, and assume
 * no distribution. */
#ifndef SHADERHONE_RENDER_TIMING_H
#define SHADERHONE_RENDER_TIMING_H

#include "passes/support/arena.h"

/* The fewest rounds whose range contains the median with 99% confidence. */
enum { TIMING_MIN_ROUND_COUNT = 8 };

/* 0 selects the default of each member. */
struct timing_limits {
    double budget_seconds; /* of wall-clock time, including the warm-up; default 2 */
    /* Measuring stops early once the half-width of every interval is below this fraction; default 0.002. */
    double precision;
    size_t batch_size;      /* samples in one call; the default fills about 5 ms */
    size_t min_round_count; /* these run even if they exceed the budget; default TIMING_MIN_ROUND_COUNT */
};

struct timing_request {
    size_t variant_count;
    /* Runs `variant` `count` times, and stores the duration of each run in `seconds`. It may fail the arena.
     */
    void (*take_samples)(void *data, size_t variant, double *seconds, size_t count);
    void *data;
    struct timing_limits limits;
    double (*read_clock)(void *data); /* null selects timing_read_clock */
};

/* A median and its 95% confidence interval. */
struct timing_estimate {
    double median, low, high;
};

struct timing_variant {
    struct timing_estimate seconds;
    /* The time of variant 0 divided by this variant's time in the same round. */
    struct timing_estimate speedup;
    /* The rounds do not show, with 99.9% confidence, a difference from variant 0 of more than 0.5%. This is
     * stricter than the interval, because one run of a directory makes many comparisons. */
    bool is_within_noise;
};

struct timing_result {
    struct timing_variant *variants; /* `variant_count` elements */
    size_t round_count, batch_size;
};

struct timing_result timing_measure_variants(struct arena *arena, const struct timing_request *request);
/* Summarizes `count` rounds that the caller measured itself. `baseline` and `seconds` hold one positive time
 * for each round, and `count` is at least 1. One round is always within noise. */
struct timing_variant timing_compare_series(struct arena *arena, const double *baseline,
                                            const double *seconds, size_t count);
/* Returns the median of `count` independent `values`, which it sorts. With fewer than 6 values, the interval
 * is their range and has less confidence. */
struct timing_estimate timing_estimate_median(double *values, size_t count);
/* Returns the seconds of a monotonic clock. */
double timing_read_clock(void);

#endif
