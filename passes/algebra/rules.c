/* The table of the algebra rules, and the functions of the peephole rules. */
#include "passes/algebra/terms.h"
#include "passes/analysis/sensitivity.h"
#include "passes/ir/evaluate.h"
#include "passes/ir/match.h"

#include <float.h>

static ir_value *build_number(ir_builder *b, const ir_value *like, double value)
{
    return ir_splat(b->module, ir_resize_type(b->module, like->type, 1), value);
}

static ir_value *build_scaled(ir_builder *b, ir_value *value, double factor)
{
    return ir_op2(b, IR_MUL, value, build_number(b, value, factor));
}

static ir_value *rewrite_constants(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    const ir_scalar *operands[3];
    ir_scalar result[IR_MAX_COMPONENTS];
    ir_value *addend;
    if (root->type->kind != IR_FLOAT)
        return nullptr;
    if (ir_match(root, m_op(IR_ADD, m_constant(0), m_any(&addend))))
        return addend;
    for (unsigned i = 0; i < root->operand_count; i++) {
        if (ir_get_operand(root, i)->op != IR_CONSTANT)
            return nullptr;
        operands[i] = ir_get_operand(root, i)->constant;
    }
    bool defined = evaluate_value(root, operands, result);
    for (unsigned i = 0; i < root->type->components; i++)
        defined &= fabs(result[i].f) <= (may_be_half(rewriter, root) ? HALF_MAX : 0x1p127);
    return defined ? ir_constant(b->module, root->type, result) : nullptr;
}

static ir_value *build_power(ir_builder *b, ir_value *x, unsigned exponent)
{
    if (exponent == 1)
        return x;
    ir_value *half = build_power(b, x, exponent / 2), *square = ir_op2(b, IR_MUL, half, half);
    return exponent % 2 ? ir_op2(b, IR_MUL, square, x) : square;
}

/* pow is undefined for a negative base, so any result is valid there. */
static ir_value *rewrite_constant_power(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    /* Each squaring doubles the earlier rounding errors, which is visible at half precision. */
    double max_exponent = may_be_half(rewriter, root) ? 5 : 64;
    double exponent;
    ir_value *x;
    if (!ir_match(root, m_op(IR_POW, m_any(&x), m_splat(&exponent))) || fabs(exponent) > max_exponent ||
        exponent == 0)
        return nullptr;
    double n = fabs(exponent);
    /* In practice GPUs return NaN there, and a later max or clamp may make the image depend on that. */
    bool is_nan_visible = get_info(rewriter, root)->is_absorbed && !is_nonnegative(rewriter, x);
    if (n == floor(n) && is_nan_visible && n != 1 && exponent != 2 && exponent != 4)
        return nullptr;
    if (n == 0.5 || n == 0.25)
        return ir_op1(b, exponent < 0 ? IR_RSQRT : IR_SQRT, n == 0.25 ? ir_op1(b, IR_SQRT, x) : x);
    if (2 * n != floor(2 * n))
        return nullptr;
    if (exponent < 0)
        return n == floor(n) ? build_power(b, ir_op2(b, IR_DIV, build_number(b, x, 1), x), (unsigned)n)
                             : build_power(b, ir_op1(b, IR_RSQRT, x), (unsigned)(2 * n));
    ir_value *power = build_power(b, x, (unsigned)n);
    return n == floor(n) ? power : ir_op2(b, IR_MUL, power, ir_op1(b, IR_SQRT, x));
}

/* Returns dot(v, v) for a length or a distance, x for sqrt(x), or null. */
static ir_value *build_square(ir_builder *b, const ir_value *value)
{
    if (value->precision != b->precision)
        return nullptr;
    if (value->op == IR_SQRT)
        return ir_get_operand(value, 0);
    if (!is_op(value, IR_LENGTH, IR_DISTANCE) || value->operands[0]->type->components == 1)
        return nullptr;
    ir_value *vector =
        value->op == IR_LENGTH ? ir_get_operand(value, 0) : ir_op(b, IR_SUB, value->operands, 2);
    return ir_op2(b, IR_DOT, vector, vector);
}

