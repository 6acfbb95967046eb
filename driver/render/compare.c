#include "driver/render/compare.h"

#include "driver/render/assumptions.h"
#include "driver/render/branches.h"
#include "driver/render/interface.h"
#include "driver/render/manifest.h"

#include <math.h>

enum { JITTERED_DRAW_COUNT = 12, DEFAULT_ROUND_COUNT = 4, MAX_DIRECTED_SCENE_COUNT = 96, IMAGE_SIZE = 256 };
/* In all scenes with moderate inputs together, this many pixels may differ although jitter does not change
 * them. */
enum { MAX_UNEXPLAINED_PIXEL_COUNT = 4 };

/* Extreme inputs make a function such as `sin` chaotic, and jitter then misses some pixels by chance. */
constexpr double EXTREME_OUTLIER_FRACTION = 0.05;

static const struct scene_kind {
    const char *name;
    enum scene_distribution uniforms, vertices;
} scene_kinds[] = {
    {"typical", INPUTS_TYPICAL, INPUTS_TYPICAL},
    {"signed vertex", INPUTS_TYPICAL, INPUTS_SIGNED},
    {"signed", INPUTS_SIGNED, INPUTS_SIGNED},
    {"zero", INPUTS_ZEROS, INPUTS_TYPICAL},
    {"huge and tiny uniform", INPUTS_EXTREME, INPUTS_TYPICAL},
    {"huge and tiny vertex", INPUTS_TYPICAL, INPUTS_EXTREME},
    {"infinite", INPUTS_INFINITE, INPUTS_TYPICAL},
    {"unset", INPUTS_UNSET, INPUTS_TYPICAL},
};

struct program_comparator {
    struct arena *arena;
    const struct render_program *before_source, *after_source;
    const struct render_options *options;
    const struct render_comparison_settings *settings;
    struct render_verdict verdict;
    struct prepared_program whole_before, whole_after;
    struct branch_analysis branches;
    bool uses_half, has_visible_output;

    /* The stages that are being compared. */
    struct prepared_program before, after;
    bool is_extra_pass; /* it is skipped if the stages cannot be drawn without the others */
    const struct render_assumptions *assumptions;
    struct render_drawable *old, *new;
    bool has_tried_poisoning;
    struct render_drawable *poisoned; /* from create_poisoned_drawable, or null */
    size_t unexplained_count;

    /* The scene that is being compared. */
    struct arena *scene_arena;
    unsigned scene_index;
    const struct scene_overrides *overrides; /* null unless it is a directed scene */
};

static const struct scene_kind *get_scene_kind(const struct program_comparator *comparator)
{
    return &scene_kinds[comparator->overrides ? 0 : comparator->scene_index % COUNT_OF(scene_kinds)];
}

static struct render_scene create_current_scene(const struct program_comparator *comparator)
{
    const struct scene_kind *kind = get_scene_kind(comparator);
    struct render_scene scene = scene_create(comparator->scene_arena, comparator->scene_index);
    scene.uniform_distribution = kind->uniforms;
    scene.vertex_distribution = kind->vertices;
    scene.round =
        comparator->overrides ? comparator->scene_index : comparator->scene_index / COUNT_OF(scene_kinds);
    /* Half precision cannot hold extreme values. */
    if (comparator->uses_half && (kind->uniforms == INPUTS_EXTREME || kind->vertices == INPUTS_EXTREME))
        scene.uniform_distribution = scene.vertex_distribution = INPUTS_SIGNED;
    scene.assumptions = comparator->assumptions;
    scene.short_names = comparator->before.is_translated;
    scene.overrides = comparator->overrides;
    scene.loop_inputs = &comparator->branches.loop_inputs;
    scene.index_inputs = &comparator->branches.index_inputs;
    scene.may_hang = !comparator->verdict.renderer->is_software;
    bool is_2d = render_is_dispatch_2d(comparator->old);
    for (unsigned axis = 0; axis < 2; axis++)
        scene.dispatch_size[axis] =
            MAX(comparator->old->local_size[axis], comparator->new->local_size[axis]) * (is_2d  ? 2
                                                                                         : axis ? 1
                                                                                                : 4);
    if (comparator->options->uniforms && comparator->scene_index == 0)
        scene_fix_uniforms(&scene, comparator->options->uniforms, true);
    if (comparator->settings->fixed_uniforms)
        scene_fix_uniforms(&scene, comparator->settings->fixed_uniforms, false);
    return scene;
}

