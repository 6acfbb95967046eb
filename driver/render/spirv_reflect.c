#include "driver/render/spirv.h"

#include "driver/frontend/source/instructions.h"

#include <ctype.h>
#include <spirv_cross_c.h>

struct spirv_reflector {
    struct arena *arena;
    spvc_compiler compiler;
    spvc_resources resources;
    struct spirv_shader *shader;
};

static void destroy_context(void *context)
{
    spvc_context_destroy(context);
}

static spvc_type get_type(const struct spirv_reflector *reflector, spvc_type_id id)
{
    return spvc_compiler_get_type_handle(reflector->compiler, id);
}

static struct render_shape get_shape(spvc_type type)
{
    struct render_shape shape = {NUMBER_UINT, spvc_type_get_vector_size(type), spvc_type_get_columns(type),
                                 spvc_type_get_bit_width(type) / 8};
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_FP16:
    case SPVC_BASETYPE_FP32:
    case SPVC_BASETYPE_FP64: shape.kind = NUMBER_FLOAT; break;
    case SPVC_BASETYPE_INT8:
    case SPVC_BASETYPE_INT16:
    case SPVC_BASETYPE_INT32:
    case SPVC_BASETYPE_INT64: shape.kind = NUMBER_INT; break;
    default: break;
    }
    return shape;
}

/* Returns the length of `dimension` of `type`, or `default_length` if it is unsized. Dimension 0 is the
 * innermost. */
static unsigned get_array_length(const struct spirv_reflector *reflector, spvc_type type, unsigned dimension,
                                 unsigned default_length)
{
    unsigned length = spvc_type_get_array_dimension(type, dimension);
    if (!spvc_type_array_dimension_is_literal(type, dimension))
        length = spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(reflector->compiler, length),
                                              0, 0);
    return length ? length : default_length;
}

/* Returns the address of the operand of `decoration` in the module, or of a dummy 0 if `id` does not have it.
 */
static uint32_t *find_decoration_operand(const struct spirv_reflector *reflector, spvc_variable_id id,
                                         SpvDecoration decoration)
{
    unsigned offset;
    if (spvc_compiler_get_binary_offset_for_decoration(reflector->compiler, id, decoration, &offset))
        return &reflector->shader->words[offset];
    return arena_new(reflector->arena, uint32_t, 1);
}

static const char *get_member_name(const struct spirv_reflector *reflector, spvc_type parent, unsigned member,
                                   const char *prefix)
{
    const char *name =
        spvc_compiler_get_member_name(reflector->compiler, spvc_type_get_base_type_id(parent), member);
    return arena_printf(reflector->arena, "%s%s%s", prefix, *prefix ? "." : "",
                        *name ? name : arena_printf(reflector->arena, "m%u", member));
}

static void add_members(const struct spirv_reflector *reflector, spvc_type parent, const char *prefix,
                        size_t base, struct render_block_layout *layout);

static void add_field(const struct spirv_reflector *reflector, spvc_type type, unsigned dimensions,
                      size_t stride, struct render_block_field field, struct render_block_layout *layout)
{
    if (dimensions > 0) {
        size_t inner_stride =
            dimensions > 1 ? stride / get_array_length(reflector, type, dimensions - 2, 1) : 0;
        struct render_block_field element = field;
        if (spvc_type_get_array_dimension(type, dimensions - 1) == 0) {
            layout->array_offset = field.offset;
            layout->array_stride = stride;
        }
        for (unsigned i = 0; i < get_array_length(reflector, type, dimensions - 1, RUNTIME_ARRAY_LENGTH);
             i++) {
            element.name = arena_printf(reflector->arena, "%s[%u]", field.name, i);
            element.offset = field.offset + i * stride;
            add_field(reflector, type, dimensions - 1, inner_stride, element, layout);
        }
    } else if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
        add_members(reflector, type, field.name, field.offset, layout);
    } else if ((field.shape = get_shape(type)).bytes > 0) {
        block_add_field(reflector->arena, layout, field);
    }
}

