/* Builds IR from a sum of products: common factors first, then the cheapest multiplications, then a chain of
 * multiply-adds that starts with the narrowest and most uniform terms. */
#include "passes/algebra/terms.h"
#include "passes/ir/primitive.h"

#include <string.h>

/* The properties of a value that determine the cost of an operation on it. */
struct cost_shape {
    unsigned width;
    uint32_t depends;
};

static struct cost_shape get_shape(const ir_value *value)
{
    return (struct cost_shape){value->type->components, value->depends};
}

static struct cost_shape join_shapes(struct cost_shape a, struct cost_shape b)
{
    return (struct cost_shape){MAX(a.width, b.width), a.depends | b.depends};
}

static double get_shape_cost(const struct expr_tree *tree, struct cost_shape shape)
{
    return shape.width *
           cost_tracker_get_block_frequency(&tree->rewriter->costs, tree->b.block, shape.depends);
}

bool remove_factor(struct term *term, const ir_value *factor)
{
    for (unsigned i = 0; i < term->count; i++)
        if (term->factors[i] == factor) {
            memmove(&term->factors[i], &term->factors[i + 1], (--term->count - i) * sizeof(ir_value *));
            return true;
        }
    return false;
}

static bool has_factor(const struct term *term, const ir_value *factor)
{
    for (unsigned i = 0; i < term->count; i++)
        if (term->factors[i] == factor)
            return true;
    return false;
}

bool remove_common_factor(struct term_sum *sums, unsigned count, const ir_value *factor)
{
    for (int removing = 0; removing < 2; removing++)
        for (struct term_sum *sum = sums; sum < sums + count; sum++)
            for (struct term *term = sum->terms; term < sum->terms + sum->count; term++)
                if (!(removing ? remove_factor(term, factor) : has_factor(term, factor)))
                    return false;
    return true;
}

struct term extract_common_factors(struct term_sum *sum)
{
    struct term common = {}, first = sum->terms[0];
    for (unsigned i = 0; i < first.count && common.count < MAX_FACTORS; i++)
        if (remove_common_factor(sum, 1, first.factors[i]))
            common.factors[common.count++] = first.factors[i];
    return common;
}

ir_value *build_radicand(struct expr_tree *tree, const ir_value *value)
{
    ir_value *x = ir_get_operand(value, 0);
    return value->op == IR_LENGTH ? ir_op2(&tree->b, IR_DOT, x, x) : x;
}

static ir_value *merge_sqrts(struct expr_tree *tree, ir_value *x, ir_value *y)
{
    ir_builder *b = &tree->b;
    bool inverse = x->op == IR_RSQRT && y->op == IR_RSQRT;
    if (!inverse && !(is_sqrt(x) && is_sqrt(y)))
        return nullptr;
    ir_value *p = build_radicand(tree, x), *q = build_radicand(tree, y);
    if (x == y && is_nonnegative(tree->rewriter, p))
        return inverse ? ir_op2(b, IR_DIV, build_scalar(tree, 1), p) : p;
    if (x == y || x->type != y->type || !is_product_normal(tree->rewriter, p, q))
        return nullptr;
    return ir_op1(b, inverse ? IR_RSQRT : IR_SQRT, ir_op2(b, IR_MUL, p, q));
}

/* Whether x * y, two factors of `term`, overflows only where the source's product does. */
static bool may_multiply(struct expr_tree *tree, const struct term *term, ir_value *x, ir_value *y)
{
    if (tree->is_half ||
        get_max_exponent(tree->rewriter, x) + get_max_exponent(tree->rewriter, y) <= MAX_PRODUCT_EXPONENT)
        return true;
    bool rest_may_be_tiny = tree->is_partial, rest_is_moderate = true;
    struct term rest = *term;
    remove_factor(&rest, x);
    remove_factor(&rest, y);
    for (unsigned i = 0; i < rest.count; i++) {
        rest_may_be_tiny |= may_be_tiny(tree->rewriter, rest.factors[i]);
        rest_is_moderate &= get_max_exponent(tree->rewriter, rest.factors[i]) <= MODERATE_EXPONENT;
    }
    return rest_is_moderate && (!rest_may_be_tiny || term->has_large_pair);
}

