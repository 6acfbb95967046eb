/* If the results differ, the source runs again in double precision as the reference, and several times with
 * noise that models other GPUs. The largest distance of those runs from the reference is the source's error.
 * The output's error may be only a small multiple of it. */
#include "passes/verify/accuracy.h"

#include "passes/ir/primitive.h"
#include "passes/support/text.h"

#include <math.h>
#include <string.h>

enum { NOISY_RUN_COUNT = 16 };

/* The allowed ratios of the output's error to the source's. If the source itself exceeds the tolerance, a few
 * runs underestimate its error. */
constexpr double ACCURATE_ERROR_RATIO = 4;
constexpr double INACCURATE_ERROR_RATIO = 256;

static const struct run_result *get_noisy_runs(struct comparison *comparison, bool is_exact)
{
    struct run_result **runs = &comparison->noisy_runs[is_exact];
    if (*runs)
        return *runs;
    *runs = arena_new(comparison->program->arena, struct run_result, NOISY_RUN_COUNT);
    for (unsigned i = 0; i < NOISY_RUN_COUNT; i++) {
        struct invocation invocation = comparison->invocation;
        invocation.noise_seed = hash_mix(1, i);
        invocation.perturbs_rounding = !is_exact;
        invocation.flushes_denormals = i % 4;
        invocation.propagates_nans = i & 4;
        invocation.widens_range = !is_exact && i % 4 == 2;
        invocation.narrows_range = i % 4 == 1;
        (*runs)[i] = comparison->run_source(comparison->data, comparison->stage, invocation);
    }
    return *runs;
}

static const struct run_result *get_reference(struct comparison *comparison)
{
    if (!comparison->reference) {
        struct invocation invocation = comparison->invocation;
        invocation.is_reference = true;
        comparison->reference = arena_new(comparison->program->arena, struct run_result, 1);
        *comparison->reference = comparison->run_source(comparison->data, comparison->stage, invocation);
    }
    return comparison->reference;
}

/* Returns the match in `outcome` for `observation` of `other`, or null. It usually has the same index. */
static const struct observation *find_counterpart(const struct run_result *outcome,
                                                  const struct run_result *other,
                                                  const struct observation *observation)
{
    size_t index = (size_t)(observation - other->observations.items);
    if (index < outcome->observations.count &&
        strcmp(outcome->observations.items[index].name, observation->name) == 0)
        return &outcome->observations.items[index];
    return find_observation(outcome, observation->name);
}

static bool has_same_effects(const struct run_result *outcome, const struct run_result *other)
{
    if (outcome->status != other->status || outcome->observations.count != other->observations.count)
        return false;
    array_each (observation, &other->observations)
        if (!find_counterpart(outcome, other, observation))
            return false;
    return true;
}

/* Whether rounding or an undefined result decides which effects the source has. */
static bool is_control_flow_unstable(struct comparison *comparison)
{
    bool is_exact = comparison->program->options->exact;
    const struct run_result *runs = get_noisy_runs(comparison, is_exact);
    for (unsigned i = 0; i < NOISY_RUN_COUNT; i++)
        if (!has_same_effects(&runs[i], &comparison->source))
            return true;
    return !is_exact && !has_same_effects(get_reference(comparison), &comparison->source);
}

/* Returns `component` of the match in `outcome` for `observation` of the source, or NaN if there is none. */
static double get_component(const struct comparison *comparison, const struct run_result *outcome,
                            const struct observation *observation, unsigned component)
{
    const struct observation *match = find_counterpart(outcome, &comparison->source, observation);
    return match && match->written >> component & 1
               ? scalar_to_number(match->components[component], get_scalar_type(match->type))
               : NAN;
}

static double get_distance(double x, double y)
{
    return isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

static bool is_varying(const struct comparison *comparison, const struct observation *observation)
{
    return comparison->stage < STAGE_FRAGMENT && observation->variable &&
           observation->variable->storage == SpvStorageClassOutput && observation->builtin < 0;
}

static bool must_be_exact(const struct comparison *comparison, const struct observation *observation)
{
    const struct pass_options *options = comparison->program->options;
    if (options->exact || observation->invariant || observation->builtin == SpvBuiltInFragDepth)
        return true;
    if (is_varying(comparison, observation))
        return has_unknown_consumer(comparison->program, comparison->stage);
    return observation->builtin == SpvBuiltInPosition && !options->reorder_position;
}

static bool is_component_accurate(struct comparison *comparison, const struct observation *observation,
                                  unsigned component)
{
    bool is_exact = must_be_exact(comparison, observation);
    double source = get_component(comparison, &comparison->source, observation, component);
    double output = get_component(comparison, &comparison->output, observation, component);
    double tolerance = is_exact || observation->type->kind != IR_FLOAT
                           ? 0
                           : fmax(comparison->program->options->max_error, 1 / 255.0) * fmax(1, fabs(source));
    if (!isfinite(source) || get_distance(source, output) <= tolerance)
        return true;
    double reference =
        is_exact ? source : get_component(comparison, get_reference(comparison), observation, component);
    double source_error = get_distance(source, reference);
    const struct run_result *runs = get_noisy_runs(comparison, is_exact);
    for (unsigned i = 0; i < NOISY_RUN_COUNT; i++) {
        double noisy = get_component(comparison, &runs[i], observation, component);
        source_error = fmax(source_error, get_distance(noisy, reference));
    }
    if (source_error > tolerance && !isfinite(output))
        return true;
    double ratio = source_error > tolerance ? INACCURATE_ERROR_RATIO : ACCURATE_ERROR_RATIO;
    return get_distance(output, reference) <= tolerance + ratio * source_error;
}

static const char *compare_observation(struct comparison *comparison, const struct observation *observation)
{
    struct arena *arena = comparison->program->arena;
    /* Linking may remove, narrow or repack a varying, so the next stage's result is compared instead. */
    if (comparison->program->options->link && is_varying(comparison, observation))
        return nullptr;
    ir_each_component (component, observation->written & ir_get_full_mask(observation->type)) {
        if (is_component_accurate(comparison, observation, component))
            continue;
        if (!find_counterpart(&comparison->output, &comparison->source, observation))
            return arena_printf(arena, "%s is no longer written", observation->name);
        return arena_printf(arena, "component %u of %s was %.9g and became %.9g", component,
                            observation->name,
                            get_component(comparison, &comparison->source, observation, component),
                            get_component(comparison, &comparison->output, observation, component));
    }
    return nullptr;
}

const char *compare_accuracy(struct comparison *comparison)
{
    static const char *const status_changes[] = {
        [RUN_FINISHED] = "a fragment is no longer discarded",
        [RUN_DISCARDED] = "a fragment is newly discarded",
        [RUN_UNDEFINED] = "an index is newly out of range",
        [RUN_TOO_LONG] = "the shader no longer finishes",
    };
    if (comparison->output.status != comparison->source.status)
        return is_control_flow_unstable(comparison) ? nullptr : status_changes[comparison->output.status];
    array_each (observation, &comparison->source.observations) {
        const char *difference = compare_observation(comparison, observation);
        if (difference)
            return difference;
    }
    /* A new value for an output that was left undefined is harmless; a new effect is not. */
    array_each (observation, &comparison->output.observations) {
        bool is_output = observation->variable && observation->variable->storage == SpvStorageClassOutput;
        if (!is_output && !find_counterpart(&comparison->source, &comparison->output, observation) &&
            !is_control_flow_unstable(comparison))
            return arena_printf(comparison->program->arena, "%s is new", observation->name);
    }
    return nullptr;
}
