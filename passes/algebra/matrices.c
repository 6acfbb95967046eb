/* Finds the cheapest order for a chain of matrix products, by dynamic programming. */
#include "passes/algebra/rewriter.h"

enum { MAX_OPERANDS = 8 };

/* A vector is the last operand, as a column; v * M is stored as transpose(M) * v. */
struct chain_operand {
    ir_value *value;
    bool transposed;
};

struct matrix_chain {
    struct rewriter *rewriter;
    ir_builder b;
    const ir_value *root, *forced;
    bool expands_shared;
    struct chain_operand operands[MAX_OPERANDS];
    unsigned count, pending;                   /* operands collected, and slots reserved for later ones */
    uint8_t split[MAX_OPERANDS][MAX_OPERANDS]; /* by first and last operand: where the left factor ends */
};

static bool may_expand_product(struct matrix_chain *chain, const ir_value *value)
{
    return may_rewrite(chain->rewriter, value) && !may_be_half(chain->rewriter, value) &&
           (value == chain->root || value == chain->forced || chain->expands_shared ||
            get_info(chain->rewriter, value)->use_count <= 1);
}

static void collect_operands(struct matrix_chain *chain, ir_value *value, bool transposed)
{
    value = ir_resolve(value);
    if (value->op == IR_TRANSPOSE) {
        collect_operands(chain, value->operands[0], !transposed);
    } else if (is_op(value, IR_MAT_MAT, IR_MAT_VEC, IR_VEC_MAT) &&
               chain->count + chain->pending + 2 <= MAX_OPERANDS && may_expand_product(chain, value)) {
        bool swapped = value->op == IR_VEC_MAT || transposed;
        chain->pending++;
        collect_operands(chain, value->operands[swapped], swapped);
        chain->pending--;
        collect_operands(chain, value->operands[!swapped], transposed);
    } else {
        chain->operands[chain->count++] = (struct chain_operand){value, transposed};
    }
}

static void find_best_order(struct matrix_chain *chain)
{
    double cost[MAX_OPERANDS][MAX_OPERANDS] = {};
    unsigned rows[MAX_OPERANDS], columns[MAX_OPERANDS];
    for (unsigned i = 0; i < chain->count; i++) {
        const ir_type *type = chain->operands[i].value->type;
        rows[i] = chain->operands[i].transposed ? type->columns : type->rows;
        columns[i] = type->components / rows[i];
    }
    for (unsigned span = 1; span < chain->count; span++)
        for (unsigned first = 0, last = span; last < chain->count; first++, last++) {
            uint32_t depends = 0;
            for (unsigned i = first; i <= last; i++)
                depends |= chain->operands[i].value->depends;
            double dot_count =
                cost_tracker_get_block_frequency(&chain->rewriter->costs, chain->b.block, depends) *
                rows[first] * columns[last];
            cost[first][last] = INFINITY;
            for (unsigned middle = first; middle < last; middle++) {
                double total = cost[first][middle] + cost[middle + 1][last] + dot_count * columns[middle];
                if (total < cost[first][last]) {
                    cost[first][last] = total;
                    chain->split[first][last] = (uint8_t)middle;
                }
            }
        }
}

static ir_value *build_operand(struct matrix_chain *chain, struct chain_operand operand)
{
    return operand.transposed ? ir_op1(&chain->b, IR_TRANSPOSE, operand.value) : operand.value;
}

/* Multiplies operands `first` to `last`. The value is null if the dialect lacks a needed transpose. */
static struct chain_operand build_chain(struct matrix_chain *chain, unsigned first, unsigned last)
{
    if (first == last)
        return chain->operands[first];
    unsigned middle = chain->split[first][last];
    struct chain_operand left = build_chain(chain, first, middle),
                         right = build_chain(chain, middle + 1, last);
    ir_builder *b = &chain->b;
    if (!left.value || !right.value)
        return (struct chain_operand){};
    if (right.value->type->columns == 1)
        left.value = left.transposed ? ir_op2(b, IR_VEC_MAT, right.value, left.value)
                                     : ir_op2(b, IR_MAT_VEC, left.value, right.value);
    else if (left.transposed && right.transposed)
        return (struct chain_operand){ir_op2(b, IR_MAT_MAT, right.value, left.value), true};
    else if ((left.transposed || right.transposed) && !dialect_has_version(&b->module->dialect, 120, 300, 1))
        left.value = nullptr;
    else
        left.value = ir_op2(b, IR_MAT_MAT, build_operand(chain, left), build_operand(chain, right));
    return (struct chain_operand){left.value, false};
}

