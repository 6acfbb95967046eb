/* Checks the interleaved measurement with seeded synthetic samples and a simulated clock. */
#include "driver/render/scene.h"
#include "driver/render/timing.h"
#include "tests/check.h"

#include <math.h>

enum { MAX_VARIANT_COUNT = 3, TRIAL_COUNT = 1000 };

/* The factors of noise have a median of 1. */
struct simulated_machine {
    double seconds[MAX_VARIANT_COUNT]; /* the true time of each variant */
    double batch_noise, sample_noise;  /* the standard deviations of the logarithm */
    double drift;                      /* the relative slowdown in each second */
    double outlier_rate;               /* of batches that take 10 times as long, or a tenth */
    double cold_seconds;               /* until then, everything takes 3 times as long */
    uint64_t seed, random_index;
    double clock;
    size_t call_count, first_counts[MAX_VARIANT_COUNT], variant_count;
};

static struct arena *arena, *scratch;

static double draw_uniform(struct simulated_machine *machine)
{
    return scene_hash_to_fraction(machine->seed + 1, machine->random_index++);
}

static double draw_factor(struct simulated_machine *machine, double deviation)
{
    double radius = sqrt(-2 * log(1 - draw_uniform(machine)));
    return exp(deviation * radius * cos(2 * M_PI * draw_uniform(machine)));
}

static void take_samples(void *data, size_t variant, double *seconds, size_t count)
{
    struct simulated_machine *machine = data;
    machine->first_counts[variant] += machine->call_count++ % machine->variant_count == 0 && count > 1;
    double factor = draw_factor(machine, machine->batch_noise);
    if (draw_uniform(machine) < machine->outlier_rate)
        factor *= draw_uniform(machine) < 0.5 ? 10 : 0.1;
    for (size_t i = 0; i < count; i++) {
        seconds[i] = machine->seconds[variant] * factor * draw_factor(machine, machine->sample_noise) *
                     (1 + machine->drift * machine->clock) * (machine->clock < machine->cold_seconds ? 3 : 1);
        machine->clock += seconds[i];
    }
}

static double read_clock(void *data)
{
    return ((const struct simulated_machine *)data)->clock;
}

static struct timing_result measure_machine(struct simulated_machine *machine, size_t variant_count,
                                            struct timing_limits limits)
{
    machine->variant_count = variant_count;
    arena_clear(scratch);
    return timing_measure_variants(
        scratch, &(struct timing_request){variant_count, take_samples, machine, limits, read_clock});
}

static bool contains_value(struct timing_estimate estimate, double value)
{
    return estimate.low <= value && value <= estimate.high;
}

/* The ranks are those of the sign test's published tables. */
static void test_interval_uses_binomial_ranks(void)
{
    static const struct {
        size_t count;
        double low_rank;
    } cases[] = {{1, 1}, {5, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {1000, 469}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t count = cases[i].count;
        double *values = arena_new(arena, double, count);
        for (size_t j = 0; j < count; j++)
            values[j] = (double)(count - j);
        struct timing_estimate estimate = timing_estimate_median(values, count);
        CHECK_NEAR(estimate.median, (double)(count + 1) / 2, 0);
        CHECK_NEAR(estimate.low, cases[i].low_rank, 0);
        CHECK_NEAR(estimate.high, (double)(count + 1) - cases[i].low_rank, 0);
    }
}

/* Most of the noise is shared by a batch, so treating its samples as independent would cover about half. */
static void test_intervals_cover_true_values(void)
{
    unsigned time_count = 0, speedup_count = 0, detected_count = 0;
    for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
        struct simulated_machine machine = {{0.001, 0.0008}, 0.05, 0.01, .outlier_rate = 0.05, .seed = seed};
        struct timing_variant variant =
            measure_machine(&machine, 2, (struct timing_limits){0.8, .batch_size = 4}).variants[1];
        time_count += contains_value(variant.seconds, 0.0008);
        speedup_count += contains_value(variant.speedup, 1.25);
        detected_count += !variant.is_within_noise;
    }
    CHECK_THAT(time_count >= 935 && time_count <= 985, "%u intervals contain the time", time_count);
    CHECK_THAT(speedup_count >= 935 && speedup_count <= 985, "%u intervals contain the speed-up",
               speedup_count);
    CHECK_THAT(detected_count >= 995, "%u trials detected the speed-up", detected_count);
}

