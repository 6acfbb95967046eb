#include "driver/replay/renderdoc/spirv_link.h"

#include "driver/backend/emit/cross.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "driver/support/collections.h"
#include "driver/support/names.h"
#include "passes/support/text.h"

enum { SPIRV_HEADER_SIZE = 20 };

static const struct {
    spvc_resource_type type;
    const char *name;
} resource_types[] = {
    {SPVC_RESOURCE_TYPE_STAGE_INPUT, "input"},
    {SPVC_RESOURCE_TYPE_STAGE_OUTPUT, "input"}, /* of the next stage */
    {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, "push constant block"},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, "uniform buffer"},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, "storage buffer"},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, "input attachment"},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, "storage image"},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, "combined image sampler"},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, "image"},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, "sampler"},
};

/* Descriptions, such as "input at location 2", which are equal for resources that match. */
struct stage_resources {
    string_array inputs, outputs, descriptors;
};

static const char *describe_resource(const struct cross_compiler *cross, const char *type_name, SpvId id)
{
    if (spvc_compiler_has_decoration(cross->compiler, id, SpvDecorationLocation))
        return arena_printf(cross->arena, "%s at location %u", type_name,
                            spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationLocation));
    if (spvc_compiler_has_decoration(cross->compiler, id, SpvDecorationBinding))
        return arena_printf(cross->arena, "%s at set %u, binding %u", type_name,
                            spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationDescriptorSet),
                            spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationBinding));
    return type_name;
}

static struct stage_resources list_resources(struct arena *arena, const struct replay_program *program,
                                             enum stage stage)
{
    const struct replay_source *source = &program->sources[stage];
    struct spirv spirv = {.words = arena_copy(arena, source->data, source->size),
                          .word_count = source->size / 4};
    struct cross_compiler *cross = cross_open(arena, &spirv, SPVC_BACKEND_NONE);
    const spvc_entry_point *entries;
    size_t entry_count, i = 0;
    cross_check_result(cross, spvc_compiler_get_entry_points(cross->compiler, &entries, &entry_count));
    while (i < entry_count && (entries[i].execution_model != (SpvExecutionModel)stage ||
                               strcmp(entries[i].name, source->entry) != 0))
        i++;
    if (i == entry_count)
        arena_fail(arena, "the %s shader of program %s has no %s entry point '%s'", stage_titles[stage + 1],
                   program->name, stage_titles[stage + 1], source->entry);
    cross_check_result(
        cross, spvc_compiler_set_entry_point(cross->compiler, source->entry, (SpvExecutionModel)stage));
    spvc_resources resources;
    cross_check_result(cross, spvc_compiler_create_shader_resources(cross->compiler, &resources));

    struct stage_resources result = {};
    for (typeof(resource_types + 0) row = resource_types; row < resource_types + COUNT_OF(resource_types);
         row++) {
        string_array *list = row->type == SPVC_RESOURCE_TYPE_STAGE_INPUT    ? &result.inputs
                             : row->type == SPVC_RESOURCE_TYPE_STAGE_OUTPUT ? &result.outputs
                                                                            : &result.descriptors;
        const spvc_reflected_resource *items;
        size_t count;
        cross_check_result(cross,
                           spvc_resources_get_resource_list_for_type(resources, row->type, &items, &count));
        for (size_t item = 0; item < count; item++)
            array_push(arena, list, describe_resource(cross, row->name, items[item].id));
    }
    return result;
}

static bool contains_string(const string_array *strings, const char *string)
{
    array_each (item, strings)
        if (!strcmp(*item, string))
            return true;
    return false;
}

static void validate_module(struct arena *arena, const struct replay_program *program, enum stage stage)
{
    const struct replay_source *source = &program->sources[stage];
    const char *error =
        source->size < SPIRV_HEADER_SIZE || source->size % 4
            ? "it is not SPIR-V"
            : spirv_find_error(arena, arena_copy(arena, source->data, source->size), source->size / 4, true);
    if (error)
        arena_fail(arena, "the %s shader of program %s does not compile: %s", stage_titles[stage + 1],
                   program->name, error);
}

void spirv_check_replacement(struct arena *arena, const struct replay_program *original,
                             const struct replay_program *replacement)
{
    struct stage_resources previous_before = {}, previous_after = {};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!original->sources[stage].data)
            continue;
        if (replacement->sources[stage].data != original->sources[stage].data)
            validate_module(arena, replacement, stage);
        struct stage_resources before = list_resources(arena, original, stage);
        struct stage_resources after = list_resources(arena, replacement, stage);
        /* The original's inputs that no stage writes are vertex attributes, or are unused. */
        array_each (input, &after.inputs)
            if (!contains_string(&previous_after.outputs, *input) &&
                (!contains_string(&before.inputs, *input) ||
                 contains_string(&previous_before.outputs, *input)))
                arena_fail(arena, "program %s does not link: nothing provides the %s shader's %s",
                           original->name, stage_titles[stage + 1], *input);
        array_each (descriptor, &after.descriptors)
            if (!contains_string(&before.descriptors, *descriptor))
                arena_fail(arena, "program %s does not link: the captured %s shader has no %s",
                           original->name, stage_titles[stage + 1], *descriptor);
        previous_before = before;
        previous_after = after;
    }
}
