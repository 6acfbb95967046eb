/* Draws or dispatches a scene with a Vulkan program, either to read back its results or to time it. */
#include "driver/render/vulkan.h"

#include "driver/frontend/source/instructions.h"

/* A program with all the resources of one scene. */
struct vulkan_workload {
    struct render_workload workload;
    const struct vulkan_program *program;
    struct render_scene scene;
    struct vulkan_commands commands;
    struct vulkan_bindings bindings;
    const void *push_constants;
    size_t push_constant_size;
    VkBuffer vertices;
    struct vulkan_image *targets[VULKAN_MAX_TARGETS + 1]; /* the depth target follows the color targets */
    VkFramebuffer framebuffer;
    VkQueryPool timestamps;
    unsigned recorded_repeat_count;
};

static bool is_compute(const struct vulkan_workload *workload)
{
    return workload->program->shaders[STAGE_COMPUTE].words;
}

static VkBuffer create_vertex_buffer(const struct vulkan_workload *workload, struct render_scene *scene)
{
    const struct spirv_io_list *attributes = &workload->program->shaders[STAGE_VERTEX].inputs;
    size_t stride = 0, point_count = (size_t)scene->grid_side * scene->grid_side;
    array_each (slot, &attributes->slots)
        stride += (size_t)4 * slot->shape.rows;
    char *points = arena_alloc(scene->arena, point_count, stride + 1), *next = points;
    for (unsigned point = 0; point < point_count; point++)
        array_each (slot, &attributes->slots) {
            double values[MAX_SHAPE_COMPONENTS];
            scene_generate_vertex(scene, slot->name, slot->shape, point, values);
            for (size_t row = 0; row < slot->shape.rows; row++, next += 4)
                number_store(next, (struct render_shape){slot->shape.kind, 1, 1, 4},
                             values[(size_t)slot->column * slot->shape.rows + row]);
        }
    return vulkan_create_scene_buffer(&workload->commands, scene, mesh_expand_points(scene, points, stride),
                                      mesh_count_vertices(scene) * stride)
        .handle;
}

static struct vulkan_image *create_target(const struct vulkan_pipeline *pipeline, struct render_scene *scene,
                                          unsigned index)
{
    bool is_depth = index == pipeline->target_count;
    struct vulkan_image image = {{"target", is_depth ? NUMBER_FLOAT : pipeline->targets[index].kind,
                                  scene->target_size, scene->target_size, .layers = 1, .levels = 1},
                                 is_depth ? VK_FORMAT_D32_SFLOAT : pipeline->target_formats[index],
                                 VK_IMAGE_VIEW_TYPE_2D,
                                 .usage = is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                   : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    void **shared =
        scene_find_shared_object(scene, arena_printf(scene->arena, "target %u, format %d, size %u", index,
                                                     image.format, scene->target_size));
    if (*shared)
        return *shared;
    vulkan_create_image(scene->arena, &image);
    /* The render pass leaves it in this layout. */
    image.layout = is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                            : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    return *shared = arena_copy(scene->arena, &image, sizeof image);
}

static void create_framebuffer(struct vulkan_workload *workload, struct render_scene *scene)
{
    const struct vulkan_pipeline *pipeline = &workload->program->pipeline;
    VkImageView views[VULKAN_MAX_TARGETS + 1 + VULKAN_MAX_INPUT_ATTACHMENTS];
    uint32_t count = 0;
    for (; count <= pipeline->target_count; count++) {
        workload->targets[count] = create_target(pipeline, scene, count);
        views[count] = workload->targets[count]->view;
    }
    for (unsigned i = 0; i < VULKAN_MAX_INPUT_ATTACHMENTS; i++)
        if (pipeline->input_attachments[i])
            views[count++] = workload->bindings.input_attachments[i];
    VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pipeline->render_pass,
                                    .attachmentCount = count,
                                    .pAttachments = views,
                                    .width = scene->target_size,
                                    .height = scene->target_size,
                                    .layers = 1};
    VULKAN_CREATE(scene->arena, Framebuffer, &info, &workload->framebuffer);
}

/* The stages share one range of push constants. */
static void fill_push_constants(struct vulkan_workload *workload, struct render_scene *scene)
{
    struct render_block_layout merged = {};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct render_block_layout *constants = &workload->program->shaders[stage].push_constants;
        merged.name = constants->size ? constants->name : merged.name;
        merged.instance = constants->size ? constants->instance : merged.instance;
        merged.size = MAX(merged.size, constants->size);
        array_each (field, &constants->fields)
            array_push(scene->arena, &merged.fields, *field);
    }
    workload->push_constants = scene_fill_block(scene, &merged);
    workload->push_constant_size = merged.size;
}

