#include "driver/render/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

constexpr double DEFAULT_BUDGET_SECONDS = 2;
constexpr double DEFAULT_PRECISION = 0.002;
constexpr double BATCH_SECONDS = 0.005;
/* A GPU raises its clock only after some time under load. */
constexpr double WARM_UP_FRACTION = 0.15;
constexpr double MAX_WARM_UP_SECONDS = 0.5;
/* Identical programs differ by this much through the addresses of their code and data. */
constexpr double NOISE_FLOOR = 0.005;
constexpr double INTERVAL_ERROR_RATE = 0.05;
constexpr double NOISE_ERROR_RATE = 0.001;
/* A timer may report 0 for an empty workload, which would make the ratios undefined. */
constexpr double MIN_SAMPLE_SECONDS = 1e-9;
/* The precision is tested only when the number of rounds doubles, because stopping at the first interval that
 * happens to be narrow would lower the confidence. */
enum { FIRST_PRECISION_TEST_ROUND = 32, MAX_ROUND_COUNT = 1024, MAX_BATCH_SIZE = 32 };

struct timing_run {
    struct arena *arena;
    const struct timing_request *request;
    struct timing_result result;
    double *samples;      /* one batch */
    double *observations; /* MAX_ROUND_COUNT for each variant */
};

double timing_read_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double read_run_clock(const struct timing_run *run)
{
    return run->request->read_clock ? run->request->read_clock(run->request->data) : timing_read_clock();
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns how many of `count` sorted values to drop at each end, so that the range of the others misses the
 * true median with a probability of at most `error_rate`. The number of values below the median is binomial.
 */
static size_t count_tail_values(size_t count, double error_rate)
{
    double log_probability = (double)count * log(0.5), tail = exp(log_probability);
    size_t dropped = 0;
    for (; 2 * (dropped + 1) < count; dropped++) {
        log_probability += log((double)(count - dropped) / (double)(dropped + 1));
        tail += exp(log_probability);
        if (2 * tail > error_rate)
            break;
    }
    return dropped;
}

struct timing_estimate timing_estimate_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    size_t dropped = count_tail_values(count, INTERVAL_ERROR_RATE);
    return (struct timing_estimate){(values[(count - 1) / 2] + values[count / 2]) / 2, values[dropped],
                                    values[count - 1 - dropped]};
}

static double measure_batch(struct timing_run *run, size_t variant, size_t count)
{
    run->request->take_samples(run->request->data, variant, run->samples, count);
    return timing_estimate_median(run->samples, count).median;
}

/* Runs every variant until `deadline`, and at least once. Returns the wall-clock time of one sample. */
static double warm_up(struct timing_run *run, double deadline)
{
    size_t variant_count = run->request->variant_count;
    double start, end = read_run_clock(run);
    size_t round_count = 0;
    do {
        start = end;
        for (size_t variant = 0; variant < variant_count; variant++)
            measure_batch(run, variant, 1);
        end = read_run_clock(run);
    } while (end < deadline && ++round_count < MAX_ROUND_COUNT);
    return (end - start) / (double)variant_count;
}

/* Returns whether the sorted `ratios` are consistent with a true ratio that is within NOISE_FLOOR of 1. */
static bool is_within_noise(const double *ratios, size_t count)
{
    /* A few values cannot reach the confidence by their order alone, so their range is widened on each side
     * by a multiple of itself. For normal noise, these multiples give an error rate of about 1% or less. */
    static const double margins[TIMING_MIN_ROUND_COUNT] = {0, 0, 32, 3, 1, 0.5, 0.25, 0.1};
    size_t dropped = count_tail_values(count, NOISE_ERROR_RATE);
    double low = log(ratios[dropped]), high = log(ratios[count - 1 - dropped]);
    double margin = log1p(NOISE_FLOOR) + (count < COUNT_OF(margins) ? margins[count] * (high - low) : 0);
    return count == 1 || (low <= margin && high >= -margin);
}

struct timing_variant timing_compare_series(struct arena *arena, const double *baseline,
                                            const double *seconds, size_t count)
{
    double *times = arena_copy(arena, seconds, count * sizeof *times),
           *ratios = arena_new(arena, double, count);
    for (size_t round = 0; round < count; round++)
        ratios[round] = fmax(baseline[round], MIN_SAMPLE_SECONDS) / fmax(seconds[round], MIN_SAMPLE_SECONDS);
    struct timing_variant variant = {.seconds = timing_estimate_median(times, count),
                                     .speedup = timing_estimate_median(ratios, count)};
    variant.is_within_noise = is_within_noise(ratios, count);
    return variant;
}

static void summarize_rounds(struct timing_run *run)
{
    for (size_t i = 0; i < run->request->variant_count; i++)
        run->result.variants[i] = timing_compare_series(
            run->arena, run->observations, run->observations + i * MAX_ROUND_COUNT, run->result.round_count);
}

static bool is_precise(struct timing_estimate estimate, double precision)
{
    return estimate.high - estimate.low <= 2 * precision * estimate.median;
}

static bool has_reached_precision(struct timing_run *run)
{
    size_t count = run->result.round_count;
    if (count < FIRST_PRECISION_TEST_ROUND || (count & (count - 1)))
        return false;
    summarize_rounds(run);
    double precision =
        run->request->limits.precision > 0 ? run->request->limits.precision : DEFAULT_PRECISION;
    for (size_t i = 0; i < run->request->variant_count; i++)
        if (!is_precise(run->result.variants[i].seconds, precision) ||
            !is_precise(run->result.variants[i].speedup, precision))
            return false;
    return true;
}

struct timing_result timing_measure_variants(struct arena *arena, const struct timing_request *request)
{
    const struct timing_limits *limits = &request->limits;
    size_t variant_count = request->variant_count;
    struct timing_run run = {arena,
                             request,
                             {.variants = arena_new(arena, struct timing_variant, variant_count)},
                             arena_new(arena, double, MAX(limits->batch_size, MAX_BATCH_SIZE)),
                             arena_alloc(arena, variant_count, MAX_ROUND_COUNT * sizeof(double))};
    double budget = limits->budget_seconds > 0 ? limits->budget_seconds : DEFAULT_BUDGET_SECONDS;
    size_t min_round_count = limits->min_round_count ? limits->min_round_count : TIMING_MIN_ROUND_COUNT;
    double start = read_run_clock(&run);
    double sample_seconds = warm_up(&run, start + fmin(budget * WARM_UP_FRACTION, MAX_WARM_UP_SECONDS));
    run.result.batch_size = limits->batch_size
                                ? limits->batch_size
                                : (size_t)fmax(1, fmin(BATCH_SECONDS / sample_seconds, MAX_BATCH_SIZE));
    while (run.result.round_count < MAX_ROUND_COUNT && !has_reached_precision(&run)) {
        size_t round = run.result.round_count;
        if (round >= min_round_count && read_run_clock(&run) - start >= budget)
            break;
        for (size_t step = 0; step < variant_count; step++) {
            /* Each order is followed by its reverse, so that drift favors no variant. */
            size_t variant = (round / 2 + (round % 2 ? variant_count - 1 - step : step)) % variant_count;
            run.observations[variant * MAX_ROUND_COUNT + round] =
                measure_batch(&run, variant, run.result.batch_size);
        }
        run.result.round_count++;
    }
    summarize_rounds(&run);
    return run.result;
}
