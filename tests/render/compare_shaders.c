/* Optimizes each program under the given paths and compares what the input and the output draw. With
 * --against, compares with existing outputs instead. */
#include "tests/render/comparison.h"
#include "tests/render/environment.h"
#include "tests/render/findings.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: compare-shaders [FLAGS] PATH... [-- OPTIONS]\n"
    "       compare-shaders [FLAGS] --against DIR PATH... [-- OPTIONS]\n"
    "A PATH is a directory, a shader or a stem. OPTIONS are passed to `shaderhone optimize`;\n"
    "paths in them are relative to the directory of each program.\n"
    "  --against DIR  compare with the files of the same name in DIR instead of running the tool\n"
    "  --keep DIR     write the outputs to DIR\n"
    "  --typical      use no zero, negative, huge, infinite or unset inputs\n"
    "  --lenient      allow finite differences where the original is discontinuous at 0 or infinity\n"
    "  --verify       compare as `shaderhone verify` does; the default is as in the shader tests\n"
    "  --blame        find the rule that causes each difference\n"
    "  --rounds N     draw each kind of scene with N seeds\n"
    "  -j N           use N processes\n"
    "  -v             list every program, and the uniforms of a scene that differs\n";

/* The result for one program. It is the first character of a worker's reply, as a digit. */
enum comparison_category {
    CATEGORY_SAME,
    CATEGORY_EMPTY,
    CATEGORY_UNCHANGED,
    CATEGORY_UNDRAWABLE,
    CATEGORY_WRONG,
    CATEGORY_COUNT
};

struct comparison_batch {
    struct render_programs programs;
    struct render_settings settings;
    const char *reference_directory, *output_directory;
    bool verbose, finds_faulty_rule;
    /* Programs that crashed are drawn again with `inputs_only`. The crash counts against the output only if
     * the input alone does not crash. */
    struct arena *arena;
    struct render_programs crashed;
    bool inputs_only;
    unsigned counts[CATEGORY_COUNT];
};

static bool differs_without_rules(struct arena *arena, const struct render_program *before,
                                  struct render_settings settings, const char *rules)
{
    struct render_string_list options = {};
    string_list_append(arena, &options, &settings.options);
    string_list_add(arena, &options, "--disable", rules, nullptr);
    struct render_program after =
        render_optimize_program(arena, before, &options, system_create_temp_directory(arena), nullptr);
    return !render_are_programs_equal(before, &after) &&
           render_compare_programs(arena, before, &after, &settings).outcome == RENDER_DIFFERENT;
}

/* Returns the rule that causes the difference, by bisecting over prefixes of the list of rules that fired. */
static const char *find_faulty_rule(struct arena *arena, const struct render_program *before,
                                    const struct render_settings *settings)
{
    struct render_string_list rules = {};
    struct tool_report report;
    render_optimize_with_report(arena, before, &settings->options, &report);
    array_each (finding, &report.findings)
        if (are_strings_equal(finding->kind, "rewrite") && !string_list_contains(&rules, finding->rule))
            array_push(arena, &rules, finding->rule);
    size_t low = 0, high = rules.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct text list = {.arena = arena};
        for (size_t i = 0; i <= middle; i++)
            text_printf(&list, "%s%s", i ? "," : "", rules.items[i]);
        if (differs_without_rules(arena, before, *settings, text_get_string(&list)))
            low = middle + 1;
        else
            high = middle;
    }
    return low < rules.count ? rules.items[low] : "no rule";
}

static const char *compare_program(struct arena *arena, size_t task_index, void *data)
{
    const struct comparison_batch *batch = data;
    const struct render_program *before = &batch->programs.items[task_index];
    if (batch->inputs_only) {
        render_compare_programs(arena, before, before,
                                &(struct render_settings){.comparison = batch->settings.comparison});
        return arena_printf(arena, "%dthe output crashes or hangs the driver", CATEGORY_WRONG);
    }
    struct render_program after =
        batch->reference_directory
            ? render_load_counterpart(arena, before, batch->reference_directory)
            : render_optimize_program(arena, before, &batch->settings.options,
                                      batch->output_directory ? batch->output_directory
                                                              : system_create_temp_directory(arena),
                                      nullptr);
    if (!batch->reference_directory && render_are_programs_equal(before, &after))
        return arena_printf(arena, "%dunchanged", CATEGORY_UNCHANGED);
    struct render_verdict comparison = render_compare_programs(arena, before, &after, &batch->settings);
    if (comparison.outcome == RENDER_UNDRAWABLE)
        return arena_printf(arena, "%dthe input cannot be drawn: %s", CATEGORY_UNDRAWABLE, comparison.detail);
    if (comparison.outcome == RENDER_DIFFERENT && batch->finds_faulty_rule)
        comparison.detail = arena_printf(arena, "[%s] %s", find_faulty_rule(arena, before, &batch->settings),
                                         comparison.detail);
    if (comparison.outcome == RENDER_DIFFERENT)
        return arena_printf(arena, "%d%s%s%s", CATEGORY_WRONG, comparison.detail, batch->verbose ? "\n" : "",
                            batch->verbose && comparison.inputs ? comparison.inputs : "");
    if (comparison.outcome == RENDER_EMPTY)
        return arena_printf(arena, "%dnothing was drawn", CATEGORY_EMPTY);
    return arena_printf(arena, "%dthe same, within %.2g", CATEGORY_SAME, comparison.max_difference);
}