static void test_drift_does_not_change_speedup(void)
{
    unsigned covered_count = 0, false_count = 0;
    for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
        struct simulated_machine machine = {{0.004, 0.004, 0.0038}, 0.02, .drift = 0.5, .seed = seed};
        struct timing_result result =
            measure_machine(&machine, 3, (struct timing_limits){.budget_seconds = 1});
        false_count += !result.variants[1].is_within_noise;
        covered_count += contains_value(result.variants[2].speedup, 0.004 / 0.0038);
    }
    CHECK_THAT(false_count <= 2, "%u trials found a difference between equal variants", false_count);
    CHECK_THAT(covered_count >= 935, "%u intervals contain the speed-up", covered_count);
}

static void test_few_rounds_of_equal_variants_are_within_noise(void)
{
    for (size_t round_count = 1; round_count <= TIMING_MIN_ROUND_COUNT; round_count++) {
        unsigned false_count = 0;
        for (uint64_t seed = 0; seed < TRIAL_COUNT; seed++) {
            struct simulated_machine machine = {{3, 3}, 0.1, .seed = seed};
            struct timing_result result =
                measure_machine(&machine, 2, (struct timing_limits){.min_round_count = round_count});
            false_count += !result.variants[1].is_within_noise;
        }
        CHECK_THAT(false_count <= 20, "%u false differences with %zu rounds", false_count, round_count);
    }
    CHECK(!timing_compare_series(arena, (double[]){2, 2.02, 1.99}, (double[]){1, 1, 1}, 3).is_within_noise);
}

static void test_slow_samples_get_minimum_rounds(void)
{
    struct simulated_machine machine = {{3, 1.5}, .batch_noise = 0.01};
    struct timing_result result = measure_machine(&machine, 2, (struct timing_limits){});
    CHECK_INT(result.round_count, TIMING_MIN_ROUND_COUNT);
    CHECK_INT(result.batch_size, 1);
    CHECK_INT(machine.call_count, 2 + 2 * TIMING_MIN_ROUND_COUNT);
    CHECK_NEAR(result.variants[1].speedup.median, 2, 0.05);
    CHECK(!result.variants[1].is_within_noise);
}

static void test_stops_at_budget_or_precision(void)
{
    struct simulated_machine noisy = {{0.001, 0.001}, .batch_noise = 0.2};
    measure_machine(&noisy, 2, (struct timing_limits){.budget_seconds = 3});
    CHECK(noisy.clock >= 3 && noisy.clock < 3.05);
    struct simulated_machine steady = {{0.001, 0.001}, .batch_noise = 0.0005};
    struct timing_estimate estimate =
        measure_machine(&steady, 2, (struct timing_limits){.budget_seconds = 3}).variants->seconds;
    CHECK(steady.clock < 1);
    CHECK(estimate.high - estimate.low <= 0.004 * estimate.median);
}

static void test_warms_up_and_rotates_order(void)
{
    struct simulated_machine machine = {{0.001, 0.001, 0.001}, .cold_seconds = 0.25};
    struct timing_result result = measure_machine(&machine, 3, (struct timing_limits){.batch_size = 2});
    for (size_t i = 0; i < 3; i++) {
        CHECK_NEAR(result.variants[i].seconds.high, 0.001, 1e-12);
        CHECK_NEAR((double)machine.first_counts[i], (double)result.round_count / 3, 1);
    }
}

static void test_zero_times_give_finite_results(void)
{
    struct timing_result result = measure_machine(&(struct simulated_machine){}, 2, (struct timing_limits){});
    CHECK_NEAR(result.variants[1].speedup.median, 1, 0);
    CHECK(result.variants[1].is_within_noise);
}

int main(void)
{
    arena = arena_create();
    scratch = arena_create_scratch(arena);
    RUN_TEST(test_interval_uses_binomial_ranks);
    RUN_TEST(test_intervals_cover_true_values);
    RUN_TEST(test_drift_does_not_change_speedup);
    RUN_TEST(test_few_rounds_of_equal_variants_are_within_noise);
    RUN_TEST(test_slow_samples_get_minimum_rounds);
    RUN_TEST(test_stops_at_budget_or_precision);
    RUN_TEST(test_warms_up_and_rotates_order);
    RUN_TEST(test_zero_times_give_finite_results);
    arena_destroy(arena);
    return check_finish();
}