/* Matches `value` as pow(base, exponent), where `base` is negative only if `value` is NaN. */
static bool match_power(ir_builder *b, const ir_value *value, ir_value **base, ir_value **exponent)
{
    if (value->precision != b->precision)
        return false;
    *base = is_op(value, IR_POW, IR_RSQRT) ? ir_get_operand(value, 0) : build_square(b, value);
    if (*base)
        *exponent = value->op == IR_POW ? ir_get_operand(value, 1)
                                        : build_number(b, value, value->op == IR_RSQRT ? -0.5 : 0.5);
    return *base;
}

static ir_value *rewrite_nested_power(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    ir_value *x = ir_get_operand(root, 0), *outer, *base, *inner;
    if (!match_power(b, root, &x, &outer))
        return nullptr;
    if (is_op(x, IR_EXP, IR_EXP2) && x->precision == b->precision && is_finite(rewriter, outer))
        return ir_op1(b, x->op, ir_op2(b, IR_MUL, x->operands[0], outer));
    if (root->op != IR_POW && is_reciprocal(x))
        return ir_op1(b, root->op == IR_SQRT ? IR_RSQRT : IR_SQRT, x->operands[1]);
    /* max(x, 0) only turns a power's NaN into 0, which a positive exponent keeps. */
    if (ir_match(x, m_op(IR_MAX, m_capture_op(&inner, IR_POW), m_constant(0))) &&
        get_range(rewriter->ranges, outer, root->block).low > 0) {
        ir_value *merged = rewrite_nested_power(rewriter, b, ir_op2(b, IR_POW, inner, outer));
        return merged ? ir_op2(b, IR_MAX, merged, x->operands[ir_get_operand(x, 0) == inner]) : nullptr;
    }
    if (!match_power(b, x, &base, &inner) || (root->op != IR_POW && x->op != IR_POW))
        return nullptr;
    /* Drivers turn small constant powers into products, which accept a negative base. */
    if (x->op == IR_POW && inner->op == IR_CONSTANT && !is_nonnegative(rewriter, base))
        return nullptr;
    if (!is_product_normal(rewriter, inner, outer) && !is_moderate_scale(rewriter, inner) &&
        !is_moderate_scale(rewriter, outer))
        return nullptr;
    ir_value *exponent = ir_op2(b, IR_MUL, inner, outer);
    if (ir_is_constant(exponent, 1))
        return is_nonnegative(rewriter, base) ? base : nullptr;
    return ir_op2(b, IR_POW, base, exponent);
}

static ir_value *rewrite_inverse_functions(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    static const struct {
        enum ir_op outer, inner;
        double low, high; /* where the inner function is defined and does not overflow */
    } pairs[] = {{IR_COS, IR_ACOS, -1, 1},    {IR_SIN, IR_ASIN, -1, 1},      {IR_LOG, IR_EXP, -9, 9},
                 {IR_LOG2, IR_EXP2, -14, 14}, {IR_EXP, IR_LOG, 0, INFINITY}, {IR_EXP2, IR_LOG2, 0, INFINITY}};
    ir_value *inner = ir_get_operand(root, 0), *x = inner->operand_count ? ir_get_operand(inner, 0) : nullptr;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (root->op == pairs[i].outer && inner->op == pairs[i].inner &&
            range_is_within(get_range(rewriter->ranges, x, root->block), pairs[i].low, pairs[i].high))
            return x;
    if (((root->op == IR_SIN && inner->op == IR_ACOS) || (root->op == IR_COS && inner->op == IR_ASIN)) &&
        !may_be_half(rewriter, root) &&
        range_is_always_within(get_range(rewriter->ranges, x, root->block), -1, 1))
        return ir_op1(b, IR_SQRT, ir_op2(b, IR_SUB, build_number(b, root, 1), ir_op2(b, IR_MUL, x, x)));
    ir_value *square = is_op(root, IR_LOG, IR_LOG2) ? build_square(b, inner) : nullptr;
    double scale = root->op == IR_LOG ? M_LN2 / 2 : 0.5;
    return square ? build_scaled(b, ir_op1(b, IR_LOG2, square), scale) : nullptr;
}

/* Returns the square of one `side` of a comparison with a length, or null. A bound c becomes c * |c|, which
 * keeps its sign. `is_strict` means that the test is length < c, or its negation. */
