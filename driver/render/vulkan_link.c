/* Builds the pipeline of a Vulkan program, with generated stages that make its results observable. */
#include "driver/render/vulkan.h"

#define HARNESS_BLOCK "layout(binding = 0) %s buffer " VULKAN_HARNESS_BLOCK " { vec4 harness_data[%zu]; };\n"

static void print_declaration(struct text *text, const struct spirv_slot *slot, const char *storage,
                              const char *name)
{
    text_printf(text, "layout(location = %u, component = %u) %s %s %s;\n", slot->location, slot->component,
                storage, shape_get_column_type(text->arena, slot->shape), name);
}

static void add_generated_stage(struct vulkan_program *program, enum stage stage, const char *text)
{
    program->shaders[stage] =
        spirv_load_module(program->arena, spirv_compile_glsl(program->arena, text, stage), nullptr, stage);
}

/* Adds a vertex stage that copies attributes to `inputs`, the inputs of the first given stage. The attributes
 * take their names and shapes. */
static void add_passthrough_vertex_stage(struct vulkan_program *program, const struct spirv_io_list *inputs)
{
    struct arena *arena = program->arena;
    struct text text = {.arena = arena}, body = {.arena = arena};
    text_printf(&text, "#version 450\n" HARNESS_BLOCK, "readonly", (size_t)MESH_VERTICES);
    for (size_t i = 0; i < inputs->slots.count; i++) {
        const struct spirv_slot *slot = &inputs->slots.items[i];
        print_declaration(&text, &(struct spirv_slot){.shape = slot->shape, .location = (unsigned)i}, "in",
                          arena_printf(arena, "i%zu", i));
        print_declaration(&text, slot, "out", arena_printf(arena, "o%zu", i));
        text_printf(&body, "o%zu = i%zu;\n", i, i);
    }
    text_printf(&text, "void main() {\n%sgl_Position = harness_data[gl_VertexIndex];\n%s}\n",
                text_get_string(&body),
                program->shaders[STAGE_GEOMETRY].words ? "gl_PointSize = 1.0;\n" : "");
    add_generated_stage(program, STAGE_VERTEX, text_get_string(&text));
    array_each (attribute, &program->shaders[STAGE_VERTEX].inputs.slots) {
        unsigned location = attribute->location;
        *attribute = inputs->slots.items[location];
        attribute->location = location;
    }
}

/* Adds a geometry stage that captures the position and rasterizes the fixed mesh instead. If the program has
 * no fragment stage, it also captures every output. A timed program captures nothing. */
static void add_capture_stage(struct vulkan_program *program)
{
    struct arena *arena = program->arena;
    const struct spirv_io_list *outputs = &program->shaders[STAGE_VERTEX].outputs;
    program->captures = program->timed_stage == STAGE_NOT_TIMED;
    program->captured_outputs = program->has_fragment_stage ? 0 : outputs->slots.count;
    struct text text = {.arena = arena}, body = {.arena = arena};
    text_printf(
        &text,
        "#version 450\nlayout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n" HARNESS_BLOCK,
        program->captures ? "" : "readonly", MESH_VERTICES * (2 + program->captured_outputs));
    for (size_t i = 0; i < outputs->slots.count; i++) {
        const struct spirv_slot *slot = &outputs->slots.items[i];
        print_declaration(&text, slot, "in", arena_printf(arena, "i%zu[]", i));
        print_declaration(&text, slot, "out", arena_printf(arena, "o%zu", i));
        text_printf(&body, "o%zu = i%zu[n];\n", i, i);
        if (i < program->captured_outputs)
            text_printf(
                &body, "harness_data[%zu + v].%.*s = %s(i%zu[n]);\n", MESH_VERTICES * (2 + i),
                (int)slot->shape.rows, "xyzw",
                shape_get_column_type(arena, (struct render_shape){NUMBER_FLOAT, slot->shape.rows, 1, 4}), i);
    }
    if (program->captures)
        text_printf(&body, "harness_data[%d + v] = gl_in[n].gl_Position;\n", MESH_VERTICES);
    text_add(&text, "void main() {\n");
    for (int corner = 0; corner < 3; corner++)
        text_printf(&text,
                    "{ const int n = %d; int v = 3 * gl_PrimitiveIDIn + n;\n%s"
                    "gl_Position = harness_data[v]; gl_PrimitiveID = gl_PrimitiveIDIn; EmitVertex(); }\n",
                    corner, text_get_string(&body));
    text_add(&text, "}\n");
    add_generated_stage(program, STAGE_GEOMETRY, text_get_string(&text));
}

