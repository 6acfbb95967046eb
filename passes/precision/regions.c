/* Chooses the half-precision regions by a minimum cut. Each value is a node, and the source side is fp16. A
 * value at fp32 costs its saving, a boundary costs its conversions, and a lowered value costs its error times
 * a penalty, which a binary search raises until the predicted error fits the budget. */
#include "passes/analysis/conversions.h"
#include "passes/analysis/cost.h"
#include "passes/precision/internal.h"
#include "passes/support/min_cut.h"

#include <string.h>

enum { SEARCH_STEPS = 7, MAX_BARRIER_ROUNDS = 6 };
/* The factor by which an estimate from gains may exceed the predicted error. */
constexpr double ESTIMATE_SLACK = 3;
/* The saving in registers for one fp16 component, at low and at high register pressure. */
constexpr double LOW_PRESSURE_SAVING = 0.02;
constexpr double HIGH_PRESSURE_SAVING = 0.25;
/* Scales the conversion costs of explicit types, with which a driver must pack, swizzle and negate pairs. */
constexpr double EXPLICIT_MARGIN = 1.75;

struct region_boundary {
    uint32_t to_half, to_full; /* nodes tied to every user of that width; 0 until needed */
    uint32_t last_user;
    uint16_t components; /* those read by a user that may run at half precision */
};

struct region_solver {
    struct arena *scratch; /* for one cut */
    const struct lowering_request *request;
    ir_module *module;
    const struct target *target;
    struct ranges *ranges, *candidate_ranges; /* at the original precisions, and at those of a candidate */
    enum ir_precision *original;
    bool *barriers; /* by id: values that must not be lowered, nor receive an error */
    double register_saving;

    struct error_gains gains;
    derivative_bound_list derivatives;
    struct cut cut;
    uint32_t *nodes; /* by id */
    struct region_boundary *boundaries;
    uint32_t user_node;
    double total_saving;
};

static bool is_float_value(const ir_value *value)
{
    return value->type && value->type->components && ir_is_float32(value->type) && value->op != IR_ADDRESS;
}

/* Whether `value` is the only read of a whole input, so that the variable can take its precision. */
static bool is_sole_read_of_varying(const struct region_solver *solver, const ir_value *value)
{
    if (value->op != IR_READ || !solver->request->varyings)
        return false;
    const ir_value *address = value->operands[0];
    return address->op == IR_ADDRESS && address->operand_count == 0 && address->user_count == 1 &&
           address->variable->storage == SpvStorageClassInput && address->variable->precision == IR_HIGH &&
           strncmp(address->variable->name, "gl_", 3) != 0 &&
           !ir_find_address_decoration(address, SpvDecorationBuiltIn);
}

static bool may_lower(const struct region_solver *solver, const ir_value *value)
{
    if (!is_float_value(value) || value->op == IR_COMPOSE || solver->barriers[value->id])
        return false;
    /* Compilers split a 16-bit phi into scalars and repack them on every edge, which outweighs the saving. */
    if (solver->request->explicit_types)
        return has_derivative_bounds(value) && !ir_is_phi(value) && value->type->columns == 1 &&
               value->op != IR_MAT_VEC && value->op != IR_VEC_MAT;
    return value->precision == IR_HIGH &&
           (has_derivative_bounds(value) || is_sole_read_of_varying(solver, value));
}

static const float *get_gain(const struct region_solver *solver, const ir_value *value, unsigned component)
{
    return solver->gains.by_component[value->first_component + component];
}

static void add_error(double errors[CHANNELS], const float gain[CHANNELS], double error)
{
    for (int channel = 0; channel < CHANNELS; channel++)
        errors[channel] += isinf(error) ? INFINITY : multiply_bounds(gain[channel], error);
}

static double get_max_error(const double errors[CHANNELS])
{
    return MAX(MAX(errors[0], errors[1]), MAX(errors[2], errors[3]));
}

/* Returns the error at the outputs from rounding `value` alone. */
static double get_local_error(struct region_solver *solver, ir_value *value)
{
    double errors[CHANNELS] = {};
    ir_each_component (component, get_live_mask(value)) {
        const float *gain = get_gain(solver, value, component);
        if (isinf(gain[0] + gain[1] + gain[2] + gain[3]))
            return INFINITY;
        add_error(errors, gain, get_rounding_error(solver->ranges, value, component));
    }
    return get_max_error(errors);
}

