/* Decides which values of an expression tree may be expanded, and handles the swizzles between them. */
#include "passes/algebra/terms.h"

struct expr_tree start_tree(struct rewriter *rewriter, ir_value *root, const ir_value *forced, unsigned flags)
{
    enum { BUDGET = 96 };
    struct expr_tree tree = {rewriter, ir_builder_at(rewriter->module, root), root, forced, .flags = flags};
    tree.width = root->type->components;
    tree.rule = MULTIPLY_ADD;
    tree.budget = BUDGET;
    tree.is_half = may_be_half(rewriter, root);
    rewriter->tree_id++;
    return tree;
}

bool request_flag(struct expr_tree *tree, enum expand_flag flag)
{
    tree->requested |= flag;
    return tree->flags & flag;
}

bool use_rule(struct expr_tree *tree, enum algebra_rule rule)
{
    if (tree->rewriter->enabled[rule])
        tree->rule = MIN(tree->rule, rule);
    return tree->rewriter->enabled[rule];
}

ir_value *build_scalar(struct expr_tree *tree, double number)
{
    return ir_splat(tree->b.module, ir_resize_type(tree->b.module, tree->root->type, 1), number);
}

ir_value *strip_swizzle(struct expr_tree *tree, ir_value *value, struct swizzle *swizzle, bool *shared)
{
    value = ir_resolve(value);
    if (value->op == IR_COMPOSE) {
        ir_value *sources[4] = {};
        struct swizzle inner = *swizzle;
        bool is_one_source = true;
        for (unsigned i = 0; i < swizzle->count; i++) {
            unsigned component = swizzle->indices[i];
            sources[i] = ir_trace_component(value, &component);
            inner.indices[i] = (uint8_t)component;
            is_one_source &= sources[i] == sources[0];
        }
        for (unsigned i = 0; !is_one_source && swizzle->count == tree->width && i < swizzle->count; i++) {
            unsigned first = 0;
            while (sources[first] != sources[i])
                first++;
            tree->groups[i] = tree->groups[i] ? tree->groups[i] : (uint8_t)first;
        }
        if (!is_one_source || !sources[0] || sources[0]->type->columns > 1)
            return value;
        *shared |= get_info(tree->rewriter, value)->use_count > 1;
        *swizzle = inner;
        value = sources[0];
    }
    bool splat = true;
    for (unsigned i = 1; i < swizzle->count; i++)
        splat &= swizzle->indices[i] == swizzle->indices[0];
    if (value->type->components == 1)
        *swizzle = (struct swizzle){1, {}};
    else if (splat)
        swizzle->count = 1;
    return value;
}

ir_value *apply_swizzle(struct expr_tree *tree, ir_value *value, struct swizzle swizzle)
{
    return value->type->components == 1 ? value : ir_swizzle(&tree->b, value, swizzle.indices, swizzle.count);
}

/* Whether several users of `value` read the components in `swizzle`. Users of .rgb and .a do not overlap. */
static bool is_shared(struct expr_tree *tree, const ir_value *value, struct swizzle swizzle)
{
    unsigned mask = 0, reader_count = 0;
    for (unsigned i = 0; i < swizzle.count; i++)
        mask |= 1u << swizzle.indices[i];
    if (get_info(tree->rewriter, value)->use_count <= 1 || value->user_count > 8)
        return get_info(tree->rewriter, value)->use_count > 1;
    for (unsigned i = 0; i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        unsigned operand = 0;
        while (operand + 1 < user->operand_count && user->operands[operand] != value)
            operand++;
        reader_count +=
            is_in_scope(tree->rewriter, user) && (ir_get_read_mask(user, operand, user->live) & mask);
    }
    return reader_count > 1;
}

bool may_expand(struct expr_tree *tree, const ir_value *value, struct swizzle swizzle, bool shared,
                bool is_product)
{
    if (value == tree->root)
        return true;
    if (!tree->budget || !value->block || value->no_reassociate ||
        value->precision != tree->root->precision || value->type->kind != IR_FLOAT ||
        !may_rewrite(tree->rewriter, value))
        return false;
    if (value == tree->forced || value->op == IR_NEG || !(shared || is_shared(tree, value, swizzle)))
        return true;
    /* If all other users are adds that fuse its multiply, expanding it here makes it dead. */
    if (is_product && !shared && value->type->components > 1 &&
        cost_tracker_count_uses(&tree->rewriter->costs, value, swizzle.indices[0]) == 1 &&
        request_flag(tree, EXPAND_SCALARS))
        return true;
    return is_product && request_flag(tree, EXPAND_SHARED);
}

void mark_expanded(struct expr_tree *tree, const ir_value *value)
{
    struct value_info *info = get_info(tree->rewriter, value);
    tree->budget -= tree->budget > 0;
    info->tree_id = tree->rewriter->tree_id;
    info->is_covered |= !tree->flags && !tree->forced && value != tree->root;
}