/* Returns x * y as one factor with fewer special functions and sets `rule`, or returns null. */
static ir_value *merge_factors(struct expr_tree *tree, const struct term *term, ir_value *x, ir_value *y,
                               enum algebra_rule *rule)
{
    struct rewriter *rewriter = tree->rewriter;
    ir_builder *b = &tree->b;
    bool may_merge = !tree->is_half && x->type == y->type &&
                     get_shape_cost(tree, get_shape(x)) == get_shape_cost(tree, get_shape(y)) &&
                     get_info(rewriter, x)->use_count <= 1 && get_info(rewriter, y)->use_count <= 1;
    *rule = MERGE_DIVISIONS;
    if (is_reciprocal(y) && ir_get_operand(y, 1) == x && is_nonzero(rewriter, x) && is_finite(rewriter, x))
        return build_scalar(tree, 1);
    if (is_reciprocal(x) && is_reciprocal(y) && may_merge && x != y && !tree->eager &&
        is_product_normal(rewriter, x->operands[1], y->operands[1])) {
        tree->depends_on_eager = true;
        return ir_op2(b, IR_DIV, x->operands[0], ir_op2(b, IR_MUL, x->operands[1], y->operands[1]));
    }
    if (x->precision != tree->root->precision || y->precision != tree->root->precision)
        return nullptr;
    *rule = MERGE_EXPONENTIALS;
    if (x->op == y->op && is_op(x, IR_EXP, IR_EXP2) && may_merge && may_multiply(tree, term, x, y))
        return ir_op1(b, x->op, ir_op2(b, IR_ADD, x->operands[0], y->operands[0]));
    *rule = MERGE_ROOTS;
    return merge_sqrts(tree, x, y);
}

static void merge_special_factors(struct expr_tree *tree, struct term *term)
{
    for (unsigned i = 0; i < term->count; i++)
        for (unsigned k = 0; k < term->count; k++) {
            enum algebra_rule rule;
            ir_value *x = term->factors[i], *y = term->factors[k];
            bool special = is_op(y, IR_DIV, IR_LENGTH) || ir_has_trait(y, IR_TRAIT_TRANSCENDENTAL);
            ir_value *merged = i != k && special ? merge_factors(tree, term, x, y, &rule) : nullptr;
            if (!merged || !use_rule(tree, rule))
                continue;
            remove_factor(term, x);
            remove_factor(term, y);
            term->factors[term->count++] = merged;
            i = k = 0;
        }
}

/* Builds x * y, as a normalize or a division where it is one. */
static ir_value *build_multiply(struct expr_tree *tree, ir_value *x, ir_value *y)
{
    ir_builder *b = &tree->b;
    if (x->op == IR_CONSTANT || is_reciprocal(x) ||
        (x->type->components < y->type->components && !is_reciprocal(y))) {
        ir_value *first = y;
        y = x;
        x = first;
    }
    const ir_value *square = y->op == IR_RSQRT ? ir_get_operand(y, 0) : nullptr;
    if (square && square->op == IR_DOT && ir_get_operand(square, 0) == x && ir_get_operand(square, 1) == x)
        return ir_op1(b, IR_NORMALIZE, x);
    /* A per-draw reciprocal stays a separate value, so that it can be hoisted. */
    if (is_reciprocal(y) && !(is_uniform(y) && !is_uniform(x)))
        return ir_op2(b, IR_DIV, x, y->operands[1]);
    return ir_op2(b, IR_MUL, x, y);
}

/* Whether code outside `tree` computes x * y anyway. */
static bool is_product_available(struct expr_tree *tree, ir_value *x, ir_value *y)
{
    ir_value pattern = {.op = IR_MUL,
                        .type = x->type->components > y->type->components ? x->type : y->type,
                        .block = tree->b.block,
                        .precision = tree->b.precision,
                        .operands = (ir_value *[]){x, y},
                        .operand_count = 2};
    const ir_value *product = ir_find_shared(tree->b.module, &pattern);
    return product && get_info(tree->rewriter, product)->tree_id != tree->rewriter->tree_id &&
           cost_tracker_get_used_mask(&tree->rewriter->costs, product);
}

