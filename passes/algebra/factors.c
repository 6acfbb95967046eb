/* Expands an expression into the factors of one product, as far as the guards allow. */
#include "passes/algebra/terms.h"

#include <string.h>

/* An intermediate fp16 product may be flushed to zero. The other factors then scale that error by at most
 * 2^MAX_HALF_EXPONENT, which keeps it near the error of the source. */
enum { MAX_HALF_EXPONENT = 2, MAX_HALF_SCALE_EXPONENT = 14, MAX_SCALE_EXPONENT = 100 };

bool is_term_safe(struct expr_tree *tree, const struct term *term)
{
    double scale_exponent = 0, exponent = 0, divisor_exponent = 0;
    for (unsigned i = 0; i < tree->width; i++)
        if (term->scale[i] != 0)
            scale_exponent = fmax(scale_exponent, fabs(log2(fabs(term->scale[i]))));
    if (scale_exponent > (tree->is_half ? MAX_HALF_SCALE_EXPONENT : MAX_SCALE_EXPONENT))
        return false;
    if (term->count + (scale_exponent > 0) <= 2 && (tree->is_half || term->count < 2))
        return true;
    unsigned unbounded_count = 0;
    for (unsigned i = 0; i < term->count; i++) {
        ir_value *factor = term->factors[i];
        double factor_exponent = get_max_exponent(tree->rewriter, factor);
        exponent += factor_exponent;
        divisor_exponent += is_reciprocal(factor) || factor->op == IR_RSQRT ? factor_exponent : 0;
        unbounded_count += 2 * factor_exponent > MAX_PRODUCT_EXPONENT;
    }
    if (tree->is_half)
        return exponent + scale_exponent <= MAX_HALF_EXPONENT;
    /* The product of two small numerators may underflow, and two equally small divisors would make that
     * visible. An extreme scale counts as such a divisor or numerator. */
    divisor_exponent += scale_exponent > MODERATE_EXPONENT ? scale_exponent : 0;
    return unbounded_count <= 2 && divisor_exponent <= MAX_PRODUCT_EXPONENT;
}

bool has_tiny_factor(struct expr_tree *tree, const struct term *term)
{
    for (unsigned i = 0; i < term->count; i++)
        if (may_be_tiny(tree->rewriter, term->factors[i]))
            return true;
    return false;
}

/* Whether `term` extends `prefix` by two large factors, and by none that may be tiny. */
static bool is_large_pair(struct expr_tree *tree, const struct term *term, const struct term *prefix)
{
    unsigned large_count = 0;
    for (unsigned i = 0; i < tree->width; i++)
        if (fabs(term->scale[i]) <= exp2(-MODERATE_EXPONENT) * fabs(prefix->scale[i]))
            return false;
    for (unsigned i = prefix->count; i < term->count; i++) {
        if (get_max_exponent(tree->rewriter, term->factors[i]) > MODERATE_EXPONENT)
            large_count++;
        else if (may_be_tiny(tree->rewriter, term->factors[i]))
            return false;
    }
    return large_count == 2;
}

bool add_factor(struct expr_tree *tree, struct term *term, ir_value *factor, bool inverted)
{
    if (factor->op == IR_CONSTANT) {
        for (unsigned i = 0; i < COUNT_OF(term->scale); i++) {
            double number = factor->constant[i < factor->type->components ? i : 0].f;
            term->scale[i] = inverted ? term->scale[i] / number : term->scale[i] * number;
            if (!isfinite(term->scale[i]))
                return false;
        }
        return true;
    }
    if (term->count == MAX_FACTORS)
        return false;
    term->factors[term->count++] =
        inverted ? ir_op2(&tree->b, IR_DIV, build_scalar(tree, 1), factor) : factor;
    return true;
}

