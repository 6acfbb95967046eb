#include "passes/ir/block_layout.h"

#include <string.h>

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static const ir_type *lay_out_struct(const struct block_layout_rules *rules, const ir_type *type,
                                     bool row_major, struct type_extent *extent)
{
    ir_module *module = rules->module;
    ir_type *copy = ir_new_type(module, IR_STRUCT);
    copy->name = type->name && !strncmp(type->name, "gl_", 3) ? type->name + 3 : type->name;
    copy->length = type->length;
    copy->members = arena_copy(module->arena, type->members, type->length * sizeof *type->members);
    uint32_t offset = 0;
    for (int i = 0; i < (int)type->length; i++) {
        struct type_extent member;
        bool is_row_major = row_major || ir_find_decoration(&type->decorations, i, SpvDecorationRowMajor);
        const ir_type *element = ir_strip_arrays(type->members[i].type);
        if (element->kind == IR_HANDLE)
            arena_fail(module->arena, "the target does not support sampler '%s' as a struct member",
                       type->members[i].name);
        copy->members[i].type = lay_out_type(rules, type->members[i].type, is_row_major, &member);
        offset = round_up(offset, member.alignment);
        if (!rules->allows_straddling && offset % REGISTER_BYTES + member.size > REGISTER_BYTES)
            offset = round_up(offset, REGISTER_BYTES);
        ir_set_decoration(module, &copy->decorations, i, SpvDecorationOffset, offset);
        offset += member.size;
        if (element->columns > 1) {
            ir_set_decoration(module, &copy->decorations, i,
                              is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor, -1);
            ir_set_decoration(module, &copy->decorations, i, SpvDecorationMatrixStride, REGISTER_BYTES);
        }
    }
    if (is_block(type))
        ir_set_decoration(module, &copy->decorations, IR_NO_MEMBER, SpvDecorationBlock, -1);
    *extent = (struct type_extent){round_up(offset, REGISTER_BYTES), REGISTER_BYTES};
    return copy;
}

/* Returns the extent of `count` parts that each start a register. Direct3D does not pad the last one. */
static struct type_extent get_array_extent(const struct block_layout_rules *rules, uint32_t count,
                                           uint32_t part_size)
{
    uint32_t stride = round_up(part_size, REGISTER_BYTES);
    return (struct type_extent){stride * (count - 1) + (rules->direct3d ? part_size : stride),
                                REGISTER_BYTES};
}

const ir_type *lay_out_type(const struct block_layout_rules *rules, const ir_type *type, bool row_major,
                            struct type_extent *extent)
{
    if (type->kind == IR_STRUCT)
        return lay_out_struct(rules, type, row_major, extent);
    if (type->bits == 64 || (type->kind == IR_ARRAY && !type->length))
        arena_fail(rules->module->arena,
                   "cannot compute the layout of a uniform with 64-bit numbers or no fixed length");
    if (type->kind == IR_ARRAY) {
        ir_type *copy = ir_new_type(rules->module, IR_ARRAY);
        copy->element = lay_out_type(rules, type->element, row_major, extent);
        copy->length = type->length;
        struct type_extent stride = *extent;
        if (rules->spirv_cross_strides)
            lay_out_type(&(struct block_layout_rules){rules->module, true, false, true}, type->element,
                         row_major, &stride);
        if (!is_block(type))
            ir_set_decoration(rules->module, &copy->decorations, IR_NO_MEMBER, SpvDecorationArrayStride,
                              round_up(stride.size, REGISTER_BYTES));
        *extent = get_array_extent(rules, type->length, extent->size);
        return copy;
    }
    if (type->columns > 1)
        *extent = row_major ? get_array_extent(rules, type->rows, 4u * type->columns)
                            : get_array_extent(rules, type->columns, 4u * type->rows);
    else
        *extent = (struct type_extent){4u * type->rows,
                                       rules->direct3d ? 4 : 4u * (type->rows == 3 ? 4 : type->rows)};
    return type->kind == IR_BOOL ? ir_get_vector_type(rules->module, IR_UINT, type->rows) : type;
}
