#include "passes/ir/internal.h"

static ir_value *copy_operand(struct ir_copier *copier, ir_value *value)
{
    value = ir_resolve(value);
    if (copier->copies[value->id])
        return copier->copies[value->id];
    return ir_has_trait(value, IR_TRAIT_PURE) && value->op != IR_SPEC ? ir_copy(copier, value) : value;
}

static void copy_phis(struct ir_copier *copier, const ir_values *phis, ir_value *construct)
{
    array_each (entry, phis) {
        ir_value *phi = *entry;
        if (phi->replacement)
            continue;
        ir_builder b = ir_builder_at(copier->builder->module, phi);
        ir_value *copy = ir_phi(&b, phi->op, construct, phi->type);
        if (phi->op == IR_LOOP_PHI)
            copy->operands[0] = copy_operand(copier, phi->operands[0]);
        copy->name = phi->name;
        copy->depends = phi->depends;
        copier->copies[phi->id] = copy;
    }
}

static void copy_jump(struct ir_copier *copier, const ir_value *jump, ir_block *block)
{
    ir_value *target = jump->target, *copied_target = target ? copier->copies[target->id] : nullptr;
    ir_value *copy =
        ir_set_jump(copier->builder->module, block, jump->op, copied_target ? copied_target : target);
    copy->source_location = jump->source_location;
    if (!target) {
        copy->index = jump->index;
        return;
    }
    array_each (entry, ir_get_phis(jump)) {
        ir_value *phi = *entry;
        if (phi->replacement)
            continue;
        ir_value *operand = copy_operand(copier, phi->operands[ir_get_phi_index(jump)]);
        (copied_target ? copier->copies[phi->id] : phi)->operands[ir_get_phi_index(copy)] = operand;
    }
}

static ir_value *copy_construct(struct ir_copier *copier, ir_builder *b, const ir_value *value)
{
    const struct ir_flow *flow = value->flow;
    ir_value *copy = value->op == IR_LOOP ? ir_loop(b)
                     : value->op == IR_IF
                         ? ir_if(b, copy_operand(copier, value->operands[0]))
                         : ir_switch(b, copy_operand(copier, value->operands[0]), flow->block_count);
    copy->flow->control = flow->control;
    copy->flow->control_operands = flow->control_operands;
    copier->copies[value->id] = copy;
    copy_phis(copier, &flow->loop_phis, copy);
    copy_phis(copier, &flow->merge_phis, copy);
    /* A pure value from outside that is first used inside must be visible to all blocks. */
    ir_builder *outer = copier->builder;
    const ir_value *outer_construct = copier->construct;
    if (!outer_construct) {
        copier->construct = value;
        copier->outside = outer;
    }
    for (unsigned i = 0; i < flow->block_count; i++) {
        ir_block *block = copy->flow->blocks[i];
        ir_builder inner = ir_builder_at_end(b->module, block);
        block->cases = flow->blocks[i]->cases;
        copier->builder = &inner;
        ir_each_in (child, flow->blocks[i])
            if (child == flow->blocks[i]->jump)
                copy_jump(copier, child, block);
            else if (!ir_is_phi(child) && !child->removed && !child->replacement &&
                     (!ir_has_trait(child, IR_TRAIT_PURE) || !copier->copies[child->id]))
                ir_copy(copier, child);
    }
    copier->builder = outer;
    copier->construct = outer_construct;
    return copy;
}

ir_value *ir_copy(struct ir_copier *copier, ir_value *value)
{
    value = ir_resolve(value);
    bool from_outside = copier->construct && ir_block_contains(value->block, copier->construct->block);
    ir_builder b = from_outside ? *copier->outside : *copier->builder;
    b.source_location = value->source_location;
    b.precision = value->precision;
    b.precise = value->precise;
    b.nonuniform = value->nonuniform;
    if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
        return copy_construct(copier, &b, value);
    if (ir_is_phi(value))
        return copy_operand(copier, value);

    ir_value **operands = arena_new(b.module->arena, ir_value *, value->operand_count);
    for (unsigned i = 0; i < value->operand_count; i++)
        operands[i] = copy_operand(copier, value->operands[i]);
    ir_value pattern = *value;
    if (value->op == IR_ADDRESS && copier->variables && copier->variables[value->variable->id])
        pattern.variable = copier->variables[value->variable->id];
    ir_value *copy = ir_rebuild(&b, &pattern, value->type, operands);
    ir_suggest_name(copy, value->name);
    return copier->copies[value->id] = copy;
}