static ir_value *square_side(struct rewriter *rewriter, ir_builder *b, ir_value *side, bool is_strict)
{
    ir_value *square = build_square(b, side);
    if (square)
        return is_nonnegative(rewriter, square) ? square : nullptr;
    struct range range = get_range(rewriter->ranges, side, b->block);
    bool is_half = may_be_half(rewriter, side) || b->precision != IR_HIGH;
    double limit = is_half ? 0x1p7 : 0x1p60;
    bool may_underflow = get_min_magnitude(rewriter, side) <= 1 / limit,
         may_overflow = get_max_abs(range) >= limit;
    if ((is_half || side->op == IR_CONSTANT) && (may_underflow || may_overflow))
        return nullptr;
    /* length <= c would hold for a zero length and a square of -0, and for two infinite squares. */
    if (!is_strict && (may_overflow || (may_underflow && range.low < 0)))
        return nullptr;
    square = ir_op2(b, IR_MUL, side, range.low >= 0 ? side : ir_op1(b, IR_ABS, side));
    /* A zero length must stay below an epsilon whose square underflows to zero. */
    return is_strict && may_underflow
               ? ir_op2(b, IR_ADD, square, ir_op2(b, IR_MIN, side, build_number(b, side, FLT_MIN)))
               : square;
}

static ir_value *rewrite_length_compare(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    ir_value *x = ir_get_operand(root, 0), *y = ir_get_operand(root, 1);
    if (x->type->kind != IR_FLOAT)
        return nullptr;
    b->precision = x->op == IR_CONSTANT ? y->precision : x->precision;
    if (!build_square(b, x) && !build_square(b, y))
        return nullptr;
    /* step(x, y) is x <= y. */
    bool tests_x_below_y = is_op(root, IR_LT, IR_GE);
    x = square_side(rewriter, b, x, !tests_x_below_y);
    y = square_side(rewriter, b, y, tests_x_below_y);
    return x && y ? ir_op2(b, root->op, x, y) : nullptr;
}

/* length(v) -> dot(v, v) * inversesqrt(dot(v, v)). Clamping the inversesqrt avoids NaN for a zero vector. */
static ir_value *rewrite_shared_rsqrt(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    /* normalize(v) -> v / length(v), if that length is needed anyway and will not be rewritten as above. */
    if (root->op == IR_NORMALIZE && root->type->components > 1) {
        ir_value *length = ir_op1(b, IR_LENGTH, root->operands[0]);
        if (rewriter->costs.target->special_cost <= 2 && !is_nonzero(rewriter, length) &&
            cost_tracker_get_used_mask(&rewriter->costs, length))
            return ir_op2(b, IR_DIV, root->operands[0], length);
    }
    ir_value *square = build_square(b, root);
    if (root->op == IR_DISTANCE && square)
        return ir_op1(b, IR_LENGTH, square->operands[0]);
    /* Where the square overflows, the length is infinite, but the product is NaN. */
    if (!square || (get_info(rewriter, root)->is_absorbed && !is_finite(rewriter, square)))
        return nullptr;
    ir_value *inverse = ir_op1(b, IR_RSQRT, square);
    if (!is_nonzero(rewriter, square))
        inverse =
            ir_op2(b, IR_MIN, inverse, build_number(b, root, may_be_half(rewriter, root) ? 0x1p14 : 0x1p64));
    return ir_op2(b, IR_MUL, square, inverse);
}

static ir_value *expand_smoothstep(ir_builder *b, const ir_value *root)
{
    ir_value *low = root->operands[0], *one = build_number(b, root, 1);
    ir_value *slope = ir_op2(b, IR_DIV, one, ir_op2(b, IR_SUB, root->operands[1], low));
    ir_value *t = ir_op3(b, IR_CLAMP, ir_op2(b, IR_MUL, ir_op2(b, IR_SUB, root->operands[2], low), slope),
                         build_number(b, root, 0), one);
    return ir_op2(b, IR_MUL, ir_op2(b, IR_MUL, t, t),
                  ir_op2(b, IR_SUB, build_number(b, root, 3), build_scaled(b, t, 2)));
}

