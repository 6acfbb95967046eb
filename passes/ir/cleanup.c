/* The first half of ir_cleanup: simplifies values and control flow, and lists the reachable values in
 * module->sequence, each construct after its blocks. */
#include "passes/ir/internal.h"

struct cleaner {
    ir_module *module;
    bool repeat; /* a change may affect values that were already visited */
};

static ir_value *visit_value(struct cleaner *cleaner, ir_value *value);

static void visit_operands(struct cleaner *cleaner, ir_value *value)
{
    for (unsigned i = 0; i < value->operand_count; i++)
        value->operands[i] = visit_value(cleaner, value->operands[i]);
}

static ir_value *visit_value(struct cleaner *cleaner, ir_value *value)
{
    ir_module *module = cleaner->module;
    value = ir_resolve(value);
    if (value->mark == module->epoch || !ir_has_trait(value, IR_TRAIT_PURE))
        return value;
    value->mark = module->epoch;
    value->block = ir_resolve_block(value->block);
    value->user_count = 0;
    visit_operands(cleaner, value);
    ir_builder b = ir_builder_at(module, value);
    b.nonuniform = value->nonuniform;
    ir_value *simpler = ir_simplify(&b, value);
    if (!simpler) {
        ir_infer_fields(module, value);
        simpler = ir_find_shared(module, value);
    }
    if (!simpler) {
        ir_add_to_cse(module, value);
        return value;
    }
    simpler = visit_value(cleaner, simpler);
    ir_replace(value, simpler);
    return simpler;
}

static void visit_phi_operands(struct cleaner *cleaner, ir_values *phis, unsigned index)
{
    array_each (phi, phis)
        if (!(*phi)->replacement)
            (*phi)->operands[index] = visit_value(cleaner, (*phi)->operands[index]);
}

static void record_value(struct cleaner *cleaner, ir_value *value)
{
    value->mark = cleaner->module->epoch;
    array_push(cleaner->module->arena, &cleaner->module->sequence, value);
}

static bool falls_through(const ir_block *block)
{
    return block->jump->op == IR_BREAK && block->jump->target == block->owner;
}

/* Moves the values of `block` behind its construct. If its jump targets that construct, this replaces the
 * merge phis and returns true. Otherwise the jump ends the outer block, whose rest is unreachable. */
static bool move_behind_construct(ir_block *block)
{
    ir_value *construct = block->owner, *jump = block->jump, *after = construct->next;
    ir_block *outer = construct->block;
    ir_splice(block, outer, after);
    if (falls_through(block)) {
        array_each (phi, &construct->flow->merge_phis)
            if (!(*phi)->replacement)
                ir_replace(*phi, (*phi)->operands[jump->index]);
        return true;
    }
    ir_unlink(jump);
    ir_link(jump, outer, after);
    jump->next = nullptr;
    outer->jump = outer->last = jump;
    return false;
}

static bool has_nested_break(const ir_value *construct)
{
    array_each (jump, &construct->flow->breaks)
        if (!(*jump)->removed && ir_resolve_block((*jump)->block)->owner != construct)
            return true;
    return false;
}

/* Returns the block that can replace `construct` because it always runs exactly once, or null. */
static ir_block *find_only_block(ir_value *construct)
{
    struct ir_flow *flow = construct->flow;
    if (construct->op == IR_LOOP)
        return flow->continues.count || has_nested_break(construct) ? nullptr : flow->blocks[0];
    const ir_value *selector = construct->operands[0];
    if (selector->op != IR_CONSTANT && flow->block_count > 1)
        return nullptr;
    if (construct->op == IR_IF)
        return flow->blocks[!selector->constant->i];
    ir_block *taken = flow->blocks[flow->block_count - 1];
    for (unsigned i = 0; i + 1 < flow->block_count; i++)
        array_each (label, &flow->blocks[i]->cases)
            if (*label == selector->constant->i)
                taken = flow->blocks[i];
    array_each (jump, &flow->breaks)
        if (!(*jump)->removed && (*jump)->block != taken && ir_block_contains(taken, (*jump)->block))
            return nullptr;
    return taken;
}

/* Returns the only arm of `branch` that falls through, unless it is empty. If neither does, returns the one
 * that stays in the loop. */
static ir_block *find_arm_to_unnest(const ir_value *branch)
{
    ir_block **arms = branch->flow->blocks;
    if (branch->op != IR_IF || (falls_through(arms[0]) && falls_through(arms[1])))
        return nullptr;
    if (!falls_through(arms[0]) && !falls_through(arms[1]))
        return arms[arms[1]->jump->op == IR_CONTINUE && arms[0]->jump->op != IR_CONTINUE];
    ir_block *arm = arms[falls_through(arms[1])];
    return arm->first != arm->jump || branch->flow->merge_phis.count ? arm : nullptr;
}

/* `if (c) break; else X` becomes `if (c) break; X`. */
static void unnest_arm(ir_module *module, ir_value *branch, ir_block *arm)
{
    ir_value *jump = arm->jump;
    jump->removed = move_behind_construct(arm);
    branch->flow->merge_phis.count = 0;
    ir_block *empty = branch->flow->blocks[branch->flow->blocks[1] == arm] = ir_new_block(module, branch);
    ir_set_jump(module, empty, IR_BREAK, branch);
}