static void add_members(const struct spirv_reflector *reflector, spvc_type parent, const char *prefix,
                        size_t base, struct render_block_layout *layout)
{
    spvc_type_id id = spvc_type_get_base_type_id(parent);
    for (unsigned i = 0; i < spvc_type_get_num_member_types(parent); i++) {
        spvc_type_id member_id = spvc_type_get_member_type(parent, i);
        spvc_type type = get_type(reflector, member_id);
        unsigned matrix_stride = 0;
        if (spvc_type_get_columns(type) > 1)
            spvc_compiler_type_struct_member_matrix_stride(reflector->compiler, get_type(reflector, id), i,
                                                           &matrix_stride);
        struct render_block_field field = {
            .name = get_member_name(reflector, parent, i, prefix),
            .offset =
                base + spvc_compiler_get_member_decoration(reflector->compiler, id, i, SpvDecorationOffset),
            .matrix_stride = matrix_stride,
            .row_major =
                spvc_compiler_has_member_decoration(reflector->compiler, id, i, SpvDecorationRowMajor)};
        add_field(reflector, type, spvc_type_get_num_array_dimensions(type),
                  spvc_compiler_get_decoration(reflector->compiler, member_id, SpvDecorationArrayStride),
                  field, layout);
    }
}

/* Returns the name of `id`. If the module has none, makes one from the binding or location of `variable`. */
static const char *get_name(const struct spirv_reflector *reflector, SpvId id, spvc_variable_id variable)
{
    spvc_compiler compiler = reflector->compiler;
    const char *name = spvc_compiler_get_name(compiler, id);
    if (*name)
        return arena_printf(reflector->arena, "%s", name);
    if (spvc_compiler_has_decoration(compiler, variable, SpvDecorationBinding))
        return arena_printf(reflector->arena, "set%ubinding%u",
                            spvc_compiler_get_decoration(compiler, variable, SpvDecorationDescriptorSet),
                            spvc_compiler_get_decoration(compiler, variable, SpvDecorationBinding));
    return arena_printf(reflector->arena, "location%ucomponent%u",
                        spvc_compiler_get_decoration(compiler, variable, SpvDecorationLocation),
                        spvc_compiler_get_decoration(compiler, variable, SpvDecorationComponent));
}

/* Returns the name of a variable, or of its type if it is a block. */
static const char *get_resource_name(const struct spirv_reflector *reflector,
                                     const spvc_reflected_resource *resource)
{
    bool has_name = *spvc_compiler_get_name(reflector->compiler, resource->id) ||
                    *spvc_compiler_get_name(reflector->compiler, resource->base_type_id);
    return has_name && *resource->name ? arena_printf(reflector->arena, "%s", resource->name)
                                       : get_name(reflector, resource->id, resource->id);
}

/* Returns the layout of `block`. As in GL, member names start with the block name if the block has an
 * instance name. */
static struct render_block_layout reflect_block(const struct spirv_reflector *reflector,
                                                const spvc_reflected_resource *block, bool writable)
{
    const char *instance = spvc_compiler_get_name(reflector->compiler, block->id);
    const char *name = get_name(reflector, block->base_type_id, block->id);
    bool is_qualified = *instance || !*spvc_compiler_get_name(reflector->compiler, block->base_type_id);
    struct render_block_layout layout = {
        .name = name,
        .instance = *instance ? arena_printf(reflector->arena, "%s", instance) : nullptr,
        .writable = writable};
    add_members(reflector, get_type(reflector, block->base_type_id), is_qualified ? name : "", 0, &layout);
    return layout;
}

static void reflect_image(const struct spirv_reflector *reflector, spvc_type type,
                          struct spirv_resource *resource)
{
    resource->shadow = spvc_type_get_image_is_depth(type);
    resource->is_multisampled = spvc_type_get_image_multisampled(type);
    resource->format = spvc_type_get_image_storage_format(type);
    bool layered = spvc_type_get_image_arrayed(type);
    resource->kind = get_shape(get_type(reflector, spvc_type_get_image_sampled_type(type))).kind;
    switch (spvc_type_get_image_dimension(type)) {
    case SpvDim1D: resource->view = layered ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D; break;
    case SpvDim3D: resource->view = VK_IMAGE_VIEW_TYPE_3D; break;
    case SpvDimCube:
        resource->view = layered ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        break;
    case SpvDimBuffer:
        resource->type = resource->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                             ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                             : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        break;
    default: resource->view = layered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D; break;
    }
}

/* Returns whether the separate `sampler` is combined with a depth image. glslang loads the sampler just
 * before the OpSampledImage. */