static unsigned get_pair_count(const struct expr_tree *tree, const ir_value *x, const ir_value *y)
{
    uint64_t key = get_pair_key(x, y);
    const unsigned *count = map_get(&tree->rewriter->pair_counts, &key, sizeof key);
    return count ? *count : 1;
}

/* Multiplies the factors of `term`, cheapest pair first. Ties prefer the more uniform pair, which later
 * passes may hoist. */
static ir_value *multiply_factors(struct expr_tree *tree, struct term *term)
{
    while (term->count > 1) {
        unsigned first = 0, second = 1;
        double best = INFINITY;
        for (unsigned i = 0; i < term->count && term->count > 2; i++)
            for (unsigned k = i + 1; k < term->count; k++) {
                ir_value *x = term->factors[i], *y = term->factors[k];
                if (!may_multiply(tree, term, x, y))
                    continue;
                struct cost_shape shape = join_shapes(get_shape(x), get_shape(y));
                double cost =
                    get_shape_cost(tree, shape) * (1 + 1e-3 * get_dependence_uniformity(shape.depends));
                double rank = is_product_available(tree, x, y) ? 0 : cost / get_pair_count(tree, x, y);
                if (rank < best) {
                    best = rank;
                    first = i;
                    second = k;
                }
            }
        ir_value *x = term->factors[first], *y = term->factors[second];
        tree->may_overflow |= !may_multiply(tree, term, x, y);
        if (best > 0 && term->count > 2 && get_pair_count(tree, x, y) > 1)
            tree->rule = MIN(tree->rule, SHARE_PRODUCT);
        term->factors[first] = build_multiply(tree, x, y);
        memmove(&term->factors[second], &term->factors[second + 1],
                (--term->count - second) * sizeof(ir_value *));
    }
    return term->count ? term->factors[0] : build_scalar(tree, 1);
}

/* Appends the scale of `term` as a factor, without its sign, so that w * a - w * b has a common factor. */
static void append_scale(struct expr_tree *tree, struct term *term)
{
    ir_scalar components[4] = {};
    bool splat = true;
    term->negative = true;
    for (unsigned i = 0; i < tree->width; i++)
        term->negative &= term->scale[i] <= 0;
    for (unsigned i = 0; i < tree->width; i++) {
        double scale = term->negative ? 0 - term->scale[i] : term->scale[i];
        components[i] = build_scalar(tree, scale)->constant[0];
        splat &= components[i].f == components[0].f;
    }
    merge_special_factors(tree, term);
    const ir_type *type = ir_resize_type(tree->b.module, tree->root->type, splat ? 1 : tree->width);
    if (!splat || components[0].f != 1)
        term->factors[term->count++] = ir_constant(tree->b.module, type, components);
}

/* Drivers fold constants across a product, but not across a negation. */
static void fold_sign(struct expr_tree *tree, struct term *term)
{
    for (unsigned i = 0; term->negative && i < term->count; i++)
        if (term->factors[i]->op == IR_CONSTANT) {
            term->factors[i] = ir_op1(&tree->b, IR_NEG, term->factors[i]);
            term->negative = false;
        }
}

ir_value *rebuild_term(struct expr_tree *tree, struct term *term)
{
    append_scale(tree, term);
    fold_sign(tree, term);
    ir_value *product = multiply_factors(tree, term);
    return term->negative ? ir_op1(&tree->b, IR_NEG, product) : product;
}

struct term_cost {
    struct cost_shape shape;
    double cost, last_multiply;
};

