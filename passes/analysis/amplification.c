/* A loop amplifies an error only along a cycle from a phi back to itself. A linear cycle scales the error and
 * the value alike. A cycle that also folds the value back, with abs or a nonlinear function, scales the error
 * alone, in every iteration. */
#include "passes/analysis/amplification.h"

/* Binary exponents of the factor by which an error grows. */
static const double MAX_HARMLESS_GROWTH = 12, MAX_HARMLESS_HALF_GROWTH = 2, UNKNOWN_GROWTH = 1,
                    TEXTURE_GROWTH = 3;

struct cycle_state {
    /* Masks of the float phis that the value depends on, and that it feeds. Phis beyond 64 in one loop nest
     * share bits, which can only add cycles. */
    uint64_t sources, sinks;
};

/* The growth of one component's error since the start of the iteration. */
struct error_growth {
    double exponent;
    bool is_nonlinear, is_on_cycle;
};

static bool is_float_phi(const ir_value *value)
{
    return value->op == IR_LOOP_PHI && value->type->kind == IR_FLOAT;
}

static bool is_float_in_loop(const ir_value *value)
{
    return value->block && value->block->loop_depth && value->type->kind == IR_FLOAT;
}

static bool merge_bits(uint64_t *into, uint64_t bits)
{
    bool has_new_bits = bits & ~*into;
    *into |= bits;
    return has_new_bits;
}

static void find_cycles(ir_module *module, struct cycle_state *states)
{
    unsigned phi_count = 0;
    ir_each (value, module) {
        if (value->op == IR_LOOP && !value->block->loop_depth)
            phi_count = 0;
        if (is_float_phi(value))
            states[value->id].sources = states[value->id].sinks = UINT64_C(1) << phi_count++ % 64;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        ir_each (value, module)
            for (unsigned i = 0; is_float_in_loop(value) && i < value->operand_count; i++)
                if (is_float_in_loop(value->operands[i]))
                    has_changed |=
                        merge_bits(&states[value->id].sources, states[value->operands[i]->id].sources);
        ir_each_reverse (value, module)
            for (unsigned i = 0; is_float_in_loop(value) && i < value->operand_count; i++)
                if (is_float_in_loop(value->operands[i]))
                    has_changed |= merge_bits(&states[value->operands[i]->id].sinks, states[value->id].sinks);
    }
}

static double get_scale_growth(double magnitude)
{
    return isfinite(magnitude) && magnitude > 0 ? log2(magnitude) : UNKNOWN_GROWTH;
}

/* Adds the operation itself to `growth`, which covers its operands. `cyclic` has a bit for each operand that
 * lies on a cycle with it. */
static void add_operation(struct error_growth *growth, struct ranges *ranges, ir_value *value,
                          unsigned cyclic)
{
    bool has_one_input = cyclic == 1 || cyclic == 2;
    if (is_op(value, IR_COMPOSE, IR_MERGE_PHI, IR_NEG) || (value->op == IR_MIX && !(cyclic & 4)))
        return;
    if (is_op(value, IR_ADD, IR_SUB)) {
        growth->exponent += !has_one_input;
    } else if (is_op(value, IR_ABS, IR_MIN, IR_MAX, IR_CLAMP, IR_SELECT, IR_LENGTH, IR_DISTANCE, IR_SIN,
                     IR_COS)) {
        growth->is_nonlinear = true;
    } else if (has_one_input && is_op(value, IR_MUL, IR_DOT, IR_MAT_VEC, IR_VEC_MAT, IR_MAT_MAT)) {
        struct range factor = get_range(ranges, value->operands[cyclic == 1], nullptr);
        growth->exponent += get_scale_growth(get_max_abs(factor));
    } else if (value->op == IR_DIV && cyclic == 1) {
        struct range divisor = get_range(ranges, value->operands[1], nullptr);
        growth->exponent += get_scale_growth(1 / get_min_abs(divisor));
    } else if (value->op == IR_FMA && (cyclic & 3) != 3) {
        growth->exponent += cyclic != 4 ? UNKNOWN_GROWTH : 0;
    } else {
        growth->exponent += value->op == IR_TEXTURE ? TEXTURE_GROWTH : UNKNOWN_GROWTH;
        growth->is_nonlinear = true;
    }
}

