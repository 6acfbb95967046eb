/* Propagates gains backward and errors forward. Both simulate every iteration of a loop. The phis of a loop
 * that is too long for that must have no error. */
#include "passes/analysis/error/propagation.h"

#include "passes/analysis/error/derivative_bounds.h"
#include "passes/program/facts/facts.h"

#include <string.h>

/* Limits on the number of values visited in one loop, over all iterations of the loops around it. */
enum { MAX_LOOP_WORK = 20000, LOOP_WORK_PER_VALUE = 64, MAX_RANGE_WORK = 2500 };

struct error_state {
    struct program *program;
    ir_module *module;
    struct ranges *ranges;
    derivative_bound_list bounds;
    bool reads_outputs;

    struct gain_options options;
    float (*pending)[CHANNELS], (*total)[CHANNELS];

    struct error_sources sources;
    double *errors, *peaks; /* by component: in this iteration, and the maximum so far */
    struct error_prediction prediction;
};

static struct error_state create_state(struct program *program, ir_module *module, struct ranges *ranges)
{
    struct error_state state = {.program = program, .module = module, .ranges = ranges};
    ir_each (value, module) {
        const ir_variable *variable = value->op == IR_LOAD ? ir_get_variable(value) : nullptr;
        state.reads_outputs |= variable && variable->storage == SpvStorageClassOutput;
    }
    return state;
}

/* Counts how often the body of `loop` is entered, including the failing test. Returns 0 if that is unknown or
 * too large. */
static int64_t count_iterations(struct error_state *state, const ir_value *loop, int64_t outer_runs)
{
    int64_t iterations = get_max_trip_count(state->ranges, loop) + 1,
            size = loop->flow->blocks[0]->last->order - loop->order;
    iterations = iterations > MAX_LOOP_WORK ? 0 : iterations * outer_runs;
    return iterations <= LOOP_WORK_PER_VALUE || iterations * size <= MAX_LOOP_WORK ? iterations / outer_runs
                                                                                   : 0;
}

/* Returns the weight of an error in `component` of `store`. */
static double get_output_gain(struct error_state *state, const ir_value *store, unsigned component)
{
    const ir_variable *variable = ir_get_variable(store);
    const ir_value *address = ir_get_operand(store, 0);
    if (state->module->stage != STAGE_FRAGMENT || state->reads_outputs || !variable ||
        variable->storage != SpvStorageClassOutput ||
        ir_find_address_decoration(address, SpvDecorationBuiltIn))
        return INFINITY;
    double gain =
        1 /
        MAX(1, get_outer_min_abs(get_component_range(state->ranges, store->operands[1], component, nullptr)));
    const struct texel_format *format =
        facts_get(state->program->options->facts, state->module, store)->format;
    if (!format)
        return gain;
    /* A format with more bits shows smaller errors, so scale one of its steps to 1/255. */
    if (format->srgb)
        return component < 3 ? 12.92 * gain : gain;
    if (format->kind == TEXEL_UNORM || format->kind == TEXEL_SNORM)
        return gain * MAX(1, (ldexp(1, format->bits) - 1) / 255);
    return format->bits == 32 ? INFINITY : gain;
}

static void forbid_errors(struct error_state *state, const ir_value *value, unsigned first_operand)
{
    for (unsigned i = first_operand; i < value->operand_count; i++)
        ir_each_component (j, get_float_operand_mask(value, i))
            state->pending[value->operands[i]->first_component + j][0] = INFINITY;
}

/* A loop phi equals its first operand in the first iteration, and one of the others later. */
static void find_iteration_bounds(struct error_state *state, ir_value *value, unsigned component,
                                  bool is_first)
{
    find_derivative_bounds(state->module->arena, state->ranges, value, component, &state->bounds);
    if (value->op != IR_LOOP_PHI)
        return;
    if (is_first)
        state->bounds.count = 1;
    else
        state->bounds.items[0].magnitude = 0;
}

static void distribute_gain(struct error_state *state, const float gain[CHANNELS])
{
    double convex_sum = 0;
    array_each (bound, &state->bounds)
        convex_sum += bound->is_convex && bound->operand->op != IR_CONSTANT ? bound->magnitude : 0;
    array_each (bound, &state->bounds) {
        double factor =
            bound->magnitude / (bound->is_convex && state->options.estimate ? MAX(1, convex_sum) : 1);
        float *pending = state->pending[bound->operand->first_component + bound->component];
        for (int channel = 0; channel < CHANNELS; channel++)
            pending[channel] += (float)multiply_bounds(factor, gain[channel]);
    }
}

