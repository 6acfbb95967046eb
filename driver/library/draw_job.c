/* verify and bench of shaders on generated inputs, in a worker. */
#include "driver/library/job.h"

#include "driver/render/benchmark.h"
#include "driver/render/compare.h"
#include "driver/support/names.h"

#include <math.h>

struct draw_job {
    struct job *job;
    struct render_program programs[2]; /* before and after */
    struct render_options options;

    size_t timed_count; /* the arguments and the result of run_benchmark */
    struct render_benchmark_settings settings;
    struct render_benchmark benchmark;
};

static const struct raw_file *convert_files(struct arena *arena, const shaderhone_file *files, size_t count)
{
    struct raw_file *converted = arena_new(arena, struct raw_file, count);
    for (size_t i = 0; i < count; i++)
        converted[i] = (struct raw_file){files[i].name, files[i].data ? files[i].data : "", files[i].size};
    return converted;
}

static struct render_program convert_variant(struct job *job, const shaderhone_variant *variant)
{
    static const enum render_language languages[] = {
        [SHADERHONE_GLSL] = RENDER_GLSL, [SHADERHONE_HLSL] = RENDER_HLSL, [SHADERHONE_SPIRV] = RENDER_SPIRV};
    const char *name = variant->sources[0].name;
    struct render_program program = {
        .stem = arena_copy(job->arena, name, shaderhone_identify(name).stem_size),
        .manifests = convert_files(job->arena, variant->manifests, variant->num_manifests),
        .manifest_count = variant->num_manifests,
    };
    each_of (source, variant, sources) {
        shaderhone_shader summary;
        struct job_unit unit = unit_create(job, source, &summary);
        /* Only a SPIR-V module is needed to find the stage; the renderer compiles the other languages. */
        if (unit.language == SHADERHONE_SPIRV)
            unit_lower(job, &unit);
        else
            unit_validate(job, &unit);
        if (job->failed)
            break;
        struct render_shader *shader = &program.shaders[summary.stage - SHADERHONE_STAGE_VERTEX];
        if (shader->text)
            job_log(job, SHADERHONE_ERROR, get_unit_location(&unit), "program",
                    "%s is a %s shader too, and a program has only one", shader->path,
                    stage_titles[summary.stage]);
        if (source != variant->sources && program.language != languages[unit.language])
            job_log(job, SHADERHONE_ERROR, get_unit_location(&unit), "program", "%s is in another language",
                    name);
        program.language = languages[unit.language];
        *shader = (struct render_shader){source->name, source->data ? source->data : "", source->size,
                                         source->entry};
    }
    return program;
}

static struct render_options make_render_options(struct job *job)
{
    const struct wire_request *request = job->request;
    shaderhone_shader summary;
    struct job_unit unit = unit_create(job, request->sources, &summary);
    struct lower_request lowering = unit_make_request(job, &unit);
    struct sources uniforms = {.arena = job->arena};
    if (request->measure.uniforms.data)
        sources_add_file(&uniforms, convert_files(job->arena, &request->measure.uniforms, 1));
    return (struct render_options){
        .preprocess = lowering.preprocess,
        .has_explicit_api = lowering.has_explicit_api,
        .api = lowering.api,
        .facts = convert_files(job->arena, request->options.facts, request->options.num_facts),
        .fact_count = request->options.num_facts,
        .uniforms = uniforms.files.count ? uniforms.files.items[0].text : nullptr,
        .kept_varyings = request->options.keep,
    };
}

static void set_renderer(struct job *job, const struct renderer *renderer)
{
    if (!renderer)
        return;
    job->measurement.api = renderer->version;
    job->measurement.renderer = renderer->name;
    job->measurement.software = renderer->is_software;
}

/* `stage` is SHADERHONE_STAGE_AUTO for the whole program. */
static shaderhone_program describe_program(const struct draw_job *state, shaderhone_stage stage)
{
    shaderhone_program program = {.name = state->programs[0].stem, .stage = stage, .pixels = NAN};
    for (unsigned i = 0; state->job->request->has_after && i < STAGE_COUNT; i++) {
        const struct render_shader *before = &state->programs[0].shaders[i],
                                   *after = &state->programs[1].shaders[i];
        if (!stage || stage == SHADERHONE_STAGE_VERTEX + i)
            program.changed |= before->size != after->size ||
                               (before->size && memcmp(before->text, after->text, before->size) != 0);
    }
    return program;
}

/* Equal sources may still include different files, since each version has its own directory. */
static bool are_versions_identical(const struct draw_job *state)
{
    const struct render_program *before = &state->programs[0], *after = &state->programs[1];
    bool is_identical = !describe_program(state, SHADERHONE_STAGE_AUTO).changed &&
                        before->language == after->language && !before->manifest_count &&
                        !after->manifest_count;
    for (int stage = 0; is_identical && stage < STAGE_COUNT; stage++) {
        const struct render_shader *old = &before->shaders[stage], *new = &after->shaders[stage];
        struct sources decoded = {.arena = state->job->arena};
        if (old->text && before->language != RENDER_SPIRV)
            sources_add_file(&decoded, &(struct raw_file){old->path, old->text, old->size});
        is_identical = !strcmp(old->entry ? old->entry : "", new->entry ? new->entry : "") &&
                       !(decoded.files.count && strstr(decoded.files.items[0].text, "include"));
    }
    return is_identical;
}

