/* Evaluates an operation's primitives on intervals, then narrows the result by rules for the operation. */
#include "passes/analysis/range/cache.h"
#include "passes/ir/evaluate.h"

/* A term is an index into ranges->scratch, so that x * x can be recognized. */
struct interval_expander {
    struct expander expander;
    struct ranges *ranges;
    unsigned bits;
};

static ir_scalar add_term(struct ranges *ranges, struct range range)
{
    array_push(ranges->module->arena, &ranges->scratch, range);
    return (ir_scalar){.i = (int64_t)ranges->scratch.count - 1};
}

static ir_scalar apply_primitive(struct expander *expander, struct primitive primitive, ir_scalar x,
                                 ir_scalar y, ir_scalar z)
{
    struct interval_expander *state = (struct interval_expander *)expander;
    const struct range *terms = state->ranges->scratch.items;
    if (primitive.to.kind == IR_FLOAT) {
        primitive.to.bits = (uint8_t)state->bits;
        if (primitive.op == IR_MUL && x.i == y.i)
            return add_term(state->ranges, range_square(terms[x.i], state->bits));
    }
    return add_term(state->ranges, range_apply_primitive(primitive, terms[x.i], terms[y.i], terms[z.i]));
}

static ir_scalar make_constant(struct expander *expander, struct scalar_type type, ir_scalar number)
{
    double point = scalar_to_number(number, type);
    return add_term(((struct interval_expander *)expander)->ranges, make_range(point, point));
}

static bool is_same_component(ir_value *a, ir_value *b, unsigned component)
{
    unsigned b_component = component;
    return ir_trace_component(a, &component) == ir_trace_component(b, &b_component) &&
           component == b_component;
}

static void evaluate_expansion(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    struct interval_expander state = {
        {apply_primitive, make_constant}, ranges, get_float_bits(ranges, value)};
    ir_scalar terms[3][IR_MAX_COMPONENTS], result[IR_MAX_COMPONENTS];
    ranges->scratch.count = 0;
    for (unsigned i = 0; i < value->operand_count; i++) {
        ir_value *operand = ir_get_operand(value, i), *first = ir_get_operand(value, 0);
        const struct range_entry *bounds = ranges_compute_entry(ranges, operand);
        bool may_repeat = i == 1 && operand->type == first->type && is_op(value, IR_MUL, IR_DOT);
        for (unsigned j = 0; j < operand->type->components; j++)
            terms[i][j] = may_repeat && is_same_component(first, operand, j)
                              ? terms[0][j]
                              : add_term(ranges, round_range(ranges, value, bounds->components[j]));
    }
    expand_value(&state.expander, value, (const ir_scalar *const[]){terms[0], terms[1], terms[2]}, result);
    for (unsigned j = 0; j < value->type->components; j++)
        entry->components[j] = ranges->scratch.items[result[j].i];
}

static struct range set_maybe_nan(struct range range, bool maybe_nan)
{
    range.maybe_nan = maybe_nan;
    return range;
}

static bool maybe_non_finite(struct range range)
{
    return range.maybe_nan || range.maybe_infinite;
}

/* Both forms of mix, x + (y - x) * weight and x * (1 - weight) + y * weight, preserve a common sign. */
static struct range get_mix_range(struct range x, struct range y, struct range weight, unsigned bits)
{
    struct range ends = range_join(x, y);
    double overshoot = MAX(0, MAX(-weight.outer_low, weight.outer_high - 1));
    double error = get_max_abs(ends) * (2 * overshoot + 2 * get_epsilon(bits));
    ends.outer_low =
        ends.outer_low >= 0 && overshoot == 0 ? MAX(0, ends.outer_low - error) : ends.outer_low - error;
    ends.outer_high += error;
    ends.maybe_nan = maybe_non_finite(ends) || weight.maybe_nan;
    return range_apply(IR_CONVERT, ends, ends, bits);
}

static struct range get_mod_range(struct range x, struct range y, unsigned bits)
{
    double error = (get_max_abs(x) + y.outer_high) * 4 * get_epsilon(bits);
    int exponent;
    bool divides_exactly = y.outer_low == y.outer_high && frexp(y.low, &exponent) == 0.5;
    struct range result = range_add_error((struct range){.high = y.high, .outer_high = y.outer_high},
                                          divides_exactly ? 0 : error);
    return set_maybe_nan(range_apply(IR_CONVERT, result, result, bits),
                         maybe_non_finite(x) || maybe_non_finite(y));
}

