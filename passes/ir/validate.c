#include "passes/ir/ir.h"
#include "passes/support/text.h"

static const char *check_visible(const ir_module *module, const ir_value *operand, const ir_value *use)
{
    if (!ir_is_listed(module, operand))
        return "an operand is not in the module";
    if (!ir_block_contains(operand->block, use->block))
        return "an operand is out of scope";
    return operand->block && operand->order >= use->order ? "an operand comes after its use" : nullptr;
}

static const char *check_phi(const ir_module *module, const ir_value *phi)
{
    bool is_loop = phi->op == IR_LOOP_PHI;
    const ir_values *jumps = is_loop ? &phi->target->flow->continues : &phi->target->flow->breaks;
    if (phi->operand_count != jumps->count + is_loop)
        return "a phi's operand count differs from its construct's jump count";
    for (unsigned i = 0; i < phi->operand_count; i++) {
        const ir_value *use = is_loop && !i ? phi->target : jumps->items[i - is_loop];
        const char *error = check_visible(module, phi->operands[i], use);
        if (error)
            return error;
        if (phi->operands[i]->type != phi->type && phi->type->components)
            return "a phi's operand has the wrong type";
    }
    return nullptr;
}

static const char *check_jump(const ir_value *jump)
{
    if (jump != jump->block->jump || jump != jump->block->last)
        return "a jump does not end its block";
    if (!jump->target)
        return nullptr;
    const ir_block *block = jump->block;
    while (block && block->owner != jump->target && (!block->owner || block->owner->op != IR_LOOP))
        block = block->parent;
    if (!block || block->owner != jump->target || (jump->target->op == IR_IF && block != jump->block))
        return "a jump cannot reach its target";
    return nullptr;
}

static const char *check_types(const ir_value *value)
{
    const ir_type *type = value->type;
    for (unsigned i = 0;
         ir_has_trait(value, IR_TRAIT_COMPONENTWISE) && type->components && i < value->operand_count; i++) {
        const ir_type *operand = value->operands[i]->type;
        if (operand->components != 1 && operand->components != type->components)
            return "an operand has the wrong component count";
        bool converts = value->op == IR_CONVERT || value->op == IR_BITCAST ||
                        ir_has_trait(value, IR_TRAIT_PREDICATE) || (value->op == IR_SELECT && !i) ||
                        ((value->op == IR_SHL || value->op == IR_SHR) && i);
        if (!converts && (operand->kind != type->kind || operand->bits != type->bits))
            return "an operand has the wrong scalar type";
    }
    for (unsigned i = 0; value->op == IR_COMPOSE && i < type->components; i++) {
        const ir_type *source = value->operands[value->swizzle[i].operand]->type;
        if (value->swizzle[i].component >= source->components || source->kind != type->kind ||
            source->bits != type->bits)
            return "a swizzle component is out of range or has the wrong type";
    }
    if (value->op == IR_DOT &&
        (value->operands[0]->type != value->operands[1]->type || value->operands[0]->type->components < 2))
        return "a dot product needs two vectors of the same type";
    if (value->op == IR_STORE && value->operands[1]->type->components &&
        value->operands[0]->type != value->operands[1]->type)
        return "a store's value and address differ in type";
    return nullptr;
}

static const char *check_value(const ir_module *module, const ir_value *value)
{
    int count = ir_ops[value->op].operand_count;
    if (value->replacement || value->removed)
        return "a value was replaced or removed but is still in use";
    if (count >= 0 && value->operand_count != (unsigned)count)
        return "wrong number of operands";
    if (ir_is_phi(value))
        return check_phi(module, value);
    for (unsigned i = 0; i < value->operand_count; i++) {
        const char *error = check_visible(module, value->operands[i], value);
        if (error)
            return error;
    }
    return ir_has_trait(value, IR_TRAIT_JUMP) ? check_jump(value) : check_types(value);
}

const char *ir_validate(ir_module *module)
{
    ir_each (value, module) {
        const char *error = check_value(module, value);
        if (error)
            return arena_printf(module->arena, "%%%u (%s): %s", value->id, ir_ops[value->op].name, error);
    }
    return nullptr;
}
