/* Times the stages of one or more programs with the same generated inputs. */
#ifndef SHADERHONE_RENDER_BENCHMARK_H
#define SHADERHONE_RENDER_BENCHMARK_H

#include "driver/render/program.h"
#include "driver/render/renderer.h"
#include "driver/render/timing.h"

/* 0 selects the default of each member. */
struct render_benchmark_settings {
    struct timing_limits limits; /* the budget applies to each stage */
    unsigned target_size;  /* the width and height of the render target; 1024, or up to 256 in software */
    unsigned texture_size; /* of textures whose size no fact states; default `target_size` */
    bool noise;            /* neighboring texels are uncorrelated */
};

struct render_stage_timing {
    /* The times of one draw call or dispatch that is bound by this stage. `variants` has an element for each
     * program, or is null if the stage was not timed. */
    struct timing_result timing;
    size_t item_count; /* the pixels, vertices or work groups of that draw call or dispatch */
};

struct render_benchmark {
    const struct renderer *renderer;
    /* The vertex, fragment and compute stages that the first program has. The time of the vertex stage
     * includes tessellation and geometry stages. */
    struct render_stage_timing stages[STAGE_COUNT];
};

/* The first of the `count` programs is the baseline, and determines the inputs of all. Fails `arena` if there
 * is no renderer, or if a program cannot be drawn or has other stages than the first. */
struct render_benchmark render_benchmark_programs(struct arena *arena, const struct render_program *programs,
                                                  size_t count, const struct render_options *options,
                                                  const struct render_benchmark_settings *settings);

#endif