/* Returns the product whose top left submatrix is `matrix`, as in mat3(V * M), or null. */
static ir_value *match_submatrix(ir_value *matrix)
{
    ir_value *product =
        matrix->op == IR_COMPOSE && matrix->operand_count == 1 ? ir_get_operand(matrix, 0) : nullptr;
    if (!product || product->op != IR_MAT_MAT)
        return nullptr;
    for (unsigned i = 0; i < matrix->type->components; i++)
        if (matrix->swizzle[i].component !=
            i / matrix->type->rows * product->type->rows + i % matrix->type->rows)
            return nullptr;
    return product;
}

/* Collects the operands of `root`, treating mat3(P) * v as (P * vec4(v, 0)).xyz. */
static void collect_root(struct matrix_chain *chain, ir_value *root)
{
    ir_value *product = root->op == IR_MAT_VEC ? match_submatrix(ir_get_operand(root, 0)) : nullptr;
    if (!product || !may_expand_product(chain, product)) {
        collect_operands(chain, root, false);
        return;
    }
    const ir_type *type = ir_resize_type(chain->b.module, root->type, product->type->columns);
    ir_value *parts[] = {ir_get_operand(root, 1), ir_splat(chain->b.module, type, 0)};
    chain->pending = 1;
    collect_operands(chain, product, false);
    chain->operands[chain->count++] = (struct chain_operand){ir_concat(&chain->b, type, parts, 2), false};
}

/* Whether no sum within the product of `chain` can cancel or overflow, in any order. Without bounds, a
 * camera's translation may cancel that of an object or a point. */
static bool may_reassociate(const struct matrix_chain *chain)
{
    /* The absolute error of any order is then at most 2^-13. */
    constexpr double MAX_MAGNITUDE = 1024;
    double magnitude = 1;
    for (unsigned i = 0; i < chain->count; i++)
        magnitude *= fmax(1, get_magnitude(chain->rewriter, chain->operands[i].value));
    return magnitude <= MAX_MAGNITUDE;
}

void reorder_matrices(struct rewriter *rewriter, ir_value *root, const ir_value *forced, struct rewrite *best)
{
    if (!is_op(root, IR_MAT_MAT, IR_MAT_VEC, IR_VEC_MAT) || may_be_half(rewriter, root))
        return;
    for (int expands_shared = 0; expands_shared < 2; expands_shared++) {
        struct matrix_chain chain = {rewriter, ir_builder_at(rewriter->module, root), root, forced,
                                     .expands_shared = expands_shared};
        collect_root(&chain, root);
        bool is_safe = chain.count <= 2 || rewriter->position_only || may_reassociate(&chain);
        if (!is_safe && !rewriter->program->options->reorder_position)
            continue;
        find_best_order(&chain);
        struct chain_operand product = build_chain(&chain, 0, chain.count - 1);
        /* An intermediate result of the position takes its order, or the products would be computed twice. */
        if (!product.value || !(is_safe || product.value->exact & IR_FEEDS_POSITION))
            continue;
        ir_value *value = build_operand(&chain, product);
        value = root->type->columns == 1 ? ir_slice(&chain.b, value, 0, root->type->rows) : value;
        if (chain.count > 2 || root->op != IR_MAT_MAT)
            propose_rewrite(rewriter, root, value, chain.count > 2 ? MATRIX_CHAIN : ABSORB_TRANSPOSE, best);
    }
}
