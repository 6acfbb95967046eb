#include "driver/backend/host/manifest.h"

#include "driver/backend/host/operations.h"
#include "driver/backend/vertex/vertex.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

const char *const host_action_names[HOST_ACTION_COUNT] = {"constant", "input", "",       "variable", "copy",
                                                          "assign",   "loop",  "repeat", "output"};

static json_t *describe_numbers(const uint32_t *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

static json_t *describe_output(struct arena *arena, const struct host_output *output)
{
    json_t *stages = json_array();
    ir_each_component (stage, output->stages)
        json_array_append_new(stages, json_string(host_stage_names[stage]));
    json_t *block = nullptr;
    if (output->block)
        block = json_pack("{ss sI sI sI}", "name", output->block, "set", (json_int_t)output->set, "binding",
                          (json_int_t)output->binding, "offset", (json_int_t)output->offset);
    return json_pack("{ss ss si so so*}", "name", output->name, "type",
                     host_get_type_name(arena, output->kind, 4, 1), "length", (int)output->length, "stages",
                     stages, "block", block);
}

static json_t *describe_texture(const struct host_texture *texture)
{
    json_t *texels = json_array();
    for (unsigned i = 0; i < 4 * texture->width; i++)
        json_array_append_new(texels, json_real(texture->texels[i / 4][i % 4]));
    return json_pack("{ss ss si ss so* so* so}", "name", texture->name, "stage",
                     host_stage_names[texture->stage], "width", (int)texture->width, "format", "rgba16f",
                     "set", texture->has_binding ? json_integer(texture->set) : nullptr, "binding",
                     texture->has_binding ? json_integer(texture->binding) : nullptr, "texels", texels);
}

static json_t *describe_input_name(struct arena *arena, const struct host_input *input)
{
    return json_string(host_qualify_name(arena, input, input->name));
}

static json_t *describe_value(struct arena *arena, struct host_plan *plan, struct host_value *value)
{
    json_t *sources = json_array();
    array_each (source, &value->sources)
        json_array_append_new(sources, describe_input_name(arena, &plan->inputs.items[*source]));
    return json_pack("{ss so* so}", "location", value->location, "name", json_string(value->name), "sources",
                     sources);
}

static json_t *describe_input(struct arena *arena, const struct host_input *input)
{
    const struct host_layout *layout = &input->layout;
    json_t *initial = input->initial ? json_array() : nullptr, *block = nullptr;
    for (size_t i = 0; initial && i < (size_t)host_count_elements(input) * host_count_components(input); i++)
        json_array_append_new(
            initial, json_integer((json_int_t)scalar_to_bits(input->initial[i], host_get_type(input->kind))));
    if (layout->block)
        block = json_pack("{ss sI so sI sI}", "name", layout->block, "offset", (json_int_t)layout->offset,
                          "array_strides", describe_numbers(layout->array_strides, input->dimension_count),
                          "row_stride", (json_int_t)layout->row_stride, "column_stride",
                          (json_int_t)layout->column_stride);
    return json_pack("{ss ss* ss so so* so* so*}", "name", input->name, "stage", input->stage, "type",
                     host_get_type_name(arena, input->kind, input->rows, input->columns), "dimensions",
                     describe_numbers(input->dimensions, input->dimension_count), "block", block, "constant",
                     input->is_table ? json_true() : nullptr, "initial_bits", initial);
}

static const char *describe_step(struct arena *arena, const struct host_step *step)
{
    struct text text = {.arena = arena};
    const struct host_operation *operation =
        step->action == HOST_PRIMITIVE ? host_find_operation(step->primitive) : nullptr;
    text_add(&text, operation ? operation->name : host_action_names[step->action]);
    if (step->action == HOST_CONSTANT)
        text_printf(&text, " %s 0x%llx", host_kind_names[step->primitive.to.kind],
                    (unsigned long long)scalar_to_bits(step->constant, step->primitive.to));
    if (step->action == HOST_INPUT || step->action == HOST_OUTPUT)
        text_printf(&text, " %u %u", step->slot, step->component);
    for (uint32_t i = 0; i < step->operand_count; i++)
        text_printf(&text, " %u", step->operands[i]);
    return text_get_string(&text);
}

static void release_json(void *json)
{
    json_decref(json);
}

json_t *adopt_json(struct arena *arena, json_t *document)
{
    arena_defer(arena, release_json, document);
    return document;
}

static json_t *add_list(json_t *root, const char *key)
{
    json_object_set_new(root, key, json_array());
    return json_object_get(root, key);
}

/* Fails instead of omitting `item`, which would shift the indices of later items. */
static void add_item(struct arena *arena, json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) != 0)
        arena_fail(arena, "cannot write the manifest: a name is not UTF-8, or out of memory");
}

const char *write_manifest(struct arena *arena, struct host_plan *plan, const struct vertex_layout *layout)
{
    json_t *root =
        adopt_json(arena, json_pack("{ss si}", "generator", MANIFEST_GENERATOR, "version", MANIFEST_VERSION));
    json_t *outputs = add_list(root, "uniforms"), *values = add_list(root, "values");
    json_t *unread = add_list(root, "no_longer_read");
    vertex_write_layout(arena, layout, root);
    json_t *inputs = add_list(root, "inputs"), *steps = add_list(root, "steps");
    json_t *textures = add_list(root, "textures");
    array_each (texture, &plan->textures)
        add_item(arena, textures, describe_texture(texture));
    array_each (output, &plan->outputs)
        add_item(arena, outputs, describe_output(arena, output));
    array_each (value, &plan->values)
        add_item(arena, values, describe_value(arena, plan, value));
    array_each (input, &plan->inputs) {
        add_item(arena, inputs, describe_input(arena, input));
        if (!input->read_by_gpu && !input->is_table)
            add_item(arena, unread, describe_input_name(arena, input));
    }
    array_each (step, &plan->steps)
        add_item(arena, steps, json_string(describe_step(arena, step)));
    char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    if (!text)
        arena_fail(arena, "out of memory");
    arena_defer(arena, free, text);
    return arena_printf(arena, "%s\n", text);
}