static bool is_comparison_sampler(const struct spirv_reflector *reflector, spvc_variable_id sampler)
{
    const uint32_t *end = reflector->shader->words + reflector->shader->word_count;
    uint32_t loaded = 0;
    for (const uint32_t *instruction = reflector->shader->words + 5; instruction < end;
         instruction += instruction[0] >> SpvWordCountShift) {
        SpvOp op = (SpvOp)(instruction[0] & SpvOpCodeMask);
        if (op == SpvOpLoad && instruction[3] == sampler)
            loaded = instruction[2];
        if (op == SpvOpSampledImage && instruction[4] == loaded &&
            spvc_type_get_image_is_depth(get_type(reflector, instruction[1])))
            return true;
    }
    return false;
}

static size_t list_resources(const struct spirv_reflector *reflector, spvc_resource_type kind,
                             const spvc_reflected_resource **items)
{
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(reflector->resources, kind, items, &count);
    return count;
}

static void add_resources(const struct spirv_reflector *reflector, spvc_resource_type kind,
                          VkDescriptorType descriptor)
{
    const spvc_reflected_resource *items;
    for (size_t count = list_resources(reflector, kind, &items), i = 0; i < count; i++) {
        spvc_type type = get_type(reflector, items[i].type_id);
        struct spirv_resource resource = {
            .name = get_resource_name(reflector, &items[i]),
            .attachment_index = spvc_compiler_get_decoration(reflector->compiler, items[i].id,
                                                             SpvDecorationInputAttachmentIndex),
            .type = descriptor,
            .count = spvc_type_get_num_array_dimensions(type) ? get_array_length(reflector, type, 0, 4) : 0,
            .set = find_decoration_operand(reflector, items[i].id, SpvDecorationDescriptorSet),
            .binding = find_decoration_operand(reflector, items[i].id, SpvDecorationBinding)};
        if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
            resource.layout =
                reflect_block(reflector, &items[i], descriptor == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
            /* HLSL buffers of one element type share a block type. */
            if (resource.layout.writable && *spvc_compiler_get_name(reflector->compiler, items[i].id))
                resource.layout.name = resource.name = arena_printf(
                    reflector->arena, "%s", spvc_compiler_get_name(reflector->compiler, items[i].id));
        } else if (descriptor == VK_DESCRIPTOR_TYPE_SAMPLER) {
            resource.shadow = is_comparison_sampler(reflector, items[i].id);
        } else {
            reflect_image(reflector, type, &resource);
        }
        array_push(reflector->arena, &reflector->shader->resources, resource);
    }
}

/* Adds a slot for each location of `type`. `slot` holds the name prefix and the next free location. */
static void add_slots(const struct spirv_reflector *reflector, spvc_type type, unsigned dimensions,
                      struct spirv_slot *slot, struct spirv_io_list *io)
{
    const char *name = slot->name;
    if (dimensions > 0) {
        for (unsigned i = 0; i < get_array_length(reflector, type, dimensions - 1, 1); i++) {
            slot->name = arena_printf(reflector->arena, "%s[%u]", name, i);
            add_slots(reflector, type, dimensions - 1, slot, io);
        }
        return;
    }
    spvc_type_id id = spvc_type_get_base_type_id(type);
    for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++) {
        spvc_type member = get_type(reflector, spvc_type_get_member_type(type, i));
        slot->name = get_member_name(reflector, type, i, name);
        if (spvc_compiler_has_member_decoration(reflector->compiler, id, i, SpvDecorationLocation))
            slot->location =
                spvc_compiler_get_member_decoration(reflector->compiler, id, i, SpvDecorationLocation);
        add_slots(reflector, member, spvc_type_get_num_array_dimensions(member), slot, io);
    }
    if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT)
        return;
    slot->shape = get_shape(type);
    for (slot->column = 0; slot->column < slot->shape.columns; slot->column++, slot->location++)
        array_push(reflector->arena, &io->slots, *slot);
}

static void add_variables(const struct spirv_reflector *reflector, spvc_resource_type kind, bool per_vertex,
                          struct spirv_io_list *io)
{
    const spvc_reflected_resource *items;
    for (size_t count = list_resources(reflector, kind, &items), i = 0; i < count; i++) {
        spvc_variable_id id = items[i].id;
        spvc_type type = get_type(reflector, items[i].type_id);
        const char *semantic =
            spvc_compiler_get_decoration_string(reflector->compiler, id, SpvDecorationUserSemantic);
        const char *name = get_resource_name(reflector, &items[i]);
        struct spirv_io_variable variable = {
            name, find_decoration_operand(reflector, id, SpvDecorationLocation), io->slots.count, 0};
        if (*semantic)
            variable.name = arena_printf(reflector->arena, "%s%s", semantic,
                                         isdigit((unsigned char)semantic[strlen(semantic) - 1]) ? "" : "0");
        /* glslang names a member of an HLSL parameter `parameter.member`. */
        struct spirv_slot slot = {
            .name = *semantic && strrchr(name, '.') ? strrchr(name, '.') + 1 : name,
            .location = *variable.location,
            .component = spvc_compiler_get_decoration(reflector->compiler, id, SpvDecorationComponent)};
        unsigned dimensions = spvc_type_get_num_array_dimensions(type);
        bool patch = spvc_compiler_has_decoration(reflector->compiler, id, SpvDecorationPatch);
        add_slots(reflector, type, dimensions - (per_vertex && !patch && dimensions > 0), &slot, io);
        variable.slot_count = io->slots.count - variable.first_slot;
        array_push(reflector->arena, &io->variables, variable);
    }
}

