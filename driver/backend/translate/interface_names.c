/* Chooses the names of a translation's interface. Each depends only on the whole program, so that its stages
 * agree.
 *
 * GL links uniforms by name. Two stages may use one name for different resources if the source's API links by
 * binding, or if the name belonged to a block instance that the target turns into a struct. */
#include "driver/backend/translate/translator.h"
#include "passes/ir/reserved_names.h"
#include "passes/program/host_plan.h"

static void add_type_names(struct map *names, const ir_type *type)
{
    type = ir_strip_arrays(type);
    name_set_add(names, type->name ? type->name : "");
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++) {
        name_set_add(names, type->members[i].name ? type->members[i].name : "");
        add_type_names(names, type->members[i].type);
    }
}

/* SPIRV-Cross's HLSL declares some names itself. */
static bool is_legal_name(const struct dialect *target, const char *name)
{
    struct token word = {.text = name, .length = (uint32_t)strlen(name)};
    bool is_generated = target->api == API_DIRECT3D &&
                        (token_is_in(&word, "stage_input stage_output vert_main frag_main comp_main") ||
                         token_starts_with(&word, "SPIRV_Cross_"));
    return !is_generated && classify_name(target, name) == NAME_FREE;
}

/* Returns `preferred`, or else a legal form of it with a numeric suffix. */
static const char *make_unused_name(const struct shader_translator *translator, const char *preferred)
{
    struct arena *arena = translator->arena;
    const char *name = preferred;
    for (unsigned suffix = 1;
         !is_legal_name(&translator->target, name) || name_set_has(&translator->used_names, name); suffix++)
        name = arena_printf(arena, "%s_%u", code_make_identifier(arena, preferred), suffix);
    return name;
}

/* SPIRV-Cross knows only some reserved words. It prefixes those with an underscore, as this function does. */
static const char *make_legal_name(const struct shader_translator *translator, const char *name)
{
    if (is_legal_name(&translator->target, name))
        return name;
    return make_unused_name(translator, arena_printf(translator->arena, "_%s", name));
}

static bool is_uniform_variable(const ir_variable *variable)
{
    return !variable->removed && (variable->storage == SpvStorageClassUniform ||
                                  variable->storage == SpvStorageClassUniformConstant ||
                                  variable->storage == SpvStorageClassPushConstant ||
                                  variable->storage == SpvStorageClassStorageBuffer);
}

/* Returns whether SPIRV-Cross declares this block as a uniform of a struct type. */
static bool becomes_struct(const struct dialect *target, const ir_variable *variable)
{
    return is_gl(target) && is_block(variable->type) && !ir_is_storage_buffer(variable) &&
           (variable->storage == SpvStorageClassPushConstant || !dialect_has_version(target, 140, 300, 0));
}

static const char *get_block_name(const ir_variable *variable)
{
    const char *name = is_block(variable->type) ? ir_strip_arrays(variable->type)->name : nullptr;
    return name ? name : "";
}

static bool is_same_resource(const struct shader_translator *translator, const ir_variable *a,
                             const ir_variable *b)
{
    if (strcmp(get_block_name(a), get_block_name(b)) != 0)
        return false;
    /* GL already requires the stages to agree on the types. */
    const struct dialect *source = &translator->request->lowered->dialect;
    return is_gl(source) || (have_same_type(a->type, b->type) && !*a->name == !*b->name &&
                             (source->api == API_DIRECT3D || GET_DECORATION(a, SpvDecorationBinding) ==
                                                                 GET_DECORATION(b, SpvDecorationBinding)));
}

/* Returns the name by which GL links `variable`. */
static const char *get_link_name(const struct dialect *target, const ir_variable *variable)
{
    bool is_named_struct = becomes_struct(target, variable) && *variable->name;
    return *get_block_name(variable) && !is_named_struct ? get_block_name(variable) : variable->name;
}