/* No generated value is a valid address or acceleration structure, and an invalid one crashes the device. */
static void check_capabilities(struct arena *arena, const struct spirv_shader *shader)
{
    each_instruction (at, shader->words, shader->word_count)
        if (spirv_get_opcode(at) == SpvOpCapability &&
            (at[1] == SpvCapabilityPhysicalStorageBufferAddresses || at[1] == SpvCapabilityRayQueryKHR))
            arena_fail(arena,
                       "inputs cannot be generated for buffer references or ray queries; use a capture");
}

/* Creates the resources, and leaves the commands open after their uploads. */
static struct vulkan_workload *create_resources(const struct vulkan_program *program,
                                                struct render_scene *scene)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (program->shaders[stage].words)
            check_capabilities(scene->arena, &program->shaders[stage]);
    struct vulkan_workload *workload = arena_new(scene->arena, struct vulkan_workload, 1);
    *workload =
        (struct vulkan_workload){.program = program, .commands = vulkan_create_commands(scene->arena)};
    vulkan_begin_commands(&workload->commands);
    workload->bindings =
        vulkan_bind_resources(&workload->commands, program->shaders, &program->pipeline, scene);
    fill_push_constants(workload, scene);
    if (!is_compute(workload)) {
        workload->vertices = create_vertex_buffer(workload, scene);
        create_framebuffer(workload, scene);
    }
    workload->scene = *scene;
    return workload;
}

static void record_bindings(const struct vulkan_workload *workload)
{
    const struct vulkan_pipeline *pipeline = &workload->program->pipeline;
    VkCommandBuffer commands = workload->commands.buffer;
    VkPipelineBindPoint bind_point =
        is_compute(workload) ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vk.CmdBindPipeline(commands, bind_point, pipeline->handle);
    if (workload->bindings.set)
        vk.CmdBindDescriptorSets(commands, bind_point, pipeline->layout, 0, 1, &workload->bindings.set, 0,
                                 nullptr);
    if (workload->push_constant_size)
        vk.CmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_ALL, 0,
                            (uint32_t)workload->push_constant_size, workload->push_constants);
    if (is_compute(workload))
        return;
    uint32_t size = workload->scene.target_size;
    /* This depth range gives the same values as GL. */
    vk.CmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)size, (float)size, 0.5f, 1});
    vk.CmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {size, size}});
    vk.CmdBindVertexBuffers(commands, 0, 1, &workload->vertices, &(VkDeviceSize){});
}

static void record_render_pass(const struct vulkan_workload *workload, unsigned repeat_count)
{
    const struct vulkan_pipeline *pipeline = &workload->program->pipeline;
    VkClearValue clear_values[VULKAN_MAX_TARGETS + 1] = {};
    for (unsigned i = 0; i < pipeline->target_count; i++)
        for (int channel = 0; channel < 4 && pipeline->targets[i].kind == NUMBER_FLOAT; channel++)
            clear_values[i].color.float32[channel] = RENDER_CLEAR_VALUE;
    clear_values[pipeline->target_count].depthStencil.depth = 1;
    VkRenderPassBeginInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pipeline->render_pass,
        .framebuffer = workload->framebuffer,
        .renderArea.extent = {workload->scene.target_size, workload->scene.target_size},
        .clearValueCount = pipeline->target_count + 1,
        .pClearValues = clear_values};
    vk.CmdBeginRenderPass(workload->commands.buffer, &info, VK_SUBPASS_CONTENTS_INLINE);
    for (unsigned i = 0; i < repeat_count; i++)
        vk.CmdDraw(workload->commands.buffer, mesh_count_vertices(&workload->scene), 1, 0, 0);
    vk.CmdEndRenderPass(workload->commands.buffer);
}

static void record_work(const struct vulkan_workload *workload, unsigned repeat_count)
{
    const struct render_drawable *drawable = &workload->program->drawable;
    for (unsigned i = 0; i < (is_compute(workload) ? repeat_count : 1); i++) {
        if (is_compute(workload))
            vk.CmdDispatch(workload->commands.buffer, render_count_groups(drawable, &workload->scene, 0),
                           render_count_groups(drawable, &workload->scene, 1), 1);
        else
            record_render_pass(workload, repeat_count);
        vulkan_record_barrier(&workload->commands);
    }
}

