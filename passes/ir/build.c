#include "passes/ir/evaluate.h"
#include "passes/ir/internal.h"

ir_builder ir_builder_at(ir_module *module, ir_value *value)
{
    return (ir_builder){.module = module,
                        .block = value->block ? value->block : module->body,
                        .before = value,
                        .source_location = value->source_location,
                        .precision = value->precision,
                        .precise = value->precise};
}

ir_builder ir_builder_at_end(ir_module *module, ir_block *block)
{
    return (ir_builder){.module = module, .block = block, .source_location = block->jump->source_location};
}

static enum ir_precision get_address_precision(ir_module *module, const ir_value *address)
{
    enum ir_precision precision = address->variable->precision;
    const ir_type *type = address->variable->type;
    for (unsigned i = 0; i < address->operand_count && !type->components; i++) {
        unsigned index = type->kind == IR_STRUCT ? (unsigned)ir_get_operand(address, i)->constant->i : 0;
        if (type->kind == IR_STRUCT)
            precision = type->members[index].precision;
        type = ir_get_part_type(module, type, index);
    }
    return precision;
}

static bool has_constant_operands(const ir_value *value)
{
    for (unsigned i = 0; i < value->operand_count; i++)
        if (value->operands[i]->block || value->operands[i]->op == IR_SPEC)
            return false;
    return true;
}

void ir_infer_fields(ir_module *module, ir_value *value)
{
    switch (value->op) {
    case IR_CONSTANT:
    case IR_UNDEFINED:
    case IR_LITERAL:
    case IR_SPEC: value->block = nullptr; break;
    case IR_AGGREGATE:
        if (has_constant_operands(value))
            value->block = nullptr;
        value->precision = IR_HIGH;
        break;
    case IR_ADDRESS:
        if (has_constant_operands(value))
            value->block = module->body;
        value->precision = get_address_precision(module, value);
        break;
    case IR_READ:
        value->block = value->operands[0]->block;
        value->precision = value->operands[0]->precision;
        break;
    case IR_COMPOSE:
        value->precision = IR_LOW;
        for (unsigned i = 0; i < value->operand_count; i++)
            if (value->operands[i]->block || value->operands[i]->op == IR_SPEC)
                value->precision = MIN(value->precision, value->operands[i]->precision);
        value->nonuniform = false;
        break;
    default: return;
    }
    value->precise = false;
}

ir_value *ir_emit(ir_builder *b, ir_value *pattern)
{
    ir_module *module = b->module;
    for (unsigned i = 0; i < pattern->operand_count; i++)
        pattern->operands[i] = ir_resolve(pattern->operands[i]);
    pattern->block = ir_resolve_block(b->block);
    pattern->source_location = b->source_location;
    pattern->precision = b->precision;
    pattern->precise = b->precise;
    pattern->nonuniform = b->nonuniform;

    bool pure = ir_has_trait(pattern, IR_TRAIT_PURE);
    if (pure) {
        ir_value *existing = pattern->op == IR_COMPOSE ? nullptr : ir_simplify(b, pattern);
        if (existing)
            return existing;
        ir_infer_fields(module, pattern);
        if ((existing = ir_find_shared(module, pattern)))
            return existing;
    }
    ir_value *value = ir_allocate_value(module, pattern);
    value->depends = ir_compute_dependence(module, value);
    value->live = ir_get_full_mask(value->type);
    if (pure) {
        ir_add_to_cse(module, value);
        return value;
    }
    bool has_cursor =
        b->before && ir_is_linked(b->before) && ir_resolve_block(b->before->block) == value->block;
    ir_link(value, value->block, has_cursor ? b->before : value->block->jump);
    return value;
}

/* Copies `operands`, since ir_emit resolves them in place. */
static ir_value *emit_pattern(ir_builder *b, ir_value pattern, ir_value *const *operands, unsigned count)
{
    ir_value *buffer[IR_MAX_COMPONENTS];
    pattern.operands = count <= COUNT_OF(buffer) ? buffer : arena_new(b->module->arena, ir_value *, count);
    pattern.operand_count = count;
    for (unsigned i = 0; i < count; i++)
        pattern.operands[i] = operands[i];
    return ir_emit(b, &pattern);
}

static ir_value *emit_global(ir_module *module, ir_value pattern)
{
    return ir_emit(&(ir_builder){.module = module}, &pattern);
}