/* Removes the unreachable `jumps` and their operands of `phis`. */
static void prune_jumps(const ir_module *module, ir_values *jumps, ir_values *phis)
{
    size_t kept = 0;
    unsigned first = jumps->count && jumps->items[0]->op == IR_CONTINUE;
    for (size_t i = 0; i < jumps->count; i++) {
        ir_value *jump = jumps->items[i];
        if (jump->mark != module->epoch || jump->removed)
            continue;
        array_each (phi, phis)
            (*phi)->operands[first + kept] = (*phi)->operands[first + i];
        jump->index = (uint32_t)kept;
        jumps->items[kept++] = jump;
    }
    array_each (phi, phis)
        (*phi)->operand_count -= (uint32_t)(jumps->count - kept);
    jumps->count = kept;
}

static ir_value *find_only_operand(ir_module *module, ir_value *phi)
{
    ir_value *only = nullptr;
    for (unsigned i = 0; i < phi->operand_count; i++) {
        ir_value *operand = ir_get_operand(phi, i);
        if (operand == phi || operand == only || operand->op == IR_UNDEFINED)
            continue;
        if (only)
            return nullptr;
        only = operand;
    }
    if (!only)
        return ir_undefined(module, phi->type);
    return ir_block_contains(only->block, phi->target->block) ? only : nullptr;
}

/* Removes the `phis` that have only one distinct operand. Returns whether there were any. */
static bool prune_phis(ir_module *module, ir_values *phis)
{
    size_t kept = 0;
    bool pruned = false;
    array_each (entry, phis) {
        ir_value *phi = *entry, *only = phi->replacement ? nullptr : find_only_operand(module, phi);
        if (only) {
            ir_replace(phi, only);
            pruned = true;
        }
        if (!phi->replacement)
            phis->items[kept++] = phi;
    }
    phis->count = kept;
    return pruned;
}

static void record_phis(struct cleaner *cleaner, ir_values *phis, ir_block *block)
{
    array_each (phi, phis)
        if (!(*phi)->replacement) {
            (*phi)->block = block;
            record_value(cleaner, *phi);
        }
}

static void clean_block(struct cleaner *cleaner, ir_block *block);

static void clean_construct(struct cleaner *cleaner, ir_value *construct)
{
    ir_module *module = cleaner->module;
    struct ir_flow *flow = construct->flow;
    ir_block *outer = construct->block, *taken = find_only_block(construct), *arm;
    if (taken) {
        array_each (phi, &flow->loop_phis)
            ir_replace(*phi, (*phi)->operands[0]);
        move_behind_construct(taken);
        ir_remove(construct);
        return;
    }
    if ((arm = find_arm_to_unnest(construct)))
        unnest_arm(module, construct, arm);
    visit_phi_operands(cleaner, &flow->loop_phis, 0);
    record_phis(cleaner, &flow->loop_phis, flow->blocks[0]);
    for (unsigned i = 0; i < construct->flow->block_count; i++) {
        ir_block *inner = construct->flow->blocks[i];
        inner->parent = outer;
        inner->depth = outer->depth + 1;
        inner->loop_depth = outer->loop_depth + (construct->op == IR_LOOP);
        clean_block(cleaner, inner);
    }
    prune_jumps(module, &flow->breaks, &flow->merge_phis);
    prune_jumps(module, &flow->continues, &flow->loop_phis);
    cleaner->repeat |= prune_phis(module, &flow->loop_phis);
    prune_phis(module, &flow->merge_phis);
    cleaner->repeat |= find_only_block(construct) || find_arm_to_unnest(construct);
    record_value(cleaner, construct);
    record_phis(cleaner, &flow->merge_phis, outer);
    if (!flow->breaks.count) {
        ir_value *end = outer->jump->op == IR_END ? outer->jump : ir_set_jump(module, outer, IR_END, nullptr);
        construct->next = end;
        end->previous = construct;
    }
}

/* A store to a varying stays even if it is undefined, because some linkers reject an unwritten varying. */
static bool is_undefined_store(const ir_module *module, const ir_value *store)
{
    const ir_value *address = store->operands[0];
    return ir_is_undefined(store->operands[1]) &&
           (address->variable->storage != SpvStorageClassOutput || module->stage == STAGE_FRAGMENT ||
            ir_find_address_decoration(address, SpvDecorationBuiltIn));
}

static void clean_block(struct cleaner *cleaner, ir_block *block)
{
    ir_each_in (value, block) {
        if (value->removed || ir_is_phi(value))
            continue;
        if (ir_has_trait(value, IR_TRAIT_PURE) || value->replacement) {
            /* A replacement takes the position of the old value, which keeps the source order. */
            ir_value *result = visit_value(cleaner, value);
            if (ir_has_trait(result, IR_TRAIT_PURE) && result->block == block)
                record_value(cleaner, result);
            continue;
        }
        value->block = block;
        visit_operands(cleaner, value);
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT)) {
            clean_construct(cleaner, value);
            continue;
        }
        if (value->op == IR_BREAK || value->op == IR_CONTINUE)
            visit_phi_operands(cleaner, ir_get_phis(value), ir_get_phi_index(value));
        if (value->op != IR_STORE || !is_undefined_store(cleaner->module, value))
            record_value(cleaner, value);
    }
}

void ir_cleanup(ir_module *module)
{
    struct cleaner cleaner = {module, true};
    while (cleaner.repeat) {
        cleaner.repeat = false;
        module->epoch++;
        module->sequence.count = 0;
        ir_clear_cse(module);
        clean_block(&cleaner, module->body);
        ir_schedule_values(module);
    }
}