struct cloner {
    ir_module *module;
    ir_value **values;
};

#define clone_array(arena, array) \
    ((array)->items = arena_copy(arena, (array)->items, (array)->count * sizeof(typeof(*(array)->items))), \
     (array)->capacity = (array)->count)

/* Returns the clone of `value`, which has the same id, and creates it if necessary. */
static ir_value *clone_value(struct cloner *cloner, ir_value *value)
{
    if (!value)
        return nullptr;
    value = ir_resolve(value);
    if (cloner->values[value->id])
        return cloner->values[value->id];
    ir_value *copy = cloner->values[value->id] = arena_copy(cloner->module->arena, value, sizeof *value);
    copy->operands =
        arena_copy(cloner->module->arena, value->operands, value->operand_count * sizeof(ir_value *));
    copy->hash_next = nullptr;
    for (unsigned i = 0; !value->block && i < value->operand_count; i++)
        copy->operands[i] = clone_value(cloner, value->operands[i]);
    return copy;
}

static void clone_list(struct cloner *cloner, ir_values *list)
{
    clone_array(cloner->module->arena, list);
    array_each (entry, list)
        *entry = clone_value(cloner, *entry);
}

static ir_block *clone_block(struct cloner *cloner, const ir_block *block, ir_value *owner)
{
    struct arena *arena = cloner->module->arena;
    ir_block *copy = arena_copy(arena, block, sizeof *block);
    copy->owner = owner;
    copy->parent = owner ? owner->block : nullptr;
    copy->first = copy->last = nullptr;
    copy->jump = clone_value(cloner, block->jump);
    ir_each_in (original, block) {
        ir_value *value = clone_value(cloner, original);
        ir_link(value, copy, nullptr);
        for (unsigned i = 0; i < value->operand_count; i++)
            value->operands[i] = clone_value(cloner, original->operands[i]);
        if (value->op == IR_ADDRESS)
            value->variable = cloner->module->variables.items[value->variable->id];
        if (ir_is_phi(value) || ir_has_trait(value, IR_TRAIT_JUMP))
            value->target = clone_value(cloner, value->target);
        if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            continue;
        struct ir_flow *flow = value->flow = arena_copy(arena, value->flow, sizeof *flow);
        flow->blocks = arena_copy(arena, flow->blocks, flow->block_count * sizeof(ir_block *));
        for (unsigned i = 0; i < flow->block_count; i++)
            flow->blocks[i] = clone_block(cloner, flow->blocks[i], value);
        clone_list(cloner, &flow->breaks);
        clone_list(cloner, &flow->continues);
        clone_list(cloner, &flow->merge_phis);
        clone_list(cloner, &flow->loop_phis);
    }
    return copy;
}

ir_module *ir_clone(const ir_module *module)
{
    struct arena *arena = module->arena;
    ir_module *clone = arena_copy(arena, module, sizeof *module);
    struct cloner cloner = {.module = clone, .values = arena_new(arena, ir_value *, module->value_count)};
    clone->cse_buckets = nullptr;
    clone->cse_count = clone->cse_capacity = 0;
    clone->precise_values = clone->user_pool = clone->sequence = (ir_values){};
    clone->origins = (typeof(clone->origins)){};
    clone_array(arena, &clone->preamble);
    clone_array(arena, &clone->variables);
    array_each (entry, &clone->variables) {
        ir_variable *variable = *entry = arena_copy(arena, *entry, sizeof(ir_variable));
        clone_array(arena, &variable->decorations);
        variable->initializer = clone_value(&cloner, variable->initializer);
        variable->scope = nullptr;
    }
    for (unsigned i = 0; i < COUNT_OF(clone->local_size); i++)
        clone->local_size[i] = clone_value(&cloner, clone->local_size[i]);
    clone_list(&cloner, &clone->specs);
    clone->body = clone_block(&cloner, module->body, nullptr);
    clone_list(&cloner, &clone->values);
    ir_each (value, clone)
        if (ir_has_trait(value, IR_TRAIT_PURE))
            ir_add_to_cse(clone, value);
    ir_find_users(clone);
    return clone;
}