static void collect_result(size_t task_index, enum pool_task_status status, const char *result, void *data)
{
    struct comparison_batch *batch = data;
    if (status == POOL_CRASHED && !batch->inputs_only) {
        array_push(batch->arena, &batch->crashed, batch->programs.items[task_index]);
        return;
    }
    enum comparison_category category = status == POOL_FINISHED  ? (enum comparison_category)(*result++ - '0')
                                        : status == POOL_CRASHED ? CATEGORY_UNDRAWABLE
                                                                 : CATEGORY_WRONG;
    batch->counts[category]++;
    if (batch->verbose || (category != CATEGORY_SAME && category != CATEGORY_UNCHANGED))
        printf("%s: %s\n", batch->programs.items[task_index].stem, result);
    fflush(stdout);
}

static int run_comparisons(struct arena *arena, int argc, char **argv)
{
    struct comparison_batch batch = {.settings.comparison.strictness = RENDER_STRICT, .arena = arena};
    struct process_pool pool = {.worker_count = 1,
                                .timeout_seconds = 600,
                                .run_task = compare_program,
                                .collect_result = collect_result,
                                .data = &batch};
    int index = 1;
    for (; index < argc && !are_strings_equal(argv[index], "--"); index++) {
        const char *argument = argv[index];
        bool has_value = index + 1 < argc;
        if (are_strings_equal(argument, "--against") && has_value)
            batch.reference_directory = argv[++index];
        else if (are_strings_equal(argument, "--keep") && has_value)
            batch.output_directory = argv[++index];
        else if (are_strings_equal(argument, "--rounds") && has_value)
            batch.settings.comparison.round_count = (unsigned)strtoul(argv[++index], nullptr, 10);
        else if (are_strings_equal(argument, "-j") && has_value)
            pool.worker_count = (int)strtol(argv[++index], nullptr, 10);
        else if (are_strings_equal(argument, "--typical"))
            batch.settings.comparison.coverage = RENDER_TYPICAL_SCENES;
        else if (are_strings_equal(argument, "--lenient"))
            batch.settings.comparison.strictness = RENDER_LENIENT;
        else if (are_strings_equal(argument, "--verify"))
            batch.settings = (struct render_settings){
                .comparison.round_count = batch.settings.comparison.round_count, .uses_front_end = true};
        else if (are_strings_equal(argument, "--blame"))
            batch.finds_faulty_rule = true;
        else if (are_strings_equal(argument, "-v"))
            batch.verbose = true;
        else if (*argument != '-')
            render_find_programs(arena, argument, &batch.programs);
        else
            batch.programs.count = 0, index = argc;
    }
    while (++index < argc)
        array_push(arena, &batch.settings.options, argv[index]);
    if (batch.programs.count == 0) {
        fputs(usage, stderr);
        return 2;
    }
    size_t total = pool.task_count = batch.programs.count;
    pool_run_tasks(arena, &pool);
    batch.inputs_only = true;
    batch.programs = batch.crashed;
    pool.task_count = batch.programs.count;
    pool_run_tasks(arena, &pool);
    printf(
        "%zu programs: %u drawn the same, %u unchanged, %u without visible output, %u not drawn, %u wrong\n",
        total, batch.counts[CATEGORY_SAME], batch.counts[CATEGORY_UNCHANGED], batch.counts[CATEGORY_EMPTY],
        batch.counts[CATEGORY_UNDRAWABLE], batch.counts[CATEGORY_WRONG]);
    return batch.counts[CATEGORY_WRONG] > 0;
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_comparisons);
}