ir_value *ir_constant(ir_module *module, const ir_type *type, const ir_scalar *components)
{
    return emit_global(module, (ir_value){.op = IR_CONSTANT, .type = type, .constant = components});
}

ir_value *ir_splat(ir_module *module, const ir_type *type, double number)
{
    ir_scalar components[IR_MAX_COMPONENTS], scalar;
    /* Integers wrap, where scalar_from_number would saturate. */
    if (type->kind == IR_INT || type->kind == IR_UINT)
        scalar.i = wrap_to_width((uint64_t)(int64_t)number, get_scalar_type(type));
    else
        scalar = scalar_from_number(number, get_scalar_type(type));
    for (unsigned i = 0; i < type->components; i++)
        components[i] = scalar;
    return ir_constant(module, type, components);
}

ir_value *ir_float(ir_module *module, double number)
{
    return ir_splat(module, ir_get_vector_type(module, IR_FLOAT, 1), number);
}

ir_value *ir_int(ir_module *module, int64_t number)
{
    return ir_constant(module, ir_get_vector_type(module, IR_INT, 1), &(ir_scalar){.i = (int32_t)number});
}

ir_value *ir_undefined(ir_module *module, const ir_type *type)
{
    return emit_global(module, (ir_value){.op = IR_UNDEFINED, .type = type});
}

ir_value *ir_literal(ir_module *module, uint32_t word)
{
    return emit_global(module, (ir_value){.op = IR_LITERAL, .type = module->types->void_type, .index = word});
}

static const ir_type *infer_type(ir_module *module, enum ir_op op, ir_value *const *operands, unsigned count)
{
    const ir_type *first = operands[op == IR_SELECT]->type, *last = operands[count - 1]->type;
    if (ir_op_has_trait(op, IR_TRAIT_COMPONENTWISE)) {
        const ir_type *widest = first;
        if (!first->components)
            return first;
        for (unsigned i = 0; i < count; i++)
            if (operands[i]->type->components > widest->components)
                widest = operands[i]->type;
        enum ir_kind kind = ir_op_has_trait(op, IR_TRAIT_PREDICATE) ? IR_BOOL : first->kind;
        return ir_get_type(module, kind, first->bits, widest->rows, widest->columns);
    }
    switch (op) {
    case IR_ANY:
    case IR_ALL:
    case IR_DOT:
    case IR_LENGTH:
    case IR_DISTANCE:
    case IR_DETERMINANT: return ir_resize_type(module, first, 1);
    case IR_MAT_VEC: return ir_resize_type(module, first, first->rows);
    case IR_VEC_MAT: return ir_resize_type(module, first, last->columns);
    case IR_MAT_MAT: return ir_get_type(module, IR_FLOAT, first->bits, first->rows, last->columns);
    case IR_OUTER: return ir_get_type(module, IR_FLOAT, first->bits, first->rows, last->rows);
    case IR_TRANSPOSE: return ir_get_type(module, IR_FLOAT, first->bits, first->columns, first->rows);
    default: return first;
    }
}

ir_value *ir_build(ir_builder *b, enum ir_op op, const ir_type *type, ir_value *const *operands,
                   unsigned count)
{
    return emit_pattern(b, (ir_value){.op = op, .type = type}, operands, count);
}

ir_value *ir_op(ir_builder *b, enum ir_op op, ir_value *const *operands, unsigned count)
{
    return ir_build(b, op, infer_type(b->module, op, operands, count), operands, count);
}

ir_value *ir_op1(ir_builder *b, enum ir_op op, ir_value *x)
{
    return ir_op(b, op, &x, 1);
}

ir_value *ir_op2(ir_builder *b, enum ir_op op, ir_value *x, ir_value *y)
{
    return ir_op(b, op, (ir_value *[]){x, y}, 2);
}

ir_value *ir_op3(ir_builder *b, enum ir_op op, ir_value *x, ir_value *y, ir_value *z)
{
    return ir_op(b, op, (ir_value *[]){x, y, z}, 3);
}