static ir_value *rewrite_uniform_operand(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    if (is_uniform(root) || root->type->kind != IR_FLOAT || may_be_half(rewriter, root))
        return nullptr;
    ir_value *x = ir_get_operand(root, 0), *y = ir_get_operand(root, 1);
    if (root->op == IR_SMOOTHSTEP)
        return is_uniform(x) && is_uniform(y) ? expand_smoothstep(b, root) : nullptr;
    if (root->op == IR_DIV && rewriter->costs.hoisting && is_uniform(y) && y->op != IR_CONSTANT &&
        root->type->columns == 1)
        return ir_op2(b, IR_MUL, x, ir_op2(b, IR_DIV, build_number(b, y, 1), y));
    /* 0 * log2(0) would be NaN. */
    if (root->op == IR_POW && is_uniform(x) && x->op != IR_CONSTANT &&
        (is_nonzero(rewriter, y) || (is_nonzero(rewriter, x) && is_finite(rewriter, x))))
        return ir_op1(b, IR_EXP2, ir_op2(b, IR_MUL, y, ir_op1(b, IR_LOG2, x)));
    return nullptr;
}

/* exp(x) -> exp2(x * log2(e)), whose constant may fold into a factor of x or cancel that of a logarithm. */
static ir_value *rewrite_exp_as_exp2(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    struct expr_tree tree = start_tree(rewriter, root, root, EXPAND_SCALED);
    struct term scale = {.scale = {M_LOG2E, M_LOG2E, M_LOG2E, M_LOG2E}};
    struct term_sum sum;
    get_info(rewriter, root)->is_absorbed = true;
    expand_tree(&tree, &sum, root->operands[0], get_identity(root), scale);
    if (!sum.count)
        return nullptr;
    ir_value *exponent = rebuild_sum(&tree, &sum);
    if (tree.may_overflow)
        return nullptr;
    double factor;
    ir_value *base;
    if (ir_match(exponent, m_op(IR_MUL, m_op(IR_LOG2, m_any(&base)), m_splat(&factor))) && factor > 0)
        return ir_op2(b, IR_POW, base, exponent->operands[ir_get_operand(exponent, 0)->op == IR_LOG2]);
    return ir_op1(b, IR_EXP2, exponent);
}

static ir_value *extract_operand(ir_builder *b, const ir_value *value, unsigned operand, unsigned component)
{
    ir_value *source = ir_get_operand(value, operand);
    return source->type->components > 1 ? ir_slice(b, source, component, 1) : source;
}

/* mix(a, b, t) -> a select, if t is a scalar step or a converted bool. */
static ir_value *rewrite_mix_as_select(struct rewriter *, ir_builder *b, ir_value *root)
{
    ir_value *weight = ir_get_operand(root, 2);
    if (weight->type->components > 1 || !is_binary_weight(weight))
        return nullptr;
    unsigned component = 0;
    weight = ir_trace_component(weight, &component);
    ir_value *first = extract_operand(b, weight, 0, component);
    if (weight->op == IR_SELECT)
        return ir_op3(b, IR_SELECT, first, root->operands[1], root->operands[0]);
    ir_builder step_builder = *b;
    step_builder.precision = weight->precision;
    ir_value *is_below = ir_op2(&step_builder, IR_LT, extract_operand(b, weight, 1, component), first);
    return ir_op3(b, IR_SELECT, is_below, root->operands[0], root->operands[1]);
}

/* c ? op(a, k) : op(b, k) -> op(c ? a : b, k) */
static ir_value *rewrite_select_operands(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    if (root->type->kind != IR_FLOAT)
        return nullptr;
    ir_value *x = ir_get_operand(root, 1), *y = ir_get_operand(root, 2), *operands[3];
    if (x->op != y->op || !ir_has_trait(x, IR_TRAIT_PURE) || !ir_has_trait(x, IR_TRAIT_COMPONENTWISE) ||
        x->precision != y->precision || is_op(x, IR_CONVERT, IR_BITCAST, IR_SELECT) ||
        !may_rewrite(rewriter, x) || !may_rewrite(rewriter, y))
        return nullptr;
    bool swapped = ir_has_trait(x, IR_TRAIT_COMMUTATIVE) && (ir_get_operand(x, 0) == ir_get_operand(y, 1) ||
                                                             ir_get_operand(x, 1) == ir_get_operand(y, 0));
    b->precision = x->precision;
    for (unsigned i = 0; i < x->operand_count; i++)
        operands[i] = ir_op3(b, IR_SELECT, root->operands[0], x->operands[i],
                             y->operands[swapped && i < 2 ? 1 - i : i]);
    return ir_op(b, x->op, operands, x->operand_count);
}

