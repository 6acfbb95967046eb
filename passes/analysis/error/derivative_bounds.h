/* How one operation propagates errors, and the error that it adds at a lower precision. */
#ifndef SHADERHONE_DERIVATIVE_BOUNDS_H
#define SHADERHONE_DERIVATIVE_BOUNDS_H

#include "passes/analysis/range/interval.h"

/* A bound on the partial derivative of one component of a result by `component` of `operand`. */
struct derivative_bound {
    ir_value *operand;
    unsigned component;
    double magnitude;
    bool is_convex; /* the true derivatives of all such operands add up to at most 1, as in a select or mix */
};
typedef ARRAY(struct derivative_bound) derivative_bound_list;

/* Whether find_derivative_bounds supports the operation of `value`. */
bool has_derivative_bounds(const ir_value *value);
/* Replaces the contents of `bounds` with those for `component` of `value`. */
void find_derivative_bounds(struct arena *arena, struct ranges *ranges, ir_value *value, unsigned component,
                            derivative_bound_list *bounds);

/* Returns the operation's own error in fp16, or in fixed point if it is lowp. Infinite if it may overflow or
 * is unsupported. */
double get_rounding_error(struct ranges *ranges, ir_value *value, unsigned component);
/* Returns the error of converting `component` to `precision`. Infinite if it may overflow. */
double get_conversion_error(struct ranges *ranges, ir_value *value, unsigned component,
                            enum ir_precision precision);

static inline bool has_float_type(const ir_value *value)
{
    return value->type && value->type->components && value->type->kind == IR_FLOAT;
}

static inline unsigned get_live_mask(const ir_value *value)
{
    return value->live & ir_get_full_mask(value->type);
}

/* Returns the mask of the float components of operand `index` that `user` reads. */
static inline unsigned get_float_operand_mask(const ir_value *user, unsigned index)
{
    const ir_value *operand = user->operands[index];
    uint16_t live = user->live ? user->live : UINT16_MAX;
    return has_float_type(operand) ? ir_get_read_mask(user, index, live) & ir_get_full_mask(operand->type)
                                   : 0;
}

/* Whether each component of `value` is a copy of that of one of its operands. */
static inline bool is_select_like(const ir_value *value)
{
    return ir_is_phi(value) || is_op(value, IR_SELECT, IR_MIN, IR_MAX, IR_CLAMP);
}

static inline bool is_sum_of_products(const ir_value *value)
{
    return is_op(value, IR_DOT, IR_CROSS, IR_MAT_VEC, IR_VEC_MAT);
}

static inline double get_operand_max(struct ranges *ranges, const ir_value *value, unsigned index,
                                     unsigned component)
{
    return get_outer_max_abs(get_operand_range(ranges, value, index, component));
}

static inline double get_max_distance(struct range x, struct range y)
{
    return MAX(y.outer_high - x.outer_low, x.outer_high - y.outer_low);
}

/* The operand components whose products one component of a dot, cross or matrix product adds up. */
struct product_terms {
    unsigned count;
    uint8_t left[4], right[4];
};
struct product_terms get_product_terms(const ir_value *value, unsigned component);

#endif
