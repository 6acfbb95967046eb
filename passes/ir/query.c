#include "passes/ir/evaluate.h"
#include "passes/support/text.h"

#include <math.h>
#include <string.h>

/* Returns the mask of the rows, or of the columns, in which a matrix of `type` has one of `components`. */
static unsigned get_axis_mask(const ir_type *type, unsigned components, bool by_column)
{
    unsigned mask = 0;
    ir_each_component (component, components)
        mask |= 1u << (by_column ? component / type->rows : component % type->rows);
    return mask;
}

static unsigned get_submatrix_mask(const ir_type *type, unsigned rows, unsigned columns)
{
    unsigned components = 0;
    ir_each_component (column, columns & ((1u << type->columns) - 1))
        components |= (rows & ((1u << type->rows) - 1)) << column * type->rows;
    return components;
}

uint16_t ir_get_read_mask(const ir_value *value, unsigned operand, uint16_t components)
{
    const ir_type *type = value->operands[operand]->type;
    uint16_t needed = 0, all = ir_get_full_mask(type);
    components &= ir_get_full_mask(value->type);
    if (!components ||
        (type->components > 1 && (ir_has_trait(value, IR_TRAIT_COMPONENTWISE) || ir_is_phi(value))))
        return components;
    switch (value->op) {
    case IR_COMPOSE:
        ir_each_component (component, components)
            if (value->swizzle[component].operand == operand)
                needed |= 1u << value->swizzle[component].component;
        return needed;
    case IR_CROSS: return components & (components - 1) ? all : all & ~components;
    case IR_MAT_VEC: return operand ? all : get_submatrix_mask(type, components, 15);
    case IR_VEC_MAT: return operand ? get_submatrix_mask(type, 15, components) : all;
    case IR_MAT_MAT:
        return operand ? get_submatrix_mask(type, 15, get_axis_mask(value->type, components, true))
                       : get_submatrix_mask(type, get_axis_mask(value->type, components, false), 15);
    case IR_OUTER: return get_axis_mask(value->type, components, operand);
    case IR_TRANSPOSE:
        ir_each_component (component, components)
            needed |= 1u << (component % value->type->rows * type->rows + component / value->type->rows);
        return needed;
    default: return all;
    }
}

bool ir_has_effect(const ir_value *value)
{
    return value->op == IR_STORE || value->op == IR_OPAQUE || value->op == IR_KILL ||
           (value->op == IR_TEXTURE && value->texture.kind == IR_IMAGE_WRITE);
}

bool ir_is_storage_buffer(const ir_variable *variable)
{
    return variable->storage == SpvStorageClassStorageBuffer ||
           ir_find_decoration(&ir_strip_arrays(variable->type)->decorations, IR_NO_MEMBER,
                              SpvDecorationBufferBlock);
}

bool ir_has_constant_indices(const ir_value *address)
{
    for (unsigned i = 0; i < address->operand_count; i++)
        if (ir_get_operand(address, i)->op != IR_CONSTANT)
            return false;
    return true;
}

bool ir_can_speculate(const ir_value *value)
{
    if (value->op == IR_READ)
        return ir_has_constant_indices(ir_get_operand(value, 0)) &&
               !ir_is_storage_buffer(ir_get_variable(value));
    double divisor;
    if ((value->op == IR_DIV || value->op == IR_MOD || value->op == IR_REM) && value->type->kind != IR_FLOAT)
        return ir_get_splat(ir_get_operand(value, 1), &divisor) && divisor > 0;
    return ir_has_trait(value, IR_TRAIT_PURE);
}

bool ir_needs_quad(const ir_module *module, const ir_value *value)
{
    if (value->op == IR_OPAQUE)
        return value->opaque->opcode == SpvOpImageQueryLod;
    if (value->op != IR_TEXTURE)
        return ir_has_trait(value, IR_TRAIT_DERIVATIVE);
    return module->stage == STAGE_FRAGMENT && value->texture.kind == IR_SAMPLE &&
           !(value->texture.parts & (1u << IR_LOD | 1u << IR_GRADIENT_X));
}