/* Estimates the cost of multiply_factors for `term`, with one more factor `extra` unless that is null. */
static struct term_cost estimate_term(const struct expr_tree *tree, const struct term *term,
                                      const struct cost_shape *extra)
{
    struct cost_shape shapes[MAX_FACTORS + 2] = {{1, 0}};
    unsigned count = term->count;
    for (unsigned i = 0; i < count; i++)
        shapes[i] = get_shape(term->factors[i]);
    if (extra)
        shapes[count++] = *extra;
    struct term_cost estimate = {};
    for (; count > 1; count--) {
        unsigned first = 0, second = 1;
        double best = INFINITY;
        for (unsigned i = 0; i < count; i++)
            for (unsigned k = i + 1; k < count; k++) {
                double cost = get_shape_cost(tree, join_shapes(shapes[i], shapes[k]));
                if (cost < best) {
                    best = cost;
                    first = i;
                    second = k;
                }
            }
        shapes[first] = join_shapes(shapes[first], shapes[second]);
        shapes[second] = shapes[count - 1];
        estimate.cost += estimate.last_multiply = best;
    }
    estimate.shape = shapes[0];
    return estimate;
}

/* Sets `order` to the indices of `terms` by rising cost. Ties prefer a term without a multiply to fuse. */
static void sort_terms(const struct expr_tree *tree, const struct term_cost *terms, unsigned count,
                       unsigned *order)
{
    double ranks[MAX_TERMS];
    for (unsigned i = 0; i < count; i++) {
        double cost = get_shape_cost(tree, terms[i].shape);
        double rank = cost * (1 + 0.01 * (terms[i].last_multiply > 0) +
                              1e-3 * get_dependence_uniformity(terms[i].shape.depends));
        unsigned index = i;
        /* Expansion lists terms in reverse, so reversing ties restores the source order. */
        for (; index && ranks[index - 1] >= rank; index--) {
            ranks[index] = ranks[index - 1];
            order[index] = order[index - 1];
        }
        ranks[index] = rank;
        order[index] = i;
    }
}

static struct term_cost estimate_sum(const struct expr_tree *tree, const struct term_cost *terms,
                                     unsigned count)
{
    unsigned order[MAX_TERMS] = {};
    sort_terms(tree, terms, count, order);
    struct term_cost total = terms[order[0]];
    for (unsigned i = 1; i < count; i++) {
        const struct term_cost *next = &terms[order[i]];
        total.shape = join_shapes(total.shape, next->shape);
        total.cost +=
            next->cost + get_shape_cost(tree, total.shape) - MAX(next->last_multiply, total.last_multiply);
        total.last_multiply = 0;
    }
    return total;
}

/* Copies the terms of `sum` that have `factor` to `inner`, and extracts their common factors. */
static struct term factor_terms(const struct term_sum *sum, const ir_value *factor, struct term_sum *inner)
{
    inner->count = 0;
    for (unsigned i = 0; i < sum->count; i++)
        if (has_factor(&sum->terms[i], factor))
            inner->terms[inner->count++] = sum->terms[i];
    return extract_common_factors(inner);
}

static double estimate_factored(const struct expr_tree *tree, struct term_sum *sum,
                                const struct term_cost *estimates, const ir_value *factor)
{
    struct term_sum inner;
    struct term_cost parts[MAX_TERMS];
    struct term common = factor_terms(sum, factor, &inner);
    for (unsigned i = 0; i < inner.count; i++)
        parts[i] = estimate_term(tree, &inner.terms[i], nullptr);
    struct term_cost inner_sum = estimate_sum(tree, parts, inner.count);
    unsigned count = 0;
    for (unsigned i = 0; i < sum->count; i++)
        if (!has_factor(&sum->terms[i], factor))
            parts[count++] = estimates[i];
    parts[count++] = estimate_term(tree, &common, &inner_sum.shape);
    return inner_sum.cost + estimate_sum(tree, parts, count).cost;
}

/* Whether term `index` is the first of several terms of `sum` that have `factor`. */
static bool is_first_of_several(const struct term_sum *sum, unsigned index, const ir_value *factor)
{
    for (unsigned i = 0; i < sum->count; i++)
        if (i != index && has_factor(&sum->terms[i], factor))
            return i > index;
    return false;
}

