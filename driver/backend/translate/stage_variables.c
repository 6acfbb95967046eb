/* Adapts inputs and outputs, which GL links by name, Direct3D by semantic, and Vulkan by location. */
#include "driver/backend/translate/translator.h"

#include "passes/program/stage_boundary.h"

#include <stdlib.h>

enum { MAX_LOCATIONS = 128, MAX_RENDER_TARGETS = 8 };

static bool is_attribute(const struct shader_translator *translator, const ir_variable *variable)
{
    return translator->module->stage == STAGE_VERTEX && variable->storage == SpvStorageClassInput;
}

static bool is_render_target(const struct shader_translator *translator, const ir_variable *variable)
{
    return translator->module->stage == STAGE_FRAGMENT && variable->storage == SpvStorageClassOutput;
}

/* gl_FragData has glslang's maximum length, which exceeds that of Direct3D and of Vulkan devices. */
static void trim_fragment_data(ir_module *module, ir_variable *variable)
{
    uint32_t length = 1;
    ir_each (value, module) {
        if (value->op != IR_ADDRESS || value->variable != variable)
            continue;
        if (!value->operand_count)
            return;
        const ir_value *index = ir_get_operand(value, 0);
        length =
            MAX(length, index->op == IR_CONSTANT ? (uint32_t)index->constant->i + 1 : MAX_RENDER_TARGETS);
    }
    ir_type *trimmed = ir_new_type(module, IR_ARRAY);
    trimmed->element = variable->type->element;
    trimmed->length = length;
    variable->type = trimmed;
}

/* Turns a built-in that only old GLSL has into an ordinary variable, which the application must supply. */
static void rename_legacy_builtin(struct shader_translator *translator, ir_variable *variable)
{
    const char *old = variable->name, *suffix = old + 3;
    if (strncmp(old, "gl_", 3) != 0 || variable->removed || HAS_DECORATION(variable, SpvDecorationBuiltIn) ||
        ir_find_decoration(&ir_strip_arrays(variable->type)->decorations, 0, SpvDecorationBuiltIn))
        return;
    if (!strcmp(suffix, "FragData"))
        trim_fragment_data(translator->module, variable);
    if (!strcmp(suffix, "FrontColor") || !strcmp(suffix, "FrontSecondaryColor"))
        suffix += strlen("Front");
    variable->name = arena_printf(translator->arena, "%s_%s",
                                  is_attribute(translator, variable) ? "attribute" : "legacy", suffix);
    if (!is_render_target(translator, variable) || translator->request->to != LANGUAGE_GLSL ||
        dialect_has_version(&translator->target, 130, 300, 0))
        add_translation_note(translator, "'%s' is now '%s'", old, variable->name);
}

static void adapt_builtin(const struct shader_translator *translator, ir_variable *variable)
{
    int64_t builtin = GET_DECORATION(variable, SpvDecorationBuiltIn);
    if (translator->target.api == API_VULKAN &&
        (builtin == SpvBuiltInVertexId || builtin == SpvBuiltInInstanceId))
        ir_set_decoration(translator->module, &variable->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn,
                          builtin == SpvBuiltInVertexId ? SpvBuiltInVertexIndex : SpvBuiltInInstanceIndex);
}

/* glslang treats these system values of Direct3D 9 as varyings. */
static void adapt_direct3d9_semantic(const struct shader_translator *translator, ir_variable *variable)
{
    ir_module *module = translator->module;
    const char *semantic = get_semantic(module, variable);
    if (!semantic || is_built_in(variable) || variable->removed)
        return;
    bool is_input = variable->storage == SpvStorageClassInput;
    if (module->stage == STAGE_FRAGMENT && is_input &&
        (!strcmp(semantic, "VPOS0") || !strcmp(semantic, "VFACE0")))
        arena_fail(translator->arena,
                   "the semantic %s cannot be translated; use SV_Position or SV_IsFrontFace",
                   get_raw_semantic(variable));
    bool is_position = !strcmp(semantic, "POSITION0") && variable->type->components == 4;
    if (module->stage != STAGE_VERTEX || is_input || !may_feed_rasterizer(module, variable) ||
        (!is_position && strcmp(semantic, "PSIZE0") != 0))
        return;
    ir_remove_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationLocation);
    ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn,
                      is_position ? SpvBuiltInPosition : SpvBuiltInPointSize);
}