/* Adds a fragment stage. If it is timed, it reads every output of the vertex stage, so that the driver
 * removes none. */
static void add_fragment_stage(struct vulkan_program *program)
{
    struct arena *arena = program->arena;
    const struct spirv_io_list *outputs = &program->shaders[STAGE_VERTEX].outputs;
    struct text text = {.arena = arena}, body = {.arena = arena};
    text_add(&text, "#version 450\n");
    if (program->timed_stage != STAGE_NOT_TIMED) {
        text_add(&text, "layout(location = 0) out vec4 color;\n");
        text_add(&body, "color = vec4(0);\n");
        for (size_t i = 0; i < outputs->slots.count; i++) {
            print_declaration(&text, &outputs->slots.items[i], "flat in", arena_printf(arena, "i%zu", i));
            text_printf(&body, "color.%.*s += i%zu;\n", (int)outputs->slots.items[i].shape.rows, "xyzw", i);
        }
    }
    text_printf(&text, "void main() {\n%s}\n", text_get_string(&body));
    add_generated_stage(program, STAGE_FRAGMENT, text_get_string(&text));
}

static void complete_pipeline(struct vulkan_program *program)
{
    struct spirv_shader *shaders = program->shaders;
    bool has_intermediate_stage = shaders[STAGE_GEOMETRY].words || shaders[STAGE_TESS_EVALUATION].words;
    program->has_fragment_stage = shaders[STAGE_FRAGMENT].words;
    if ((has_intermediate_stage && !program->has_fragment_stage) ||
        !shaders[STAGE_TESS_CONTROL].words != !shaders[STAGE_TESS_EVALUATION].words)
        arena_fail(program->arena,
                   "Vulkan geometry and tessellation stages can be drawn only in a complete pipeline");
    if (!shaders[STAGE_VERTEX].words) {
        const struct spirv_shader *first = shaders;
        while (!first->words)
            first++;
        add_passthrough_vertex_stage(program, &first->inputs);
    } else if (!has_intermediate_stage && program->timed_stage != STAGE_VERTEX) {
        add_capture_stage(program);
    }
    if (!program->has_fragment_stage)
        add_fragment_stage(program);
}

static void add_interface_item(struct vulkan_program *program, const char *kind, const char *name,
                               const char *description)
{
    array_push(program->arena, &program->drawable.interface,
               (struct render_interface_item){kind, name, description, false});
}

static const char *format_shape(struct arena *arena, struct render_shape shape)
{
    return arena_printf(arena, "%u of %s in %u bytes", shape.columns, shape_get_column_type(arena, shape),
                        shape.bytes);
}

static void describe_fields(struct vulkan_program *program, const struct render_block_layout *layout)
{
    for (size_t i = 0; i < MIN(layout->fields.count, RUNTIME_ARRAY_LENGTH); i++) {
        const struct render_block_field *field = &layout->fields.items[i];
        add_interface_item(program, "member", field->name,
                           arena_printf(program->arena, "%s, offset %zu, stride %zu, %s-major",
                                        format_shape(program->arena, field->shape), field->offset,
                                        field->matrix_stride, field->row_major ? "row" : "column"));
    }
}

/* Adds the variables of `io` to the interface. HLSL variables are matched by semantic, so their locations are
 * ignored.
 */