/* Moves the scalar factors of `vector` into `term`, and returns the remaining vector. */
static ir_value *extract_scalars(struct expr_tree *tree, struct term *term, ir_value *vector,
                                 bool positive_only)
{
    struct expr_tree inner = *tree;
    struct term all = UNIT_TERM, vectors = UNIT_TERM, scalars = *term;
    inner.width = vector->type->components;
    bool success = collect_factors(&inner, &all, vector, get_identity(vector), false);
    tree->requested = inner.requested;
    tree->budget = inner.budget;
    if (!success)
        return vector;
    bool splat = true, moved = false;
    for (unsigned i = 1; i < inner.width; i++)
        splat &= all.scale[i] == all.scale[0];
    if (splat && fabs(all.scale[0]) != 1 && (!positive_only || all.scale[0] > 0))
        moved = add_factor(tree, &scalars, build_scalar(tree, all.scale[0]), false);
    else
        memcpy(vectors.scale, all.scale, sizeof vectors.scale);
    for (unsigned i = 0; i < all.count; i++) {
        ir_value *factor = all.factors[i];
        bool is_scalar = factor->type->components == 1;
        bool may_move =
            is_scalar && (!positive_only || factor->op == IR_RSQRT ||
                          (is_nonnegative(tree->rewriter, factor) && is_nonzero(tree->rewriter, factor)));
        if (may_move && add_factor(tree, &scalars, factor, false))
            moved = true;
        else
            vectors.factors[vectors.count++] = factor;
    }
    if (!moved || !vectors.count)
        return vector;
    inner.is_partial = true;
    ir_value *rest = ir_broadcast(&tree->b, rebuild_term(&inner, &vectors), vector->type);
    if (inner.may_overflow)
        return vector;
    *term = scalars;
    tree->rule = inner.rule;
    return rest;
}

static ir_value *build_inverse_length(struct expr_tree *tree, ir_value *vector)
{
    return ir_op1(&tree->b, IR_RSQRT, ir_op2(&tree->b, IR_DOT, vector, vector));
}

/* Whether every user of `value` is max(value, 0) or a clamp from 0, which turn NaN into 0. */
static bool is_clamped_at_zero(const ir_value *value)
{
    for (unsigned i = 0; i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        if (!is_op(user, IR_MAX, IR_CLAMP) || (user->op == IR_CLAMP && user->operands[0] != value) ||
            !ir_is_constant(user->operands[user->operands[0] == value], 0))
            return false;
    }
    return value->user_count;
}

/* In fp16 only (dot * rsqrt) * rsqrt is as safe as normalizing first, so that becomes one factor. */
static bool collect_half_dot(struct expr_tree *tree, struct term *term, const ir_value *dot, bool inverted)
{
    ir_value *sides[2], *rsqrts[2] = {};
    for (unsigned i = 0; i < 2; i++) {
        ir_value *side = sides[i] = ir_get_operand(dot, i);
        bool negated = side->op == IR_NEG;
        side = negated ? ir_get_operand(side, 0) : side;
        bool expands = side->op == IR_NORMALIZE && may_expand(tree, side, get_identity(side), false, true);
        ir_value *vector = expands ? ir_get_operand(side, 0) : side;
        if (!is_short_vector(tree->rewriter, vector) && !(expands && is_clamped_at_zero(dot)))
            return false;
        if (expands) {
            rsqrts[i] = build_inverse_length(tree, vector);
            sides[i] = negated ? ir_op1(&tree->b, IR_NEG, vector) : vector;
        }
    }
    if ((!rsqrts[0] && !rsqrts[1]) || !use_rule(tree, NORMALIZE_DOT))
        return false;
    ir_value *result = ir_op2(&tree->b, IR_DOT, sides[0], sides[1]);
    for (unsigned i = 0; i < 2; i++)
        result = rsqrts[i] ? ir_op2(&tree->b, IR_MUL, result, rsqrts[i]) : result;
    return add_factor(tree, term, result, inverted);
}

/* Returns the exponent of `side`, an operand of `product` without `scalars`. Where the squared length of a
 * vector overflows, normalize gives zero. A product with the vector itself may then be NaN, which is
 * equivalent if it is clamped to zero. */
static double get_side_exponent(struct expr_tree *tree, const ir_value *product, ir_value *side,
                                const struct term *scalars)
{
    double exponent = get_max_exponent(tree->rewriter, side);
    bool may_be_nan = side->type->columns == 1 && !tree->rewriter->position_only;
    for (unsigned i = 0; may_be_nan && i < scalars->count && is_clamped_at_zero(product); i++)
        if (scalars->factors[i]->op == IR_RSQRT && scalars->factors[i] == build_inverse_length(tree, side))
            return fmin(exponent, NORMALIZABLE_EXPONENT);
    return exponent;
}

/* Sets `sides` to the operands of `product`, moving the scalar factors of those in `side_mask` to `scalars`.
 * Returns whether a factor moved and the product of `sides` cannot overflow. */