static struct render_readback draw_program(const struct prepared_program *program,
                                           struct render_drawable *drawable, struct render_scene *scene)
{
    struct render_readback readback = {.arena = scene->arena};
    manifests_apply(program, scene);
    drawable->draw(drawable, scene, &readback);
    return readback;
}

/* With `reorder_position`, a position may differ by the driver's error in a function that was rewritten or
 * moved to the host. Vulkan allows 2^-11 for sin, and more for acos. */
static struct readback_limits get_tolerances(const struct render_comparison_settings *settings)
{
    return (struct readback_limits){.tolerance = settings->max_error > 0 ? settings->max_error
                                                 : settings->exact       ? 1e-4
                                                                         : 1.0 / 255,
                                    .position_tolerance = settings->reorder_position ? 1e-3 : 1e-5,
                                    .outlier_fraction = 0.005};
}

static void check_pixel(const struct program_comparator *comparator, const struct render_readback *readback)
{
    const struct readback_plane *color = readback_find_plane(readback, "color 0");
    if (!color)
        arena_fail(comparator->scene_arena, "the program has no color target 0");
    for (size_t i = 0; i < color->values.count; i++) {
        double expected = comparator->settings->pixel[i % color->components];
        if (!(fabs(color->values.items[i] - expected) <= fmax(1, fabs(expected)) / 255))
            arena_fail(comparator->scene_arena, "component %zu of pixel %zu is %g, not %g",
                       i % color->components, i / color->components, color->values.items[i], expected);
    }
}

/* Returns whether `program` computes in half precision, which drivers may also use for mediump. */
static bool uses_half_precision(const struct prepared_program *program)
{
    for (const struct prepared_stage *stage = program->stages; stage < program->stages + STAGE_COUNT; stage++)
        if (stage->lowered &&
            (strstr(stage->code, "float16_t") || strstr(stage->code, "f16vec") ||
             (program->api == API_GLES && source_find_match(stage->lowered->sources.arena, stage->code,
                                                            "(mediump|lowp) +(float|vec|mat)"))))
            return true;
    return false;
}

/* Stores the images of the plane called `name`. A render target is drawn again at a larger size, unless that
 * would hide the difference or move the texel centers that a fact promises. */
static void store_images(struct program_comparator *comparator, struct render_readback before,
                         struct render_readback after, const char *name, bool differs)
{
    const struct readback_plane *plane = readback_find_plane(&before, name);
    if (plane->is_target && !assumptions_need_texel_centers(comparator->assumptions)) {
        struct render_scene scene = create_current_scene(comparator);
        scene.target_size = IMAGE_SIZE;
        struct render_readback large_before = draw_program(&comparator->before, comparator->old, &scene);
        struct render_readback large_after = draw_program(&comparator->after, comparator->new, &scene);
        struct readback_limits limits = get_tolerances(comparator->settings);
        limits.outlier_fraction = 0;
        if (!differs || readback_compare_planes(&large_before, &large_after, &limits).description) {
            before = large_before;
            after = large_after;
        }
    }
    struct render_image *images[2] = {&comparator->verdict.before_image, &comparator->verdict.after_image};
    readback_create_images(comparator->arena, readback_find_plane(&before, name),
                           readback_find_plane(&after, name), IMAGE_SIZE, images);
}

/* Buffers and images have contents before a dispatch, so only a plane that it changes shows its work. */
static const struct readback_plane *find_visible_plane(const struct program_comparator *comparator,
                                                       const struct render_readback *readback)
{
    if (!comparator->before.stages[STAGE_COMPUTE].lowered)
        return readback_find_visible_plane(readback);
    struct render_scene scene = create_current_scene(comparator);
    scene.skips_dispatch = true;
    struct render_readback initial = draw_program(&comparator->before, comparator->old, &scene);
    struct readback_difference difference =
        readback_compare_planes(readback, &initial, &(struct readback_limits){});
    return difference.description ? readback_find_plane(readback, difference.plane) : nullptr;
}

static bool is_deterministic(const struct program_comparator *comparator, const struct render_readback *first)
{
    struct render_scene scene = create_current_scene(comparator);
    struct render_readback second = draw_program(&comparator->before, comparator->old, &scene);
    struct readback_limits limits = get_tolerances(comparator->settings);
    return !readback_compare_planes(first, &second, &limits).description &&
           !readback_compare_planes(&second, first, &limits).description;
}