static double get_saving(struct region_solver *solver, ir_value *value)
{
    /* Drivers fold a bool that is converted to 0 or 1 into its users. */
    if (value->op == IR_SELECT && value->operands[1]->op == IR_CONSTANT &&
        value->operands[2]->op == IR_CONSTANT)
        return 0;
    /* Drivers split a dot product into scalars, which leaves no pairs. */
    if (solver->request->explicit_types && solver->target->half_in_pairs && value->op == IR_DOT)
        return 0;
    enum ir_precision precision = value->precision;
    value->precision = IR_HIGH;
    double full = get_value_cost(solver->target, value);
    value->precision = IR_MEDIUM;
    double half = get_value_cost(solver->target, value);
    value->precision = precision;
    double registers = solver->register_saving * count_live(value);
    return (MAX(0, full - half) + registers) * get_frequency(solver->target, value);
}

/* Adds the edges for the error of converting each operand of `value` that is not lowered itself. */
static void add_operand_errors(struct region_solver *solver, ir_value *value)
{
    struct {
        uint32_t node;
        double errors[CHANNELS];
    } sources[IR_MAX_COMPONENTS] = {{CUT_SINK, {}}};
    unsigned count = 1;
    ir_each_component (component, has_derivative_bounds(value) ? get_live_mask(value) : 0) {
        find_derivative_bounds(solver->module->arena, solver->ranges, value, component, &solver->derivatives);
        array_each (derivative, &solver->derivatives) {
            unsigned source_component = derivative->component, index = 0;
            ir_value *source = ir_trace_component(derivative->operand, &source_component);
            uint32_t node = solver->nodes[source->id];
            node = node >= CUT_FIRST_NODE ? node : CUT_SINK;
            while (index < count && sources[index].node != node)
                index++;
            if (index == COUNT_OF(sources))
                index = 0;
            else if (index == count)
                sources[count++].node = node;
            double error = get_conversion_error(solver->ranges, source, source_component, IR_MEDIUM);
            add_error(sources[index].errors, get_gain(solver, value, component),
                      isinf(error) ? error : multiply_bounds(derivative->magnitude, error));
        }
    }
    for (unsigned i = 0; i < count; i++)
        cut_add_edge(&solver->cut, solver->nodes[value->id], sources[i].node, 0,
                     get_max_error(sources[i].errors));
}

static void add_use(void *data, ir_value *source, unsigned component)
{
    struct region_solver *solver = data;
    struct region_boundary *boundary = &solver->boundaries[source->id];
    if (solver->user_node == CUT_SINK && solver->nodes[source->id] == CUT_SINK && source->op != IR_TEXTURE)
        return;
    boundary->components |= solver->user_node == CUT_SINK ? 0 : 1u << component;
    if (!boundary->to_half) {
        boundary->to_half = cut_add_node(&solver->cut);
        boundary->to_full = cut_add_node(&solver->cut);
    } else if (boundary->last_user == solver->user_node) {
        return;
    }
    boundary->last_user = solver->user_node;
    cut_add_edge(&solver->cut, solver->user_node, boundary->to_half, INFINITY, 0);
    cut_add_edge(&solver->cut, boundary->to_full, solver->user_node, INFINITY, 0);
}

static void add_boundary(struct region_solver *solver, ir_value *value)
{
    const struct region_boundary *boundary = &solver->boundaries[value->id];
    uint32_t node = solver->nodes[value->id];
    double margin = solver->request->explicit_types ? EXPLICIT_MARGIN : 1;
    double narrowing = margin * get_conversion_cost(solver->target, value, boundary->components, false);
    if (value->op == IR_TEXTURE) {
        cut_add_edge(&solver->cut, boundary->to_half, boundary->to_full, narrowing, 0);
        return;
    }
    cut_add_edge(&solver->cut, boundary->to_half, node, narrowing, 0);
    cut_add_edge(&solver->cut, node, boundary->to_full,
                 margin * get_conversion_cost(solver->target, value, get_live_mask(value), true), 0);
}