/* glslang gives every element of a flattened array the semantic and the location of the first. */
static void name_by_semantic(struct shader_translator *translator, ir_variable *variable,
                             struct map *used_names)
{
    const char *semantic = get_raw_semantic(variable);
    if (!semantic || is_built_in(variable))
        return;
    unsigned long index;
    const char *base = code_make_identifier(translator->arena,
                                            code_split_semantic(translator->arena, semantic, &index)),
               *name;
    char prefix = is_attribute(translator, variable)       ? 'a'
                  : is_render_target(translator, variable) ? 'o'
                                                           : 'v';
    while (name_set_has(used_names, name = arena_printf(translator->arena, "%c_%s%lu", prefix, base, index)))
        index++;
    name_set_add(used_names, name);
    if (is_render_target(translator, variable))
        ir_set_decoration(translator->module, &variable->decorations, IR_NO_MEMBER, SpvDecorationLocation,
                          (int64_t)index);
    /* The application looks up an attribute by its name in the source. */
    const char *dot = strrchr(variable->name, '.'),
               *source_name = code_make_identifier(translator->arena, dot ? dot + 1 : variable->name);
    variable->name =
        is_attribute(translator, variable) && !name_set_has(used_names, source_name) ? source_name : name;
    name_set_add(used_names, variable->name);
}

struct map collect_global_names(const struct shader_translator *translator)
{
    struct map names = {.arena = translator->arena};
    array_each (at, &translator->module->variables) {
        const ir_variable *variable = *at;
        if (variable->storage == SpvStorageClassInput || variable->storage == SpvStorageClassOutput ||
            variable->promoted)
            continue;
        const ir_type *type = variable->type;
        name_set_add(&names, variable->name);
        for (uint32_t i = 0; !*variable->name && type->kind == IR_STRUCT && i < type->length; i++)
            name_set_add(&names, type->members[i].name);
    }
    return names;
}

static uint32_t count_locations(const ir_module *module, const ir_variable *variable)
{
    bool is_per_vertex = module->stage == STAGE_TESS_CONTROL ||
                         (variable->storage == SpvStorageClassInput &&
                          (module->stage == STAGE_TESS_EVALUATION || module->stage == STAGE_GEOMETRY));
    is_per_vertex &= variable->type->kind == IR_ARRAY && !HAS_DECORATION(variable, SpvDecorationPatch);
    return count_type_slots(is_per_vertex ? variable->type->element : variable->type);
}

static variable_array list_stage_variables(const struct shader_translator *translator,
                                           SpvStorageClass storage)
{
    variable_array list = {};
    array_each (variable, &translator->module->variables)
        if ((*variable)->storage == storage && !(*variable)->removed && !is_built_in(*variable))
            array_push(translator->arena, &list, *variable);
    return list;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(get_public_name(*(ir_variable *const *)a), get_public_name(*(ir_variable *const *)b));
}

static void reserve_locations(const struct shader_translator *translator, bool *used, int64_t first,
                              uint32_t count)
{
    if (first + count > MAX_LOCATIONS)
        arena_fail(translator->arena, "the inputs or outputs need more than %d locations", MAX_LOCATIONS);
    memset(used + first, true, count);
}

