#include "passes/ir/internal.h"

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define X(name, printed, operand_count, traits, ...) {printed, operand_count, traits, {__VA_ARGS__}},
    IR_OPS(X)
#undef X
};

const uint32_t ir_image_operand_masks[IR_TEXTURE_PART_COUNT] = {
    [IR_BIAS] = SpvImageOperandsBiasMask,
    [IR_LOD] = SpvImageOperandsLodMask,
    [IR_GRADIENT_X] = SpvImageOperandsGradMask,
    [IR_GRADIENT_Y] = SpvImageOperandsGradMask,
    [IR_CONST_OFFSET] = SpvImageOperandsConstOffsetMask,
    [IR_OFFSET] = SpvImageOperandsOffsetMask,
    [IR_CONST_OFFSETS] = SpvImageOperandsConstOffsetsMask,
    [IR_SAMPLE_INDEX] = SpvImageOperandsSampleMask,
    [IR_MIN_LOD] = SpvImageOperandsMinLodMask,
};

ir_type *ir_new_type(ir_module *module, enum ir_kind kind)
{
    ir_type *type = arena_new(module->types->arena, ir_type, 1);
    type->kind = kind;
    type->id = module->types->count++;
    return type;
}

const ir_type *ir_get_type(ir_module *module, enum ir_kind kind, unsigned bits, unsigned rows,
                           unsigned columns)
{
    if (kind == IR_BOOL)
        bits = 32;
    if ((unsigned)kind >= IR_NUMERIC_KIND_COUNT || rows - 1 > 3 || columns - 1 > 3 || bits < 8 || bits > 64 ||
        (bits & (bits - 1)))
        arena_fail(module->arena, "unsupported numeric type: %u by %u components of %u bits", rows, columns,
                   bits);
    const ir_type **slot = &module->types->numeric[kind][__builtin_ctz(bits) - 3][columns - 1][rows - 1];
    if (!*slot) {
        ir_type *type = ir_new_type(module, kind);
        type->bits = (uint8_t)bits;
        type->rows = (uint8_t)rows;
        type->columns = (uint8_t)columns;
        type->components = (uint8_t)(rows * columns);
        *slot = type;
    }
    return *slot;
}

const ir_type *ir_get_vector_type(ir_module *module, enum ir_kind kind, unsigned rows)
{
    return ir_get_type(module, kind, 32, rows, 1);
}

const ir_type *ir_resize_type(ir_module *module, const ir_type *type, unsigned rows)
{
    return ir_get_type(module, type->kind, type->bits, rows, 1);
}

const ir_type *ir_get_part_type(ir_module *module, const ir_type *type, unsigned index)
{
    if (type->kind == IR_ARRAY)
        return type->element;
    if (type->kind != IR_STRUCT)
        return ir_resize_type(module, type, type->columns > 1 ? type->rows : 1);
    if (index >= type->length)
        arena_fail(module->arena, "a struct has no member %u", index);
    return type->members[index].type;
}

unsigned ir_count_parts(const ir_type *type)
{
    return ir_is_aggregate(type) ? type->length : type->columns > 1 ? type->columns : type->rows;
}

unsigned ir_count_components(const ir_type *type)
{
    uint64_t components = type->kind == IR_ARRAY ? (uint64_t)type->length * ir_count_components(type->element)
                                                 : type->components;
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        components += ir_count_components(type->members[i].type);
    return (unsigned)MIN(components, UINT32_MAX);
}

const ir_type *ir_get_image_type(const ir_type *type)
{
    return type->opcode == SpvOpTypeSampledImage ? type->element : type;
}

const struct ir_decoration *ir_find_decoration(const ir_decorations *list, int member, SpvDecoration kind)
{
    array_each (decoration, list)
        if (decoration->member == member && decoration->kind == kind)
            return decoration;
    return nullptr;
}

int64_t ir_get_decoration(const ir_decorations *list, int member, SpvDecoration kind)
{
    const struct ir_decoration *found = ir_find_decoration(list, member, kind);
    return found && found->word_count ? (int64_t)found->words[0] : -1;
}

void ir_set_decoration(ir_module *module, ir_decorations *list, int member, SpvDecoration kind, int64_t word)
{
    uint32_t literal = (uint32_t)word;
    ir_remove_decoration(list, member, kind);
    array_push(module->arena, list,
               (struct ir_decoration){member, kind, false,
                                      arena_copy(module->arena, &literal, sizeof literal), word >= 0});
}

void ir_remove_decoration(ir_decorations *list, int member, SpvDecoration kind)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].member != member || list->items[i].kind != kind)
            list->items[kept++] = list->items[i];
    list->count = kept;
}
