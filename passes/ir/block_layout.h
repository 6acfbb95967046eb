/* Offsets and strides of uniform blocks. */
#ifndef SHADERHONE_BLOCK_LAYOUT_H
#define SHADERHONE_BLOCK_LAYOUT_H

#include "passes/ir/ir.h"

enum { REGISTER_BYTES = 16 };

struct type_extent {
    uint32_t size, alignment;
};

/* The layout rules: std140, or Direct3D's packing of constant buffers. */
struct block_layout_rules {
    ir_module *module;
    bool direct3d;
    /* SPIRV-Cross computes the size of a struct as if members could straddle registers, and rejects any other
     * array stride. HLSL declares no strides, so this flag can give it the strides that it expects. */
    bool spirv_cross_strides;
    bool allows_straddling;
};

static inline bool is_block(const ir_type *type)
{
    const ir_decorations *list = &ir_strip_arrays(type)->decorations;
    return ir_find_decoration(list, IR_NO_MEMBER, SpvDecorationBlock) ||
           ir_find_decoration(list, IR_NO_MEMBER, SpvDecorationBufferBlock);
}

/* Returns a copy of `type` with offsets and strides, and with uint for bool. Fills `extent`. */
const ir_type *lay_out_type(const struct block_layout_rules *rules, const ir_type *type, bool row_major,
                            struct type_extent *extent);

#endif
