/* Assigns bindings. Vulkan numbers all resources of a set together, while GL and Direct3D number each kind
 * separately, with different kinds. A binding stays unless it is missing or collides. */
#include "driver/backend/translate/translator.h"

enum { MAX_ELEMENTS = 4096 };

struct binding_key {
    uint32_t kind, set, binding;
};

static bool is_resource(const ir_variable *variable)
{
    bool in_block =
        variable->storage == SpvStorageClassUniform || variable->storage == SpvStorageClassStorageBuffer;
    return !variable->removed && (in_block ? is_block(variable->type)
                                           : variable->storage == SpvStorageClassUniformConstant &&
                                                 ir_strip_arrays(variable->type)->kind == IR_HANDLE);
}

/* Returns Direct3D's register letter, `i` for a GL image, `c` for a combined sampler, or 0 for Vulkan. */
static char get_register_kind(const struct shader_translator *translator, const ir_variable *variable)
{
    enum { SAMPLED_WORD = 4, STORAGE_IMAGE = 2 };
    const ir_type *type = ir_strip_arrays(variable->type);
    if (translator->target.api == API_VULKAN)
        return 0;
    bool to_gl = is_gl(&translator->target);
    if (type->kind == IR_STRUCT && variable->storage == SpvStorageClassUniform &&
        HAS_DECORATION(type, SpvDecorationBlock))
        return 'b';
    if (type->kind == IR_STRUCT)
        return variable->read_only && !to_gl ? 't' : 'u';
    if (type->opcode == SpvOpTypeSampler)
        return 's';
    if (type->opcode == SpvOpTypeImage && type->words[SAMPLED_WORD] == STORAGE_IMAGE)
        return to_gl ? 'i' : 'u';
    return type->opcode == SpvOpTypeSampledImage && !to_gl ? 'c' : 't';
}

/* Returns whether the bindings of `variable` from `key` on are free. With `reserve`, marks them as used. */
static bool check_bindings(struct shader_translator *translator, const ir_variable *variable,
                           struct binding_key key, bool reserve)
{
    if (key.kind == 'c')
        return check_bindings(translator, variable, (struct binding_key){'t', key.set, key.binding},
                              reserve) &&
               check_bindings(translator, variable, (struct binding_key){'s', key.set, key.binding}, reserve);
    uint32_t count =
        key.kind && variable->type->kind == IR_ARRAY ? MIN(MAX(variable->type->length, 1), MAX_ELEMENTS) : 1;
    for (; count--; key.binding++) {
        if (reserve)
            *map_get_slot(&translator->used_bindings, &key, sizeof key) = translator;
        else if (map_get(&translator->used_bindings, &key, sizeof key))
            return false;
    }
    return true;
}

static void report_binding(struct shader_translator *translator, const ir_variable *variable,
                           struct binding_key key)
{
    const char *name = get_public_name(variable);
    if (translator->target.api == API_VULKAN)
        add_translation_note(translator, "'%s' is at set %u, binding %u", name, key.set, key.binding);
    else if (key.kind == 'c' && translator->target.version >= 40)
        add_translation_note(translator, "'%s' is at register t%u, and its sampler '_%s_sampler' at s%u",
                             name, key.binding, name, key.binding);
    else if (translator->target.api == API_DIRECT3D)
        add_translation_note(translator, "'%s' is at register %c%u", name,
                             key.kind == 'c' ? 's' : (char)key.kind, key.binding);
    else if (dialect_has_version(&translator->target, 420, 310, 0) && key.kind != 's')
        add_translation_note(translator, "'%s' is at binding %u", name, key.binding);
}

static void bind_resource(struct shader_translator *translator, ir_variable *variable, bool is_first_pass)
{
    ir_module *module = translator->module;
    bool has_sets = translator->target.api == API_VULKAN ||
                    (translator->target.api == API_DIRECT3D && translator->target.version >= 51);
    int64_t set = GET_DECORATION(variable, SpvDecorationDescriptorSet);
    int64_t binding = GET_DECORATION(variable, SpvDecorationBinding);
    struct binding_key key = {(uint32_t)get_register_kind(translator, variable),
                              has_sets ? (uint32_t)MAX(set, 0) : 0, (uint32_t)MAX(binding, 0)};
    /* Stages share a resource if they give it the same binding, or else the same name. */
    bool by_binding = binding >= 0 && module->dialect.api == API_VULKAN;
    const char *identity =
        by_binding
            ? arena_printf(translator->arena, "%u %d %d", key.kind, (int)set, (int)binding)
            : arena_printf(translator->arena, "%u %s %d", key.kind, get_public_name(variable), (int)binding);
    void **assigned = map_get_slot(&translator->resource_bindings, identity, strlen(identity));
    if (!*assigned && is_first_pass && (binding < 0 || !check_bindings(translator, variable, key, false)))
        return;
    if (!*assigned) {
        for (key.binding *= is_first_pass; !check_bindings(translator, variable, key, false);)
            key.binding++;
        check_bindings(translator, variable, key, true);
        *assigned = arena_copy(translator->arena, &key, sizeof key);
    }
    if (is_first_pass)
        return;
    key = *(struct binding_key *)*assigned;
    ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationDescriptorSet, key.set);
    ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationBinding, key.binding);
    if (key.binding != binding || (set > 0 && !has_sets) || key.kind == 'c')
        report_binding(translator, variable, key);
}

void reserve_bindings(struct shader_translator *translator)
{
    array_each (variable, &translator->module->variables)
        if (is_resource(*variable))
            bind_resource(translator, *variable, true);
}

void assign_bindings(struct shader_translator *translator)
{
    array_each (variable, &translator->module->variables)
        if (is_resource(*variable))
            bind_resource(translator, *variable, false);
}