ir_value *ir_trace_component(ir_value *value, unsigned *component)
{
    for (value = ir_resolve(value);;) {
        if (value->type->components == 1)
            *component = 0;
        if (value->op != IR_COMPOSE || *component >= value->type->components)
            return value;
        struct ir_swizzle_source source = value->swizzle[*component];
        *component = source.component;
        value = ir_get_operand(value, source.operand);
    }
}

bool ir_get_constant(ir_value *value, unsigned component, double *number)
{
    value = ir_trace_component(value, &component);
    if (value->op != IR_CONSTANT)
        return false;
    *number =
        value->type->kind == IR_FLOAT ? value->constant[component].f : (double)value->constant[component].i;
    return true;
}

bool ir_get_splat(ir_value *value, double *number)
{
    value = ir_resolve(value);
    if (value->op != IR_CONSTANT)
        return false;
    for (unsigned i = 1; i < value->type->components; i++)
        if (value->constant[i].i != value->constant[0].i)
            return false;
    return ir_get_constant(value, 0, number);
}

bool ir_is_constant(ir_value *value, double number)
{
    double actual;
    return ir_get_splat(value, &actual) && actual == number;
}

ir_value *ir_get_texture_part(const ir_value *texture, enum ir_texture_part_kind part)
{
    unsigned parts = texture->texture.parts, bit = 1u << part;
    return parts & bit ? ir_get_operand(texture, (unsigned)__builtin_popcount(parts & (bit - 1))) : nullptr;
}

ir_variable *ir_get_variable(const ir_value *value)
{
    while (value->op == IR_READ || value->op == IR_LOAD || value->op == IR_STORE || value->op == IR_TEXTURE ||
           (value->op == IR_OPAQUE_PURE && value->type->kind == IR_HANDLE))
        value = ir_get_operand(value, 0);
    return value->op == IR_ADDRESS ? value->variable : nullptr;
}

const struct ir_decoration *ir_find_address_decoration(const ir_value *address, SpvDecoration kind)
{
    const ir_type *type = address->variable->type;
    const struct ir_decoration *found =
        ir_find_decoration(&address->variable->decorations, IR_NO_MEMBER, kind);
    for (unsigned i = 0; i < address->operand_count && !type->components; i++) {
        if (type->kind == IR_ARRAY) {
            type = type->element;
            continue;
        }
        int member = (int)ir_get_operand(address, i)->constant->i;
        const struct ir_decoration *inner = ir_find_decoration(&type->decorations, member, kind);
        found = inner ? inner : found;
        type = type->members[member].type;
    }
    return found;
}

const char *ir_get_address_name(ir_module *module, const ir_value *address)
{
    struct text name = {.arena = module->arena};
    const ir_type *type = address->variable->type, *block = type->kind == IR_ARRAY ? type->element : type;
    const char *root = address->variable->name ? address->variable->name : "";
    /* GL reports a member of a named instance under the name of its block. */
    if (*root && block->name && strncmp(root, "gl_", 3) != 0 &&
        ir_find_decoration(&block->decorations, IR_NO_MEMBER, SpvDecorationBlock))
        root = block->name;
    text_add(&name, root);
    for (unsigned i = 0; i < address->operand_count; i++) {
        const ir_value *index = ir_get_operand(address, i);
        unsigned number = index->op == IR_CONSTANT ? (unsigned)index->constant->i : 0;
        if (type->kind == IR_STRUCT)
            text_printf(&name, "%s%s", name.size ? "." : "", type->members[number].name);
        else if (index->op == IR_CONSTANT)
            text_printf(&name, "[%u]", number);
        else
            text_add(&name, "[]");
        type = ir_get_part_type(module, type, number);
    }
    return text_get_string(&name);
}

const char *ir_get_variable_name(ir_module *module, const ir_variable *variable)
{
    ir_value address = {.op = IR_ADDRESS, .variable = (ir_variable *)variable, .type = variable->type};
    return ir_get_address_name(module, &address);
}