static bool has_global_member(const ir_variable *variable, const char *name)
{
    const ir_type *type = variable->type;
    for (uint32_t i = 0; !*variable->name && type->kind == IR_STRUCT && i < type->length; i++)
        if (type->members[i].name && !strcmp(type->members[i].name, name))
            return true;
    return false;
}

enum { COLLIDING_NAME = 1, COLLIDING_MEMBER = 2 };

/* Returns the COLLIDING_ bits for the uniform `variable` and the other resources of earlier stages. */
static unsigned find_collisions(const struct shader_translator *translator, const ir_variable *variable)
{
    unsigned collisions = 0;
    const ir_type *type = variable->type;
    for (enum stage stage = 0; stage < translator->module->stage && is_gl(&translator->target); stage++) {
        for (size_t i = 0; translator->modules[stage] && i < translator->modules[stage]->variables.count;
             i++) {
            const ir_variable *other = translator->modules[stage]->variables.items[i];
            if (!is_uniform_variable(other) || is_same_resource(translator, variable, other))
                continue;
            if (!strcmp(get_link_name(&translator->target, variable),
                        get_link_name(&translator->target, other)))
                collisions |= COLLIDING_NAME;
            for (uint32_t m = 0; !*variable->name && type->kind == IR_STRUCT && m < type->length; m++)
                if (type->members[m].name && has_global_member(other, type->members[m].name))
                    collisions |= COLLIDING_MEMBER;
        }
    }
    return collisions;
}

static const char *make_prefixed_name(const struct shader_translator *translator, const char *prefix,
                                      const char *block_name)
{
    struct arena *arena = translator->arena;
    return make_unused_name(translator,
                            code_make_identifier(arena, arena_printf(arena, "%s_%s", prefix, block_name)));
}

static const char *add_stage_suffix(const struct shader_translator *translator, const char *name)
{
    return make_unused_name(translator, arena_printf(translator->arena, "%s_%s",
                                                     code_make_identifier(translator->arena, name),
                                                     host_stage_names[translator->module->stage]));
}

static void rename_type(const struct shader_translator *translator, const ir_type *type, const char *name)
{
    for (uint32_t id = 1; id < translator->spirv.symbol_count; id++)
        if (translator->spirv.symbols[id].kind == SYMBOL_STRUCT && translator->spirv.symbols[id].type == type)
            spvc_compiler_set_name(translator->cross->compiler, id, name);
}

/* Returns the variable's new name, and renames its block where necessary. */
static const char *choose_uniform_name(struct shader_translator *translator, const ir_variable *variable)
{
    unsigned collisions = find_collisions(translator, variable);
    const char *name = make_legal_name(translator, variable->name), *block_name = get_block_name(variable);
    bool is_struct = becomes_struct(&translator->target, variable);
    if (collisions & COLLIDING_NAME && *name && (is_struct || !*block_name)) {
        name = add_stage_suffix(translator, name);
    } else if (collisions & COLLIDING_NAME && *block_name) {
        block_name = add_stage_suffix(translator, block_name);
        rename_type(translator, ir_strip_arrays(variable->type), block_name);
        add_translation_note(translator, "the block '%s' is now '%s'", get_block_name(variable), block_name);
    }
    if (is_gl(&translator->target) && is_block(variable->type) && !*block_name)
        rename_type(translator, ir_strip_arrays(variable->type),
                    make_unused_name(translator, arena_printf(translator->arena, "%s_block", name)));
    if (!*name && (is_struct || collisions & COLLIDING_MEMBER))
        name = make_prefixed_name(translator, "u", block_name);
    if (*block_name && (is_struct || strcmp(name, variable->name) != 0))
        add_translation_note(translator, "the members of the block '%s' are now in '%s'",
                             get_block_name(variable), name);

    bool may_be_anonymous =
        variable->storage != SpvStorageClassStorageBuffer &&
        HAS_DECORATION(variable->type, SpvDecorationBlock) && variable->type->members[0].name &&
        (translator->target.api == API_DIRECT3D || dialect_has_version(&translator->target, 140, 300, 0));
    return !*name && may_be_anonymous ? arena_printf(translator->arena, ANONYMOUS_BLOCK "%u", variable->id)
                                      : name;
}