static const ir_value *find_best_factor(struct expr_tree *tree, struct term_sum *sum,
                                        const struct term_cost *estimates)
{
    constexpr double TOLERANCE = 1e-6;
    const ir_value *best = nullptr;
    double initial = estimate_sum(tree, estimates, sum->count).cost, min_cost = initial * (1 + TOLERANCE);
    for (unsigned i = 0; i < sum->count; i++)
        for (unsigned k = 0; k < sum->terms[i].count; k++) {
            const ir_value *factor = sum->terms[i].factors[k];
            if (!is_first_of_several(sum, i, factor))
                continue;
            double cost = estimate_factored(tree, sum, estimates, factor);
            if (cost < min_cost) {
                min_cost = cost;
                best = factor;
            }
        }
    bool is_tie = best && min_cost > initial * (1 - TOLERANCE);
    tree->depends_on_eager |= is_tie;
    return is_tie && !tree->eager ? nullptr : best;
}

static ir_value *add_terms(struct expr_tree *tree, struct term_sum *sum)
{
    struct term_cost estimates[MAX_TERMS];
    for (;;) {
        for (unsigned i = 0; i < sum->count; i++)
            estimates[i] = estimate_term(tree, &sum->terms[i], nullptr);
        bool may_factor = sum->count > 1 && tree->rewriter->enabled[FACTOR_SUM];
        const ir_value *factor = may_factor ? find_best_factor(tree, sum, estimates) : nullptr;
        if (!factor)
            break;
        struct term_sum inner;
        struct term common = factor_terms(sum, factor, &inner);
        unsigned kept = 0;
        for (unsigned i = 0; i < sum->count; i++)
            if (!has_factor(&sum->terms[i], factor))
                sum->terms[kept++] = sum->terms[i];
        sum->count = kept;
        tree->rule = MIN(tree->rule, FACTOR_SUM);
        bool was_partial = tree->is_partial;
        tree->is_partial |= has_tiny_factor(tree, &common);
        common.factors[common.count++] = add_terms(tree, &inner);
        tree->is_partial = was_partial;
        sum->terms[sum->count++] = common;
    }
    unsigned order[MAX_TERMS] = {};
    sort_terms(tree, estimates, sum->count, order);
    ir_value *total = nullptr;
    bool negative = true, may_overflow_half = tree->is_partial && tree->is_half;
    double magnitude = 0;
    for (unsigned i = 0; i < sum->count; i++) {
        struct term *term = &sum->terms[order[i]];
        if (term->count > 2)
            tree->rule = MIN(tree->rule, REGROUP_PRODUCT);
        if (sum->count == 1)
            fold_sign(tree, term);
        ir_value *product = multiply_factors(tree, term);
        magnitude += may_overflow_half ? get_magnitude(tree->rewriter, product) : 0;
        enum ir_op op = negative == term->negative ? IR_ADD : IR_SUB;
        if (total && negative && !term->negative)
            total = ir_op2(&tree->b, IR_SUB, product, total);
        else
            total = total ? ir_op2(&tree->b, op, total, product) : product;
        negative &= term->negative;
    }
    tree->may_overflow |= sum->count > 1 && isinf(round_to_width(magnitude, 16));
    return negative ? ir_op1(&tree->b, IR_NEG, total) : total;
}

static bool have_same_factors(const struct term *a, const struct term *b)
{
    struct term rest = *b;
    unsigned i = 0;
    while (a->count == b->count && i < a->count && remove_factor(&rest, a->factors[i]))
        i++;
    return i == a->count && !rest.count;
}

void combine_like_terms(struct expr_tree *tree, struct term_sum *sum)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < sum->count; i++) {
        unsigned match = 0;
        while (match < kept && !have_same_factors(&sum->terms[match], &sum->terms[i]))
            match++;
        for (unsigned c = 0; match < kept && c < tree->width; c++)
            sum->terms[match].scale[c] += sum->terms[i].scale[c];
        if (match == kept)
            sum->terms[kept++] = sum->terms[i];
    }
    sum->count = 0;
    for (unsigned i = 0; i < kept; i++)
        if (!has_scale(tree, &sum->terms[i], 0))
            sum->terms[sum->count++] = sum->terms[i];
}

ir_value *rebuild_sum(struct expr_tree *tree, struct term_sum *sum)
{
    combine_like_terms(tree, sum);
    for (unsigned i = 0; i < sum->count; i++)
        append_scale(tree, &sum->terms[i]);
    return sum->count ? add_terms(tree, sum) : build_scalar(tree, 0);
}
