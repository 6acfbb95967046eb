/* Moves arithmetic into the only arm that uses it. */
#include "passes/flatten/rules.h"

/* Drivers turn a cheaper arm into selects, which skip nothing. */
constexpr double MIN_SUNK_WORK = 4.0;

struct sinker {
    ir_block **destinations; /* by id */
    bool *feeds_quad;        /* by id: a derivative or an implicit LOD depends on the value */
    double *work;            /* by block: the cost of the values that sink into it */
    bool *rejected;          /* by block: too little would sink into it */
    const struct motion_info *motion_infos;
    bool moves_fetches;
};

static ir_block *find_common_block(const ir_block *a, ir_block *b)
{
    while (a && !ir_block_contains(b, a))
        b = b->parent;
    return b;
}

/* Returns the innermost block that contains `block`, which may be null, and all uses of `value`. */
static ir_block *enclose_uses(const struct sinker *sinker, ir_block *block, const ir_value *value)
{
    for (unsigned use = 0; use < value->user_count && block != value->block; use++) {
        const ir_value *user = value->users[use];
        if (!ir_is_phi(user))
            block = find_common_block(block, sinker->destinations[user->id]);
        /* A phi uses each operand at the end of the corresponding predecessor. */
        for (unsigned i = 0; ir_is_phi(user) && i < user->operand_count; i++) {
            const struct ir_flow *flow = user->target->flow;
            const ir_value *edge = user->op == IR_MERGE_PHI ? flow->breaks.items[i]
                                   : i                      ? flow->continues.items[i - 1]
                                                            : user->target;
            if (user->operands[i] == value)
                block = find_common_block(block, edge->block);
        }
    }
    return block;
}

/* Returns the innermost block that contains all uses of `value` and that it may sink into. */
static ir_block *find_sink_block(struct sinker *sinker, const ir_value *value)
{
    const struct motion_info *info = &sinker->motion_infos[value->id];
    sinker->feeds_quad[value->id] |= info->needs_quad;
    for (unsigned i = 0; i < value->user_count; i++)
        sinker->feeds_quad[value->id] |= sinker->feeds_quad[value->users[i]->id];
    if (value->op == IR_MERGE_PHI)
        sinker->feeds_quad[value->target->id] |= sinker->feeds_quad[value->id];
    if (!value->block || info->pinned || ir_is_phi(value) || (info->fetches && !sinker->moves_fetches))
        return value->block;

    ir_block *sink = enclose_uses(sinker, nullptr, value);
    if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
        array_each (phi, &value->flow->merge_phis)
            sink = enclose_uses(sinker, sink, *phi);
    if (!sink)
        return value->block;
    /* The whole quad must compute a coordinate, including the invocations that skip the fetch. */
    for (ir_block *block = sink; block != value->block; block = block->parent)
        if (block->owner->op == IR_LOOP || block->owner->flow->control & SpvSelectionControlFlattenMask ||
            (block->divergent && sinker->feeds_quad[value->id]))
            sink = block->parent;
    while (sink != value->block && sinker->rejected[sink->id])
        sink = sink->parent;
    if (sink != value->block)
        sinker->work[sink->id] += info->work;
    return sink;
}

bool sink_into_arms(struct program *program, ir_module *module)
{
    if (!is_rule_enabled(program, &flatten_rules[RULE_SINK]) || !has_branches(module))
        return false;
    struct arena *arena = module->arena;
    struct sinker sinker = {arena_new(arena, ir_block *, module->value_count),
                            arena_new(arena, bool, module->value_count),
                            arena_new(arena, double, module->block_count),
                            arena_new(arena, bool, module->block_count),
                            find_motion_info(program, module),
                            is_latency_hidden(program, module)};
    ir_each_reverse (value, module)
        sinker.destinations[value->id] = find_sink_block(&sinker, value);
    bool has_sink = false;
    for (uint32_t block = 0; block < module->block_count; block++) {
        sinker.rejected[block] = sinker.work[block] < MIN_SUNK_WORK;
        has_sink |= !sinker.rejected[block];
        sinker.work[block] = 0;
    }
    if (!has_sink)
        return false;

    ir_each_reverse (value, module) {
        ir_block *sink = sinker.destinations[value->id] = find_sink_block(&sinker, value);
        if (ir_has_trait(value, IR_TRAIT_PURE))
            value->block = sink;
        else if (sink != value->block)
            move_with_phis(value, sink, sink->first);
    }
    ir_each (value, module) {
        for (unsigned arm = 0; ir_has_trait(value, IR_TRAIT_CONSTRUCT) && arm < value->flow->block_count;
             arm++) {
            const ir_block *block = value->flow->blocks[arm];
            double saving = sinker.work[block->id] * (block->parent->frequency - block->frequency);
            if (sinker.work[block->id] > 0)
                report_construct(program, module, RULE_SINK, value, saving);
        }
    }
    return true;
}