/* Returns whether `before`, which was drawn with infinite inputs, is the limit of what huge inputs give.
 * Otherwise the original computes a NaN and absorbs it, and its result is an accident. */
static bool is_continuous_at_infinity(const struct program_comparator *comparator,
                                      const struct render_readback *before)
{
    struct render_scene scene = create_current_scene(comparator);
    scene.jitter = 0x1p-21;
    scene.jitters_special_values = true;
    struct render_readback limit = draw_program(&comparator->before, comparator->old, &scene);
    struct readback_limits limits = get_tolerances(comparator->settings);
    return !readback_compare_planes(before, &limit, &limits).description;
}

static bool has_moderate_inputs(const struct scene_kind *kind)
{
    return (kind->uniforms == INPUTS_TYPICAL || kind->uniforms == INPUTS_SIGNED) &&
           kind->vertices != INPUTS_EXTREME;
}

/* `pow` is undefined for a negative base. Most GPUs return NaN, as the rewrite `x * sqrt(x)` does, but
 * llvmpipe returns a number. This variant of the original returns another number, which shows the affected
 * values. */
static void create_poisoned_drawable(void *data)
{
    struct program_comparator *comparator = data;
    struct arena *arena = comparator->arena;
    struct render_options *options = arena_copy(arena, comparator->options, sizeof *options);
    struct render_program *source = arena_copy(arena, comparator->before.source, sizeof *source);
    string_array defines = {};
    for (size_t i = 0; i < options->preprocess.define_count; i++)
        array_push(arena, &defines, options->preprocess.defines[i]);
    array_push(arena, &defines, "pow(x,y)=(pow(x, y) + 1.0 - step(0.0, x))");
    options->preprocess.defines = defines.items;
    options->preprocess.define_count = defines.count;
    source->has_explicit_api = true;
    source->api = comparator->before.api;
    struct prepared_program program = render_prepare_program(arena, source, options, nullptr);
    program.is_translated = comparator->before.is_translated;
    program.names_varyings_by_semantic = comparator->before.names_varyings_by_semantic;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (!comparator->before.stages[stage].lowered)
            program.stages[stage] = (struct prepared_stage){};
    comparator->poisoned = render_create_drawable(arena, &program, STAGE_NOT_TIMED);
}

static bool has_nan(const struct render_readback *readback)
{
    array_each (plane, &readback->planes)
        array_each (value, &plane->values)
            if (isnan(*value))
                return true;
    return false;
}

/* Returns the readback of the poisoned original, or null if there is none. */
static const struct render_readback *draw_poisoned_program(struct program_comparator *comparator)
{
    if (!comparator->has_tried_poisoning && render_has_identifier(&comparator->before, "pow"))
        arena_try(comparator->arena, create_poisoned_drawable, comparator);
    comparator->has_tried_poisoning = true;
    if (!comparator->poisoned)
        return nullptr;
    struct render_scene scene = create_current_scene(comparator);
    struct render_readback readback = draw_program(&comparator->before, comparator->poisoned, &scene);
    return arena_copy(scene.arena, &readback, sizeof readback);
}

/* Compares again, allowing for the changes that a few ULP of noise in the inputs cause in `before`. */
static struct readback_difference compare_with_jitter(struct program_comparator *comparator,
                                                      const struct render_readback *before,
                                                      const struct render_readback *after, bool is_typical)
{
    enum render_strictness strictness = comparator->settings->strictness;
    struct render_readback jittered[JITTERED_DRAW_COUNT];
    for (unsigned i = 0; i < JITTERED_DRAW_COUNT; i++) {
        struct render_scene scene = create_current_scene(comparator);
        scene.jitter = comparator->uses_half ? 0x1p-10 : 0x1p-21;
        scene.jitter_seed = i;
        scene.jitters_special_values = strictness != RENDER_STRICT && i % 2;
        jittered[i] = draw_program(&comparator->before, comparator->old, &scene);
    }
    struct readback_limits limits = get_tolerances(comparator->settings);
    if (strictness != RENDER_STRICT && has_nan(after))
        limits.poisoned = draw_poisoned_program(comparator);
    if (strictness != RENDER_STRICT && !has_moderate_inputs(get_scene_kind(comparator)))
        limits.outlier_fraction = EXTREME_OUTLIER_FRACTION;
    limits.jittered = jittered;
    limits.jittered_count = JITTERED_DRAW_COUNT;
    limits.strict_colors = is_typical && strictness != RENDER_LENIENT;
    struct readback_difference difference = readback_compare_planes(before, after, &limits);
    if (difference.description || !difference.unexplained_count || strictness != RENDER_DEFAULT_STRICTNESS ||
        !has_moderate_inputs(get_scene_kind(comparator)))
        return difference;
    comparator->unexplained_count += difference.unexplained_count;
    if (comparator->unexplained_count <= MAX_UNEXPLAINED_PIXEL_COUNT)
        return difference;
    limits.outlier_fraction = 0;
    return readback_compare_planes(before, after, &limits);
}