/* Numbers varyings in the order of their names, so that separately translated stages agree. */
static void choose_locations(struct shader_translator *translator, variable_array list,
                             variable_array produced)
{
    bool used[MAX_LOCATIONS] = {};
    array_each (variable, &list) {
        array_each (output, &produced)
            if (!compare_names(variable, output) &&
                (get_variable_location(*variable) < 0 || translator->request->from == LANGUAGE_HLSL))
                ir_set_decoration(translator->module, &(*variable)->decorations, IR_NO_MEMBER,
                                  SpvDecorationLocation, get_variable_location(*output));
        if (get_variable_location(*variable) >= 0)
            reserve_locations(translator, used, get_variable_location(*variable),
                              count_locations(translator->module, *variable));
    }
    if (list.count && !is_attribute(translator, list.items[0]) &&
        !is_render_target(translator, list.items[0]))
        qsort(list.items, list.count, sizeof *list.items, compare_names);
    array_each (variable, &list) {
        if (get_variable_location(*variable) >= 0)
            continue;
        uint32_t count = count_locations(translator->module, *variable), first = 0;
        while (first + count <= MAX_LOCATIONS && memchr(used + first, true, count))
            first++;
        reserve_locations(translator, used, first, count);
        ir_set_decoration(translator->module, &(*variable)->decorations, IR_NO_MEMBER, SpvDecorationLocation,
                          first);
    }
}

static void report_location(struct shader_translator *translator, ir_variable *variable,
                            const ir_variable *original)
{
    bool is_varying = !is_attribute(translator, variable) && !is_render_target(translator, variable);
    bool to_gl = is_gl(&translator->target);
    const char *semantic = get_raw_semantic(variable);
    bool has_locations =
        !to_gl || dialect_has_version(&translator->target, is_varying ? 410 : 330, is_varying ? 310 : 300, 0);
    unsigned location = (unsigned)get_variable_location(variable);
    if (translator->request->from == LANGUAGE_HLSL) {
        add_translation_note(
            translator, has_locations ? "the %s %s is now '%s', at location %u" : "the %s %s is now '%s'",
            variable->storage == SpvStorageClassInput ? "input" : "output",
            semantic ? semantic : original->name, variable->name, location);
    } else if (translator->target.api == API_DIRECT3D) {
        if (!semantic || !is_attribute(translator, variable))
            add_translation_note(translator, "'%s' has the semantic %s%u", get_public_name(variable),
                                 !is_render_target(translator, variable) ? "TEXCOORD"
                                 : translator->target.version < 40       ? "COLOR"
                                                                         : "SV_Target",
                                 location);
    } else if (is_varying && !has_locations && get_variable_location(original) >= 0 &&
               !is_block(variable->type) && translator->module->stage != STAGE_GEOMETRY) {
        /* The stages may have matched by location alone. */
        variable->name = arena_printf(translator->arena, "varying%u_%u", location,
                                      (unsigned)MAX(GET_DECORATION(variable, SpvDecorationComponent), 0));
        add_translation_note(translator, "'%s' is now '%s'", original->name, variable->name);
    } else if (get_variable_location(original) < 0 && to_gl && is_gl(&translator->module->dialect) &&
               !is_render_target(translator, variable)) {
        ir_remove_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationLocation);
    } else if (get_variable_location(original) < 0 && has_locations) {
        add_translation_note(translator, "'%s' is at location %u", get_public_name(variable), location);
    }
}

void adapt_stage_variables(struct shader_translator *translator)
{
    struct map used_names = collect_global_names(translator);
    array_each (variable, &translator->module->variables) {
        rename_legacy_builtin(translator, *variable);
        adapt_builtin(translator, *variable);
        if (translator->request->from != LANGUAGE_HLSL)
            continue;
        adapt_direct3d9_semantic(translator, *variable);
        name_by_semantic(translator, *variable, &used_names);
    }
    choose_locations(translator, list_stage_variables(translator, SpvStorageClassInput),
                     translator->previous_outputs);
    translator->previous_outputs = list_stage_variables(translator, SpvStorageClassOutput);
    choose_locations(translator, translator->previous_outputs, (variable_array){});
}

void report_locations(struct shader_translator *translator)
{
    ir_variable *const *originals = translator->request->modules[translator->module->stage]->variables.items;
    for (unsigned side = 0; side < 2; side++) {
        variable_array list =
            list_stage_variables(translator, side ? SpvStorageClassOutput : SpvStorageClassInput);
        array_each (variable, &list)
            report_location(translator, *variable, originals[(*variable)->id]);
    }
}
