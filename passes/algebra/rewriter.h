/* Internals of the algebra pass. Rules propose replacements, and the cost tracker accepts or rejects them. */
#ifndef SHADERHONE_REWRITER_H
#define SHADERHONE_REWRITER_H

#include "passes/algebra/algebra.h"
#include "passes/analysis/cost_tracker.h"
#include "passes/analysis/range/range.h"
#include "passes/analysis/uniformity.h"
#include "passes/ir/op_set.h"

/* Indices into algebra_rules; peephole rules need none. A rewrite that uses several reports the lowest. */
enum algebra_rule {
    NORMALIZE_DOT,
    NORMALIZE_SCALED,
    MERGE_ROOTS,
    MERGE_EXPONENTIALS,
    MERGE_DIVISIONS,
    SHARE_PRODUCT,
    FACTOR_SUM,
    DISTRIBUTE,
    REGROUP_PRODUCT,
    MULTIPLY_ADD,
    FACTOR_LOOP,
    MATRIX_CHAIN,
    ABSORB_TRANSPOSE,
};

extern const struct rule algebra_rules[];

struct value_info {
    uint32_t use_count;    /* by users that are in scope */
    uint32_t tree_id;      /* the last expr_tree that expanded it */
    bool is_covered;       /* a user's reassociation expanded it in this round */
    bool is_absorbed;      /* an infinity in it may still give a finite output */
    bool is_scroll_offset; /* part of a texture coordinate's per-draw offset, which may be a large time */

    /* Cached results of get_max_exponent and has_rounding_noise. */
    bool has_exponent, has_noise_result, is_noisy;
    float exponent;
};

struct rewriter {
    struct program *program;
    ir_module *module;
    struct cost_tracker costs;
    struct ranges *ranges, *permitted_ranges;
    bool *enabled; /* by index in algebra_rules */
    bool position_only;
    struct value_info *infos;
    size_t info_capacity;
    uint32_t tree_id;
    struct map pair_counts; /* the number of products that contain each pair of factors */
    struct map visited;     /* the expansions whose cost is already known */
};

struct rewrite {
    ir_value *value;
    enum algebra_rule rule;
    double saving;
};

/* Whether `user` counts: the rewrite of the position must not depend on other users of its values. */
static inline bool is_in_scope(const struct rewriter *rewriter, const ir_value *user)
{
    return !rewriter->position_only || user->exact & IR_FEEDS_POSITION;
}

bool rewrite_stage(struct program *program, ir_module *module);
/* The result is valid until the next call. */
struct value_info *get_info(struct rewriter *rewriter, const ir_value *value);
bool may_rewrite(struct rewriter *rewriter, const ir_value *value);
/* Returns the components that a replacement of `value` must define. */
uint16_t get_used_mask(struct rewriter *rewriter, const ir_value *value);
/* Stores `value` in `best` if replacing `root` with it saves more than `best` does. */
void propose_rewrite(struct rewriter *rewriter, ir_value *root, ir_value *value, enum algebra_rule rule,
                     struct rewrite *best);
/* Whether `saving` at `root` exceeds the noise of the cost model. */
bool is_profitable(struct rewriter *rewriter, const ir_value *root, double saving);
void report_rewrite(struct rewriter *rewriter, ir_value *root, struct rewrite rewrite);

/* Both propose new forms of `root`. `forced` is a shared value to expand as if it had one use, or null. */
void reassociate_value(struct rewriter *rewriter, ir_value *root, const ir_value *forced,
                       struct rewrite *best);
void reorder_matrices(struct rewriter *rewriter, ir_value *root, const ir_value *forced,
                      struct rewrite *best);
/* Adds each pair of factors of `product` to `pair_counts`. */
void count_pairs(struct rewriter *rewriter, ir_value *product);
/* Moves common factors out of the sums that `loop` accumulates. Changing phis invalidates `costs`. */
bool factor_accumulators(struct rewriter *rewriter, ir_value *loop);

/* guards.c */
bool may_be_half(const struct rewriter *rewriter, const ir_value *value);
/* Return the largest and the smallest absolute value in the range of `value`. */
double get_magnitude(struct rewriter *rewriter, ir_value *value);
double get_min_magnitude(struct rewriter *rewriter, ir_value *value);
bool is_finite(struct rewriter *rewriter, ir_value *value);
bool is_nonzero(struct rewriter *rewriter, ir_value *value);
bool is_nonnegative(struct rewriter *rewriter, ir_value *value);
/* Whether `vector` is short enough that a dot product of two such vectors fits fp16. */
bool is_short_vector(struct rewriter *rewriter, ir_value *vector);
void find_absorbed_infinities(struct rewriter *rewriter);
void find_scroll_offsets(struct rewriter *rewriter);

/* magnitude.c */
enum {
    MAX_PRODUCT_EXPONENT = 122, /* a sum of MAX_TERMS such products is still finite */
    MODERATE_EXPONENT = 10,     /* such a factor may multiply any value */
    NORMALIZABLE_EXPONENT = 55, /* of a vector whose squared length the source computes, or its inverse */
};
/* Returns the binary exponent, at least 0, that bounds the finite values of `value`. */
double get_max_exponent(struct rewriter *rewriter, ir_value *value);
/* Whether x * y is proved to be a normal number: neither zero, nor denormal, nor infinite. */
bool is_product_normal(struct rewriter *rewriter, ir_value *x, ir_value *y);
/* Whether a product with `factor` is about as far from overflow and underflow as its other operand. */
bool is_moderate_scale(struct rewriter *rewriter, ir_value *factor);
/* Whether `factor` may be small enough to bring an overflowing product back into range. */
bool may_be_tiny(struct rewriter *rewriter, ir_value *factor);

/* cancellation.c */
enum { SIGN_POSITIVE = 1, SIGN_NEGATIVE = 2, SIGN_EITHER = 3 };
unsigned get_signs(struct rewriter *rewriter, ir_value *value);
/* Whether `value` is zero or has a rounding error in proportion to its magnitude, because an approximate
 * function of a per-invocation argument is one of its factors. */
bool has_rounding_noise(struct rewriter *rewriter, ir_value *value);
/* Whether x + y, or x - y if `subtracts`, may be accurate although it is much smaller than its operands. */
bool may_cancel_exactly(struct rewriter *rewriter, ir_value *x, ir_value *y, bool subtracts);

#endif