static void propagate_gain(struct error_state *state, ir_value *value, bool is_first)
{
    if (value->op == IR_STORE) {
        ir_each_component (i, get_float_operand_mask(value, 1))
            state->pending[value->operands[1]->first_component + i][i % CHANNELS] +=
                (float)get_output_gain(state, value, i);
        return;
    }
    bool propagates =
        has_derivative_bounds(value) && !(state->options.barriers && state->options.barriers[value->id]);
    if (!propagates)
        forbid_errors(state, value, 0);
    ir_each_component (i, has_float_type(value) ? get_live_mask(value) : 0) {
        float gain[CHANNELS];
        memcpy(gain, state->pending[value->first_component + i], sizeof gain);
        memset(state->pending[value->first_component + i], 0, sizeof gain);
        if (value_is_immovable(value))
            gain[0] = INFINITY;
        for (int channel = 0; channel < CHANNELS; channel++)
            state->total[value->first_component + i][channel] += gain[channel];
        if (propagates) {
            find_iteration_bounds(state, value, i, is_first);
            distribute_gain(state, gain);
        }
    }
}

static void run_block_backward(struct error_state *state, const ir_block *block, int64_t runs, bool is_first)
{
    for (ir_value *value = block->last; value; value = value->previous) {
        if (value->op == IR_LOOP) {
            int64_t iterations = count_iterations(state, value, runs);
            array_each (phi, &value->flow->loop_phis)
                forbid_errors(state, *phi, iterations ? (*phi)->operand_count : 1);
            for (int64_t i = MAX(iterations, 1) - 1; i >= 0; i--)
                run_block_backward(state, value->flow->blocks[0], runs * MAX(iterations, 1), i == 0);
            continue;
        }
        for (unsigned i = 0; ir_has_trait(value, IR_TRAIT_CONSTRUCT) && i < value->flow->block_count; i++)
            run_block_backward(state, value->flow->blocks[i], runs, true);
        propagate_gain(state, value, is_first);
    }
}

struct error_gains analyze_gains(struct arena *arena, struct program *program, ir_module *module,
                                 struct ranges *ranges, struct gain_options options)
{
    struct error_state state = create_state(program, module, ranges);
    state.options = options;
    state.pending = arena_alloc(arena, module->component_count, sizeof *state.pending);
    state.total = arena_alloc(arena, module->component_count, sizeof *state.total);
    run_block_backward(&state, module->body, 1, true);
    return (struct error_gains){state.total};
}

double get_error_gain(const struct error_gains *gains, const ir_value *value)
{
    double max_gain = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
        double sum = 0;
        for (unsigned i = 0; i < value->type->components; i++)
            sum += gains->by_component[value->first_component + i][channel];
        max_gain = MAX(max_gain, sum);
    }
    return max_gain;
}

static void record_error(struct error_state *state, ir_value *value, double error)
{
    if (isinf(error) && !state->prediction.unbounded_value)
        state->prediction.unbounded_value = value;
    state->prediction.error = MAX(state->prediction.error, error);
}

static bool is_lowered(const struct error_state *state, const ir_value *value)
{
    return state->sources.lowered && state->sources.lowered[value->id];
}

static double get_operand_error(struct error_state *state, ir_value *user,
                                const struct derivative_bound *bound)
{
    unsigned component = bound->component;
    ir_value *source = ir_trace_component(bound->operand, &component);
    if (is_lowered(state, source) && source->precision >= user->precision)
        return 0;
    /* The operand of a phi may have been computed in another iteration. */
    if (ir_is_phi(user) && source->op != IR_CONSTANT) {
        source = user;
        component = bound->component;
    }
    return get_conversion_error(state->ranges, source, component,
                                is_lowered(state, user) ? user->precision : IR_MEDIUM);
}

/* Returns the error that `value` inherits from its operands, if each is converted `conversions` times. */
static double get_inherited_error(struct error_state *state, ir_value *value, double conversions)
{
    double sum = 0, convex_sum = 0, convex_max = 0;
    array_each (bound, &state->bounds) {
        double error = state->errors[bound->operand->first_component + bound->component];
        if (conversions > 0 && bound->magnitude > 0)
            error += conversions * get_operand_error(state, value, bound);
        *(bound->is_convex ? &convex_sum : &sum) += multiply_bounds(bound->magnitude, error);
        convex_max = bound->is_convex && bound->magnitude > 0 ? MAX(convex_max, error) : convex_max;
    }
    return sum + MIN(convex_sum, convex_max);
}

static double get_component_error(struct error_state *state, ir_value *value, unsigned component,
                                  bool is_first)
{
    if (!has_derivative_bounds(value))
        return is_lowered(state, value) ? get_rounding_error(state->ranges, value, component) : 0;
    find_iteration_bounds(state, value, component, is_first);
    if (is_lowered(state, value))
        return get_inherited_error(state, value, 1) + get_rounding_error(state->ranges, value, component);
    double error = get_inherited_error(state, value, 0);
    if (error == 0 || value->precision == IR_HIGH)
        return error;
    /* An operation that was already fp16 may now round the other way, in either shader. */
    return get_inherited_error(state, value, 2) + 2 * get_rounding_error(state->ranges, value, component);
}