static struct render_verdict compare_versions(const struct draw_job *state,
                                              const struct render_comparison_settings *settings)
{
    struct arena *arena = state->job->arena;
    /* Identical versions need only a scene that shows that they can be drawn. Most of the time of the other
     * scenes goes into compiling each stage again by itself. */
    if (are_versions_identical(state)) {
        struct render_comparison_settings one_scene = *settings;
        one_scene.coverage = RENDER_TYPICAL_SCENES;
        one_scene.round_count = 1;
        struct render_verdict verdict = render_verify_program(arena, &state->programs[0], &state->programs[1],
                                                              &state->options, &one_scene);
        if (verdict.outcome != RENDER_EMPTY)
            return verdict;
    }
    return render_verify_program(arena, &state->programs[0], &state->programs[1], &state->options, settings);
}

static void verify_programs(const struct draw_job *state)
{
    static const shaderhone_verdict verdicts[] = {[RENDER_SAME] = SHADERHONE_SAME,
                                                  [RENDER_DIFFERENT] = SHADERHONE_DIFFERENT,
                                                  [RENDER_UNDRAWABLE] = SHADERHONE_UNDRAWABLE,
                                                  [RENDER_EMPTY] = SHADERHONE_INVISIBLE};
    struct job *job = state->job;
    const struct wire_request *request = job->request;
    struct render_comparison_settings settings = {
        .max_error = request->measure.max_error > 0 ? request->measure.max_error : request->options.max_error,
        .exact = request->options.exact,
        .link = request->options.link,
        .reorder_position = request->options.reorder_position,
        .needs_images = request->measure.images,
    };
    struct render_verdict verdict = compare_versions(state, &settings);
    if (verdict.lacks_renderer)
        job_log(job, SHADERHONE_ERROR, (struct source_location){}, "renderer", "%s", verdict.detail);
    set_renderer(job, verdict.renderer);
    shaderhone_program program = describe_program(state, SHADERHONE_STAGE_AUTO);
    job->measurement.verdict = program.verdict = verdicts[verdict.outcome];
    program.detail = *verdict.detail ? verdict.detail : nullptr;
    program.inputs = verdict.inputs;
    job->measurement.programs = arena_copy(job->arena, &program, sizeof program);
    job->measurement.num_programs = 1;
    if (request->measure.images)
        job_add_images(job, 0, &verdict.before_image, &verdict.after_image);
}

static void run_benchmark(void *data)
{
    struct draw_job *state = data;
    state->benchmark = render_benchmark_programs(state->job->arena, state->programs, state->timed_count,
                                                 &state->options, &state->settings);
}

/* Returns why the original program cannot be timed, or null. Fails the arena if only the second cannot. */
static const char *try_benchmark(struct draw_job *state)
{
    struct arena *arena = state->job->arena;
    state->timed_count = state->job->request->has_after ? 2 : 1;
    state->settings.limits.budget_seconds = state->job->request->measure.duration;
    const char *failure = arena_try(arena, run_benchmark, state);
    if (!failure)
        return nullptr;
    failure = arena_printf(arena, "%s", failure);
    if (state->timed_count == 1)
        return failure;
    state->timed_count = 1;
    state->settings.limits = (struct timing_limits){.budget_seconds = 1e-9, .min_round_count = 1};
    if (!arena_try(arena, run_benchmark, state))
        arena_fail(arena, "cannot time %s: %s", state->job->request->after.sources[0].name, failure);
    return failure;
}

static void bench_programs(struct draw_job *state)
{
    struct job *job = state->job;
    shaderhone_program *programs = arena_new(job->arena, shaderhone_program, STAGE_COUNT);
    size_t count = 0;
    const char *failure = try_benchmark(state);
    for (int stage = 0; !failure && stage < STAGE_COUNT; stage++) {
        const struct timing_result *timing = &state->benchmark.stages[stage].timing;
        if (!timing->variants)
            continue;
        programs[count] = describe_program(state, (shaderhone_stage)(SHADERHONE_STAGE_VERTEX + stage));
        programs[count++].time =
            convert_timing(timing->variants[0].seconds,
                           job->request->has_after ? &timing->variants[1] : nullptr, timing->round_count);
    }
    if (!count) {
        programs[count++] = describe_program(state, SHADERHONE_STAGE_AUTO);
        job->measurement.verdict = programs->verdict = SHADERHONE_UNDRAWABLE;
        programs->detail = failure ? failure : "it has no vertex, fragment or compute stage to time";
    }
    set_renderer(job, state->benchmark.renderer);
    job->measurement.programs = programs;
    job->measurement.num_programs = count;
}

void job_run_drawing(struct job *job)
{
    const struct wire_request *request = job->request;
    job_send_activity(job, request->command == SHADERHONE_VERIFY ? "drawing" : "timing");
    struct draw_job state = {job, .options = make_render_options(job)};
    state.programs[0] = convert_variant(job, &(shaderhone_variant){request->sources, request->num_sources,
                                                                   request->files, request->num_files});
    if (request->has_after && !job->failed)
        state.programs[1] = convert_variant(job, &request->after);
    if (job->failed)
        return;
    if (request->command == SHADERHONE_VERIFY)
        verify_programs(&state);
    else
        bench_programs(&state);
}
