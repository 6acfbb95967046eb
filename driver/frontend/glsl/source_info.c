/* Provides the facts about a GLSL shader that passes need and that its SPIR-V lacks. */
#include "driver/frontend/glsl/shader.h"

static bool variant_uses_name(const struct glsl_variant *variant, const char *name)
{
    const struct symbol *symbol = map_get(&variant->unit.symbols, name, strlen(name));
    struct lowered view = {.glsl = &(struct glsl_shader){.globals = variant->globals}};
    return symbol && (symbol->macro || glsl_declares_name(&view, name));
}

static bool uses_name(const void *data, const char *name)
{
    const struct lowered *lowered = data;
    const struct glsl_shader *shader = lowered->glsl;
    /* This call fills shader->variants. */
    glsl_get_condition(lowered);
    for (unsigned variant = 0; variant < VARIANT_COUNT; variant++)
        if (shader->same_code >> variant & 1 && variant_uses_name(&shader->variants[variant], name))
            return true;
    return false;
}

static bool is_external_sampler_type(const struct token *word)
{
    return token_is_in(word, "samplerExternalOES __samplerExternal2DY2YEXT");
}

static const struct map *find_std140_blocks(const struct glsl_globals *globals)
{
    struct map *names = arena_copy(globals->arena, &(struct map){.arena = globals->arena}, sizeof *names);
    bool default_is_std140 = false;
    array_each (item, &globals->items) {
        if (!item_find_qualifier(item, "uniform"))
            continue;
        bool is_std140 = item_find_qualifier(item, "std140") ||
                         (default_is_std140 && !item_find_qualifier(item, "shared packed std430 scalar"));
        if (item->kind == ITEM_QUALIFIER)
            default_is_std140 = is_std140;
        else if (item->is_block && item->tag && is_std140)
            *map_get_slot(names, item->tag->text, item->tag->length) = names;
    }
    return names;
}

const struct source_info *describe_glsl_source(const struct lowered *lowered)
{
    bool may_have_external_samplers = glsl_enables_extension(lowered, "GL_OES_EGL_image_external") ||
                                      glsl_enables_extension(lowered, "GL_OES_EGL_image_external_essl3") ||
                                      glsl_enables_extension(lowered, "GL_EXT_YUV_target");
    struct source_info info = {
        .uses_name = uses_name,
        .data = lowered,
        .external_samplers = may_have_external_samplers
                                 ? lowered_find_declared_names(lowered, is_external_sampler_type)
                                 : nullptr,
        .std140_blocks = find_std140_blocks(&lowered->glsl->globals),
    };
    return arena_copy(lowered->sources.arena, &info, sizeof info);
}
