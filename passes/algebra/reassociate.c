/* Searches a fixed list of ways to expand an expression. Each is rebuilt and proposed as a rewrite. */
#include "passes/algebra/terms.h"

static const unsigned flag_sets[] = {
    0,
    EXPAND_SCALARS,
    EXPAND_SCALARS | EXPAND_SHARED,
    EXPAND_SHARED,
    EXPAND_COMMON | EXPAND_SCALARS,
    EXPAND_LINEAR,
    EXPAND_SCALED,
    EXPAND_MIX,
    EXPAND_LERP,
    EXPAND_SCALED | EXPAND_MIX,
    EXPAND_SCALED | EXPAND_LERP,
    EXPAND_SCALED | EXPAND_LINEAR,
    EXPAND_SCALED | EXPAND_MULTIPLIED,
    EXPAND_SCALED | EXPAND_MULTIPLIED | EXPAND_SHARED | EXPAND_SCALARS,
    EXPAND_SCALED | EXPAND_MULTIPLIED | EXPAND_MIX | EXPAND_SHARED,
    EXPAND_SCALED | EXPAND_MULTIPLIED | EXPAND_LINEAR | EXPAND_SHARED,
    EXPAND_SCALED | EXPAND_CANCELLING,
};

struct expansion_search {
    struct rewriter *rewriter;
    ir_value *root;
    const ir_value *forced;
    struct rewrite *best;
    struct swizzle used; /* of `root` */
    unsigned requested;
    uint8_t groups[4];
};

/* Records `sum` as an expansion of `tree`, and returns whether it is a new one. */
static bool mark_visited(struct expr_tree *tree, const struct term_sum *sum)
{
    uint64_t hash = tree->eager;
    for (const struct term *term = sum->terms; term < sum->terms + sum->count; term++) {
        hash = hash_mix(hash, hash_bytes(term->scale, sizeof term->scale));
        for (unsigned i = 0; i < term->count; i++) {
            bool is_shared = get_info(tree->rewriter, term->factors[i])->use_count > 1;
            hash = hash_mix(hash, (uint64_t)term->factors[i]->id << 1 | is_shared);
        }
    }
    uint64_t key[] = {hash, tree->root->id};
    void **slot = map_get_slot(&tree->rewriter->visited, key, sizeof key);
    bool is_new = !*slot;
    *slot = tree->root;
    return is_new;
}

/* Expands and rebuilds the components `swizzle` of the root. Returns the new value, or null. */
static ir_value *rebuild_tree(struct expr_tree *tree, struct swizzle swizzle, bool only_new)
{
    struct term_sum sum;
    expand_tree(tree, &sum, tree->root, swizzle, UNIT_TERM);
    if (!sum.count || (only_new && !mark_visited(tree, &sum)))
        return nullptr;
    if (tree->has_cancelling_terms) {
        combine_like_terms(tree, &sum);
        if (sum.count > 1)
            return nullptr;
    }
    if (sum.count == 1 && sum.terms[0].count == 1 && sum.terms[0].factors[0] == tree->root)
        return nullptr;
    ir_value *value = rebuild_sum(tree, &sum);
    return tree->may_overflow ? nullptr : value;
}

/* Proposes the root as expanded with `flags`. With `split`, each group of components is a separate sum. */
static void try_expansion(struct expansion_search *search, unsigned flags, bool split, bool eager)
{
    struct expr_tree tree = start_tree(search->rewriter, search->root, search->forced, flags);
    struct swizzle used = search->used;
    ir_value *undefined = ir_undefined(tree.b.module, ir_resize_type(tree.b.module, tree.root->type, 1));
    struct ir_component result[] = {{undefined, 0}, {undefined, 0}, {undefined, 0}, {undefined, 0}};
    tree.eager = eager;
    for (unsigned group = 0; group < (split ? used.count : 1); group++) {
        struct swizzle swizzle = {};
        for (unsigned i = 0; i < used.count; i++)
            if (!split || search->groups[i] == group)
                swizzle.indices[swizzle.count++] = used.indices[i];
        if (!swizzle.count)
            continue;
        ir_value *value = rebuild_tree(&tree, swizzle, !split && !search->forced);
        search->requested |= tree.requested;
        for (unsigned i = 0; !split && i < used.count; i++)
            search->groups[i] = search->groups[i] ? search->groups[i] : tree.groups[i];
        if (!value)
            return;
        for (unsigned i = 0; i < swizzle.count; i++)
            result[swizzle.indices[i]] = (struct ir_component){value, i};
    }
    propose_rewrite(search->rewriter, tree.root, ir_compose(&tree.b, tree.root->type, result), tree.rule,
                    search->best);
    if (!eager && tree.depends_on_eager)
        try_expansion(search, flags, split, true);
}

static bool is_reassociable(const ir_value *value)
{
    return value->type->kind == IR_FLOAT && value->type->columns == 1 &&
           is_op(value, IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_FMA, IR_MIX, IR_RADIANS, IR_DEGREES, IR_DOT,
                 IR_CROSS, IR_NORMALIZE, IR_MAT_VEC, IR_VEC_MAT);
}

void count_pairs(struct rewriter *rewriter, ir_value *product)
{
    if (!is_reassociable(product) || (product->user_count == 1 && product->users[0]->op == IR_MUL))
        return;
    struct expr_tree tree = start_tree(rewriter, product, product, 0);
    struct term_sum sum;
    expand_tree(&tree, &sum, product, get_identity(product), UNIT_TERM);
    for (unsigned i = 0; sum.count == 1 && i < sum.terms->count; i++)
        for (unsigned k = 0; k < i; k++) {
            uint64_t key = get_pair_key(sum.terms->factors[i], sum.terms->factors[k]);
            void **count = map_get_slot(&rewriter->pair_counts, &key, sizeof key);
            if (!*count)
                *count = arena_new(rewriter->module->arena, unsigned, 1);
            ++*(unsigned *)*count;
        }
}

void reassociate_value(struct rewriter *rewriter, ir_value *root, const ir_value *forced,
                       struct rewrite *best)
{
    reorder_matrices(rewriter, root, forced, best);
    /* A user has already tried the plain expansion of a covered sum, and the others rarely succeed. */
    if (!is_reassociable(root) ||
        (get_info(rewriter, root)->is_covered && !forced && is_op(root, IR_ADD, IR_SUB)))
        return;
    struct expansion_search search = {rewriter, root, forced, .best = best};
    ir_each_component (component, get_used_mask(rewriter, root))
        search.used.indices[search.used.count++] = (uint8_t)component;
    for (int split = 0; split < 2 && search.used.count; split++) {
        bool is_tried[2 * EXPAND_CANCELLING] = {}; /* by the flags that have an effect */
        for (size_t i = 0; i < COUNT_OF(flag_sets); i++) {
            unsigned effective = flag_sets[i] & search.requested;
            if (!is_tried[effective])
                try_expansion(&search, flag_sets[i], split, false);
            is_tried[effective] = true;
        }
        if (!(search.groups[1] | search.groups[2] | search.groups[3]))
            break;
    }
}
