#include "bench/statistics.h"
#include "bench/stock.h"
#include "tests/check.h"

static struct arena *arena;

static void test_computes_statistics(void)
{
    CHECK_NEAR(compute_geometric_mean((double[]){0.5, 2, 8}, 3), 2, 1e-12);
    CHECK_NEAR(compute_rank_correlation((double[]){1, 2, 3}, (double[]){1, 10, 11}, 3), 1, 1e-12);
    CHECK_NEAR(compute_rank_correlation((double[]){1, 2, 3}, (double[]){5, 4, 0}, 3), -1, 1e-12);
    CHECK_NEAR(compute_rank_correlation((double[]){1, 1, 2, 3}, (double[]){1, 2, 3, 4}, 4), sqrt(0.9), 1e-12);
}

static double count_fragment_cycles(const char *color, bool optimized)
{
    struct render_program program = {
        "p", RENDER_GLSL,
        .shaders = {
            [STAGE_VERTEX].text = "attribute vec4 a; varying vec4 v; void main() { v = a; gl_Position = a; }",
            [STAGE_FRAGMENT].text = arena_printf(
                arena,
                "precision highp float; varying vec4 v; uniform vec4 u; void main() { gl_FragColor = %s; }",
                color)}};
    double cycles[STAGE_COUNT] = {};
    stock_count_cycles(arena, &program, &(struct render_string_list){}, optimized, cycles);
    return cycles[STAGE_FRAGMENT];
}

static void test_counts_more_cycles_for_more_work(void)
{
    double baseline = count_fragment_cycles("v * u", false);
    CHECK(baseline > 0);
    CHECK(count_fragment_cycles("sin(sqrt(v) * u)", false) > baseline + 8);
    CHECK_NEAR(count_fragment_cycles("v * u", true), baseline, 0);
}

static int run_tests(struct arena *main_arena, int, char **)
{
    arena = main_arena;
    RUN_TEST(test_computes_statistics);
    RUN_TEST(test_counts_more_cycles_for_more_work);
    return check_finish();
}

int main(int argc, char **argv)
{
    return system_run_main(argc, argv, run_tests);
}
