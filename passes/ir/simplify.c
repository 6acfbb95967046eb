/* Bit-exact simplifications. Every driver makes them too, so they are not reported as rules. */
#include "passes/ir/evaluate.h"
#include "passes/ir/internal.h"

#include <math.h>

/* Drivers differ in the range reduction of large angles, and a hash function shows the difference. */
static bool has_large_angle(const ir_value *value)
{
    enum { MAX_ANGLE = 32 };
    for (unsigned i = 0; ir_has_trait(value, IR_TRAIT_PERIODIC) && i < value->operands[0]->type->components;
         i++)
        if (fabs(value->operands[0]->constant[i].f) > MAX_ANGLE)
            return true;
    return false;
}

static ir_value *fold_constants(ir_module *module, const ir_value *value)
{
    const ir_scalar *operands[3];
    ir_scalar result[IR_MAX_COMPONENTS];
    bool is_portable = ir_has_trait(value, IR_TRAIT_DETERMINISTIC) || value->op == IR_CONVERT ||
                       value->type->kind != IR_FLOAT || module->folds_inexact;
    if (!is_portable || value->operand_count > COUNT_OF(operands))
        return nullptr;
    for (unsigned i = 0; i < value->operand_count; i++) {
        if (value->operands[i]->op != IR_CONSTANT)
            return nullptr;
        operands[i] = value->operands[i]->constant;
    }
    /* Direct3D masks a shift's count, but DXC would shift two literals in 64 bits. */
    bool masks_count = module->dialect.api == API_DIRECT3D && (value->op == IR_SHL || value->op == IR_SHR);
    if (has_large_angle(value) || (!evaluate_value(value, operands, result) && !masks_count))
        return nullptr;
    /* Older dialects have no way to write infinity or NaN. */
    for (unsigned i = 0; value->type->kind == IR_FLOAT && i < value->type->components; i++)
        if (!isfinite(result[i].f))
            return nullptr;
    return ir_constant(module, value->type, result);
}

/* Returns the scalar that all components of `value` repeat, or else `value`. */
static ir_value *strip_splat(ir_builder *b, ir_value *value)
{
    if (value->type->components < 2 || (value->op != IR_COMPOSE && value->op != IR_CONSTANT))
        return value;
    for (unsigned i = 1; i < value->type->components; i++)
        if (value->op == IR_CONSTANT
                ? value->constant[i].i != value->constant[0].i
                : value->swizzle[i].operand || value->swizzle[i].component != value->swizzle[0].component)
            return value;
    return ir_component(b, value, 0);
}

/* op(vec3(s), v) -> op(s, v); op(vec3(s), vec3(t)) -> vec3(op(s, t)) */
static ir_value *drop_splats(ir_builder *b, const ir_value *value)
{
    ir_value *operands[3];
    bool changed = false, has_vector = false;
    for (unsigned i = 0; i < value->operand_count; i++) {
        operands[i] = strip_splat(b, value->operands[i]);
        changed |= operands[i] != value->operands[i];
        has_vector |= operands[i]->type->components > 1;
    }
    if (!changed && has_vector)
        return nullptr;
    const ir_type *type = has_vector ? value->type : ir_resize_type(b->module, value->type, 1);
    return ir_broadcast(b, ir_build(b, value->op, type, operands, value->operand_count), value->type);
}

static ir_value *simplify_select(ir_builder *b, const ir_value *value)
{
    ir_value *condition = value->operands[0], *if_true = value->operands[1], *if_false = value->operands[2];
    double constant;
    if (ir_get_splat(condition, &constant))
        return constant != 0 ? if_true : if_false;
    if (if_true == if_false || if_false->op == IR_UNDEFINED)
        return if_true;
    if (if_true->op == IR_UNDEFINED)
        return if_false;
    if (condition->op == IR_NOT)
        return ir_op3(b, IR_SELECT, ir_get_operand(condition, 0), if_false, if_true);
    if (value->type->kind != IR_BOOL || value->type->components != 1)
        return nullptr;
    if (if_false == condition || ir_is_constant(if_false, 0))
        return ir_op2(b, IR_AND, condition, if_true);
    if (if_true == condition || ir_is_constant(if_true, 1))
        return ir_op2(b, IR_OR, condition, if_false);
    if (ir_is_constant(if_true, 0))
        return ir_op2(b, IR_AND, ir_op1(b, IR_NOT, condition), if_false);
    return nullptr;
}

/* (c ? 1 : 0) != 0 -> c, which is how a bool in a block is converted. */
static ir_value *simplify_flag_test(ir_builder *b, const ir_value *value, const ir_value *flag,
                                    ir_value *other)
{
    if (flag->op != IR_SELECT || !ir_is_constant(other, 0) || !ir_is_constant(ir_get_operand(flag, 1), 1) ||
        !ir_is_constant(ir_get_operand(flag, 2), 0))
        return nullptr;
    return value->op == IR_NE ? ir_get_operand(flag, 0) : ir_op1(b, IR_NOT, ir_get_operand(flag, 0));
}