[[noreturn]] static void report_difference(struct program_comparator *comparator, const char *uniforms,
                                           const struct readback_difference *difference)
{
    struct arena *arena = comparator->scene_arena;
    comparator->verdict.max_difference = difference->max_difference;
    comparator->verdict.inputs = arena_printf(comparator->arena, "%s", uniforms);
    const char *inputs = comparator->overrides
                             ? arena_printf(arena, "inputs for a branch (%s)",
                                            scene_describe_overrides(arena, comparator->overrides))
                             : arena_printf(arena, "%s inputs (scene %u)", get_scene_kind(comparator)->name,
                                            comparator->scene_index);
    const char *stage =
        comparator->is_extra_pass
            ? arena_printf(arena, " and the %s stage alone",
                           render_get_stage_title(render_get_first_stage(&comparator->before)))
            : "";
    arena_fail(arena, "with %s%s, %s%s", inputs, stage, difference->description,
               comparator->is_extra_pass ? INTERFACE_LINK_HINT : "");
}

/* Gives each plane of `after` that a translation renamed, as in `v_TEXCOORD0`, its name in `before`. */
static void match_translated_planes(struct program_comparator *comparator,
                                    const struct render_readback *before, const struct render_readback *after)
{
    array_each (old, &before->planes) {
        const char *suffix = arena_printf(before->arena, "_%s", old->name);
        array_each (new, &after->planes)
            if (has_suffix(new->name, suffix) && !readback_find_plane(after, old->name))
                new->name = old->name;
        if (old->is_target || readback_find_plane(after, old->name))
            continue;
        comparator->verdict.outcome = RENDER_UNDRAWABLE;
        arena_fail(before->arena,
                   "the programs differ in language or version, and nothing in the second corresponds to %s",
                   old->name);
    }
}

static void compare_scene(void *data)
{
    struct program_comparator *comparator = data;
    const struct render_comparison_settings *settings = comparator->settings;
    struct render_verdict *verdict = &comparator->verdict;
    struct render_scene scene = create_current_scene(comparator);
    bool is_typical = get_scene_kind(comparator) == scene_kinds && !comparator->overrides;
    bool has_last_stage = comparator->before.stages[STAGE_FRAGMENT].lowered ==
                          comparator->whole_before.stages[STAGE_FRAGMENT].lowered;
    /* Extreme varyings that the vertex stage cannot produce may be outside the domain of `pow` or `log`. */
    bool has_invented_varyings = comparator->is_extra_pass && has_last_stage;
    if (!is_typical &&
        (settings->coverage == RENDER_TYPICAL_SCENES || (has_invented_varyings && !comparator->overrides)))
        return;
    verdict->outcome = RENDER_UNDRAWABLE;
    struct render_readback before = draw_program(&comparator->before, comparator->old, &scene);
    const char *uniforms = arena_printf(scene.arena, "%s", text_get_string(&scene.log));
    const struct readback_plane *visible =
        has_last_stage && !comparator->has_visible_output ? find_visible_plane(comparator, &before) : nullptr;
    comparator->has_visible_output |= visible != nullptr;
    verdict->outcome = RENDER_DIFFERENT;
    struct render_readback after = draw_program(&comparator->after, comparator->new, &scene);
    verdict->scene_count++;
    if (comparator->before.is_translated)
        match_translated_planes(comparator, &before, &after);
    /* The driver may optimize away an inf - inf that the host evaluates to NaN. */
    if (settings->strictness != RENDER_STRICT && scene.uniform_distribution == INPUTS_INFINITE &&
        scene.derived_nan)
        return;
    if (settings->pixel && comparator->scene_index == 0 && has_last_stage && !comparator->is_extra_pass)
        check_pixel(comparator, &after);

    struct readback_limits limits = get_tolerances(settings);
    struct readback_difference difference = readback_compare_planes(&before, &after, &limits);
    if (difference.description && settings->strictness != RENDER_STRICT &&
        scene.uniform_distribution == INPUTS_INFINITE && !is_continuous_at_infinity(comparator, &before))
        return;
    if (difference.description && !is_deterministic(comparator, &before)) {
        verdict->outcome = RENDER_UNDRAWABLE;
        if (is_typical)
            arena_fail(scene.arena, "its output is nondeterministic; it may read an uninitialized value, or "
                                    "its invocations may write the same address");
        return;
    }
    if (difference.description ||
        (difference.unexplained_count && settings->strictness == RENDER_DEFAULT_STRICTNESS))
        difference = compare_with_jitter(comparator, &before, &after, is_typical);
    if (settings->needs_images && (difference.description || visible))
        store_images(comparator, before, after, difference.description ? difference.plane : visible->name,
                     difference.description);
    if (difference.description)
        report_difference(comparator, uniforms, &difference);
    if (is_typical)
        verdict->max_difference = fmax(verdict->max_difference, difference.max_difference);
}