static void read_captured_outputs(const struct vulkan_program *program, const char *bytes,
                                  struct render_readback *readback)
{
    size_t section_size = (size_t)16 * MESH_VERTICES;
    readback_add_vectors(readback, "position", (struct render_shape){NUMBER_FLOAT, 4, 1, 4},
                         bytes + section_size, MESH_VERTICES, 16)
        ->kind = PLANE_POSITIONS;
    for (size_t i = 0; i < program->captured_outputs; i++) {
        const struct spirv_slot *slot = &program->shaders[STAGE_VERTEX].outputs.slots.items[i];
        readback_add_vectors(readback, slot->name,
                             (struct render_shape){NUMBER_FLOAT, slot->shape.rows, 1, 4},
                             bytes + (2 + i) * section_size, MESH_VERTICES, 16);
    }
}

void vulkan_draw_scene(struct render_drawable *drawable, struct render_scene *scene,
                       struct render_readback *readback)
{
    const struct vulkan_program *program = (struct vulkan_program *)drawable;
    const struct vulkan_pipeline *pipeline = &program->pipeline;
    struct vulkan_workload *workload = create_resources(program, scene);
    const struct vulkan_commands *commands = &workload->commands;
    record_bindings(workload);
    record_work(workload, 1);
    const void *pixels[VULKAN_MAX_TARGETS + 1] = {};
    for (unsigned i = 0; i <= pipeline->target_count && program->has_fragment_stage; i++)
        pixels[i] = vulkan_download_image(commands, workload->targets[i], i < pipeline->target_count ? 4 : 1);
    array_each (written, &workload->bindings.written)
        vulkan_download_resource(commands, written);
    vulkan_end_commands(commands);
    vulkan_submit_commands(commands);

    array_each (written, &workload->bindings.written) {
        if (!are_strings_equal(written->name, VULKAN_HARNESS_BLOCK))
            vulkan_read_resource(written, readback);
        else if (program->captures)
            read_captured_outputs(program, written->bytes, readback);
    }
    for (unsigned i = 0; i < pipeline->target_count; i++)
        if (pipeline->targets[i].rows)
            readback_add_target(readback, (int)i, pipeline->targets[i], pixels[i], scene->target_size);
    if (program->has_fragment_stage)
        readback_add_target(readback, -1, (struct render_shape){NUMBER_FLOAT, 1, 1, 4},
                            pixels[pipeline->target_count], scene->target_size);
}

static void record_timed_commands(struct vulkan_workload *workload, unsigned repeat_count)
{
    const struct vulkan_commands *commands = &workload->commands;
    vulkan_begin_commands(commands);
    vk.CmdResetQueryPool(commands->buffer, workload->timestamps, 0, 2);
    record_bindings(workload);
    /* An untimed run loads the caches of a GPU, which another variant has used in the meantime. */
    if (!vk.renderer.is_software)
        record_work(workload, 1);
    vk.CmdWriteTimestamp(commands->buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, workload->timestamps, 0);
    vulkan_record_barrier(commands);
    record_work(workload, repeat_count);
    vk.CmdWriteTimestamp(commands->buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, workload->timestamps, 1);
    vulkan_end_commands(commands);
    workload->recorded_repeat_count = repeat_count;
}

static double run_workload(struct render_workload *base, unsigned repeat_count)
{
    struct vulkan_workload *workload = (struct vulkan_workload *)base;
    if (workload->recorded_repeat_count != repeat_count)
        record_timed_commands(workload, repeat_count);
    vulkan_submit_commands(&workload->commands);
    uint64_t ticks[2];
    VULKAN_CALL(workload->scene.arena, GetQueryPoolResults, vk.device, workload->timestamps, 0, 2,
                sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - vk.timestamp_bits);
    return (double)elapsed * vk.properties.limits.timestampPeriod * 1e-9;
}

struct render_workload *vulkan_create_workload(struct render_drawable *drawable, struct render_scene *scene)
{
    if (!vk.timestamp_bits)
        arena_fail(scene->arena, "%s has no timestamp queries", vk.renderer.name);
    struct vulkan_workload *workload = create_resources((struct vulkan_program *)drawable, scene);
    vulkan_end_commands(&workload->commands);
    vulkan_submit_commands(&workload->commands);
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    VULKAN_CREATE(scene->arena, QueryPool, &info, &workload->timestamps);
    workload->workload.run = run_workload;
    return &workload->workload;
}
