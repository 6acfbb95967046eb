/* Writes IR_TEXTURE as a SPIR-V image instruction. */
#include "passes/ir/write/writer.h"
#include "passes/support/text.h"

static SpvOp get_texture_opcode(const struct ir_texture *texture)
{
    bool compares = texture->parts[IR_COMPARE],
         has_lod = texture->parts[IR_LOD] || texture->parts[IR_GRADIENT_X];
    switch (texture->kind) {
    case IR_SAMPLE: return SpvOpImageSampleImplicitLod + 4 * texture->projective + 2 * compares + has_lod;
    case IR_FETCH: return SpvOpImageFetch;
    case IR_GATHER: return compares ? SpvOpImageDrefGather : SpvOpImageGather;
    case IR_IMAGE_READ: return SpvOpImageRead;
    case IR_IMAGE_WRITE: return SpvOpImageWrite;
    default: return has_lod ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize;
    }
}

/* Writes HLSL's GetDimensions(). Cross's helper supports only textures of four plain components. */
static spirv_value write_dimensions(ir_writer *writer, const ir_value *value,
                                    const struct ir_texture *texture)
{
    const ir_type *image = ir_get_image_type(texture->parts[IR_IMAGE]->type),
                  *uvec4 = ir_get_vector_type(writer->module, IR_UINT, 4);
    ir_value *lod = texture->parts[IR_LOD];
    bool is_multisampled = image->words[IR_IMAGE_MULTISAMPLED];
    unsigned rows = value->type->rows;
    uint32_t variable = write_local(writer, uvec4, "size", IR_HIGH);
    WRITE_VOID_OP(writer, SpvOpStore, variable, write_components(writer, uvec4, (ir_scalar[4]){}));

    const ir_type *types[] = {texture->parts[IR_IMAGE]->type, uvec4, lod ? lod->type : nullptr};
    uint32_t arguments[3] = {write_use(writer, texture->parts[IR_IMAGE]).id};
    arguments[2] = lod ? write_use(writer, lod).id : 0;
    arguments[1] = write_op(writer, SpvOpLoad, uvec4, &variable, 1);
    const char *pattern = arena_printf(writer->arena, "$0.GetDimensions(%s$1.x%s%s%s)", lod ? "$2, " : "",
                                       rows > 1 ? ", $1.y" : "", rows > 2 ? ", $1.z" : "",
                                       lod || is_multisampled ? ", $1.w" : "");
    write_builtin_call(writer, pattern, nullptr, types, arguments, lod ? 3 : 2);

    const ir_type *size = ir_get_vector_type(writer->module, IR_UINT, rows);
    uint32_t id = write_shuffle(writer, write_op(writer, SpvOpLoad, uvec4, &variable, 1), size,
                                (uint32_t[]){0, 1, 2, 3});
    return (spirv_value){size == value->type ? id : write_op(writer, SpvOpBitcast, value->type, &id, 1),
                         RANK_HIGH};
}

/* Avoids the dead components of `id`, since an HLSL texture may have fewer than SPIR-V's four. */
static uint32_t swizzle_live_components(ir_writer *writer, const ir_value *value, uint32_t id)
{
    uint32_t last = 0;
    ir_each_component (component, value->live)
        last = component;
    if (last == 3 || (get_plan(writer, value)->placement == PLACEMENT_INLINE && value->user_count == 1 &&
                      value->users[0]->op == IR_COMPOSE))
        return id;
    return write_shuffle(writer, id, value->type, (uint32_t[]){0, MIN(1, last), MIN(2, last), last});
}