ir_value *ir_rebuild(ir_builder *b, const ir_value *original, const ir_type *type, ir_value *const *operands)
{
    if (original->op == IR_CONSTANT)
        return ir_constant(b->module, type, original->constant);
    /* Copying one pointer of the payload union copies all of it. */
    static_assert(sizeof original->texture <= sizeof original->opaque);
    ir_value pattern = {
        .op = original->op, .type = type, .index = original->index, .opaque = original->opaque};
    if (original->op == IR_COMPOSE) {
        struct ir_component components[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < type->components; i++)
            components[i] =
                (struct ir_component){operands[original->swizzle[i].operand], original->swizzle[i].component};
        return ir_compose(b, type, components);
    }
    ir_builder builder = *b;
    builder.nonuniform |= original->nonuniform;
    return emit_pattern(&builder, pattern, operands, original->operand_count);
}

ir_value *ir_part(ir_builder *b, ir_value *value, unsigned index)
{
    const ir_type *type = ir_get_part_type(b->module, value->type, index);
    if (!value->type->components)
        return emit_pattern(b, (ir_value){.op = IR_MEMBER, .type = type, .index = index}, &value, 1);
    if (index >= value->type->components / type->components)
        return ir_undefined(b->module, type);
    return ir_slice(b, value, index * type->components, type->components);
}

ir_value *ir_address(ir_builder *b, ir_variable *variable, ir_value *const *indices, unsigned count)
{
    const ir_type *type = variable->type;
    ir_value *buffer[IR_MAX_COMPONENTS];
    ir_value **operands = count <= COUNT_OF(buffer) ? buffer : arena_new(b->module->arena, ir_value *, count);
    for (unsigned i = 0; i < count; i++) {
        ir_value *index = ir_resolve(indices[i]);
        bool is_constant = index->op == IR_CONSTANT;
        if (type->kind == IR_STRUCT && !is_constant)
            arena_fail(b->module->arena, "a struct has a dynamic index");
        type = ir_get_part_type(b->module, type, is_constant ? (unsigned)index->constant->i : 0);
        /* Constant indices are always int, so that equal addresses are merged. */
        operands[i] = is_constant ? ir_int(b->module, index->constant->i) : index;
    }
    return emit_pattern(b, (ir_value){.op = IR_ADDRESS, .type = type, .variable = variable}, operands, count);
}

ir_value *ir_address_index(ir_builder *b, ir_value *address, ir_value *index)
{
    address = ir_resolve(address);
    ir_value **indices = arena_new(b->module->arena, ir_value *, address->operand_count + 1);
    for (unsigned i = 0; i < address->operand_count; i++)
        indices[i] = address->operands[i];
    indices[address->operand_count] = index;
    ir_builder builder = *b;
    builder.nonuniform |= address->nonuniform;
    return ir_address(&builder, address->variable, indices, address->operand_count + 1);
}

ir_value *ir_load(ir_builder *b, ir_value *address)
{
    ir_builder builder = *b;
    builder.precision = address->precision;
    builder.nonuniform |= address->nonuniform && address->type->kind == IR_HANDLE;
    return ir_build(&builder, address->variable->read_only ? IR_READ : IR_LOAD, address->type, &address, 1);
}

ir_value *ir_store(ir_builder *b, ir_value *address, ir_value *value)
{
    return ir_build(b, IR_STORE, b->module->types->void_type, (ir_value *[]){address, value}, 2);
}

struct ir_texture ir_unpack_texture(const ir_value *value)
{
    struct ir_texture texture = {.kind = value->texture.kind, .projective = value->texture.projective};
    for (int part = 0; part < IR_TEXTURE_PART_COUNT; part++)
        texture.parts[part] = ir_get_texture_part(value, part);
    return texture;
}

ir_value *ir_texture(ir_builder *b, const ir_type *type, const struct ir_texture *texture)
{
    ir_value pattern = {.op = IR_TEXTURE, .type = type, .texture = {texture->kind, 0, texture->projective}};
    ir_value *operands[IR_TEXTURE_PART_COUNT];
    unsigned count = 0;
    for (unsigned part = 0; part < IR_TEXTURE_PART_COUNT; part++)
        if (texture->parts[part]) {
            pattern.texture.parts |= 1u << part;
            operands[count++] = texture->parts[part];
        }
    return emit_pattern(b, pattern, operands, count);
}

ir_value *ir_opaque(ir_builder *b, enum ir_op op, const ir_type *type, const struct ir_opaque *instruction,
                    ir_value *const *operands, unsigned count)
{
    ir_value pattern = {.op = op, .type = type};
    pattern.opaque = arena_copy(b->module->arena, instruction, sizeof *instruction);
    return emit_pattern(b, pattern, operands, count);
}
