/* Bounds on the magnitude of values, which decide whether a new intermediate product can overflow.
 *
 * A bound is a binary exponent, and covers the finite values only: an infinity or a NaN gives a non-finite
 * product in any order. */
#include "passes/algebra/rewriter.h"

/* The assumed exponents of values without a proved range. Each leaves room below MAX_PRODUCT_EXPONENT for a
 * moderate factor, but not for a second such value. */
enum {
    INPUT_EXPONENT = 67,      /* a sentinel of 1e20 */
    UNBOUNDED_EXPONENT = 112, /* a quotient by an epsilon of 1e-30, a power, or a product of two inputs */
    HALF_EXPONENT = 16,
    MAX_SEARCH_DEPTH = 8,
};

static double compute_exponent(struct rewriter *rewriter, ir_value *value, int depth);

static double derive_exponent(struct rewriter *rewriter, const ir_value *value, int depth)
{
    ir_value **operands = value->operands;
    if (is_op(value, IR_READ, IR_TEXTURE))
        return INPUT_EXPONENT;
    if (is_op(value, IR_SQRT, IR_RSQRT) ||
        (is_op(value, IR_LENGTH, IR_DISTANCE) && operands[0]->type->components > 1))
        return NORMALIZABLE_EXPONENT;
    if (is_op(value, IR_LOG, IR_LOG2))
        return 7;
    if (is_op(value, IR_MUL, IR_DOT, IR_CROSS, IR_MAT_VEC, IR_VEC_MAT))
        return compute_exponent(rewriter, operands[0], depth) +
               compute_exponent(rewriter, operands[1], depth);
    if (value->op == IR_DIV)
        return compute_exponent(rewriter, operands[0], depth) +
               fmax(0, -log2(get_min_magnitude(rewriter, operands[1])));
    if (!is_op(value, IR_COMPOSE, IR_SELECT, IR_MERGE_PHI, IR_ADD, IR_SUB, IR_NEG, IR_ABS, IR_MIN, IR_MAX,
               IR_CLAMP, IR_FLOOR, IR_CEIL))
        return UNBOUNDED_EXPONENT;
    double largest = 0;
    for (unsigned i = 0; i < value->operand_count; i++)
        largest = fmax(largest, compute_exponent(rewriter, operands[i], depth));
    return largest;
}

static double compute_exponent(struct rewriter *rewriter, ir_value *value, int depth)
{
    value = ir_resolve(value);
    if (get_info(rewriter, value)->has_exponent)
        return get_info(rewriter, value)->exponent;
    double exponent = log2(fmax(get_magnitude(rewriter, value), 1));
    if (may_be_half(rewriter, value))
        exponent = fmin(exponent, HALF_EXPONENT);
    else if (isinf(exponent))
        exponent = fmin(depth ? derive_exponent(rewriter, value, depth - 1) : INFINITY, UNBOUNDED_EXPONENT);
    struct value_info *info = get_info(rewriter, value);
    info->has_exponent = true;
    info->exponent = (float)exponent;
    return info->exponent;
}

double get_max_exponent(struct rewriter *rewriter, ir_value *value)
{
    return compute_exponent(rewriter, value, MAX_SEARCH_DEPTH);
}

bool may_be_tiny(struct rewriter *rewriter, ir_value *factor)
{
    return get_min_magnitude(rewriter, factor) <
           (may_be_half(rewriter, factor) ? 1 : exp2(-MODERATE_EXPONENT));
}

bool is_moderate_scale(struct rewriter *rewriter, ir_value *factor)
{
    bool is_half = may_be_half(rewriter, factor);
    return get_min_magnitude(rewriter, factor) >= (is_half ? 0.25 : exp2(-MODERATE_EXPONENT)) &&
           get_magnitude(rewriter, factor) <= (is_half ? 1 : exp2(MODERATE_EXPONENT));
}

bool is_product_normal(struct rewriter *rewriter, ir_value *x, ir_value *y)
{
    double limit = may_be_half(rewriter, x) || may_be_half(rewriter, y) ? 0x1p14 : 0x1p120;
    return get_min_magnitude(rewriter, x) * get_min_magnitude(rewriter, y) >= 1 / limit &&
           get_magnitude(rewriter, x) * get_magnitude(rewriter, y) <= limit;
}