static void build_cut(struct region_solver *solver)
{
    ir_module *module = solver->module;
    arena_clear(solver->scratch);
    solver->gains = analyze_gains(solver->scratch, solver->request->program, module, solver->ranges,
                                  (struct gain_options){.estimate = true, .barriers = solver->barriers});
    solver->cut = (struct cut){.arena = solver->scratch, .node_count = CUT_FIRST_NODE};
    solver->nodes = arena_new(solver->scratch, uint32_t, module->value_count);
    solver->boundaries = arena_new(solver->scratch, struct region_boundary, module->value_count);
    solver->total_saving = 0;
    ir_each (value, module) {
        double error = may_lower(solver, value) ? get_local_error(solver, value) : INFINITY;
        if (error > ESTIMATE_SLACK * solver->request->budget) {
            bool is_half =
                !solver->request->explicit_types && value->op != IR_TEXTURE && runs_at_half(module, value);
            solver->nodes[value->id] = is_half ? CUT_SOURCE : CUT_SINK;
            continue;
        }
        uint32_t node = solver->nodes[value->id] = cut_add_node(&solver->cut);
        double saving = get_saving(solver, value);
        cut_add_edge(&solver->cut, CUT_SOURCE, node, saving, 0);
        cut_add_edge(&solver->cut, node, CUT_SINK, 0, error);
        solver->total_saving += saving;
    }
    if (solver->total_saving == 0)
        return;
    ir_each (value, module) {
        solver->user_node = solver->nodes[value->id];
        if (solver->user_node >= CUT_FIRST_NODE)
            add_operand_errors(solver, value);
        visit_float_sources(value, add_use, solver);
    }
    ir_each (value, module)
        if (solver->boundaries[value->id].to_half)
            add_boundary(solver, value);
}

static void set_precisions(ir_module *module, const enum ir_precision *precisions)
{
    ir_each (value, module)
        value->precision = precisions[value->id];
}

/* Returns the highest precision among `values`, counting one that is not lowered as IR_HIGH. */
static enum ir_precision get_highest(const struct lowering *lowering, ir_value **values, unsigned count)
{
    enum ir_precision highest = IR_LOW;
    for (unsigned i = 0; i < count; i++) {
        uint32_t id = values[i]->id;
        highest = MIN(highest, lowering->lowered[id] ? lowering->precisions[id] : IR_HIGH);
    }
    return highest;
}

static struct error_prediction predict_lowering(struct region_solver *solver, struct lowering *lowering)
{
    const struct lowering_request *request = solver->request;
    /* A swizzle or constructor takes the precision of its operands or its users, which adds no rounding. */
    ir_each (value, solver->module)
        if (value->op == IR_COMPOSE && is_float_value(value)) {
            enum ir_precision of_operands = get_highest(lowering, value->operands, value->operand_count);
            enum ir_precision of_users = get_highest(lowering, value->users, value->user_count);
            enum ir_precision *precision = &lowering->precisions[value->id];
            *precision = MAX(*precision, MAX(of_operands, of_users));
        }
    set_precisions(solver->module, lowering->precisions);
    ranges_invalidate(solver->candidate_ranges);
    struct error_prediction prediction =
        predict_error(request->program, solver->module, solver->candidate_ranges,
                      (struct error_sources){.lowered = lowering->lowered});
    set_precisions(solver->module, solver->original);
    lowering->error = prediction.error;
    return prediction;
}

static struct lowering solve_cut(struct region_solver *solver, double penalty)
{
    ir_module *module = solver->module;
    struct lowering lowering = {};
    cut_solve(&solver->cut, penalty);
    ir_each (value, module) {
        uint32_t node = solver->nodes[value->id];
        if (node < CUT_FIRST_NODE || !cut_is_on_source_side(&solver->cut, node))
            continue;
        if (!lowering.lowered) {
            lowering.lowered = arena_new(module->arena, bool, module->value_count);
            lowering.precisions =
                arena_copy(module->arena, solver->original, module->value_count * sizeof *solver->original);
        }
        lowering.lowered[value->id] = true;
        lowering.precisions[value->id] = IR_MEDIUM;
    }
    return lowering;
}

