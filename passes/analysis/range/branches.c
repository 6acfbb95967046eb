/* Narrows a range by the conditions of the branches around the block of a use. */
#include "passes/analysis/range/cache.h"

enum { MAX_CONDITION_DEPTH = 4 };

struct range_query {
    struct ranges *ranges;
    ir_value *value; /* not an IR_COMPOSE */
    unsigned component;
    struct range range;
};

static bool is_queried(const struct range_query *query, ir_value *value, unsigned component)
{
    return ir_trace_component(value, &component) == query->value && component == query->component;
}

/* Applies `value` >= `bound` if `is_lower_bound`, else `value` <= `bound`. Drivers may invert a comparison,
 * so no arm excludes a NaN, and a `bound` that may be NaN is ignored. */
static void apply_bound(struct range_query *query, struct range bound, bool is_lower_bound)
{
    struct range *range = &query->range, narrowed = *range;
    if (bound.maybe_nan)
        return;
    /* A driver may recompute arithmetic with other rounding, so only inputs get narrower outer bounds. */
    bool is_input = query->value->op == IR_READ || query->value->op == IR_TEXTURE;
    is_input &= get_float_bits(query->ranges, query->value) == 32 && bound.outer_low == bound.outer_high;
    if (is_lower_bound) {
        narrowed.low = fmax(range->low, bound.low);
        narrowed.outer_low = is_input ? fmax(range->outer_low, bound.outer_low) : range->outer_low;
    } else {
        narrowed.high = fmin(range->high, bound.high);
        narrowed.outer_high = is_input ? fmin(range->outer_high, bound.outer_high) : range->outer_high;
    }
    narrowed.maybe_infinite &= isinf(narrowed.outer_low) || isinf(narrowed.outer_high);
    if (narrowed.low <= narrowed.high)
        *range = narrowed;
}

static void apply_condition(struct range_query *query, ir_value *condition, unsigned component, bool is_true,
                            unsigned depth)
{
    condition = ir_trace_component(condition, &component);
    if (depth == MAX_CONDITION_DEPTH)
        return;
    if (condition->op == IR_NOT || condition->op == (is_true ? IR_AND : IR_OR)) {
        for (unsigned i = 0; i < condition->operand_count; i++)
            apply_condition(query, condition->operands[i], component, is_true != (condition->op == IR_NOT),
                            depth + 1);
        return;
    }
    bool is_first_larger = is_op(condition, IR_GT, IR_GE) == is_true;
    for (unsigned i = 0; ir_has_trait(condition, IR_TRAIT_ORDERING) && i < 2; i++)
        if (is_queried(query, condition->operands[i], component))
            apply_bound(query,
                        get_component_range(query->ranges, condition->operands[!i], component, nullptr),
                        is_first_larger == !i);
}

struct range narrow_by_branches(struct ranges *ranges, ir_value *value, unsigned component,
                                const ir_block *block, struct range range)
{
    value = ir_trace_component(value, &component);
    struct range_query query = {ranges, value, component, range};
    /* A condition on `value` lies within the block that defines it. */
    for (; value->block && block->owner && block != value->block; block = block->parent)
        if (block->owner->op == IR_IF && !block->merged)
            apply_condition(&query, block->owner->operands[0], 0, block == block->owner->flow->blocks[0], 0);
    return query.range;
}