static void describe_variables(struct vulkan_program *program, const char *kind,
                               const struct spirv_io_list *io, bool hlsl, bool is_varying)
{
    array_each (variable, &io->variables) {
        const struct spirv_slot *slot = &io->slots.items[variable->first_slot];
        add_interface_item(program, kind, variable->name,
                           arena_printf(program->arena, "%s, %zu slots at %u",
                                        format_shape(program->arena, slot->shape), variable->slot_count,
                                        hlsl ? 0 : slot->location));
        program->drawable.interface.items[program->drawable.interface.count - 1].is_varying = is_varying;
    }
}

static void describe_stage(struct vulkan_program *program, enum stage stage, bool hlsl)
{
    struct arena *arena = program->arena;
    const struct spirv_shader *shader = &program->shaders[stage];
    array_each (resource, &shader->resources) {
        add_interface_item(program, "resource", resource->name,
                           arena_printf(arena, "descriptor type %d, view %d, %u elements, set %u, binding %u",
                                        resource->type, resource->view, resource->count, *resource->set,
                                        *resource->binding));
        describe_fields(program, &resource->layout);
        program->drawable.has_storage_images |= resource->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        if (!hlsl)
            add_interface_item(program, "binding",
                               arena_printf(arena, "%u.%u", *resource->set, *resource->binding),
                               resource->name);
    }
    describe_fields(program, &shader->push_constants);
    const char *title = render_get_stage_title(stage);
    describe_variables(program, stage == STAGE_VERTEX ? "attribute" : arena_printf(arena, "%s input", title),
                       &shader->inputs, hlsl, stage != STAGE_VERTEX);
    describe_variables(program, arena_printf(arena, "%s output", title), &shader->outputs, hlsl,
                       stage != STAGE_FRAGMENT);
}

/* Transposes the matrices of `shader`. glslang swaps the rows and columns of HLSL matrices, but `shaderhone
 * eval` uses the HLSL convention. */
static void transpose_fields(const struct spirv_shader *shader)
{
    array_each (resource, &shader->resources)
        array_each (field, &resource->layout.fields) {
            if (field->shape.columns == 1)
                continue;
            field->shape = (struct render_shape){field->shape.kind, field->shape.columns, field->shape.rows,
                                                 field->shape.bytes};
            field->row_major = !field->row_major;
        }
}

static void name_slots_by_semantic(const struct spirv_io_list *io)
{
    array_each (variable, &io->variables)
        if (variable->slot_count == 1)
            io->slots.items[variable->first_slot].name = variable->name;
}

struct render_drawable *vulkan_create_drawable(struct arena *arena, const struct prepared_program *source,
                                               enum stage timed_stage)
{
    struct vulkan_program *program = arena_new(arena, struct vulkan_program, 1);
    *program = (struct vulkan_program){{.draw = vulkan_draw_scene, .create_workload = vulkan_create_workload},
                                       arena,
                                       .timed_stage = timed_stage};
    bool is_hlsl = source->source->language == RENDER_HLSL;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct prepared_stage *prepared = &source->stages[stage];
        if (!prepared->lowered)
            continue;
        struct raw_file module = {.bytes = prepared->words,
                                  .size = prepared->word_count * sizeof *prepared->words};
        program->shaders[stage] = spirv_load_module(arena, module, prepared->entry, stage);
        if (is_hlsl && !source->is_translated)
            transpose_fields(&program->shaders[stage]);
        if (source->names_varyings_by_semantic)
            name_slots_by_semantic(stage == STAGE_VERTEX ? &program->shaders[stage].outputs
                                                         : &program->shaders[stage].inputs);
        describe_stage(program, stage, is_hlsl);
    }
    if (is_hlsl)
        spirv_match_varyings(program->shaders);
    if (!program->shaders[STAGE_COMPUTE].words)
        complete_pipeline(program);
    memcpy(program->drawable.local_size, program->shaders[STAGE_COMPUTE].local_size,
           sizeof program->drawable.local_size);
    program->pipeline = vulkan_build_pipeline(
        arena, program->shaders, timed_stage == STAGE_NOT_TIMED ? VULKAN_FOR_READBACK : VULKAN_FOR_TIMING);
    return &program->drawable;
}