static struct range narrow_component(struct ranges *ranges, ir_value *value, unsigned component,
                                     struct range result)
{
    unsigned bits = get_float_bits(ranges, value);
    struct range x = round_range(ranges, value, get_operand_range(ranges, value, 0, component));
    struct range y = round_range(ranges, value, get_operand_range(ranges, value, 1, component));
    struct range z = round_range(ranges, value, get_operand_range(ranges, value, 2, component));
    switch (value->op) {
    case IR_FRACT: return range_meet(result, set_maybe_nan(make_range(0, 1), maybe_non_finite(x)));
    case IR_MOD: return y.outer_low > 0 ? range_meet(result, get_mod_range(x, y, bits)) : result;
    case IR_MIX: return range_is_within(z, 0, 1) ? range_meet(result, get_mix_range(x, y, z, bits)) : result;
    case IR_SMOOTHSTEP: return range_meet(result, range_add_ulps(make_range(0, 1), 2, bits));
    case IR_RSQRT: return range_meet(result, range_apply(IR_RSQRT, x, x, bits));
    case IR_SIGN: return x.maybe_nan ? set_maybe_nan(make_range(-1, 1), true) : result;
    case IR_STEP: return x.maybe_nan || y.maybe_nan ? make_range(0, 1) : result;
    case IR_CLAMP: /* with reversed bounds, GPUs disagree on which one wins */
        return y.outer_high > z.outer_low
                   ? range_join(result, range_apply(IR_MAX, range_apply(IR_MIN, x, z, bits), y, bits))
                   : result;
    default: return result;
    }
}

static struct range get_dot_range(struct ranges *ranges, ir_value *x, ir_value *y, unsigned bits)
{
    struct range limit = range_add_ulps(
        range_apply(IR_MUL, get_length_range(ranges, x), get_length_range(ranges, y), bits), 4, bits);
    return x == y ? limit : range_join(limit, range_apply(IR_NEG, limit, limit, bits));
}

/* Whether the long expansion of the matrix operation `value` would give no bounds. */
static bool is_unbounded_matrix_op(struct ranges *ranges, ir_value *value)
{
    if (is_op(value, IR_INVERSE, IR_DETERMINANT))
        return true;
    struct range all = range_join(get_range(ranges, value->operands[0], nullptr),
                                  get_range(ranges, value->operands[value->operand_count - 1], nullptr));
    return value->op != IR_TRANSPOSE && !isfinite(all.low) && !isfinite(all.high);
}

void bound_operation(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    struct range *result = entry->components;
    unsigned bits = get_float_bits(ranges, value);
    /* Helper invocations extrapolate varyings and may skip a branch, so only the sign of fwidth is known. */
    if (is_op(value, IR_FWIDTH, IR_FWIDTH_FINE, IR_FWIDTH_COARSE))
        for (unsigned i = 0; i < value->type->components; i++)
            result[i].low = result[i].outer_low = 0;
    if (!is_arithmetic(value->op) || value->type->bits == 64 ||
        (ir_has_trait(value, IR_TRAIT_MATRIX) && is_unbounded_matrix_op(ranges, value)))
        return;
    if (value->op == IR_COMPOSE) {
        for (unsigned i = 0; i < value->type->components; i++) {
            struct ir_swizzle_source source = value->swizzle[i];
            result[i] = round_range(ranges, value,
                                    get_operand_range(ranges, value, source.operand, source.component));
        }
        return;
    }
    evaluate_expansion(ranges, value, entry);
    if (value->type->kind != IR_FLOAT)
        return;
    if (value->op == IR_DOT)
        *result = range_meet(*result,
                             get_dot_range(ranges, ir_get_operand(value, 0), ir_get_operand(value, 1), bits));
    else if (value->op == IR_LENGTH)
        *result = range_meet(*result, range_add_ulps(get_length_range(ranges, value->operands[0]), 8, bits));
    else if (ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        for (unsigned i = 0; i < value->type->components; i++)
            result[i] = narrow_component(ranges, value, i, result[i]);
}
