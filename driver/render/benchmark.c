#include "driver/render/benchmark.h"

#include "driver/render/assumptions.h"
#include "driver/render/drawable.h"
#include "driver/render/manifest.h"

#include <math.h>

enum {
    HARDWARE_TARGET_SIZE = 1024,
    SOFTWARE_TARGET_SIZE = 256,
    MIN_TARGET_SIZE = 32,
    MAX_TARGET_SIZE = 4096
};
/* The vertex stage is timed on a grid with one point for this many pixels along each axis. */
enum { PIXELS_PER_GRID_POINT = 8, MAX_REPEAT_COUNT = 1024 };
/* A sample repeats the workload for this long, so that the cost of starting and timing it is negligible. */
constexpr double SAMPLE_SECONDS = 0.002;
/* A software renderer gets a smaller workload if the default one would take longer than this. */
constexpr double MAX_SOFTWARE_SECONDS = 0.1;

struct shader_benchmark {
    struct arena *arena;
    const struct render_benchmark_settings *settings;
    const struct renderer *renderer;
    struct prepared_program *programs;
    size_t count;
    struct map shared_objects;

    /* The stage that is being timed. */
    enum stage stage;
    struct render_workload **workloads;
    unsigned repeat_count;
};

/* Geometry and tessellation stages decide which pixels are covered, so the fragment stage is timed without
 * them. */
static struct prepared_program select_timed_stages(const struct shader_benchmark *benchmark, size_t index)
{
    const struct prepared_program *program = &benchmark->programs[index];
    bool has_intermediate_stage =
        program->stages[STAGE_GEOMETRY].lowered || program->stages[STAGE_TESS_EVALUATION].lowered;
    return benchmark->stage == STAGE_FRAGMENT && has_intermediate_stage
               ? render_select_stages(program, STAGE_FRAGMENT, STAGE_FRAGMENT)
               : *program;
}

static struct render_scene create_scene(struct shader_benchmark *benchmark,
                                        const struct render_drawable *baseline, unsigned size)
{
    const struct render_benchmark_settings *settings = benchmark->settings;
    struct render_scene scene = scene_create(benchmark->arena, 0);
    scene.is_timed = true;
    scene.target_size = benchmark->stage == STAGE_VERTEX ? 1 : size;
    scene.grid_side = benchmark->stage == STAGE_VERTEX ? MAX(size / PIXELS_PER_GRID_POINT, 2) : MESH_SIDE;
    scene.dispatch_size[0] = render_is_dispatch_2d(baseline) ? size : size * size;
    scene.dispatch_size[1] = render_is_dispatch_2d(baseline) ? size : 1;
    scene.texture_size = settings->texture_size ? settings->texture_size : size;
    scene.noise = settings->noise;
    scene.short_names = benchmark->programs->is_translated;
    scene.shared_objects = &benchmark->shared_objects;
    scene.assumptions =
        assumptions_read_facts(benchmark->arena, benchmark->programs, scene.texture_size, scene.texture_size);
    if (benchmark->programs->options->uniforms)
        scene_fix_uniforms(&scene, benchmark->programs->options->uniforms, true);
    return scene;
}

/* Creates the workloads of the first `count` programs. Returns the item count of the baseline's workload. */
static size_t create_workloads(struct shader_benchmark *benchmark, size_t count, unsigned size)
{
    struct render_drawable *baseline = nullptr;
    struct render_scene baseline_scene = {};
    for (size_t i = 0; i < count; i++) {
        struct prepared_program program = select_timed_stages(benchmark, i);
        struct render_drawable *drawable =
            render_create_drawable(benchmark->arena, &program, benchmark->stage);
        baseline = i ? baseline : drawable;
        struct render_scene scene = create_scene(benchmark, baseline, size);
        text_add(&scene.log, text_get_string(&baseline_scene.log));
        manifests_apply(&program, &scene);
        benchmark->workloads[i] = drawable->create_workload(drawable, &scene);
        baseline_scene = i ? baseline_scene : scene;
    }
    if (benchmark->stage == STAGE_COMPUTE)
        return (size_t)render_count_groups(baseline, &baseline_scene, 0) *
               render_count_groups(baseline, &baseline_scene, 1);
    return benchmark->stage == STAGE_VERTEX ? mesh_count_vertices(&baseline_scene) : (size_t)size * size;
}

