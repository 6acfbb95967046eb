/* The second half of ir_cleanup: finds the live components, and puts each live value in its block. */
#include "passes/ir/internal.h"

struct scheduler {
    ir_module *module;
    ir_values worklist;
    uint32_t seen, scheduled; /* values of ir_value.mark */
};

static bool is_live(const struct scheduler *scheduler, const ir_value *value)
{
    return (value->mark == scheduler->seen || value->mark == scheduler->scheduled) && value->live;
}

static void mark_live(struct scheduler *scheduler, ir_value *value, uint16_t components)
{
    if (value->mark != scheduler->seen) {
        value->mark = scheduler->seen;
        value->live = 0;
    }
    if (components & ~value->live) {
        value->live |= components;
        array_push(scheduler->module->arena, &scheduler->worklist, value);
    }
}

static void propagate_liveness(struct scheduler *scheduler)
{
    while (scheduler->worklist.count) {
        ir_value *value = scheduler->worklist.items[--scheduler->worklist.count];
        value->block = ir_resolve_block(value->block);
        for (unsigned i = 0; i < value->operand_count; i++) {
            value->operands[i] = ir_get_operand(value, i);
            mark_live(scheduler, value->operands[i], ir_get_read_mask(value, i, value->live));
        }
        if (ir_has_trait(value, IR_TRAIT_PURE))
            continue;
        if (value->op == IR_MERGE_PHI)
            mark_live(scheduler, value->target, UINT16_MAX);
        if (value->block->owner)
            mark_live(scheduler, value->block->owner, UINT16_MAX);
        if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            continue;
        array_each (jump, &value->flow->breaks)
            mark_live(scheduler, *jump, UINT16_MAX);
        array_each (jump, &value->flow->continues)
            mark_live(scheduler, *jump, UINT16_MAX);
        for (unsigned i = 0; i < value->flow->block_count; i++) {
            ir_block *block = value->flow->blocks[i];
            mark_live(scheduler, block->jump, UINT16_MAX);
            block->first = block->last = nullptr;
        }
    }
}

static void append_value(const struct scheduler *scheduler, ir_value *value)
{
    value->mark = scheduler->scheduled;
    value->user_count = 0;
    if (value->block)
        ir_link(value, value->block, nullptr);
}

static bool schedule_pure(struct scheduler *scheduler, ir_value *value);

/* Replaces the operand with IR_UNDEFINED if all its components are dead. */
static bool schedule_operand(struct scheduler *scheduler, ir_value *user, unsigned index)
{
    ir_value *operand = user->operands[index];
    if (!is_live(scheduler, operand)) {
        operand = user->operands[index] = ir_undefined(scheduler->module, operand->type);
        operand->live = ir_get_full_mask(operand->type);
    }
    return schedule_pure(scheduler, operand);
}

/* Returns false if `value` depends on an impure value that is not scheduled yet. */
static bool schedule_pure(struct scheduler *scheduler, ir_value *value)
{
    if (value->mark == scheduler->scheduled)
        return true;
    if (!ir_has_trait(value, IR_TRAIT_PURE))
        return false;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (!schedule_operand(scheduler, value, i))
            return false;
    append_value(scheduler, value);
    return true;
}

static void drop_dead_phis(const struct scheduler *scheduler, ir_values *phis)
{
    size_t kept = 0;
    array_each (phi, phis)
        if (is_live(scheduler, *phi))
            phis->items[kept++] = *phi;
    phis->count = kept;
}

static void schedule_value(struct scheduler *scheduler, ir_value *value)
{
    if (ir_has_trait(value, IR_TRAIT_PURE)) {
        schedule_pure(scheduler, value);
        return;
    }
    if (value->op == IR_BREAK || value->op == IR_CONTINUE)
        array_each (phi, ir_get_phis(value))
            if (is_live(scheduler, *phi))
                schedule_operand(scheduler, *phi, ir_get_phi_index(value));
    if (ir_has_trait(value, IR_TRAIT_CONSTRUCT)) {
        drop_dead_phis(scheduler, &value->flow->merge_phis);
        drop_dead_phis(scheduler, &value->flow->loop_phis);
        array_each (phi, &value->flow->loop_phis)
            schedule_operand(scheduler, *phi, 0);
    }
    for (unsigned i = 0; !ir_is_phi(value) && i < value->operand_count; i++)
        schedule_operand(scheduler, value, i);
    append_value(scheduler, value);
}

static void number_value(ir_module *module, ir_value *value)
{
    for (unsigned i = 0; i < value->operand_count; i++) {
        ir_value *operand = value->operands[i];
        if (!operand->user_count++ && !operand->block)
            number_value(module, operand);
    }
    value->order = (uint32_t)module->values.count;
    array_push(module->arena, &module->values, value);
}

static void number_block(ir_module *module, const ir_block *block)
{
    ir_each_in (value, block) {
        number_value(module, value);
        for (unsigned i = 0; i < ir_count_blocks(value); i++)
            number_block(module, value->flow->blocks[i]);
    }
}

void ir_find_users(ir_module *module)
{
    size_t total = 0;
    ir_each (value, module)
        total += value->user_count;
    ir_values *pool = &module->user_pool;
    pool->items = arena_reserve(module->arena, pool->items, &pool->capacity, total, sizeof(ir_value *));
    ir_value **next = pool->items;
    ir_each (value, module) {
        value->users = next;
        next += value->user_count;
        value->user_count = 0;
    }
    ir_each (value, module)
        for (unsigned i = 0; i < value->operand_count; i++) {
            ir_value *operand = value->operands[i];
            if (operand->users)
                operand->users[operand->user_count++] = value;
        }
}

void ir_schedule_values(ir_module *module)
{
    /* The epoch advances past both marks, so values that are built later have neither. */
    struct scheduler scheduler = {
        .module = module, .seen = module->epoch + 1, .scheduled = module->epoch + 2};
    module->epoch += 3;
    ir_each (value, module) {
        value->previous = value->next = nullptr;
        value->user_count = 0;
    }
    /* The old order is no longer needed, so its storage becomes the worklist. */
    scheduler.worklist = module->values;
    scheduler.worklist.count = 0;
    array_each (entry, &module->sequence) {
        ir_value *value = *entry;
        bool is_root = ir_has_effect(value) || value == module->body->jump;
        value->previous = value->next = nullptr;
        mark_live(&scheduler, value, is_root ? ir_get_full_mask(value->type) : 0);
    }
    propagate_liveness(&scheduler);
    module->values = scheduler.worklist;

    module->body->first = module->body->last = nullptr;
    array_each (entry, &module->sequence)
        if (is_live(&scheduler, *entry))
            schedule_value(&scheduler, *entry);
    number_block(module, module->body);
    ir_find_users(module);
}
