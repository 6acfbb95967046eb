/* Decides whether the operands of a sum may be separated.
 *
 * Where two operands cancel, their sum is exact and much smaller than either. Scaling them one by one, or
 * adding a third term first, rounds at their magnitude, and that error can exceed the sum. So they are
 * separated only if they cannot cancel, or if the source has an error of that magnitude already. */
#include "passes/algebra/rewriter.h"

enum { MAX_SEARCH_DEPTH = 10 };

static bool find_rounding_noise(struct rewriter *rewriter, ir_value *value, int depth);

static unsigned count_noisy_operands(struct rewriter *rewriter, const ir_value *value, unsigned first,
                                     int depth)
{
    unsigned count = 0;
    for (unsigned i = first; i < value->operand_count; i++)
        count += find_rounding_noise(rewriter, value->operands[i], depth);
    return count;
}

/* Whether the min, max or clamp `value` returns a noisy operand or zero, and never another exact bound. */
static bool is_clamp_noisy(struct rewriter *rewriter, const ir_value *value, int depth)
{
    unsigned noisy = value->op != IR_CLAMP && ir_get_operand(value, 0)->op == IR_CONSTANT;
    if (!find_rounding_noise(rewriter, value->operands[noisy], depth))
        return false;
    struct range range = get_range(rewriter->ranges, value->operands[noisy], nullptr);
    for (unsigned i = 0; i < value->operand_count; i++) {
        ir_value *bound = ir_get_operand(value, i);
        bool is_lower = value->op == IR_MAX || (value->op == IR_CLAMP && i == 1);
        struct range bounds = get_range(rewriter->ranges, bound, nullptr);
        bool is_inactive = is_lower ? range.low >= bounds.high : range.high <= bounds.low;
        if (i != noisy && !is_inactive && !find_rounding_noise(rewriter, bound, depth))
            return false;
    }
    return true;
}

static bool derive_rounding_noise(struct rewriter *rewriter, const ir_value *value, int depth)
{
    /* With a per-draw argument these are often exact, as x / 256 and cos(0) are. */
    if (value->op == IR_DIV)
        return !is_uniform(value->operands[1]) || find_rounding_noise(rewriter, value->operands[0], depth);
    if (is_op(value, IR_NORMALIZE, IR_RSQRT, IR_POW, IR_EXP, IR_EXP2, IR_SIN, IR_COS))
        return !is_uniform(value);
    if (is_op(value, IR_MUL, IR_DOT))
        return count_noisy_operands(rewriter, value, 0, depth) > 0;
    if (is_op(value, IR_NEG, IR_ABS, IR_SQRT, IR_COMPOSE, IR_MERGE_PHI, IR_ADD, IR_SUB))
        return count_noisy_operands(rewriter, value, 0, depth) == value->operand_count;
    if (value->op == IR_SELECT)
        return count_noisy_operands(rewriter, value, 1, depth) == 2;
    return is_op(value, IR_MIN, IR_MAX, IR_CLAMP) && is_clamp_noisy(rewriter, value, depth);
}

static bool find_rounding_noise(struct rewriter *rewriter, ir_value *value, int depth)
{
    value = ir_resolve(value);
    /* Nothing cancels against zero. */
    if (value->op == IR_CONSTANT)
        return ir_is_constant(value, 0);
    if (!get_info(rewriter, value)->has_noise_result) {
        bool is_noisy = depth && derive_rounding_noise(rewriter, value, depth - 1);
        get_info(rewriter, value)->has_noise_result = true;
        get_info(rewriter, value)->is_noisy = is_noisy;
    }
    return get_info(rewriter, value)->is_noisy;
}

bool has_rounding_noise(struct rewriter *rewriter, ir_value *value)
{
    /* At half precision the source's error is near the budget, so a second rounding would exceed it. */
    return !may_be_half(rewriter, value) && find_rounding_noise(rewriter, value, MAX_SEARCH_DEPTH);
}

unsigned get_signs(struct rewriter *rewriter, ir_value *value)
{
    struct range range = get_range(rewriter->ranges, value, nullptr);
    return (range.high > 0 ? SIGN_POSITIVE : 0) | (range.low < 0 ? SIGN_NEGATIVE : 0);
}

bool may_cancel_exactly(struct rewriter *rewriter, ir_value *x, ir_value *y, bool subtracts)
{
    unsigned x_signs = get_signs(rewriter, x), y_signs = get_signs(rewriter, y);
    unsigned opposing_signs = subtracts ? y_signs : y_signs << 1 | y_signs >> 1;
    return x_signs & opposing_signs && !has_rounding_noise(rewriter, x) && !has_rounding_noise(rewriter, y);
}