/* Returns the seconds of one run of the baseline, after a run in which the driver may compile. */
static double estimate_seconds(const struct shader_benchmark *benchmark)
{
    struct render_workload *baseline = benchmark->workloads[0];
    baseline->run(baseline, 1);
    unsigned repeat_count = 1;
    double seconds;
    while ((seconds = baseline->run(baseline, repeat_count)) < SAMPLE_SECONDS / 2 &&
           repeat_count < MAX_REPEAT_COUNT)
        repeat_count *= 4;
    return seconds / repeat_count;
}

static unsigned choose_size(struct shader_benchmark *benchmark)
{
    if (benchmark->settings->target_size)
        return benchmark->settings->target_size;
    if (!benchmark->renderer->is_software)
        return HARDWARE_TARGET_SIZE;
    unsigned size = MIN_TARGET_SIZE;
    create_workloads(benchmark, 1, size);
    double pixel_seconds = estimate_seconds(benchmark) / (size * size);
    while (size < SOFTWARE_TARGET_SIZE && pixel_seconds * (4 * size * size) <= MAX_SOFTWARE_SECONDS)
        size *= 2;
    return size;
}

static void take_samples(void *data, size_t variant, double *seconds, size_t count)
{
    const struct shader_benchmark *benchmark = data;
    struct render_workload *workload = benchmark->workloads[variant];
    for (size_t i = 0; i < count; i++)
        seconds[i] = workload->run(workload, benchmark->repeat_count) / benchmark->repeat_count;
}

static struct render_stage_timing time_stage(struct shader_benchmark *benchmark, enum stage stage)
{
    benchmark->stage = stage;
    size_t item_count = create_workloads(benchmark, benchmark->count, choose_size(benchmark));
    benchmark->repeat_count =
        (unsigned)fmax(1, fmin(ceil(SAMPLE_SECONDS / estimate_seconds(benchmark)), MAX_REPEAT_COUNT));
    /* Drivers compile at the first draw call, which must not count against the budget. */
    for (size_t i = 1; i < benchmark->count; i++)
        benchmark->workloads[i]->run(benchmark->workloads[i], 1);
    struct timing_request request = {benchmark->count, take_samples, benchmark,
                                     .limits = benchmark->settings->limits};
    return (struct render_stage_timing){timing_measure_variants(benchmark->arena, &request), item_count};
}

struct render_benchmark render_benchmark_programs(struct arena *arena, const struct render_program *programs,
                                                  size_t count, const struct render_options *options,
                                                  const struct render_benchmark_settings *settings)
{
    if (settings->target_size > MAX_TARGET_SIZE || settings->texture_size > MAX_TARGET_SIZE)
        arena_fail(arena, "the target size and the texture size must be at most %d", MAX_TARGET_SIZE);
    struct shader_benchmark benchmark = {arena,
                                         settings,
                                         .programs = arena_new(arena, struct prepared_program, count),
                                         .count = count,
                                         .shared_objects.arena = arena,
                                         .workloads = arena_new(arena, struct render_workload *, count)};
    struct prepared_program *baseline = benchmark.programs;
    for (size_t i = 0; i < count; i++)
        benchmark.programs[i] = render_prepare_program(arena, &programs[i], options, i ? baseline : nullptr);
    for (size_t i = 1; i < count; i++)
        if ((benchmark.programs[i].api == API_VULKAN) != (baseline->api == API_VULKAN))
            arena_fail(arena,
                       "one program needs Vulkan and another needs GL, so their times are not comparable");

    struct render_benchmark result = {.renderer = benchmark.renderer = render_open_renderer(arena, baseline)};
    static const enum stage timed_stages[] = {STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COMPUTE};
    bool has_timed_stage = false;
    for (size_t i = 0; i < COUNT_OF(timed_stages); i++) {
        if (!baseline->stages[timed_stages[i]].lowered)
            continue;
        result.stages[timed_stages[i]] = time_stage(&benchmark, timed_stages[i]);
        has_timed_stage = true;
    }
    if (!has_timed_stage)
        arena_fail(arena, "a geometry or tessellation stage can be timed only with its vertex stage");
    return result;
}
