/* Compares the original, `spirv-opt -O` and shaderhone, in AMD cycles or in GPU time. */
#include "bench/statistics.h"
#include "bench/stock.h"
#include "driver/render/benchmark.h"
#include "driver/render/gl_context.h"
#include "tests/render/comparison.h"
#include "tests/render/findings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: shader-bench cycles|time [-v] [-j N] PATH... [-- OPTIONS]...\n"
    "  cycles  AMD's estimate, from RADV's null device; RADV_FORCE_FAMILY selects the chip (navi21)\n"
    "  time    the time on this machine's GPU, as `shaderhone bench` measures it\n"
    "Each -- starts a set of `shaderhone optimize` options to measure. Paths in them are relative\n"
    "to the directory of each program. -v lists every program.\n";

enum { ORIGINAL, STOCK, FIRST_OPTION_SET };

/* The results for one program and one variant. 0 means not measured. */
struct bench_results {
    double measured[STAGE_COUNT], predicted_gain[STAGE_COUNT];
};

struct shader_bench {
    struct render_programs programs;
    ARRAY(struct render_string_list) variants; /* the shaderhone options of each variant */
    struct bench_results *results;             /* indexed by program, then by variant */
    bool timed, verbose;
};

struct bench_task {
    struct arena *arena;
    const struct shader_bench *bench;
    const struct render_program *original;
    size_t variant;
    struct bench_results *results;
};

static struct render_program optimize_variant(const struct bench_task *task)
{
    struct tool_report report;
    struct render_program result = render_optimize_with_report(
        task->arena, task->original, &task->bench->variants.items[task->variant], &report);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (report.cost_after[stage] > 0)
            task->results[task->variant].predicted_gain[stage] =
                report.cost_before[stage] / report.cost_after[stage];
    return result;
}

/* Times `program` in alternation with the original. Each time is scaled to the first time of the original, so
 * that the ratio of two times is the speed-up that their own rounds gave. */
static void time_variant(const struct bench_task *task, const struct render_program *program,
                         const struct render_string_list *words)
{
    struct arena *arena = task->arena;
    struct render_program programs[] = {render_assemble_program(arena, task->original, words),
                                        render_assemble_program(arena, program, words)};
    struct render_options options = render_convert_options(arena, task->original, words);
    size_t count = task->variant == ORIGINAL ? 1 : 2;
    struct render_benchmark result = render_benchmark_programs(
        arena, programs, count, &options,
        &(struct render_benchmark_settings){.limits.budget_seconds = 0.1 * (double)count});
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct timing_variant *variants = result.stages[stage].timing.variants;
        if (variants)
            task->results[task->variant].measured[stage] =
                count == 1 ? 1e3 * variants->seconds.median
                           : task->results[ORIGINAL].measured[stage] / variants[1].speedup.median;
    }
}

static void process_variant(void *data)
{
    const struct bench_task *task = data;
    const struct render_string_list *options = &task->bench->variants.items[task->variant];
    double *measured = task->results[task->variant].measured;
    struct render_program program =
        task->variant >= FIRST_OPTION_SET ? optimize_variant(task) : *task->original;
    if (task->variant >= FIRST_OPTION_SET && render_are_programs_equal(&program, task->original)) {
        memcpy(measured, task->results[ORIGINAL].measured, sizeof task->results->measured);
    } else if (task->bench->timed) {
        if (task->variant == STOCK)
            program = stock_optimize_program(task->arena, &program);
        time_variant(task, &program, options);
    } else {
        stock_count_cycles(task->arena, &program, options, task->variant == STOCK, measured);
    }
}

/* Measures all variants of one program. Returns the numbers as text, followed by any error messages. */
static const char *measure_program(struct arena *arena, size_t task_index, void *data)
{
    const struct shader_bench *bench = data;
    size_t count = bench->variants.count;
    struct bench_task task = {arena, bench, &bench->programs.items[task_index], 0,
                              arena_new(arena, struct bench_results, count)};
    process_variant(&task);
    struct text reply = {.arena = arena}, failures = {.arena = arena};
    for (task.variant = STOCK; task.variant < count; task.variant++) {
        const char *failure = arena_try(arena, process_variant, &task);
        if (failure)
            text_printf(&failures, "\n  variant %zu was not measured: %s", task.variant, failure);
    }
    for (size_t variant = 0; variant < count; variant++)
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            text_printf(&reply, " %a %a", task.results[variant].measured[stage],
                        task.results[variant].predicted_gain[stage]);
    text_add(&reply, text_get_string(&failures));
    return text_get_string(&reply);
}

