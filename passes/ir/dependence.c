#include "passes/ir/ir.h"

#include <string.h>

static uint32_t get_memory_dependence(const ir_module *module, const ir_value *address)
{
    const ir_variable *variable = address->variable;
    bool built_in = variable->name && !strncmp(variable->name, "gl_", 3);
    switch (variable->storage) {
    case SpvStorageClassPrivate: return 0;
    case SpvStorageClassInput:
        return module->stage == STAGE_FRAGMENT && address->type->kind == IR_FLOAT &&
                       !ir_find_address_decoration(address, SpvDecorationBuiltIn) &&
                       !ir_find_address_decoration(address, SpvDecorationFlat)
                   ? IR_ON_VARYING
                   : IR_ON_INVOCATION;
    case SpvStorageClassUniform: return ir_is_storage_buffer(variable) ? IR_ON_GPU_STATE : IR_ON_UNIFORM;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return built_in || address->type->kind == IR_HANDLE ? IR_ON_GPU_STATE : IR_ON_UNIFORM;
    default: return IR_ON_GPU_STATE;
    }
}

bool ir_is_affine_op(enum ir_op op, unsigned varying)
{
    switch (op) {
    case IR_COMPOSE:
    case IR_ADD:
    case IR_SUB:
    case IR_NEG:
    case IR_RADIANS:
    case IR_DEGREES:
    case IR_TRANSPOSE: return true;
    case IR_MUL:
    case IR_FMA:
    case IR_DOT:
    case IR_CROSS:
    case IR_MAT_VEC:
    case IR_VEC_MAT:
    case IR_MAT_MAT:
    case IR_OUTER: return (varying & 3) != 3;
    case IR_DIV:
    case IR_REFLECT: return !(varying & 2);
    case IR_MIX: return varying == 4 || !(varying & 4);
    case IR_SELECT:
    case IR_MERGE_PHI: return !(varying & 1);
    default: return false;
    }
}

uint32_t ir_compute_dependence(const ir_module *module, const ir_value *value)
{
    uint32_t depends = 0, varying = 0;
    for (unsigned i = 0; i < value->operand_count; i++) {
        depends |= ir_get_operand(value, i)->depends;
        if (i < 3 && ir_get_operand(value, i)->depends & IR_ON_VARYING)
            varying |= 1u << i;
    }
    bool is_mutable = value->op == IR_LOAD || value->op == IR_OPAQUE ||
                      (value->op == IR_TEXTURE && value->texture.kind == IR_IMAGE_READ);
    if (is_mutable) {
        for (uint32_t depth = value->block->loop_depth; depth; depth--)
            depends |= get_loop_dependence(depth);
        return depends | IR_ON_INVOCATION;
    }
    if (value->op == IR_SPEC)
        return IR_ON_GPU_STATE;
    if (value->op == IR_READ)
        return depends | get_memory_dependence(module, ir_get_operand(value, 0));
    return ir_is_affine_op(value->op, varying) ? depends : get_nonlinear_dependence(depends);
}