/* Whether x <= y, rounding included, in each used component of `root`, and `kept` is never NaN, which min and
 * max would drop. */
static bool is_at_most(struct rewriter *rewriter, const ir_value *root, ir_value *x, ir_value *y,
                       ir_value *kept)
{
    ir_each_component (component, get_used_mask(rewriter, root))
        if (get_component_range(rewriter->ranges, x, component, root->block).outer_high >
                get_component_range(rewriter->ranges, y, component, root->block).outer_low ||
            get_component_range(rewriter->ranges, kept, component, root->block).maybe_nan)
            return false;
    return true;
}

static ir_value *rewrite_redundant_bound(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    ir_value *x = ir_get_operand(root, 0), *y = ir_get_operand(root, root->operand_count > 1);
    if (root->op == IR_ABS)
        return get_range(rewriter->ranges, x, root->block).outer_low >= 0 ? x : nullptr;
    if (root->op == IR_MIN)
        return is_at_most(rewriter, root, x, y, x) ? x : is_at_most(rewriter, root, y, x, y) ? y : nullptr;
    if (root->op == IR_MAX)
        return is_at_most(rewriter, root, y, x, x) ? x : is_at_most(rewriter, root, x, y, y) ? y : nullptr;
    bool above = is_at_most(rewriter, root, y, x, x),
         below = is_at_most(rewriter, root, x, root->operands[2], x);
    if (above == below)
        return above ? x : nullptr;
    return ir_op2(b, above ? IR_MIN : IR_MAX, x, root->operands[1 + above]);
}

/* max(x, 0) or min(x, 1) -> clamp(x, 0, 1). max and clamp turn NaN into 0, but min turns it into 1. */
static ir_value *rewrite_as_saturate(struct rewriter *rewriter, ir_builder *b, ir_value *root)
{
    ir_value *x;
    if (rewriter->costs.target->has_slow_saturate || root->type->kind != IR_FLOAT ||
        !ir_match(root, m_op(root->op, m_any(&x), m_constant(root->op == IR_MIN))))
        return nullptr;
    struct range range = get_range(rewriter->ranges, x, root->block);
    if (root->op == IR_MAX ? range.high > 1 : range.low < 0 || range.maybe_nan)
        return nullptr;
    return ir_op3(b, IR_CLAMP, x, build_number(b, root, 0), build_number(b, root, 1));
}

static ir_value *rewrite_known_compare(struct rewriter *rewriter, ir_builder *, ir_value *root)
{
    ir_scalar components[IR_MAX_COMPONENTS];
    /* WebGL 1 and unrolling both need a loop's test to keep its form. */
    for (unsigned i = 0; i < root->operand_count; i++)
        if (ir_get_operand(root, i)->op == IR_LOOP_PHI)
            return nullptr;
    for (unsigned i = 0; i < root->type->components; i++) {
        struct range range = get_component_range(rewriter->ranges, root, i, root->block);
        if (range.low != range.high)
            return nullptr;
        components[i].i = range.low != 0;
    }
    return ir_constant(rewriter->module, root->type, components);
}

static ir_value *rewrite_unit_normalize(struct rewriter *rewriter, ir_builder *, ir_value *root)
{
    ir_value *vector = ir_get_operand(root, 0);
    struct range length = get_length_range(rewriter->ranges, vector);
    /* Normalizing at highp corrects the length of a mediump vector. */
    bool is_unit = length.low == 1 && length.high == 1 && vector->precision <= root->precision;
    return is_unit && root->type->components > 1 ? vector : nullptr;
}