static struct error_growth follow_cycle(const struct cycle_state *states, const struct error_growth *growths,
                                        struct ranges *ranges, ir_value *value, unsigned component)
{
    struct error_growth growth = {.is_on_cycle = value->op == IR_LOOP_PHI};
    unsigned cyclic = 0;
    /* The phi of an inner loop continues the outer loop's cycle with its initial value. */
    for (unsigned i = 0; i < (value->op == IR_LOOP_PHI ? 1 : value->operand_count); i++) {
        const ir_value *operand = value->operands[i];
        if (!(states[operand->id].sources & states[value->id].sinks))
            continue;
        ir_each_component (source,
                           ir_get_read_mask(value, i, 1u << component) & ir_get_full_mask(operand->type)) {
            const struct error_growth *from = &growths[operand->first_component + source];
            if (!from->is_on_cycle)
                continue;
            growth = (struct error_growth){cyclic ? fmax(growth.exponent, from->exponent) : from->exponent,
                                           growth.is_nonlinear || from->is_nonlinear, true};
            cyclic |= 1u << MIN(i, 31);
        }
    }
    if (cyclic && value->op != IR_LOOP_PHI)
        add_operation(&growth, ranges, value, cyclic);
    return growth;
}

/* Counts the iterations of the loop of `phi`, and of outer loops if its initial value is on their cycle. */
static double count_iterations(const struct cycle_state *states, struct ranges *ranges, const ir_value *phi)
{
    bool is_nested = states[phi->operands[0]->id].sources & states[phi->id].sinks;
    double count = 1;
    for (const ir_value *loop = phi->target; loop; loop = is_nested ? ir_find_loop(loop->block) : nullptr) {
        int64_t trip_count = get_max_trip_count(ranges, loop);
        count *= trip_count < 0 ? INFINITY : (double)trip_count;
    }
    return count;
}

/* Returns the largest growth of a component of `phi` in one iteration, along a nonlinear cycle. */
static double get_iteration_growth(const struct error_growth *growths, const ir_value *phi)
{
    double exponent = 0;
    for (unsigned i = 1; i < phi->operand_count; i++)
        for (unsigned j = 0; j < phi->type->components; j++) {
            const struct error_growth *next = &growths[phi->operands[i]->first_component + j];
            if (next->is_nonlinear)
                exponent = fmax(exponent, next->exponent - growths[phi->first_component + j].exponent);
        }
    return exponent;
}

ir_values find_amplifying_phis(ir_module *module, struct ranges *ranges)
{
    ir_values phis = {};
    ir_each (value, module)
        if (is_float_phi(value))
            array_push(module->arena, &phis, value);
    if (!phis.count)
        return phis;
    struct cycle_state *states = arena_new(module->arena, struct cycle_state, module->value_count);
    find_cycles(module, states);
    struct error_growth *growths = arena_new(module->arena, struct error_growth, module->component_count);
    ir_each (value, module)
        if (states[value->id].sources & states[value->id].sinks)
            for (unsigned i = 0; i < value->type->components; i++)
                growths[value->first_component + i] = follow_cycle(states, growths, ranges, value, i);
    size_t count = 0;
    array_each (phi, &phis) {
        double exponent = get_iteration_growth(growths, *phi);
        double limit = has_half_precision(module, *phi) ? MAX_HARMLESS_HALF_GROWTH : MAX_HARMLESS_GROWTH;
        if (exponent > 0 && exponent * count_iterations(states, ranges, *phi) > limit)
            phis.items[count++] = *phi;
    }
    phis.count = count;
    return phis;
}