/* Treats `y` as the operand that may be an identity or absorbing element. */
static ir_value *simplify_binary(ir_builder *b, const ir_value *value, ir_value *x, ir_value *y)
{
    bool is_integer = value->type->kind != IR_FLOAT, is_bool = x->type->kind == IR_BOOL;
    double number;
    if (x == y && (value->op == IR_AND || value->op == IR_OR || value->op == IR_MIN || value->op == IR_MAX))
        return x;
    if (!ir_get_splat(y, &number))
        return nullptr;
    switch (value->op) {
    case IR_MUL: return number == 1 ? x : is_integer && number == 0 ? y : nullptr;
    case IR_DIV: return number == 1 ? x : nullptr;
    case IR_SUB: return number == 0 && !signbit(number) ? x : nullptr;
    case IR_ADD:
    case IR_XOR:
    case IR_SHL:
    case IR_SHR: return is_integer && number == 0 ? x : nullptr;
    case IR_AND: return number == 0 ? y : is_bool ? x : nullptr;
    case IR_OR: return number == 0 ? x : is_bool ? y : nullptr;
    case IR_EQ:
    case IR_NE:
        if (!is_bool)
            return simplify_flag_test(b, value, x, y);
        return (number != 0) == (value->op == IR_EQ) ? x : ir_op1(b, IR_NOT, x);
    default: return nullptr;
    }
}

static ir_value *simplify_componentwise(ir_builder *b, const ir_value *value)
{
    ir_value *x = value->operands[0], *simpler = nullptr;
    if (value->op == IR_SELECT) {
        simpler = simplify_select(b, value);
    } else if (value->operand_count == 2) {
        simpler = simplify_binary(b, value, x, value->operands[1]);
        if (!simpler && ir_has_trait(value, IR_TRAIT_COMMUTATIVE))
            simpler = simplify_binary(b, value, value->operands[1], x);
    } else if ((value->op == IR_NEG || value->op == IR_NOT) && x->op == value->op) {
        simpler = ir_get_operand(x, 0);
    } else if ((value->op == IR_BITCAST || value->op == IR_CONVERT) && x->type == value->type) {
        simpler = x;
    } else if (value->op == IR_CONVERT && x->op == IR_CONVERT && x->type->kind == IR_INT &&
               ir_get_operand(x, 0)->op == IR_SIGN && ir_get_operand(x, 0)->type == value->type) {
        simpler = ir_get_operand(x, 0);
    } else if (value->op == IR_BITCAST && x->op == IR_BITCAST) {
        simpler = ir_build(b, IR_BITCAST, value->type, x->operands, 1);
    }
    if (simpler)
        return ir_broadcast(b, simpler, value->type);
    return value->type->components > 1 ? drop_splats(b, value) : nullptr;
}

static ir_value *fold_table_read(ir_builder *b, const ir_value *address)
{
    const ir_variable *variable = address->variable;
    if (variable->storage != SpvStorageClassPrivate || !variable->initializer)
        return nullptr;
    ir_value *entry = variable->initializer;
    for (unsigned i = 0; i < address->operand_count; i++) {
        const ir_value *index = ir_get_operand(address, i);
        if (index->op != IR_CONSTANT || entry->op != IR_AGGREGATE ||
            (uint64_t)index->constant->i >= entry->operand_count)
            return nullptr;
        entry = entry->operands[index->constant->i];
    }
    return entry->op == IR_CONSTANT ? ir_constant(b->module, entry->type, entry->constant) : nullptr;
}

static ir_value *simplify_read(ir_builder *b, const ir_value *address)
{
    unsigned count = address->operand_count;
    if (!count || ir_get_operand(address, count - 1)->op != IR_CONSTANT || !address->type->components)
        return fold_table_read(b, address);
    ir_builder builder = *b;
    builder.nonuniform = address->nonuniform;
    ir_value *parent = ir_address(&builder, address->variable, address->operands, count - 1);
    if (!parent->type->components)
        return fold_table_read(b, address);
    return ir_part(b, ir_load(b, parent), (unsigned)ir_get_operand(address, count - 1)->constant->i);
}

static ir_value *simplify_member(ir_builder *b, const ir_value *value)
{
    ir_value *parent = value->operands[0];
    switch (parent->op) {
    case IR_AGGREGATE:
        return value->index < parent->operand_count ? ir_get_operand(parent, value->index)
                                                    : ir_undefined(b->module, value->type);
    case IR_UNDEFINED: return ir_undefined(b->module, value->type);
    case IR_READ:
        return ir_load(b, ir_address_index(b, ir_get_operand(parent, 0), ir_int(b->module, value->index)));
    default: return nullptr;
    }
}

ir_value *ir_simplify(ir_builder *b, ir_value *value)
{
    switch (value->op) {
    case IR_COMPOSE: return ir_simplify_compose(b, value);
    case IR_READ: return simplify_read(b, value->operands[0]);
    case IR_MEMBER: return simplify_member(b, value);
    default: break;
    }
    if (!is_arithmetic(value->op))
        return nullptr;
    ir_value *folded = fold_constants(b->module, value);
    return folded || !ir_has_trait(value, IR_TRAIT_COMPONENTWISE) ? folded : simplify_componentwise(b, value);
}
