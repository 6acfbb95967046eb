#include "passes/ir/reserved_names.h"
#include "passes/varyings/internal.h"

#include <ctype.h>
#include <string.h>

enum { MAX_STEM_LENGTH = 48 };

static const char prefix[] = "sh_";

const char *get_name_hint(const ir_variable *variable)
{
    const char *member = strrchr(variable->name, '.');
    if (member)
        return member + 1;
    if (!variable->name[0] && variable->type->name)
        return variable->type->name;
    return variable->name + (strncmp(variable->name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0);
}

static bool is_name_free(const ir_module *module, const char *name)
{
    return !find_variable(module, name) && is_global_name_free(&module->dialect, name);
}

static const char *make_name(const struct stage_boundary *boundary, const char *hint)
{
    struct text stem = {.arena = boundary->program->arena};
    text_add(&stem, prefix);
    /* GLSL reserves names with two consecutive underscores. */
    for (; *hint && stem.size < MAX_STEM_LENGTH; hint++)
        if (isalnum((unsigned char)*hint))
            text_add_bytes(&stem, hint, 1);
        else if (stem.bytes[stem.size - 1] != '_')
            text_add(&stem, "_");
    const char *name = text_get_string(&stem);
    for (int n = 2; !is_name_free(boundary->producer, name) || !is_name_free(boundary->consumer, name); n++)
        name = arena_printf(stem.arena, "%s%d", text_get_string(&stem), n);
    return name;
}

/* Adds the slots that the varyings of `storage` take to the masks. Returns whether any has a location. */
static bool collect_slots(ir_module *module, SpvStorageClass storage, uint64_t *locations,
                          uint64_t *texcoords)
{
    bool has_locations = false;
    array_each (variable, &module->variables) {
        if ((*variable)->storage != storage || is_built_in(*variable))
            continue;
        has_locations |= get_variable_location(*variable) >= 0;
        if (!(*variable)->removed) {
            *locations |= get_location_mask(*variable);
            *texcoords |= get_texcoord_mask(module, *variable);
        }
    }
    return has_locations;
}

ir_value *add_varying(const struct stage_boundary *boundary, ir_builder *consumer, const char *hint,
                      ir_value *value, unsigned interpolation, enum ir_precision precision)
{
    static const SpvDecoration qualifiers[] = {[FLAT] = SpvDecorationFlat,
                                               [NO_PERSPECTIVE] = SpvDecorationNoPerspective,
                                               [CENTROID] = SpvDecorationCentroid};
    enum api api = boundary->consumer->dialect.api;
    uint64_t locations = 0, texcoords = 0;
    bool has_locations = collect_slots(boundary->producer, SpvStorageClassOutput, &locations, &texcoords);
    has_locations &= collect_slots(boundary->consumer, SpvStorageClassInput, &locations, &texcoords);
    int location = has_locations || api == API_VULKAN ? take_free_slot(&locations) : -1;
    const char *name = make_name(boundary, hint);
    const char *semantic = arena_printf(boundary->program->arena, "TEXCOORD%d", take_free_slot(&texcoords));

    ir_variable *variables[2];
    for (int is_input = 0; is_input < 2; is_input++) {
        ir_module *module = is_input ? boundary->consumer : boundary->producer;
        ir_variable *variable = variables[is_input] = ir_new_variable(
            module, name, value->type, is_input ? SpvStorageClassInput : SpvStorageClassOutput);
        variable->added = true;
        variable->read_only = is_input;
        variable->precision = precision;
        ir_each_component (bit, interpolation)
            ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, qualifiers[1 << bit], -1);
        if (location >= 0)
            ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationLocation, location);
        if (api == API_DIRECT3D)
            set_semantic(module, variable, semantic);
    }
    ir_builder producer = ir_builder_at_end(boundary->producer, boundary->producer->body);
    ir_store(&producer, ir_address(&producer, variables[0], nullptr, 0), value);
    return ir_load(consumer, ir_address(consumer, variables[1], nullptr, 0));
}
