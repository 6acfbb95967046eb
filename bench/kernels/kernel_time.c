/* kernel-time BEFORE AFTER
 * Prints the speed-up of one fragment shader over another. The textures are large and random, so that fetches
 * miss the cache. */
#include "driver/render/benchmark.h"
#include "tests/render/program.h"

#include <stdio.h>

static int time_kernels(struct arena *arena, int argc, char **argv)
{
    if (argc != 3)
        arena_fail(arena, "usage: kernel-time BEFORE_STEM AFTER_STEM");
    struct render_program programs[] = {render_load_program(arena, argv[1]),
                                        render_load_program(arena, argv[2])};
    struct render_benchmark_settings settings = {{.budget_seconds = 0.5}, 1024, 2048, .noise = true};
    struct render_benchmark result =
        render_benchmark_programs(arena, programs, COUNT_OF(programs), &(struct render_options){}, &settings);
    if (!result.stages[STAGE_FRAGMENT].timing.variants)
        arena_fail(arena, "%s has no fragment stage", argv[1]);
    printf("%.4f\n", result.stages[STAGE_FRAGMENT].timing.variants[1].speedup.median);
    return 0;
}

int main(int argc, char **argv)
{
    return system_run_main(argc, argv, time_kernels);
}