static void read_execution_modes(const struct spirv_reflector *reflector)
{
    const SpvExecutionMode *modes;
    size_t count = 0;
    spvc_compiler_get_execution_modes(reflector->compiler, &modes, &count);
    reflector->shader->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    for (size_t i = 0; i < count; i++) {
        switch (modes[i]) {
        case SpvExecutionModeInputPoints:
            reflector->shader->topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
            break;
        case SpvExecutionModeInputLines: reflector->shader->topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST; break;
        case SpvExecutionModeInputLinesAdjacency:
            reflector->shader->topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
            break;
        case SpvExecutionModeInputTrianglesAdjacency:
            reflector->shader->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
            break;
        case SpvExecutionModeOutputVertices:
            reflector->shader->patch_size =
                spvc_compiler_get_execution_mode_argument(reflector->compiler, modes[i]);
            break;
        case SpvExecutionModeDepthReplacing: reflector->shader->writes_depth = true; break;
        default: break;
        }
    }
}

static void read_local_size(const struct spirv_reflector *reflector)
{
    spvc_specialization_constant constants[3];
    spvc_compiler_get_work_group_size_specialization_constants(reflector->compiler, &constants[0],
                                                               &constants[1], &constants[2]);
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned size =
            constants[axis].id
                ? spvc_constant_get_scalar_u32(
                      spvc_compiler_get_constant_handle(reflector->compiler, constants[axis].id), 0, 0)
                : spvc_compiler_get_execution_mode_argument_by_index(reflector->compiler,
                                                                     SpvExecutionModeLocalSize, axis);
        reflector->shader->local_size[axis] = MAX(size, 1);
    }
}

/* Turns a Direct3D 9 POSITION output, which glslang leaves as an ordinary output, into the Position built-in.
 * If there is one, clears the reflection data of `shader` and returns true. */
static bool promote_position(struct spirv_shader *shader)
{
    array_each (variable, &shader->outputs.variables) {
        if (!are_strings_equal(variable->name, "POSITION0"))
            continue;
        variable->location[-1] = SpvDecorationBuiltIn;
        variable->location[0] = SpvBuiltInPosition;
        *shader = (struct spirv_shader){
            .words = shader->words, .word_count = shader->word_count, .entry = shader->entry};
        return true;
    }
    return false;
}