static void collect_result(size_t task_index, enum pool_task_status status, const char *result, void *data)
{
    struct shader_bench *bench = data;
    const char *stem = bench->programs.items[task_index].stem;
    if (status != POOL_FINISHED) {
        if (bench->verbose || status == POOL_CRASHED)
            printf("%s: skipped: %s\n", stem, result);
        return;
    }
    char *rest = (char *)result;
    struct bench_results *results = &bench->results[task_index * bench->variants.count];
    for (size_t variant = 0; variant < bench->variants.count; variant++)
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            results[variant].measured[stage] = strtod(rest, &rest);
            results[variant].predicted_gain[stage] = strtod(rest, &rest);
        }
    if (!bench->verbose)
        return;
    printf("%s:", stem);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (results[ORIGINAL].measured[stage] > 0)
            printf("  %s", render_stage_names[stage]);
        for (size_t variant = 0; variant < bench->variants.count && results[ORIGINAL].measured[stage] > 0;
             variant++)
            printf(" %.4g", results[variant].measured[stage]);
    }
    puts(rest);
    fflush(stdout);
}

static void print_stage_summary(struct arena *arena, const struct shader_bench *bench, size_t variant,
                                enum stage stage)
{
    double *gains = arena_new(arena, double, bench->programs.count + 1);
    double *predicted = arena_new(arena, double, bench->programs.count + 1);
    const char *worst = nullptr, *best = nullptr;
    double lowest = 0, highest = 0;
    size_t count = 0, missing = 0;
    for (size_t i = 0; i < bench->programs.count; i++) {
        const struct bench_results *results = &bench->results[i * bench->variants.count];
        double before = results[ORIGINAL].measured[stage], after = results[variant].measured[stage];
        missing += before > 0 && after <= 0;
        if (before <= 0 || after <= 0)
            continue;
        double gain = before / after;
        if (!worst || gain < lowest) {
            worst = bench->programs.items[i].stem;
            lowest = gain;
        }
        if (!best || gain > highest) {
            best = bench->programs.items[i].stem;
            highest = gain;
        }
        predicted[count] = results[variant].predicted_gain[stage];
        gains[count++] = gain;
    }
    if (count == 0)
        return;
    printf("  %s %.3fx on %zu (%zu not measured), worst %.2fx %s, best %.2fx %s", render_stage_names[stage],
           compute_geometric_mean(gains, count), count, missing, lowest, path_get_file_name(worst), highest,
           path_get_file_name(best));
    /* Unchanged stages would agree with any cost model, so the second correlation excludes them. */
    if (variant != STOCK) {
        double correlation = compute_rank_correlation(predicted, gains, count);
        if (!isnan(correlation))
            printf("\n       rank correlation with the cost model %.2f", correlation);
        size_t changed = 0;
        for (size_t i = 0; i < count; i++) {
            gains[changed] = gains[i];
            predicted[changed] = predicted[i];
            changed += predicted[i] != 1;
        }
        correlation = compute_rank_correlation(predicted, gains, changed);
        if (!isnan(correlation))
            printf(", and %.2f on the %zu where it predicts a change", correlation, changed);
    }
    putchar('\n');
}

static void print_summary(struct arena *arena, const struct shader_bench *bench)
{
    for (size_t variant = STOCK; variant < bench->variants.count; variant++) {
        printf("%s", variant == STOCK ? "spirv-opt -O" : "shaderhone");
        array_each (option, &bench->variants.items[variant])
            printf(" %s", *option);
        putchar('\n');
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            print_stage_summary(arena, bench, variant, stage);
    }
}

static int run_benchmark(struct arena *arena, int argc, char **argv)
{
    struct shader_bench bench = {.timed = argc > 1 && are_strings_equal(argv[1], "time")};
    struct process_pool pool = {.worker_count = 1,
                                .timeout_seconds = 120,
                                .run_task = measure_program,
                                .collect_result = collect_result,
                                .data = &bench};
    for (int i = 0; i < FIRST_OPTION_SET; i++)
        array_push(arena, &bench.variants, (struct render_string_list){});
    for (int index = 2; index < argc; index++) {
        if (are_strings_equal(argv[index], "--"))
            array_push(arena, &bench.variants, (struct render_string_list){});
        else if (bench.variants.count > FIRST_OPTION_SET)
            array_push(arena, &bench.variants.items[bench.variants.count - 1], argv[index]);
        else if (are_strings_equal(argv[index], "-v"))
            bench.verbose = true;
        else if (are_strings_equal(argv[index], "-j") && index + 1 < argc)
            pool.worker_count = (int)strtol(argv[++index], nullptr, 10);
        else
            render_find_programs(arena, argv[index], &bench.programs);
    }
    if (bench.programs.count == 0 || (!bench.timed && !are_strings_equal(argv[1], "cycles"))) {
        fputs(usage, stderr);
        return 2;
    }
    if (bench.variants.count == FIRST_OPTION_SET)
        array_push(arena, &bench.variants, (struct render_string_list){});
    /* Concurrent GPU timings would interfere with each other. */
    pool.worker_count = bench.timed ? 1 : pool.worker_count;
    pool.task_count = bench.programs.count;
    bench.results = arena_new(arena, struct bench_results, (pool.task_count * bench.variants.count));
    pool_run_tasks(arena, &pool);
    puts(bench.timed ? gl_activate_context(arena, false)->name : "RADV's inverse throughput");
    print_summary(arena, &bench);
    return 0;
}

int main(int argc, char **argv)
{
    return system_run_main(argc, argv, run_benchmark);
}
