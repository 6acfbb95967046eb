/* Front ends put NonUniform on the index, the address, the handle or a copy of one. The IR has it on each
 * address and handle between the dynamic index and the access. */
#include "passes/ir/reader.h"

bool is_resource(const ir_value *value)
{
    return value->op == IR_ADDRESS || (value->type->kind == IR_HANDLE && ir_has_trait(value, IR_TRAIT_PURE));
}

static bool has_dynamic_index(const ir_value *value)
{
    if (value->op == IR_ADDRESS)
        return !ir_has_constant_indices(value);
    for (unsigned i = 0; value->type->kind == IR_HANDLE && i < value->operand_count; i++)
        if (has_dynamic_index(ir_get_operand(value, i)))
            return true;
    return false;
}

/* Returns `resource` with NonUniform on it and on each resource under it that has a dynamic index. */
static ir_value *make_nonuniform(ir_builder *b, ir_value *resource)
{
    ir_value **operands = arena_new(b->module->arena, ir_value *, resource->operand_count);
    for (unsigned i = 0; i < resource->operand_count; i++) {
        operands[i] = ir_get_operand(resource, i);
        if (is_resource(operands[i]) && has_dynamic_index(operands[i]))
            operands[i] = make_nonuniform(b, operands[i]);
    }
    ir_builder builder = *b;
    builder.nonuniform = true;
    builder.precision = resource->precision;
    return ir_rebuild(&builder, resource, resource->type, operands);
}

ir_value *apply_nonuniform(ir_builder *b, const id_info *id, ir_value *value)
{
    if (!is_resource(value) || (value->op == IR_ADDRESS && ir_is_local(value->variable)))
        return value;
    bool nonuniform = id->nonuniform;
    for (unsigned i = 0; value->op != IR_ADDRESS && i < value->operand_count; i++)
        nonuniform |= ir_get_operand(value, i)->nonuniform && is_resource(ir_get_operand(value, i));
    return nonuniform ? make_nonuniform(b, value) : value;
}
