/* Expands an expression into a sum of products, as far as the guards allow. */
#include "passes/algebra/terms.h"
#include "passes/analysis/sensitivity.h"

bool has_scale(const struct expr_tree *tree, const struct term *term, double magnitude)
{
    for (unsigned i = 0; i < tree->width; i++)
        if (fabs(term->scale[i]) != magnitude)
            return false;
    return true;
}

static bool is_negation(struct expr_tree *tree, ir_value *value)
{
    return value->op == IR_NEG ||
           (value->op == IR_CONSTANT && get_signs(tree->rewriter, value) & SIGN_NEGATIVE);
}

/* Whether `x` and `y`, the operands of `sum`, may become separate terms. The root addition has no third term
 * and no factor that could separate them. */
static bool may_split(struct expr_tree *tree, const ir_value *sum, ir_value *x, ir_value *y)
{
    /* An explicit difference is meant to cancel. Above this magnitude even noisy operands stay together,
     * since the source's error is then visible, and a different rounding would change the image. */
    constexpr double MAX_DIFFERENCE_OPERAND = 1024;
    double x_magnitude = get_magnitude(tree->rewriter, x), y_magnitude = get_magnitude(tree->rewriter, y);
    if ((x->op == IR_CONSTANT && x_magnitude > MAX_DIFFERENCE_OPERAND) ||
        (y->op == IR_CONSTANT && y_magnitude > MAX_DIFFERENCE_OPERAND))
        return false;
    if (sum == tree->root)
        return true;
    bool is_difference = sum->op == IR_SUB || is_negation(tree, x) || is_negation(tree, y);
    if (is_difference && fmin(x_magnitude, y_magnitude) > MAX_DIFFERENCE_OPERAND)
        return false;
    if (!may_cancel_exactly(tree->rewriter, x, y, sum->op == IR_SUB))
        return true;
    bool is_tentative =
        fmax(x_magnitude, y_magnitude) <= MAX_DIFFERENCE_OPERAND && request_flag(tree, EXPAND_CANCELLING);
    tree->has_cancelling_terms |= is_tentative;
    return is_tentative;
}

/* Like may_split, for the products in a dot or matrix product. The driver orders those, even at the root. */
static bool may_split_products(struct expr_tree *tree, const ir_value *sum)
{
    ir_value *x = ir_get_operand(sum, 0), *y = ir_get_operand(sum, 1);
    return has_rounding_noise(tree->rewriter, x) || has_rounding_noise(tree->rewriter, y) ||
           (get_signs(tree->rewriter, x) != SIGN_EITHER && get_signs(tree->rewriter, y) != SIGN_EITHER);
}

/* inf * (a + b) is infinite, but inf * a + inf * b may be NaN. */
static bool may_distribute(struct expr_tree *tree, const struct term *prefix, unsigned sum_width)
{
    if (!prefix->count && has_scale(tree, prefix, 1))
        return true;
    bool cheap = true;
    for (unsigned i = 0; i < prefix->count; i++) {
        ir_value *factor = prefix->factors[i];
        if (get_info(tree->rewriter, tree->root)->is_absorbed && !is_finite(tree->rewriter, factor))
            return false;
        cheap &= is_uniform(factor) || factor->type->components < sum_width;
    }
    return tree->rewriter->enabled[DISTRIBUTE] &&
           request_flag(tree, cheap ? EXPAND_SCALED : EXPAND_MULTIPLIED);
}

static bool expand_value(struct expr_tree *tree, struct term_sum *sum, ir_value *value,
                         struct swizzle swizzle, struct term prefix);

/* Adds prefix * x * y to `sum`, expanding `x` further if it is a sum. */
static bool expand_product(struct expr_tree *tree, struct term_sum *sum, ir_value *x, ir_value *y,
                           struct swizzle swizzle, struct term prefix)
{
    return collect_factors(tree, &prefix, y, swizzle, false) && expand_value(tree, sum, x, swizzle, prefix);
}

static bool expand_mix(struct expr_tree *tree, struct term_sum *sum, const ir_value *mix,
                       struct swizzle swizzle, struct term prefix)
{
    ir_value *from = ir_get_operand(mix, 0), *to = ir_get_operand(mix, 1), *t = ir_get_operand(mix, 2);
    bool is_blend = range_is_within(get_range(tree->rewriter->ranges, t, nullptr), 0, 1),
         has_noisy_weight = has_rounding_noise(tree->rewriter, t);
    if (is_binary_weight(t) ||
        !(mix == tree->root || has_noisy_weight || (is_blend && may_split(tree, mix, from, to))))
        return false;
    bool as_weights = request_flag(tree, EXPAND_MIX);
    /* Where t is exactly 1, from + (to - from) * t loses a `to` that is much smaller than `from`. */
    bool as_lerp = has_noisy_weight && request_flag(tree, EXPAND_LERP);
    if (as_weights) {
        ir_value *factors[] = {from, ir_op2(&tree->b, IR_SUB, build_scalar(tree, 1), t)};
        bool swapped = from->op == IR_CONSTANT;
        return expand_product(tree, sum, to, t, swizzle, prefix) &&
               expand_product(tree, sum, factors[swapped], factors[!swapped], swizzle, prefix);
    }
    struct term step = prefix;
    ir_value *delta = as_lerp ? apply_swizzle(tree, ir_op2(&tree->b, IR_SUB, to, from), swizzle) : nullptr;
    return delta && add_factor(tree, &step, delta, false) && is_term_safe(tree, &step) &&
           expand_value(tree, sum, from, swizzle, prefix) && expand_value(tree, sum, t, swizzle, step);
}

