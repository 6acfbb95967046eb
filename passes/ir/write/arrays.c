/* ES 100 and GLSL 110 cannot construct, assign or select an array, or a struct that contains one. */
#include "passes/ir/write/writer.h"

bool contains_type_kind(const ir_type *type, enum ir_kind kind)
{
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        if (contains_type_kind(type->members[i].type, kind))
            return true;
    return type->kind == kind || (type->kind == IR_ARRAY && contains_type_kind(type->element, kind));
}

static const ir_type *get_accessed_type(const ir_value *value)
{
    return value->op == IR_STORE ? value->operands[0]->type : value->type;
}

static bool needs_splitting(const ir_value *value)
{
    return (value->op == IR_LOAD || value->op == IR_STORE || value->op == IR_SELECT) &&
           contains_type_kind(get_accessed_type(value), IR_ARRAY);
}

/* Builds the load, store or select `op` for each part of `type` that contains no array. */
static ir_value *build_by_parts(ir_builder *b, enum ir_op op, const ir_type *type, ir_value *const *operands)
{
    if (!contains_type_kind(type, IR_ARRAY))
        return op == IR_LOAD    ? ir_load(b, operands[0])
               : op == IR_STORE ? ir_store(b, operands[0], operands[1])
                                : ir_build(b, op, type, operands, 3);
    if (!type->length)
        arena_fail(b->module->arena, "this version of GLSL cannot copy an array of unknown length");
    ir_value **parts = arena_new(b->module->arena, ir_value *, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        ir_value *selected[3] = {op == IR_SELECT ? operands[0]
                                                 : ir_address_index(b, operands[0], ir_int(b->module, i))};
        for (int operand = 1; operand < ir_ops[op].operand_count; operand++)
            selected[operand] = ir_part(b, operands[operand], i);
        parts[i] = build_by_parts(b, op, ir_get_part_type(b->module, type, i), selected);
    }
    return op == IR_STORE ? nullptr : ir_build(b, IR_AGGREGATE, type, parts, type->length);
}

ir_module *split_array_operations(ir_module *module)
{
    bool is_needed = false;
    ir_each (value, module)
        is_needed |= needs_splitting(value);
    if (!is_needed)
        return module;
    module = ir_clone(module);
    ir_each (value, module) {
        if (!needs_splitting(value))
            continue;
        ir_builder b = ir_builder_at(module, value);
        ir_value *result = build_by_parts(&b, value->op, get_accessed_type(value), value->operands);
        if (result)
            ir_replace(value, result);
        else
            ir_remove(value);
    }
    ir_cleanup(module);
    return module;
}