static void compare_next_scene(struct program_comparator *comparator, const struct scene_overrides *overrides)
{
    if (!(comparator->scene_arena = arena_create()))
        arena_fail(comparator->arena, "out of memory");
    comparator->overrides = overrides;
    const char *failure = arena_try(comparator->scene_arena, compare_scene, comparator);
    failure = failure ? arena_printf(comparator->arena, "%s", failure) : nullptr;
    arena_destroy(comparator->scene_arena);
    if (failure)
        arena_fail(comparator->arena, "%s", failure);
    comparator->scene_index++;
}

static bool can_apply_goal(const struct program_comparator *comparator, const struct branch_goal *goal)
{
    bool has_stage = false;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        has_stage |= comparator->before.stages[stage].lowered && goal->stage_mask >> stage & 1;
    array_each (override, &goal->overrides)
        if (comparator->uses_half && override->value != 0 &&
            (fabs(override->value) > 0x1p10 || fabs(override->value) < 0x1p-10))
            return false;
    return has_stage;
}

/* Draws a scene for each goal. If there are too many, those that only one program has come first, and the
 * others are sampled evenly. */
static void compare_directed_scenes(struct program_comparator *comparator)
{
    size_t remaining_count = MAX_DIRECTED_SCENE_COUNT;
    for (int is_shared = 0; is_shared <= 1; is_shared++) {
        ARRAY(const struct branch_goal *) goals = {};
        array_each (goal, &comparator->branches.goals)
            if ((goal->program_mask == 3) == is_shared && can_apply_goal(comparator, goal))
                array_push(comparator->arena, &goals, goal);
        size_t count = MIN(goals.count, is_shared ? remaining_count : remaining_count / 2);
        for (size_t i = 0; i < count; i++)
            compare_next_scene(comparator, &goals.items[i * goals.count / count]->overrides);
        remaining_count -= count;
    }
}

static void run_pass(void *data)
{
    struct program_comparator *comparator = data;
    const struct render_comparison_settings *settings = comparator->settings;
    struct arena *arena = comparator->arena;
    comparator->verdict.outcome = RENDER_UNDRAWABLE;
    comparator->assumptions =
        assumptions_read_facts(arena, &comparator->before, RENDER_TARGET_SIZE, RENDER_TARGET_SIZE * 3 / 4);
    comparator->old = render_create_drawable(arena, &comparator->before, STAGE_NOT_TIMED);
    comparator->verdict.outcome = comparator->is_extra_pass ? RENDER_UNDRAWABLE : RENDER_DIFFERENT;
    comparator->new = render_create_drawable(arena, &comparator->after, STAGE_NOT_TIMED);
    if (!comparator->before.is_translated && !comparator->is_extra_pass)
        interface_check_replacement(arena, &comparator->before, comparator->old, &comparator->after,
                                    comparator->new, settings->link);
    if (settings->coverage == RENDER_INTERFACE_ONLY)
        return;
    comparator->scene_index = 0;
    comparator->unexplained_count = 0;
    comparator->has_tried_poisoning = false;
    comparator->poisoned = nullptr;
    size_t scene_count =
        (settings->round_count ? settings->round_count : DEFAULT_ROUND_COUNT) * COUNT_OF(scene_kinds);
    while (comparator->scene_index < scene_count)
        compare_next_scene(comparator, nullptr);
    compare_directed_scenes(comparator);
}