/* Cross would add a LOD, which a rectangle texture does not take. */
static spirv_value write_rectangle_fetch(ir_writer *writer, const ir_value *value,
                                         const struct ir_texture *texture)
{
    if (!writer->code_only)
        arena_fail(writer->arena, "SPIRV-Cross misprints texelFetch() on a sampler2DRect");
    /* Cross omits an image without a sampler from a call. */
    ir_value *image = texture->parts[IR_IMAGE], *offset = texture->parts[IR_CONST_OFFSET];
    if (is_pure_opaque(image, SpvOpImage))
        image = ir_get_operand(image, 0);
    const ir_type *vector = texture->parts[IR_COORDINATE]->type, *types[] = {image->type, vector, vector};
    uint32_t arguments[3] = {write_use(writer, image).id};
    arguments[1] = write_use(writer, texture->parts[IR_COORDINATE]).id;
    arguments[2] = offset ? write_use(writer, offset).id : 0;
    return (spirv_value){write_builtin_call(writer, offset ? "texelFetchOffset" : "texelFetch", value->type,
                                            types, arguments, offset ? 3 : 2),
                         RANK_LOW};
}

spirv_value write_texture(ir_writer *writer, const ir_value *value)
{
    struct ir_texture texture = ir_unpack_texture(value);
    const ir_type *image = texture.parts[IR_IMAGE]->type;
    const uint32_t *shape = ir_get_image_type(image)->words;
    bool is_glsl = writer->for_source && !writer->hlsl;
    if (is_glsl && texture.parts[IR_COMPARE] && shape[IR_IMAGE_DIM] == SpvDim1D && !shape[IR_IMAGE_ARRAYED] &&
        !texture.projective)
        arena_fail(writer->arena, "SPIRV-Cross misprints lookups in a sampler1DShadow");
    if (writer->hlsl && (texture.parts[IR_CONST_OFFSETS] ||
                         (texture.parts[IR_SAMPLE_INDEX] && texture.parts[IR_CONST_OFFSET])))
        arena_fail(writer->arena, "SPIRV-Cross misprints the offsets of this lookup in HLSL");
    if (is_glsl && texture.kind == IR_FETCH && shape[IR_IMAGE_DIM] == SpvDimRect)
        return write_rectangle_fetch(writer, value, &texture);
    bool hlsl_code = writer->code_only && writer->hlsl;
    if (hlsl_code && texture.kind == IR_TEXTURE_SIZE)
        return write_dimensions(writer, value, &texture);
    uint32_t words[IR_TEXTURE_PART_COUNT + 1] = {};
    size_t count = 0, mask_index = 0;
    for (unsigned part = 0; part < IR_TEXTURE_PART_COUNT; part++) {
        if (!texture.parts[part])
            continue;
        if (ir_image_operand_masks[part] && texture.kind != IR_TEXTURE_SIZE) {
            if (!mask_index)
                mask_index = count++;
            words[mask_index] |= ir_image_operand_masks[part];
        }
        words[count++] = write_use(writer, texture.parts[part]).id;
    }
    if (texture.kind != IR_SAMPLE && texture.kind != IR_GATHER && image->opcode == SpvOpTypeSampledImage)
        words[0] = write_op(writer, SpvOpImage, image->element, WORDS(words[0]));

    if (texture.parts[IR_OFFSET] || texture.parts[IR_CONST_OFFSETS])
        write_capability(writer, SpvCapabilityImageGatherExtended);
    if (texture.kind == IR_TEXTURE_SIZE)
        write_capability(writer, SpvCapabilityImageQuery);
    if (texture.kind == IR_IMAGE_WRITE) {
        write_words(writer, &writer->code, SpvOpImageWrite, words, count);
        return (spirv_value){};
    }
    /* A texel has its sampler's precision, and a RelaxedPrecision sampler is lowp by default. */
    const ir_variable *sampler = ir_get_variable(value);
    bool relaxed = texture.kind != IR_TEXTURE_SIZE &&
                   (!sampler || sampler->type->kind == IR_STRUCT || sampler->precision != IR_HIGH);
    uint32_t id = write_op(writer, get_texture_opcode(&texture), value->type, words, count);
    if (hlsl_code && value->type->components == 4)
        id = swizzle_live_components(writer, value, id);
    relaxed |= hlsl_code && sampler && may_be_narrower(writer, sampler->name, sampler->precision);
    return (spirv_value){id, relaxed ? RANK_LOW : RANK_HIGH};
}