/* Returns the lowering at the lowest penalty that fits the budget. If `culprit` is not null, stops at a value
 * whose error was estimated as small but is infinite, and stores it there. */
static struct lowering search_penalty(struct region_solver *solver, ir_value **culprit)
{
    struct lowering best = {};
    /* At `high`, an error of the whole budget outweighs every saving several times. */
    double high = 8 * solver->total_saving / solver->request->budget, low = high / 4096;
    for (int step = 0; step <= SEARCH_STEPS; step++) {
        double penalty = step == 0 ? low : sqrt(low * high);
        struct lowering lowering = solve_cut(solver, penalty);
        struct error_prediction prediction =
            lowering.lowered ? predict_lowering(solver, &lowering) : (struct error_prediction){};
        if (prediction.unbounded_value && culprit) {
            *culprit = prediction.unbounded_value;
            return best;
        }
        if (prediction.error > solver->request->budget) {
            low = penalty;
            continue;
        }
        best = lowering;
        high = penalty;
        if (step == 0)
            break;
    }
    return best;
}

/* Switches the lowered values that fit fixed point to lowp, if the budget allows all of them. */
static void try_fixed_point(struct region_solver *solver, struct lowering *lowering)
{
    ir_module *module = solver->module;
    struct lowering fixed = *lowering;
    fixed.precisions =
        arena_copy(module->arena, solver->original, module->value_count * sizeof *solver->original);
    ir_each (value, module) {
        if (!lowering->lowered[value->id])
            continue;
        value->precision = IR_LOW;
        bool fits = value->op != IR_READ && isfinite(get_local_error(solver, value));
        for (unsigned i = 0; fits && i < value->operand_count; i++)
            fits = !is_float_value(value->operands[i]) ||
                   get_outer_max_abs(get_range(solver->ranges, value->operands[i], nullptr)) < 1.9;
        value->precision = solver->original[value->id];
        fixed.precisions[value->id] = fits ? IR_LOW : IR_MEDIUM;
    }
    if (predict_lowering(solver, &fixed).error <= solver->request->budget)
        *lowering = fixed;
}

/* Returns the module's cost under `lowering`. With explicit types, relaxed values run at full precision. */
static double compute_cost(struct region_solver *solver, const struct lowering *lowering)
{
    ir_each (value, solver->module)
        if (lowering->lowered && lowering->lowered[value->id])
            value->precision = lowering->precisions[value->id];
        else if (solver->request->explicit_types)
            value->precision = IR_HIGH;
    double cost = get_module_cost(solver->target, solver->module).total;
    set_precisions(solver->module, solver->original);
    return cost;
}

struct lowering choose_lowering(const struct lowering_request *request)
{
    ir_module *module = request->module;
    const struct target *target = request->program->options->target;
    struct region_solver solver = {
        .scratch = arena_create_scratch(module->arena),
        .request = request,
        .module = module,
        .target = target,
        .ranges = request->analyze(request->program, module),
        .candidate_ranges = request->analyze(request->program, module),
        .original = arena_new(module->arena, enum ir_precision, module->value_count),
        .barriers = arena_new(module->arena, bool, module->value_count),
        .register_saving = get_module_cost(target, module).registers > target->register_count
                               ? HIGH_PRESSURE_SAVING
                               : LOW_PRESSURE_SAVING,
    };
    ir_each (value, module)
        solver.original[value->id] = value->precision;

    struct lowering lowering = {};
    for (int round = 1; round <= MAX_BARRIER_ROUNDS; round++) {
        ir_value *culprit = nullptr;
        build_cut(&solver);
        ir_value **result = round < MAX_BARRIER_ROUNDS ? &culprit : nullptr;
        lowering = solver.total_saving == 0 ? (struct lowering){} : search_penalty(&solver, result);
        if (!culprit)
            break;
        solver.barriers[culprit->id] = true;
    }
    if (lowering.lowered && request->fixed_point)
        try_fixed_point(&solver, &lowering);
    arena_clear(solver.scratch);
    if (lowering.lowered)
        lowering.saving = compute_cost(&solver, &(struct lowering){}) - compute_cost(&solver, &lowering);
    return lowering.saving > 0 ? lowering : (struct lowering){};
}