static bool split_scalars(struct expr_tree *tree, const ir_value *product, unsigned side_mask,
                          ir_value **sides, struct term *scalars)
{
    *scalars = UNIT_TERM;
    for (unsigned i = 0; i < 2; i++) {
        ir_value *side = sides[i] = ir_get_operand(product, i);
        if (!(side_mask >> i & 1))
            continue;
        if (side->type->columns == 1) {
            sides[i] = extract_scalars(tree, scalars, side, false);
        } else if (side->op == IR_MUL && may_expand(tree, side, (struct swizzle){1, {}}, false, true)) {
            unsigned matrix = ir_get_operand(side, 1)->type->columns > 1;
            if (ir_get_operand(side, !matrix)->type->components == 1 &&
                add_factor(tree, scalars, ir_get_operand(side, !matrix), false))
                sides[i] = ir_get_operand(side, matrix);
        }
    }
    return (sides[0] != ir_get_operand(product, 0) || sides[1] != ir_get_operand(product, 1)) &&
           get_side_exponent(tree, product, sides[0], scalars) +
                   get_side_exponent(tree, product, sides[1], scalars) <=
               MAX_PRODUCT_EXPONENT;
}

/* op(s * a, t * b) -> s * t * op(a, b) */
static bool collect_bilinear(struct expr_tree *tree, struct term *term, const ir_value *value,
                             struct swizzle swizzle, bool inverted)
{
    struct term scalars;
    ir_value *sides[2];
    if (may_be_half(tree->rewriter, value))
        return value->op == IR_DOT && collect_half_dot(tree, term, value, inverted);
    if (!split_scalars(tree, value, 3, sides, &scalars)) {
        bool has_two_scales = sides[0] != ir_get_operand(value, 0) && sides[1] != ir_get_operand(value, 1);
        if (!has_two_scales || !(split_scalars(tree, value, 2, sides, &scalars) ||
                                 split_scalars(tree, value, 1, sides, &scalars)))
            return false;
    }
    ir_value *product = apply_swizzle(tree, ir_op(&tree->b, value->op, sides, 2), swizzle);
    bool success = add_factor(tree, term, product, inverted) &&
                   add_factor(tree, term, build_scalar(tree, scalars.scale[0]), inverted);
    bool is_normalize_dot = false;
    for (unsigned i = 0; i < scalars.count; i++) {
        success = success && add_factor(tree, term, scalars.factors[i], inverted);
        is_normalize_dot |= scalars.factors[i]->op == IR_RSQRT && value->op == IR_DOT;
    }
    return success && use_rule(tree, is_normalize_dot ? NORMALIZE_DOT : REGROUP_PRODUCT);
}

/* Returns `vector` without its positive scalar factors, including those inside a matrix or cross product. */
static ir_value *strip_positive_scale(struct expr_tree *tree, ir_value *vector)
{
    struct term dropped = UNIT_TERM;
    ir_value *rest = vector;
    if (!is_op(vector, IR_MAT_VEC, IR_VEC_MAT, IR_CROSS)) {
        rest = extract_scalars(tree, &dropped, vector, true);
    } else if (may_expand(tree, vector, get_identity(vector), false, true)) {
        ir_value *sides[] = {ir_get_operand(vector, 0), ir_get_operand(vector, 1)};
        for (unsigned i = 0; i < 2; i++)
            if (sides[i]->type->columns == 1)
                sides[i] = extract_scalars(tree, &dropped, sides[i], true);
        rest = ir_op(&tree->b, vector->op, sides, 2);
    }
    if (rest == vector || may_be_half(tree->rewriter, vector))
        return vector;
    /* The scale may be what keeps the squared length in range. */
    bool is_moderate =
        fabs(log2(dropped.scale[0])) <= MODERATE_EXPONENT &&
        (!dropped.count || (dropped.count == 1 && is_moderate_scale(tree->rewriter, dropped.factors[0])));
    struct range length = get_length_range(tree->rewriter->ranges, rest);
    if (!is_moderate && !range_is_within(length, exp2(-NORMALIZABLE_EXPONENT), exp2(NORMALIZABLE_EXPONENT)))
        return vector;
    return use_rule(tree, NORMALIZE_SCALED) ? rest : vector;
}

/* a * k - b * k -> (a - b) * k */
static bool collect_common(struct expr_tree *tree, struct term *term, ir_value *value, struct swizzle swizzle,
                           bool inverted)
{
    struct expr_tree inner = *tree;
    struct term_sum sum;
    inner.root = value;
    inner.flags &= ~(unsigned)(EXPAND_SCALED | EXPAND_MULTIPLIED | EXPAND_COMMON);
    expand_tree(&inner, &sum, value, swizzle, UNIT_TERM);
    tree->budget = inner.budget;
    struct term common = sum.count < 2 ? (struct term){} : extract_common_factors(&sum);
    if (!common.count)
        return false;
    for (unsigned i = 0; i < common.count; i++)
        if (!add_factor(tree, term, common.factors[i], inverted))
            return false;
    inner.is_partial = true;
    ir_value *rest = rebuild_sum(&inner, &sum);
    return !inner.may_overflow && use_rule(tree, FACTOR_SUM) && add_factor(tree, term, rest, inverted);
}