/* Old GLSL has no varying blocks, so SPIRV-Cross names each member after the instance, which may differ
 * between stages. */
static bool becomes_loose_varyings(const struct dialect *target, const ir_variable *variable)
{
    return (variable->storage == SpvStorageClassInput || variable->storage == SpvStorageClassOutput) &&
           *get_block_name(variable) && is_gl(target) && !dialect_has_version(target, 150, 310, 0);
}

static const char *choose_variable_name(struct shader_translator *translator, const ir_variable *variable)
{
    if (is_uniform_variable(variable))
        return choose_uniform_name(translator, variable);
    if (!becomes_loose_varyings(&translator->target, variable))
        return make_legal_name(translator, variable->name);
    const char *name = make_prefixed_name(translator, "v", get_block_name(variable));
    add_translation_note(translator, "the members of the block '%s' now start with '%s_'",
                         get_block_name(variable), name);
    return name;
}

static void name_members(const struct shader_translator *translator, uint32_t id, const ir_type *type)
{
    for (uint32_t i = 0; i < type->length; i++) {
        const char *name = type->members[i].name;
        if (!name || !strncmp(name, "gl_", 3))
            continue;
        enum name_class class = classify_name(&translator->target, name);
        if (class == NAME_FREE || (class == NAME_FUNCTION && !is_block(type)))
            continue;
        /* In HLSL, SPIRV-Cross would drop a leading underscore after an anonymous block's temporary name. */
        name = translator->target.api == API_DIRECT3D ? make_unused_name(translator, name)
                                                      : make_legal_name(translator, name);
        spvc_compiler_set_member_name(translator->cross->compiler, id, i, name);
    }
}

void name_unnamed_uniforms(struct shader_translator *translator)
{
    array_each (at, &translator->module->variables) {
        ir_variable *variable = *at;
        if (!is_gl(&translator->target) || !is_uniform_variable(variable) || *variable->name ||
            *get_block_name(variable))
            continue;
        int64_t set = GET_DECORATION(variable, SpvDecorationDescriptorSet);
        int64_t binding = GET_DECORATION(variable, SpvDecorationBinding);
        variable->name = binding < 0 ? "constants"
                                     : arena_printf(translator->arena, "set%u_binding%u",
                                                    (unsigned)MAX(set, 0), (unsigned)binding);
    }
}

void add_used_names(struct shader_translator *translator)
{
    array_each (variable, &translator->module->variables)
        if ((*variable)->storage != SpvStorageClassFunction &&
            (*variable)->storage != SpvStorageClassPrivate) {
            name_set_add(&translator->used_names, (*variable)->name);
            add_type_names(&translator->used_names, (*variable)->type);
        }
}

void choose_interface_names(struct shader_translator *translator)
{
    const struct spirv *spirv = &translator->spirv;
    const struct cross_compiler *cross = translator->cross;
    for (uint32_t id = 1; id < spirv->symbol_count; id++) {
        const struct spirv_symbol *symbol = &spirv->symbols[id];
        const char *name = spvc_compiler_get_name(cross->compiler, id);
        if (symbol->kind == SYMBOL_STRUCT)
            name_members(translator, id, symbol->type);
        if ((symbol->kind == SYMBOL_STRUCT || symbol->kind == SYMBOL_SPEC) && strncmp(name, "gl_", 3) != 0)
            spvc_compiler_set_name(cross->compiler, id,
                                   arena_printf(translator->arena, "%s", make_legal_name(translator, name)));
    }
    for (uint32_t id = 1; id < spirv->symbol_count; id++) {
        const struct spirv_symbol *symbol = &spirv->symbols[id];
        if (symbol->kind == SYMBOL_VARIABLE && !is_built_in(symbol->variable))
            spvc_compiler_set_name(cross->compiler, id, choose_variable_name(translator, symbol->variable));
    }
}