const struct rule algebra_rules[] = {
    [NORMALIZE_DOT] = {"normalize-dot", "scaling a dot product is cheaper than scaling its vectors",
                       .flags = RULE_EXTRACTS_SCALES},
    [NORMALIZE_SCALED] = {"normalize-scaled", "a positive scale does not affect the result of normalize"},
    [MERGE_ROOTS] = {"merge-roots", "a product of square roots needs at most one square root"},
    [MERGE_EXPONENTIALS] = {"merge-exponentials", "a product of exponentials is one exponential"},
    [MERGE_DIVISIONS] = {"merge-divisions", "several divisions can share one reciprocal",
                         .flags = RULE_REASSOCIATES},
    [SHARE_PRODUCT] = {"share-product", "two factors common to several products are multiplied once",
                       .flags = RULE_REASSOCIATES | RULE_CANONICALIZES},
    [FACTOR_SUM] = {"factor-sum", "a common factor of the terms is applied once", .flags = RULE_REASSOCIATES},
    [DISTRIBUTE] = {"distribute", "distributing lets constants, uniforms and scalars combine",
                    .flags = RULE_REASSOCIATES},
    [REGROUP_PRODUCT] = {"regroup-product", "scalars, uniforms and constants are multiplied before vectors",
                         .flags = RULE_REASSOCIATES, .rewrite = rewrite_exp_as_exp2, .root_ops = {IR_EXP}},
    [MULTIPLY_ADD] = {"multiply-add", "in this order the sum is a chain of multiply-adds",
                      .flags = RULE_REASSOCIATES},
    [FACTOR_LOOP] = {"factor-loop", "a factor common to all iterations is applied once, after the loop",
                     .flags = RULE_RESTRUCTURES},
    [MATRIX_CHAIN] = {"matrix-chain", "another order of the matrix products takes fewer multiplications"},
    [ABSORB_TRANSPOSE] = {"absorb-transpose", "swapping the operands makes the transpose unnecessary",
                          .flags = RULE_CANONICALIZES},
    /* Of two equally good candidates, the earlier row wins. */
    {"decided-comparison", "the ranges of the operands decide the comparison",
     .flags = RULE_EXACT | RULE_CANONICALIZES, .rewrite = rewrite_known_compare,
     .root_traits = IR_TRAIT_PREDICATE},
    {"normalize-unit", "the vector has unit length already", .rewrite = rewrite_unit_normalize,
     .root_ops = {IR_NORMALIZE}},
    {"needless-bound", "the value never exceeds this bound", .rewrite = rewrite_redundant_bound,
     .root_ops = {IR_ABS, IR_MIN, IR_MAX, IR_CLAMP}},
    {"free-saturate", "a clamp to [0, 1] is free, and the value never exceeds its other bound",
     .rewrite = rewrite_as_saturate, .root_ops = {IR_MIN, IR_MAX}},
    {"fold-constants", "the operands are constant, or the operation adds zero", .flags = RULE_CANONICALIZES,
     .rewrite = rewrite_constants, .root_traits = IR_TRAIT_COMPUTES},
    {"nested-power", "a power of a square root, a power or an exponential is one power",
     .rewrite = rewrite_nested_power, .root_ops = {IR_POW, IR_SQRT, IR_RSQRT}},
    {"constant-power", "this exponent needs no logarithm and exponential", .flags = RULE_CANONICALIZES,
     .rewrite = rewrite_constant_power, .root_ops = {IR_POW}},
    {"inverse-functions", "a function and its inverse cancel", .rewrite = rewrite_inverse_functions,
     .root_ops = {IR_SIN, IR_COS, IR_EXP, IR_EXP2, IR_LOG, IR_LOG2}},
    {"length-compare", "comparing squares saves a square root", .rewrite = rewrite_length_compare,
     .root_ops = {IR_STEP}, .root_traits = IR_TRAIT_ORDERING},
    {"share-root", "length and normalize of one vector need only one square root",
     .flags = RULE_CANONICALIZES, .rewrite = rewrite_shared_rsqrt,
     .root_ops = {IR_LENGTH, IR_DISTANCE, IR_NORMALIZE}},
    {"expose-uniforms", "expanding the function separates its per-draw part", .flags = RULE_EXPOSES_UNIFORMS,
     .rewrite = rewrite_uniform_operand, .root_ops = {IR_SMOOTHSTEP, IR_POW, IR_DIV}},
    {"factor-select", "an operation common to both arms is done once, after the select",
     .rewrite = rewrite_select_operands, .root_ops = {IR_SELECT}},
    {"mix-choice", "a mix whose weight is 0 or 1 is a select", .rewrite = rewrite_mix_as_select,
     .root_ops = {IR_MIX}},
};

const struct pass algebra_pass = {"algebra", .run_stage = rewrite_stage, .rules = algebra_rules,
                                  .rule_count = COUNT_OF(algebra_rules)};
