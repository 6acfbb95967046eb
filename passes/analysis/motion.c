#include "passes/analysis/motion.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/uniformity.h"

enum { MAX_HOISTED_VALUES = 96 };

bool contains_op(const ir_module *module, enum ir_op op)
{
    ir_each (value, module)
        if (value->op == op)
            return true;
    return false;
}

bool has_branches(const ir_module *module)
{
    return contains_op(module, IR_IF) || contains_op(module, IR_SWITCH);
}

bool is_regenerated(const struct program *program, const ir_module *module)
{
    return !program->options->suggest &&
           (program->stages[module->stage].rewritten || program->options->always_emit);
}

bool is_texture_read(const ir_value *value)
{
    return value->op == IR_TEXTURE && value->texture.kind != IR_IMAGE_READ &&
           value->texture.kind != IR_IMAGE_WRITE;
}

double get_value_work(const struct target *target, const ir_value *value)
{
    if (value->op == IR_TEXTURE)
        return get_fetch_cost(target, value->texture.kind);
    return get_frequency(target, value) > 0 ? get_value_cost(target, value) : 0;
}

bool is_latency_hidden(const struct program *program, ir_module *module)
{
    if (!contains_op(module, IR_TEXTURE))
        return true;
    struct cost cost = get_module_cost(program->options->target, module);
    return cost.latency < cost.total / 2;
}

double get_skip_probability(const ir_value *condition)
{
    return is_uniform(condition) ? 0.5 : 0.25;
}

const struct motion_info *find_motion_info(const struct program *program, ir_module *module)
{
    struct motion_info *infos = arena_new(module->arena, struct motion_info, module->value_count);
    bool discards = false;
    ir_each (value, module) {
        infos[value->id].outermost_target = UINT32_MAX;
        discards |= value->op == IR_KILL;
    }
    ir_each_reverse (value, module) {
        struct motion_info *info = &infos[value->id];
        bool is_jump = value->op == IR_BREAK || value->op == IR_CONTINUE;
        bool computes = ir_has_trait(value, IR_TRAIT_PURE | IR_TRAIT_DERIVATIVE | IR_TRAIT_CONSTRUCT) ||
                        ir_is_phi(value) || is_texture_read(value);
        info->needs_quad |= ir_needs_quad(module, value);
        info->fetches |= value->op == IR_TEXTURE;
        info->work += get_value_work(program->options->target, value);
        /* After a discard, the quad may have lost a pixel. */
        info->pinned |= !(computes || is_jump) || value_is_immovable(value) || (info->needs_quad && discards);
        /* The iterations of an unrolled loop share an invariant value, unless it is under a branch. */
        bool is_invariant = value->block && value->block->unrolled && ir_has_trait(value, IR_TRAIT_PURE) &&
                            !(value->depends & get_loop_dependence(value->block->loop_depth));
        if (is_jump)
            info->outermost_target = value->target->order;
        if (value->block && value->block->owner) {
            struct motion_info *outer = &infos[value->block->owner->id];
            outer->pinned |= info->pinned;
            outer->needs_quad |= info->needs_quad;
            outer->fetches |= info->fetches;
            outer->outermost_target = MIN(outer->outermost_target, info->outermost_target);
            outer->work += info->work * value->block->frequency / value->block->parent->frequency;
        }
        info->pinned |= is_invariant || info->outermost_target < value->order;
    }
    return infos;
}

void move_with_phis(ir_value *value, ir_block *block, ir_value *before)
{
    ir_move(value, block, before);
    if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
        array_each (phi, &value->flow->merge_phis)
            ir_move(*phi, block, before);
}

const uint32_t *find_ready_positions(ir_module *module)
{
    uint32_t *ready = arena_new(module->arena, uint32_t, module->value_count);
    ir_each (value, module) {
        if (!ir_has_trait(value, IR_TRAIT_PURE))
            ready[value->id] = value->order;
        else
            for (unsigned i = 0; i < value->operand_count; i++)
                ready[value->id] = MAX(ready[value->id], ready[value->operands[i]->id]);
    }
    return ready;
}

static bool can_hoist_operands(const ir_value *value, const ir_block *block, unsigned *budget)
{
    for (unsigned i = 0; i < value->operand_count; i++) {
        const ir_value *operand = ir_get_operand(value, i);
        if (ir_block_contains(operand->block, block))
            continue;
        if (!(*budget)-- || !ir_has_trait(operand, IR_TRAIT_PURE) || !ir_can_speculate(operand) ||
            value_is_immovable(operand) || !can_hoist_operands(operand, block, budget))
            return false;
    }
    return true;
}

bool can_hoist(const ir_value *value, const ir_block *block)
{
    /* A driver folds a branch on a specialization constant, and its dead arm with it. */
    for (const ir_block *inner = value->block; !ir_block_contains(inner, block); inner = inner->parent)
        if (inner->owner->depends & IR_ON_GPU_STATE && is_uniform(inner->owner))
            return false;
    unsigned budget = MAX_HOISTED_VALUES;
    return (is_texture_read(value) || (ir_has_trait(value, IR_TRAIT_PURE) && ir_can_speculate(value))) &&
           !value_is_immovable(value) && can_hoist_operands(value, block, &budget);
}

double hoist_before(const struct target *target, ir_value *value, ir_value *before)
{
    /* The builder may have returned an equal value that an enclosing block computes already. */
    if (ir_has_trait(value, IR_TRAIT_PURE) && ir_block_contains(value->block, before->block))
        return 0;
    double work = get_value_work(target, value);
    for (unsigned i = 0; i < value->operand_count; i++)
        if (!ir_block_contains(ir_get_operand(value, i)->block, before->block))
            work += hoist_before(target, ir_get_operand(value, i), before);
    if (ir_has_trait(value, IR_TRAIT_PURE))
        value->block = before->block;
    else
        ir_move(value, before->block, before);
    return work;
}