static void compare_stages(struct program_comparator *comparator, enum stage first, enum stage last,
                           bool is_extra_pass)
{
    comparator->before = render_select_stages(&comparator->whole_before, first, last);
    comparator->after = render_select_stages(&comparator->whole_after, first, last);
    comparator->is_extra_pass = is_extra_pass;
    const char *failure = arena_try(comparator->arena, run_pass, comparator);
    if (failure && !(is_extra_pass && comparator->verdict.outcome == RENDER_UNDRAWABLE))
        arena_fail(comparator->arena, "%s", arena_printf(comparator->arena, "%s", failure));
}

static void prepare_programs(struct program_comparator *comparator)
{
    struct arena *arena = comparator->arena;
    struct render_verdict *verdict = &comparator->verdict;
    struct prepared_program *before = &comparator->whole_before, *after = &comparator->whole_after;
    *before = render_prepare_program(arena, comparator->before_source, comparator->options, nullptr);
    verdict->outcome = RENDER_DIFFERENT;
    *after = render_prepare_program(arena, comparator->after_source, comparator->options, before);
    before->is_translated = after->is_translated |= comparator->settings->is_translation;
    verdict->outcome = RENDER_UNDRAWABLE;
    verdict->lacks_renderer = true;
    render_open_renderer(arena, after);
    verdict->renderer = render_open_renderer(arena, before);
    verdict->lacks_renderer = false;
    comparator->uses_half = uses_half_precision(before);
    comparator->branches = branches_create_analysis(arena);
    if (comparator->settings->coverage == RENDER_ALL_SCENES) {
        branches_analyze_program(&comparator->branches, before);
        branches_analyze_program(&comparator->branches, after);
    }
}

static void compare_programs(void *data)
{
    struct program_comparator *comparator = data;
    const struct render_comparison_settings *settings = comparator->settings;
    const struct prepared_program *before = &comparator->whole_before;
    prepare_programs(comparator);
    /* Without `link`, each stage must be a replacement by itself. */
    bool has_independent_stages =
        before->stages[STAGE_VERTEX].lowered && before->stages[STAGE_FRAGMENT].lowered && !settings->link;
    /* Random attributes would violate facts about varyings, so then the stages are never drawn together. */
    bool needs_split = has_independent_stages && assumptions_constrain_varyings(
                                                     assumptions_read_facts(comparator->arena, before, 1, 1));
    if (!needs_split)
        compare_stages(comparator, STAGE_VERTEX, STAGE_COMPUTE, false);
    if (needs_split ||
        (has_independent_stages && settings->coverage == RENDER_ALL_SCENES && !before->is_translated)) {
        compare_stages(comparator, STAGE_VERTEX, STAGE_GEOMETRY, !needs_split);
        compare_stages(comparator, STAGE_FRAGMENT, STAGE_FRAGMENT, !needs_split);
    }
    comparator->verdict.outcome = RENDER_EMPTY;
    if (!comparator->has_visible_output && settings->coverage != RENDER_INTERFACE_ONLY)
        arena_fail(comparator->arena, "no scene has visible output, so the comparison shows nothing; give "
                                      "realistic uniform values or facts");
    comparator->verdict.outcome = RENDER_SAME;
}

struct render_verdict render_verify_program(struct arena *arena, const struct render_program *before,
                                            const struct render_program *after,
                                            const struct render_options *options,
                                            const struct render_comparison_settings *settings)
{
    struct program_comparator comparator = {arena,   before,   after,
                                            options, settings, .verdict.outcome = RENDER_UNDRAWABLE};
    const char *failure = arena_try(arena, compare_programs, &comparator);
    struct text detail = {.arena = arena};
    text_add(&detail, failure ? failure : "");
    while (detail.size && strchr(" \r\n", detail.bytes[detail.size - 1]))
        detail.bytes[--detail.size] = '\0';
    comparator.verdict.detail = text_get_string(&detail);
    return comparator.verdict;
}