static bool add_leaf_factor(struct expr_tree *tree, struct term *term, ir_value *value,
                            struct swizzle swizzle, bool inverted)
{
    ir_value *factor = apply_swizzle(tree, value, swizzle);
    if (inverted && is_sqrt(factor) && factor->precision == tree->root->precision) {
        factor = ir_op1(&tree->b, IR_RSQRT, build_radicand(tree, factor));
        inverted = false;
    }
    return add_factor(tree, term, factor, inverted) && is_term_safe(tree, term);
}

/* If the factors of both operands do not fit in one term, the first operand stays unexpanded. */
static bool collect_product(struct expr_tree *tree, struct term *term, const ir_value *product,
                            struct swizzle swizzle, bool inverted)
{
    struct term prefix = *term;
    ir_value *x = ir_get_operand(product, 0), *y = ir_get_operand(product, 1);
    bool inverts_y = inverted != (product->op == IR_DIV);
    if (!collect_factors(tree, term, x, swizzle, inverted) ||
        !collect_factors(tree, term, y, swizzle, inverts_y)) {
        bool shared = false;
        struct swizzle x_swizzle = swizzle;
        x = strip_swizzle(tree, x, &x_swizzle, &shared);
        *term = prefix;
        if (!add_leaf_factor(tree, term, x, x_swizzle, inverted) ||
            !collect_factors(tree, term, y, swizzle, inverts_y))
            return false;
    }
    term->has_large_pair |= !inverted && is_large_pair(tree, term, &prefix);
    return true;
}

static bool collect_operation(struct expr_tree *tree, struct term *term, ir_value *value,
                              struct swizzle swizzle, bool inverted)
{
    ir_value *x = ir_get_operand(value, 0);
    switch (value->op) {
    case IR_MUL:
    case IR_DIV: return collect_product(tree, term, value, swizzle, inverted);
    case IR_NEG:
        return collect_factors(tree, term, x, swizzle, inverted) &&
               add_factor(tree, term, build_scalar(tree, -1), false);
    case IR_RADIANS:
    case IR_DEGREES:
        return collect_factors(tree, term, x, swizzle, inverted) &&
               add_factor(tree, term, build_scalar(tree, M_PI / 180), inverted != (value->op == IR_DEGREES));
    case IR_LOG:
        return add_factor(tree, term, apply_swizzle(tree, ir_op1(&tree->b, IR_LOG2, x), swizzle), inverted) &&
               add_factor(tree, term, build_scalar(tree, M_LN2), inverted);
    case IR_ADD:
    case IR_SUB:
        return value != tree->root && request_flag(tree, EXPAND_COMMON) &&
               collect_common(tree, term, value, swizzle, inverted);
    case IR_NORMALIZE:
        if (!request_flag(tree, EXPAND_SCALARS) || value->type->components == 1 || inverted)
            return false;
        x = strip_positive_scale(tree, x);
        return add_factor(tree, term, apply_swizzle(tree, x, swizzle), false) &&
               add_factor(tree, term, build_inverse_length(tree, x), false);
    default:
        return request_flag(tree, EXPAND_SCALARS) && collect_bilinear(tree, term, value, swizzle, inverted);
    }
}

bool collect_factors(struct expr_tree *tree, struct term *term, ir_value *value, struct swizzle swizzle,
                     bool inverted)
{
    bool shared = false;
    value = strip_swizzle(tree, value, &swizzle, &shared);
    bool is_sum = is_op(value, IR_ADD, IR_SUB);
    bool is_product = is_op(value, IR_MUL, IR_DIV, IR_NEG, IR_RADIANS, IR_DEGREES, IR_LOG, IR_NORMALIZE,
                            IR_DOT, IR_CROSS, IR_MAT_VEC, IR_VEC_MAT);
    if ((is_sum || is_product) && value->type->columns == 1 &&
        may_expand(tree, value, swizzle, shared, is_product)) {
        struct term expanded = *term;
        enum algebra_rule rule = tree->rule;
        tree->budget -= tree->budget > 0;
        if (collect_operation(tree, &expanded, value, swizzle, inverted) && is_term_safe(tree, &expanded)) {
            mark_expanded(tree, value);
            *term = expanded;
            return true;
        }
        tree->rule = rule;
    }
    return add_leaf_factor(tree, term, value, swizzle, inverted);
}