static bool find_step(ir_value *counter, double *step)
{
    for (unsigned i = 1; i < counter->operand_count; i++) {
        const ir_value *next = ir_get_operand(counter, i);
        double amount;
        if (next->op != IR_ADD && next->op != IR_SUB)
            return false;
        unsigned other = ir_get_operand(next, 0) == counter;
        if ((!other && next->op == IR_SUB) || ir_get_operand(next, !other) != counter ||
            !ir_get_splat(ir_get_operand(next, other), &amount))
            return false;
        amount = next->op == IR_SUB ? -amount : amount;
        if (i > 1 && amount != *step)
            return false;
        *step = amount;
    }
    return counter->operand_count > 1 && *step != 0;
}

static bool compare_numbers(enum ir_op compare, double x, double y)
{
    struct primitive primitive = {compare, {IR_FLOAT, 64}, {IR_BOOL, 32}};
    return evaluate_primitive(primitive, (ir_scalar){x}, (ir_scalar){y}, (ir_scalar){}, &(bool){}).i;
}

static int64_t compute_trip_count(const struct ir_loop_info *counted)
{
    enum { MAX_ITERATIONS = 4096 };
    double value, limit;
    if (!ir_get_splat(counted->start, &value) || !ir_get_splat(counted->limit, &limit))
        return -1;
    if (counted->counter->type->kind == IR_FLOAT) {
        for (int64_t trip_count = 0; trip_count < MAX_ITERATIONS; trip_count++) {
            if (!compare_numbers(counted->compare, value, limit))
                return trip_count;
            value = (float)(value + counted->step);
        }
        return -1;
    }
    /* The test first fails within one step of the limit, unless the counter wraps. */
    double estimate = MAX(floor((limit - value) / counted->step), 0);
    if (!compare_numbers(counted->compare, value, limit))
        return 0;
    for (int extra = 0; extra < 2; extra++) {
        double last = value + (estimate + extra) * counted->step;
        bool wraps = fabs(last) > INT32_MAX || (last < 0 && counted->counter->type->kind == IR_UINT);
        if (!compare_numbers(counted->compare, last, limit))
            return wraps || counted->compare == IR_EQ ? -1 : (int64_t)estimate + extra;
    }
    return -1;
}

ir_value *ir_find_loop_test(const ir_value *loop)
{
    ir_value *test = loop->flow->blocks[0]->first;
    while (test->op == IR_LOOP_PHI || ir_has_trait(test, IR_TRAIT_PURE))
        test = test->next;
    if (test->op != IR_IF)
        return nullptr;
    ir_block **arms = test->flow->blocks;
    for (unsigned i = 0; i < 2; i++)
        if (arms[i]->first->op != IR_BREAK || arms[i]->jump->target != (i ? loop : test))
            return nullptr;
    return test;
}

bool ir_analyze_loop(const ir_value *loop, struct ir_loop_info *counted)
{
    static const enum ir_op mirrored[] = {[IR_LT] = IR_GT, [IR_LE] = IR_GE, [IR_GT] = IR_LT,
                                          [IR_GE] = IR_LE, [IR_EQ] = IR_EQ, [IR_NE] = IR_NE};
    ir_value *test = ir_find_loop_test(loop);
    const ir_value *compare = test ? ir_get_operand(test, 0) : nullptr;
    if (!compare || !ir_has_trait(compare, IR_TRAIT_RELATIONAL))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        ir_value *counter = ir_get_operand(compare, side), *limit = ir_get_operand(compare, !side);
        double step = 0;
        if (counter->op != IR_LOOP_PHI || counter->target != loop ||
            ir_block_contains(loop->flow->blocks[0], limit->block) || !find_step(counter, &step))
            continue;
        enum ir_op op = side ? mirrored[compare->op] : compare->op;
        *counted = (struct ir_loop_info){counter, ir_get_operand(counter, 0), limit, test, op, step, -1};
        counted->trip_count = compute_trip_count(counted);
        return true;
    }
    return false;
}

bool ir_is_constant_tree(const ir_value *value)
{
    for (unsigned i = 0; value->op == IR_AGGREGATE && i < value->operand_count; i++)
        if (!ir_is_constant_tree(ir_get_operand(value, i)))
            return false;
    return value->op == IR_AGGREGATE || value->op == IR_CONSTANT;
}
