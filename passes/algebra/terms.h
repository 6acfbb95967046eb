/* Represents an expression tree as a sum of products, without the association of the source. */
#ifndef SHADERHONE_TERMS_H
#define SHADERHONE_TERMS_H

#include "passes/algebra/rewriter.h"

enum { MAX_FACTORS = 8, MAX_TERMS = 32 };

/* The components of a value that an expression uses. */
struct swizzle {
    uint8_t count, indices[4];
};

/* scale * factors. A factor is a scalar or has the width of the sum; a divisor x is the factor 1 / x. */
struct term {
    double scale[4];
    ir_value *factors[MAX_FACTORS + 1]; /* the extra element is for the scale */
    unsigned count;
    bool negative; /* set when the scale becomes a factor */
    /* The source multiplies two large factors with each other before any tiny factor. */
    bool has_large_pair;
};

struct term_sum {
    struct term terms[MAX_TERMS];
    unsigned count;
};

/* The optional kinds of expansion. */
enum expand_flag {
    EXPAND_SHARED = 1,       /* products with other users */
    EXPAND_SCALED = 2,       /* sums multiplied by uniforms or narrower values */
    EXPAND_MULTIPLIED = 4,   /* sums multiplied by anything else */
    EXPAND_LINEAR = 8,       /* dot and matrix products, into their terms */
    EXPAND_MIX = 16,         /* as a * (1 - t) + b * t */
    EXPAND_LERP = 32,        /* as a + (b - a) * t */
    EXPAND_SCALARS = 64,     /* scalar factors inside dot, cross, normalize and matrix products */
    EXPAND_COMMON = 128,     /* factors common to all terms of a multiplied sum */
    EXPAND_CANCELLING = 256, /* bounded sums that may cancel, if all terms but one then cancel symbolically */
};

/* The state of expanding and rebuilding the expression at `root`. */
struct expr_tree {
    struct rewriter *rewriter;
    ir_builder b;
    ir_value *root;
    const ir_value *forced;
    unsigned width;
    unsigned flags, requested; /* enum expand_flag: those allowed, and those that would apply */
    enum algebra_rule rule;    /* the lowest that was used */
    unsigned budget;           /* limits the number of values to expand */
    uint8_t groups[4];         /* by component of `root`; differs where their source values differ */
    bool is_half;
    bool eager, depends_on_eager; /* `eager` also factors at no saving, and merges no divisions */
    bool has_cancelling_terms;    /* EXPAND_CANCELLING was used */
    bool is_partial;              /* the result is later multiplied by a factor that may be tiny */
    bool may_overflow;            /* a new intermediate value may overflow where the source does not */
};

constexpr struct term UNIT_TERM = {.scale = {1, 1, 1, 1}};

static inline struct swizzle get_identity(const ir_value *value)
{
    return (struct swizzle){value->type->components, {0, 1, 2, 3}};
}

static inline bool is_reciprocal(const ir_value *value)
{
    return value->op == IR_DIV && ir_is_constant(value->operands[0], 1);
}

static inline bool is_sqrt(const ir_value *value)
{
    return value->op == IR_SQRT || (value->op == IR_LENGTH && ir_get_operand(value, 0)->type->components > 1);
}

static inline uint64_t get_pair_key(const ir_value *x, const ir_value *y)
{
    return (uint64_t)MIN(x->id, y->id) << 32 | MAX(x->id, y->id);
}

/* tree.c */
struct expr_tree start_tree(struct rewriter *rewriter, ir_value *root, const ir_value *forced,
                            unsigned flags);
/* Both record the request, and return whether it is allowed. */
bool request_flag(struct expr_tree *tree, enum expand_flag flag);
bool use_rule(struct expr_tree *tree, enum algebra_rule rule);
ir_value *build_scalar(struct expr_tree *tree, double number);
ir_value *apply_swizzle(struct expr_tree *tree, ir_value *value, struct swizzle swizzle);
/* If `value` swizzles one source, folds that into `swizzle` and returns the source, setting `shared` if
 * `value` has other users. Otherwise returns `value`, and records several sources in `groups`. */
ir_value *strip_swizzle(struct expr_tree *tree, ir_value *value, struct swizzle *swizzle, bool *shared);
bool may_expand(struct expr_tree *tree, const ir_value *value, struct swizzle swizzle, bool shared,
                bool is_product);
void mark_expanded(struct expr_tree *tree, const ir_value *value);

/* factors.c */
/* Whether the factors of `term` may be multiplied in another order without overflow or underflow. */
bool is_term_safe(struct expr_tree *tree, const struct term *term);
bool has_tiny_factor(struct expr_tree *tree, const struct term *term);
bool add_factor(struct expr_tree *tree, struct term *term, ir_value *factor, bool inverted);
/* Multiplies `term` by `value`, or divides if `inverted`. Fails if not even the unexpanded `value` fits. */
bool collect_factors(struct expr_tree *tree, struct term *term, ir_value *value, struct swizzle swizzle,
                     bool inverted);

/* expand.c */
/* Sets `sum` to the terms of `prefix` * `value`.`swizzle`, or to no terms on failure. */
void expand_tree(struct expr_tree *tree, struct term_sum *sum, ir_value *value, struct swizzle swizzle,
                 struct term prefix);
/* Whether every component of the scale of `term` is `magnitude` or its negative. */
bool has_scale(const struct expr_tree *tree, const struct term *term, double magnitude);

/* rebuild.c */
/* Both return the cheapest form found, a scalar if no factor is wider, and overwrite `sum` or `term`. */
ir_value *rebuild_sum(struct expr_tree *tree, struct term_sum *sum);
ir_value *rebuild_term(struct expr_tree *tree, struct term *term);
/* Returns x for sqrt(x) or inversesqrt(x), and dot(v, v) for length(v). */
ir_value *build_radicand(struct expr_tree *tree, const ir_value *value);
void combine_like_terms(struct expr_tree *tree, struct term_sum *sum);
bool remove_factor(struct term *term, const ir_value *factor);
/* Removes `factor` from every term of the `count` sums, if all terms have it. */
bool remove_common_factor(struct term_sum *sums, unsigned count, const ir_value *factor);
/* Removes and returns the factors that all terms of `sum` have. */
struct term extract_common_factors(struct term_sum *sum);

#endif