static bool expand_linear(struct expr_tree *tree, struct term_sum *sum, const ir_value *value,
                          struct swizzle swizzle, struct term prefix)
{
    ir_value *x = ir_get_operand(value, 0), *y = ir_get_operand(value, 1);
    for (unsigned i = 0; i < y->type->rows; i++) {
        struct term term = prefix;
        struct swizzle row = {1, {(uint8_t)i}};
        if (value->op == IR_DOT) {
            if (!(is_uniform(x) ? expand_product(tree, sum, y, x, row, prefix)
                                : expand_product(tree, sum, x, y, row, prefix)))
                return false;
        } else if (!add_factor(tree, &term, apply_swizzle(tree, ir_part(&tree->b, x, i), swizzle), false) ||
                   !expand_value(tree, sum, y, row, term)) {
            return false;
        }
    }
    return true;
}

static bool expand_operation(struct expr_tree *tree, struct term_sum *sum, const ir_value *value,
                             struct swizzle swizzle, struct term prefix)
{
    ir_value *x = ir_get_operand(value, 0), *y = ir_get_operand(value, 1);
    struct term y_prefix = prefix;
    for (unsigned i = 0; value->op == IR_SUB && i < COUNT_OF(prefix.scale); i++)
        y_prefix.scale[i] = -prefix.scale[i];
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
        return may_split(tree, value, x, y) && expand_value(tree, sum, y, swizzle, y_prefix) &&
               expand_value(tree, sum, x, swizzle, prefix);
    case IR_FMA:
        return may_split(tree, value, ir_op(&tree->b, IR_MUL, value->operands, 2),
                         ir_get_operand(value, 2)) &&
               expand_product(tree, sum, x, y, swizzle, prefix) &&
               expand_value(tree, sum, value->operands[2], swizzle, prefix);
    case IR_MIX: return expand_mix(tree, sum, value, swizzle, prefix);
    default:
        return may_split_products(tree, value) && request_flag(tree, EXPAND_LINEAR) &&
               expand_linear(tree, sum, value, swizzle, prefix);
    }
}

static bool expand_sum(struct expr_tree *tree, struct term_sum *sum, ir_value *value, struct swizzle swizzle,
                       struct term prefix)
{
    bool shared = false;
    value = strip_swizzle(tree, value, &swizzle, &shared);
    if (!is_op(value, IR_ADD, IR_SUB, IR_FMA, IR_MIX, IR_DOT, IR_MAT_VEC) || value->type->columns > 1 ||
        !may_expand(tree, value, swizzle, shared, false) || !may_distribute(tree, &prefix, swizzle.count))
        return false;
    unsigned count = sum->count;
    enum algebra_rule rule = tree->rule;
    tree->budget -= tree->budget > 0;
    /* A long chain of adds stops expanding while the remainder still fits as one term. */
    if (count + 3 <= MAX_TERMS && expand_operation(tree, sum, value, swizzle, prefix)) {
        mark_expanded(tree, value);
        if (prefix.count || !has_scale(tree, &prefix, 1))
            use_rule(tree, DISTRIBUTE);
        return true;
    }
    sum->count = count;
    tree->rule = rule;
    return false;
}

static bool expand_value(struct expr_tree *tree, struct term_sum *sum, ir_value *value,
                         struct swizzle swizzle, struct term prefix)
{
    if (expand_sum(tree, sum, value, swizzle, prefix))
        return true;
    struct term term = prefix;
    if (!collect_factors(tree, &term, value, swizzle, false))
        return false;
    bool expanded = term.count != prefix.count + 1;
    for (unsigned i = 0; i < COUNT_OF(term.scale); i++)
        expanded |= term.scale[i] != prefix.scale[i];
    for (unsigned i = term.count; expanded && i-- > prefix.count;) {
        struct term rest = term;
        remove_factor(&rest, term.factors[i]);
        if (expand_sum(tree, sum, term.factors[i], get_identity(term.factors[i]), rest))
            return true;
    }
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count++] = term;
    return true;
}

void expand_tree(struct expr_tree *tree, struct term_sum *sum, ir_value *value, struct swizzle swizzle,
                 struct term prefix)
{
    tree->width = swizzle.count;
    sum->count = 0;
    if (!expand_value(tree, sum, value, swizzle, prefix))
        sum->count = 0;
}
