/* Modules, blocks and the lists of values. */
#include "passes/ir/internal.h"

ir_module *ir_new_module(struct arena *arena, struct ir_types *types, enum stage stage,
                         struct dialect dialect)
{
    ir_module *module = arena_new(arena, ir_module, 1);
    *module = (ir_module){.arena = arena, .stage = stage, .dialect = dialect, .entry_name = "main"};
    module->spirv_version = 0x10000;
    module->types = types ? types : arena_new(arena, struct ir_types, 1);
    if (!module->types->void_type) {
        module->types->arena = arena;
        module->types->void_type = ir_new_type(module, IR_VOID);
    }
    module->body = ir_new_block(module, nullptr);
    ir_set_jump(module, module->body, IR_END, nullptr);
    return module;
}

ir_variable *ir_new_variable(ir_module *module, const char *name, const ir_type *type,
                             SpvStorageClass storage)
{
    ir_variable *variable = arena_new(module->arena, ir_variable, 1);
    *variable = (ir_variable){
        .id = (uint32_t)module->variables.count, .name = name, .type = type, .storage = storage};
    variable->read_only = storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
                          storage == SpvStorageClassPushConstant || storage == SpvStorageClassInput;
    array_push(module->arena, &module->variables, variable);
    return variable;
}

ir_block *ir_new_block(ir_module *module, ir_value *owner)
{
    ir_block *block = arena_new(module->arena, ir_block, 1);
    *block = (ir_block){.id = module->block_count++, .owner = owner, .frequency = 1};
    if (owner) {
        block->parent = owner->block;
        block->depth = block->parent->depth + 1;
        block->loop_depth = block->parent->loop_depth + (owner->op == IR_LOOP);
        block->frequency = block->parent->frequency;
        block->divergent = block->parent->divergent;
    }
    return block;
}

ir_value *ir_allocate_value(ir_module *module, const ir_value *pattern)
{
    ir_value *value =
        arena_alloc(module->arena, 1, sizeof *value + pattern->operand_count * sizeof(ir_value *));
    *value = *pattern;
    value->id = module->value_count++;
    value->first_component = module->component_count;
    module->component_count += MAX(value->type->components, 1);
    value->mark = module->epoch;
    value->operands = (ir_value **)(value + 1);
    for (unsigned i = 0; i < value->operand_count; i++)
        value->operands[i] = pattern->operands[i];
    if (value->op == IR_CONSTANT)
        value->constant =
            arena_copy(module->arena, value->constant, value->type->components * sizeof(ir_scalar));
    if (value->op == IR_COMPOSE)
        value->swizzle = arena_copy(module->arena, value->swizzle,
                                    value->type->components * sizeof(struct ir_swizzle_source));
    return value;
}

const uint32_t *ir_find_execution_mode(const ir_module *module, SpvExecutionMode mode)
{
    array_each (instruction, &module->preamble)
        if (instruction->opcode == SpvOpExecutionMode && instruction->words[0] == (uint32_t)mode)
            return instruction->words + 1;
    return nullptr;
}

void ir_suggest_name(ir_value *value, const char *name)
{
    if (!value->name && value->block && value->op != IR_READ)
        value->name = name;
}

void ir_replace(ir_value *old, ir_value *replacement)
{
    replacement = ir_resolve(replacement);
    if (old == replacement)
        return;
    old->replacement = replacement;
    ir_suggest_name(replacement, old->name);
}

void ir_remove(ir_value *value)
{
    value->removed = true;
}

bool ir_is_linked(const ir_value *value)
{
    return value->next || value->previous || ir_has_trait(value, IR_TRAIT_JUMP);
}

void ir_link(ir_value *value, ir_block *block, ir_value *before)
{
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
}

void ir_unlink(ir_value *value)
{
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
    value->previous = value->next = nullptr;
}

void ir_move(ir_value *value, ir_block *block, ir_value *before)
{
    block = ir_resolve_block(block);
    ir_unlink(value);
    ir_link(value, block, before ? before : block->jump);
    for (unsigned i = 0; i < ir_count_blocks(value); i++)
        value->flow->blocks[i]->parent = block;
}

void ir_splice(ir_block *block, ir_block *destination, ir_value *before)
{
    while (block->first != block->jump) {
        ir_value *value = block->first;
        /* A pure value that a pass moved to another block stays there. */
        ir_block *assigned = value->block;
        value->block = block;
        ir_move(value, destination, before);
        if (assigned != block)
            value->block = assigned;
    }
    block->merged = destination;
}

bool ir_block_contains(const ir_block *outer, const ir_block *inner)
{
    if (!outer)
        return true;
    while (outer->merged)
        outer = outer->merged;
    while (inner && inner != outer)
        inner = inner->merged ? inner->merged : inner->parent;
    return inner != nullptr;
}

ir_value *ir_find_loop(const ir_block *block)
{
    while (block && block->owner && (block->merged || block->owner->op != IR_LOOP))
        block = block->merged ? block->merged : block->parent;
    return block ? block->owner : nullptr;
}
