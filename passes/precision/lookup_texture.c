/* Declares a lookup texture in the shader and in the host plan. */
#include "passes/precision/internal.h"
#include "passes/program/host_plan.h"
#include "passes/program/host_resources.h"
#include "passes/support/text.h"

enum { TEXTURE_UNITS = 16 }; /* the minimum per stage in GL 3, ES 3 and Vulkan */

static uint64_t count_handles(const ir_type *type)
{
    uint64_t count = type->kind == IR_HANDLE;
    if (type->kind == IR_ARRAY)
        return MIN(count_handles(type->element) * (type->length ? type->length : TEXTURE_UNITS),
                   TEXTURE_UNITS);
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        count += count_handles(type->members[i].type);
    return count;
}

static const ir_type *create_sampler_type(ir_module *module)
{
    static const uint32_t plain_2d[] = {SpvDim2D, 0, 0, 0, 1, SpvImageFormatUnknown};
    ir_type *image = ir_new_type(module, IR_HANDLE), *sampled = ir_new_type(module, IR_HANDLE);
    image->opcode = SpvOpTypeImage;
    image->element = ir_get_vector_type(module, IR_FLOAT, 1);
    image->words = plain_2d;
    image->word_count = COUNT_OF(plain_2d);
    sampled->opcode = SpvOpTypeSampledImage;
    sampled->element = image;
    return sampled;
}

ir_variable *add_lookup_texture(struct program *program, ir_module *module, const float (*texels)[4],
                                unsigned width)
{
    struct arena *arena = program->arena;
    uint64_t units = 0;
    /* In GL 3.0 the limit applies to all stages together. */
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const ir_module *counted = stage == module->stage           ? module
                                   : module->dialect.version == 130 ? program->stages[stage].module
                                                                    : nullptr;
        for (size_t i = 0; counted && i < counted->variables.count; i++)
            units += count_handles(counted->variables.items[i]->type);
    }
    if (!program->options->host || !dialect_has_version(&module->dialect, 130, 300, 0) ||
        units >= TEXTURE_UNITS)
        return nullptr;
    if (!program->host)
        program->host = arena_new(arena, struct host_plan, 1);

    const char *suffix = arena_printf(arena, "_%zu", program->host->textures.count);
    struct host_texture texture = {.name = choose_free_name(program, "lookup", module->stage, suffix),
                                   .stage = module->stage,
                                   .width = width,
                                   .texels = arena_copy(arena, texels, width * sizeof(*texels)),
                                   .has_binding = uses_block(module)};
    ir_variable *variable =
        add_uniform(module, texture.name, create_sampler_type(module), SpvStorageClassUniformConstant);
    if (texture.has_binding) {
        texture.set = program->options->host_set;
        texture.binding = find_free_binding(program, module);
        ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationDescriptorSet,
                          texture.set);
        ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationBinding,
                          texture.binding);
    }
    array_push(arena, &program->host->textures, texture);
    return variable;
}