static void reflect_shader(struct arena *arena, struct spirv_shader *shader, enum stage stage)
{
    struct spirv_reflector reflector = {.arena = arena, .shader = shader};
    spvc_context context;
    spvc_parsed_ir parsed;
    spvc_set active;
    const spvc_entry_point *entries;
    size_t entry_count = 0;
    if (spvc_context_create(&context))
        arena_fail(arena, "out of memory");
    arena_defer(arena, destroy_context, context);
    if (spvc_context_parse_spirv(context, shader->words, shader->word_count, &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &reflector.compiler) ||
        spvc_compiler_get_entry_points(reflector.compiler, &entries, &entry_count) || entry_count == 0 ||
        spvc_compiler_set_entry_point(reflector.compiler,
                                      shader->entry = shader->entry ? shader->entry : entries[0].name,
                                      (SpvExecutionModel)stage) ||
        spvc_compiler_get_active_interface_variables(reflector.compiler, &active) ||
        spvc_compiler_create_shader_resources_for_active_variables(reflector.compiler, &reflector.resources,
                                                                   active))
        arena_fail(arena, "invalid SPIR-V: %s", spvc_context_get_last_error_string(context));
    spvc_compiler_update_active_builtins(reflector.compiler);
    read_execution_modes(&reflector);
    read_local_size(&reflector);

    add_resources(&reflector, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    add_resources(&reflector, SPVC_RESOURCE_TYPE_SUBPASS_INPUT, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
    const spvc_reflected_resource *push_constants;
    if (list_resources(&reflector, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, &push_constants) > 0)
        shader->push_constants = reflect_block(&reflector, push_constants, false);
    add_variables(&reflector, SPVC_RESOURCE_TYPE_STAGE_INPUT,
                  stage != STAGE_VERTEX && stage != STAGE_FRAGMENT, &shader->inputs);
    add_variables(&reflector, SPVC_RESOURCE_TYPE_STAGE_OUTPUT, stage == STAGE_TESS_CONTROL, &shader->outputs);
    if (stage == STAGE_VERTEX &&
        !spvc_compiler_has_active_builtin(reflector.compiler, SpvBuiltInPosition, SpvStorageClassOutput) &&
        promote_position(shader))
        reflect_shader(arena, shader, stage);
}

/* Returns a copy of `shader`, not yet reflected, whose push constants are a uniform block in a set of its
 * own. */
static struct spirv_shader move_push_constants(struct arena *arena, const struct spirv_shader *shader)
{
    enum { UNUSED_SET = 31, DECORATION_SIZE = 4 };
    ARRAY(uint32_t) decorations = {};
    size_t insertion_index = 0;
    each_instruction (at, shader->words, shader->word_count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpDecorate)
            insertion_index = (size_t)(at - shader->words);
        uint32_t *storage = opcode == SpvOpTypePointer ? at + 2 : opcode == SpvOpVariable ? at + 3 : nullptr;
        if (!storage || *storage != SpvStorageClassPushConstant)
            continue;
        *storage = SpvStorageClassUniform;
        uint32_t header = (uint32_t)DECORATION_SIZE << SpvWordCountShift | SpvOpDecorate;
        uint32_t words[] = {header, at[2], SpvDecorationDescriptorSet, UNUSED_SET,
                            header, at[2], SpvDecorationBinding,       0};
        for (size_t i = 0; i < COUNT_OF(words) && opcode == SpvOpVariable; i++)
            array_push(arena, &decorations, words[i]);
    }
    struct text bytes = {.arena = arena};
    text_add_bytes(&bytes, shader->words, 4 * insertion_index);
    text_add_bytes(&bytes, decorations.items, 4 * decorations.count);
    text_add_bytes(&bytes, shader->words + insertion_index, 4 * (shader->word_count - insertion_index));
    return (struct spirv_shader){arena_copy(arena, bytes.bytes, bytes.size), bytes.size / 4,
                                 .entry = shader->entry};
}

struct spirv_shader spirv_load_module(struct arena *arena, struct raw_file module, const char *entry,
                                      enum stage stage)
{
    struct spirv_shader shader = {arena_copy(arena, module.bytes, module.size),
                                  module.size / sizeof(uint32_t), .entry = entry};
    reflect_shader(arena, &shader, stage);
    /* Many GPUs allow 256 bytes, and others only 128. */
    if (vk.device && shader.push_constants.size > vk.properties.limits.maxPushConstantsSize) {
        shader = move_push_constants(arena, &shader);
        reflect_shader(arena, &shader, stage);
    }
    return shader;
}

static void relocate_variable(struct spirv_io_list *io, const struct spirv_io_variable *variable,
                              unsigned location)
{
    for (size_t i = 0; i < variable->slot_count; i++)
        io->slots.items[variable->first_slot + i].location += location - *variable->location;
    *variable->location = location;
}

void spirv_match_varyings(struct spirv_shader shaders[STAGE_COUNT])
{
    struct spirv_io_list *outputs = nullptr;
    for (struct spirv_shader *shader = shaders; shader < shaders + STAGE_COMPUTE; shader++) {
        if (!shader->words)
            continue;
        unsigned next = 0;
        for (size_t i = 0; outputs && i < outputs->variables.count; i++) {
            relocate_variable(outputs, &outputs->variables.items[i], next);
            next += (unsigned)outputs->variables.items[i].slot_count;
        }
        for (size_t i = 0; outputs && i < shader->inputs.variables.count; i++) {
            const struct spirv_io_variable *input = &shader->inputs.variables.items[i];
            unsigned location = next;
            array_each (output, &outputs->variables)
                location = are_strings_equal(output->name, input->name) ? *output->location : location;
            next += location == next ? (unsigned)input->slot_count : 0;
            relocate_variable(&shader->inputs, input, location);
        }
        outputs = &shader->outputs;
    }
}
