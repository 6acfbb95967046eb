/* Bounds the length of a vector, which its component ranges do not imply: above all, for unit vectors. */
#include "passes/analysis/range/cache.h"

/* The error of one normalization or reflection. */
enum { UNIT_ULPS = 6 };

struct range range_entry_get_length(const struct range_entry *entry, const ir_type *type)
{
    struct range sum = make_range(0, 0);
    for (unsigned i = 0; i < type->components; i++) {
        struct range x = entry->components[i];
        double min = get_min_abs(x), max = get_max_abs(x);
        sum.low += min * min;
        sum.high += max * max;
        sum.outer_low += get_outer_min_abs(x) * get_outer_min_abs(x);
        sum.outer_high += get_outer_max_abs(x) * get_outer_max_abs(x);
        sum.maybe_nan |= x.maybe_nan;
        sum.maybe_infinite |= x.maybe_infinite;
    }
    return (struct range){sqrt(sum.low),      sqrt(sum.high),      sum.maybe_nan,
                          sum.maybe_infinite, sqrt(sum.outer_low), sqrt(sum.outer_high)};
}

static struct range get_unit_length(unsigned bits)
{
    return range_add_ulps(make_range(1, 1), UNIT_ULPS, bits);
}

static struct range drop_lower_bound(struct range length)
{
    length.low = length.outer_low = 0;
    return length;
}

/* Returns the scalar that every component of `value` is a copy of, or null. */
static ir_value *get_splat_scalar(ir_value *value)
{
    unsigned component = 0;
    ir_value *source = ir_trace_component(value, &component);
    for (unsigned other = 1; other < value->type->components; other++) {
        component = other;
        if (ir_trace_component(value, &component) != source)
            return nullptr;
    }
    return source->type->components == 1 ? source : nullptr;
}

static bool is_squared_length(ir_value *scalar, ir_value *vector)
{
    return scalar->op == IR_DOT && ir_get_operand(scalar, 0) == vector && ir_get_operand(scalar, 1) == vector;
}

static bool is_length(ir_value *scalar, ir_value *vector)
{
    return (scalar->op == IR_LENGTH && ir_get_operand(scalar, 0) == vector) ||
           (scalar->op == IR_SQRT && is_squared_length(ir_get_operand(scalar, 0), vector));
}

static bool is_inverse_length(ir_value *scalar, ir_value *vector)
{
    return (scalar->op == IR_RSQRT && is_squared_length(ir_get_operand(scalar, 0), vector)) ||
           (scalar->op == IR_DIV && ir_is_constant(ir_get_operand(scalar, 0), 1) &&
            is_length(ir_get_operand(scalar, 1), vector));
}

/* Returns the vector that `value` normalizes, in any of the usual forms, or null. */
static ir_value *match_normalize(ir_value *value)
{
    if (value->op == IR_NORMALIZE)
        return ir_get_operand(value, 0);
    for (unsigned side = 0; side < (value->op == IR_MUL ? 2u : value->op == IR_DIV); side++) {
        ir_value *vector = ir_get_operand(value, side),
                 *scalar = get_splat_scalar(ir_get_operand(value, !side));
        if (scalar && vector->type == value->type &&
            (value->op == IR_MUL ? is_inverse_length : is_length)(scalar, vector))
            return vector;
    }
    return nullptr;
}

static void bound_normalized(struct ranges *ranges, ir_value *value, ir_value *vector,
                             struct range_entry *entry)
{
    const struct range_entry *source = ranges_compute_entry(ranges, vector);
    struct range length = source->length, unit = get_unit_length(get_float_bits(ranges, value));
    /* The squared length may underflow or overflow. */
    double limit = get_float_bits(ranges, value) == 16 ? 0x1p7 : 0x1p63;
    unit.maybe_nan = length.maybe_nan || length.outer_low < 1 / limit || length.outer_high > limit;
    for (unsigned i = 0; i < value->type->components; i++) {
        struct range signs = range_join(unit, range_apply(IR_NEG, unit, unit, 32));
        if (source->components[i].outer_low >= 0)
            signs.low = signs.outer_low = 0;
        if (source->components[i].outer_high <= 0)
            signs.high = signs.outer_high = 0;
        entry->components[i] = range_meet(entry->components[i], signs);
    }
    entry->length = unit;
}

static bool is_cos_sin_pair(ir_value *x, ir_value *y)
{
    return x->type->components == 1 && y->type->components == 1 && is_op(x, IR_SIN, IR_COS) &&
           y->op == (x->op == IR_SIN ? IR_COS : IR_SIN) && ir_get_operand(x, 0) == ir_get_operand(y, 0);
}