/* Records the errors that reach a store, or operands that must have none. */
static void check_operands(struct error_state *state, ir_value *value, unsigned first_operand)
{
    for (unsigned i = first_operand; i < value->operand_count; i++) {
        ir_each_component (j, get_float_operand_mask(value, i)) {
            double error = state->errors[value->operands[i]->first_component + j];
            if (error > 0)
                record_error(state, value,
                             error * (value->op == IR_STORE ? get_output_gain(state, value, j) : INFINITY));
        }
    }
}

static bool record_varying_store(struct error_state *state, const ir_value *value)
{
    const ir_variable *variable =
        value->op == IR_STORE && state->sources.stored ? ir_get_variable(value) : nullptr;
    if (!variable || variable->storage != SpvStorageClassOutput || state->reads_outputs ||
        strncmp(variable->name, "gl_", 3) == 0 ||
        ir_find_address_decoration(value->operands[0], SpvDecorationBuiltIn))
        return false;
    double *worst = &state->sources.stored[value->id];
    ir_each_component (i, get_float_operand_mask(value, 1))
        *worst = MAX(*worst, state->errors[value->operands[1]->first_component + i]);
    return true;
}

static void propagate_error(struct error_state *state, ir_value *value, bool is_first)
{
    if (!has_derivative_bounds(value) && !record_varying_store(state, value))
        check_operands(state, value, 0);
    ir_each_component (i, has_float_type(value) ? get_live_mask(value) : 0) {
        size_t index = value->first_component + i;
        double error = get_component_error(state, value, i, is_first);
        error += state->sources.added ? state->sources.added[value->id] : 0;
        if (!isfinite(error) || (error > 0 && value_is_immovable(value)))
            record_error(state, value, INFINITY);
        state->errors[index] =
            value->op == IR_LOOP_PHI && !is_first ? MAX(state->errors[index], error) : error;
        state->peaks[index] = MAX(state->peaks[index], error);
    }
}

static void run_block(struct error_state *state, const ir_block *block, int64_t runs, bool is_first);

static void run_loop(struct error_state *state, ir_value *loop, int64_t runs)
{
    const ir_block *body = loop->flow->blocks[0];
    int64_t iterations = count_iterations(state, loop, runs);
    /* Per-iteration ranges are tighter: a sum is small in its first iterations, and so is its rounding. */
    bool by_iteration = iterations && iterations * runs * (body->last->order - loop->order) <= MAX_RANGE_WORK;
    for (int64_t i = 0; i < MAX(iterations, 1); i++) {
        if (by_iteration)
            ranges_enter_iteration(state->ranges, loop, i == 0);
        /* The last iteration runs only the exit test. */
        const ir_value *test = i == iterations - 1 ? ir_find_loop_test(loop) : nullptr;
        for (ir_value *value = body->first; test && value != test; value = value->next)
            propagate_error(state, value, i == 0);
        if (!test)
            run_block(state, body, runs * MAX(iterations, 1), i == 0);
    }
    if (by_iteration)
        ranges_leave_loop(state->ranges, loop);
    /* Any iteration may have been the last. */
    for (uint32_t i = loop->order; i < body->last->order; i++) {
        const ir_value *value = state->module->values.items[i];
        memcpy(state->errors + value->first_component, state->peaks + value->first_component,
               value->type->components * sizeof(double));
    }
    array_each (phi, &loop->flow->loop_phis) {
        check_operands(state, *phi, iterations ? (*phi)->operand_count : 1);
        if (!iterations && is_lowered(state, *phi))
            record_error(state, *phi, INFINITY);
    }
}

static void run_block(struct error_state *state, const ir_block *block, int64_t runs, bool is_first)
{
    for (ir_value *value = block->first; value && !state->prediction.unbounded_value; value = value->next) {
        if (value->op == IR_LOOP) {
            run_loop(state, value, runs);
            continue;
        }
        propagate_error(state, value, is_first);
        for (unsigned i = 0; ir_has_trait(value, IR_TRAIT_CONSTRUCT) && i < value->flow->block_count; i++)
            run_block(state, value->flow->blocks[i], runs, true);
    }
}

struct error_prediction predict_error(struct program *program, ir_module *module, struct ranges *ranges,
                                      struct error_sources sources)
{
    struct error_state state = create_state(program, module, ranges);
    state.sources = sources;
    struct arena *scratch = arena_create_scratch(module->arena);
    state.errors = arena_new(scratch, double, module->component_count);
    state.peaks = arena_new(scratch, double, module->component_count);
    run_block(&state, module->body, 1, true);
    arena_clear(scratch);
    return state.prediction;
}