/* Bounds the length of a (cos, sin) pair, or of distinct components of one vector mixed with zeros. */
static struct range get_composed_length(struct ranges *ranges, ir_value *value)
{
    if (value->operand_count == 2 && value->type->components == 2 &&
        is_cos_sin_pair(ir_get_operand(value, 0), ir_get_operand(value, 1)))
        return range_add_ulps(make_range(1, 1), 2, 16);
    ir_value *source = nullptr;
    unsigned used = 0;
    for (unsigned i = 0; i < value->type->components; i++) {
        struct ir_swizzle_source swizzle = value->swizzle[i];
        ir_value *operand = ir_get_operand(value, swizzle.operand);
        double number;
        if (ir_get_constant(operand, swizzle.component, &number) && number == 0)
            continue;
        if ((source && source != operand) || used & 1u << swizzle.component)
            return ANY_LENGTH;
        source = operand;
        used |= 1u << swizzle.component;
    }
    if (!source)
        return ANY_LENGTH;
    const struct range_entry *entry = ranges_compute_entry(ranges, source);
    struct range unit = get_unit_length(get_float_bits(ranges, source));
    if (!(used & ~entry->unit_components))
        return used == entry->unit_components ? unit : drop_lower_bound(unit);
    return used == ir_get_full_mask(source->type) ? entry->length : drop_lower_bound(entry->length);
}

/* A scalar operand counts as a splat. */
static struct range get_operand_length(struct ranges *ranges, ir_value *value, unsigned index)
{
    ir_value *operand = ir_get_operand(value, index);
    double scale = sqrt(value->type->components);
    struct range length = get_length_range(ranges, operand);
    return operand->type->components > 1 ? length : range_apply(IR_MUL, length, make_range(scale, scale), 32);
}

/* Bounds the length of a product or quotient by that of operand `index` and the components of the other. */
static struct range get_scaled_length(struct ranges *ranges, ir_value *value, unsigned index, unsigned bits)
{
    struct range scale = get_range(ranges, value->operands[!index], nullptr);
    scale = range_apply(IR_ABS, scale, scale, 32);
    return range_apply(value->op, get_operand_length(ranges, value, index), scale, bits);
}

static struct range get_result_length(struct ranges *ranges, ir_value *value)
{
    unsigned bits = get_float_bits(ranges, value);
    switch (value->op) {
    case IR_COMPOSE: return get_composed_length(ranges, value);
    case IR_NEG:
    case IR_ABS:
    case IR_FACEFORWARD: return get_operand_length(ranges, value, 0);
    case IR_MUL:
        return range_add_ulps(
            range_meet(get_scaled_length(ranges, value, 0, bits), get_scaled_length(ranges, value, 1, bits)),
            1, bits);
    case IR_DIV: return range_add_ulps(get_scaled_length(ranges, value, 0, bits), 1, bits);
    case IR_ADD:
    case IR_SUB:
    case IR_CROSS: {
        struct range x = get_operand_length(ranges, value, 0), y = get_operand_length(ranges, value, 1);
        struct range length = drop_lower_bound(
            range_add_ulps(range_apply(value->op == IR_CROSS ? IR_MUL : IR_ADD, x, y, bits), 4, bits));
        length.maybe_nan |= length.maybe_infinite;
        return length;
    }
    case IR_REFLECT: {
        struct range normal = get_operand_length(ranges, value, 1);
        if (normal.low != 1 || normal.high != 1)
            return ANY_LENGTH;
        /* The error in the normal's length counts four times. */
        struct range length = get_operand_length(ranges, value, 0), square = range_square(normal, 32);
        length = range_apply(IR_MUL, length, range_square(square, 32), 32);
        length.maybe_nan |= length.maybe_infinite;
        return range_add_ulps(length, UNIT_ULPS, bits);
    }
    case IR_SELECT:
        if (!get_splat_scalar(ir_get_operand(value, 0)))
            return ANY_LENGTH;
        return range_join(get_operand_length(ranges, value, 1), get_operand_length(ranges, value, 2));
    default: return ANY_LENGTH;
    }
}

void bound_length(struct ranges *ranges, ir_value *value, struct range_entry *entry)
{
    const ir_type *type = value->type;
    bool is_vector = type->kind == IR_FLOAT && type->bits < 64 && type->components > 1 && type->columns == 1;
    ir_value *vector = is_vector ? match_normalize(value) : nullptr;
    if (vector) {
        bound_normalized(ranges, value, vector, entry);
        return;
    }
    struct range length = entry->length;
    unsigned bits = get_float_bits(ranges, value);
    if (is_vector && entry->unit_components == ir_get_full_mask(type))
        length = get_unit_length(bits);
    else if (is_vector) /* at fp16, converting the operands rounds too */
        length = range_meet(length, range_add_ulps(get_result_length(ranges, value), bits == 16, bits));
    struct range limits = {-length.high,          length.high,        true,
                           length.maybe_infinite, -length.outer_high, length.outer_high};
    for (unsigned i = 0; isfinite(length.high) && i < type->components; i++)
        entry->components[i] = range_meet(entry->components[i], limits);
    entry->length = range_meet(length, range_entry_get_length(entry, type));
}
