/* Builds pipelines. */
#include "driver/render/vulkan.h"

VkFormat vulkan_get_format(enum render_number_kind kind, unsigned channels)
{
    static const VkFormat formats[][4] = {
        {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
         VK_FORMAT_R32G32B32A32_SFLOAT},
        {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT, VK_FORMAT_R32G32B32A32_SINT},
        {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32A32_UINT}};
    return formats[kind][channels - 1];
}

static const VkShaderStageFlagBits stage_bits[STAGE_COUNT] = {
    VK_SHADER_STAGE_VERTEX_BIT,
    VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    VK_SHADER_STAGE_GEOMETRY_BIT,
    VK_SHADER_STAGE_FRAGMENT_BIT,
    VK_SHADER_STAGE_COMPUTE_BIT,
};

static void build_layout(struct arena *arena, struct spirv_shader shaders[STAGE_COUNT],
                         struct vulkan_pipeline *pipeline)
{
    ARRAY(VkDescriptorSetLayoutBinding) bindings = {};
    VkPushConstantRange push_range = {.stageFlags = VK_SHADER_STAGE_ALL};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        array_each (resource, &shaders[stage].resources) {
            *resource->set = 0;
            *resource->binding = (uint32_t)bindings.count;
            array_push(arena, &bindings,
                       (VkDescriptorSetLayoutBinding){*resource->binding, resource->type,
                                                      MAX(resource->count, 1), stage_bits[stage], nullptr});
        }
        push_range.size = MAX(push_range.size, (uint32_t)shaders[stage].push_constants.size);
    }
    if (push_range.size > vk.properties.limits.maxPushConstantsSize)
        arena_fail(arena, "the push constants have %u bytes, but %s allows %u", push_range.size,
                   vk.renderer.name, vk.properties.limits.maxPushConstantsSize);
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = (uint32_t)bindings.count,
                                                .pBindings = bindings.items};
    VULKAN_CREATE(arena, DescriptorSetLayout, &set_info, &pipeline->set_layout);
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                       .pSetLayouts = &pipeline->set_layout,
                                       .pushConstantRangeCount = push_range.size > 0,
                                       .pPushConstantRanges = &push_range};
    VULKAN_CREATE(arena, PipelineLayout, &info, &pipeline->layout);
}

static VkPipelineVertexInputStateCreateInfo describe_vertex_input(struct arena *arena,
                                                                  const struct spirv_shader *vertex)
{
    ARRAY(VkVertexInputAttributeDescription) attributes = {};
    VkVertexInputBindingDescription buffer = {.inputRate = VK_VERTEX_INPUT_RATE_VERTEX};
    array_each (slot, &vertex->inputs.slots) {
        if (slot->shape.bytes > 4 || slot->location >= vk.properties.limits.maxVertexInputAttributes)
            arena_fail(arena, "the input %s has 64-bit components, or a location that %s does not have",
                       slot->name, vk.renderer.name);
        array_push(arena, &attributes,
                   (VkVertexInputAttributeDescription){slot->location, 0,
                                                       vulkan_get_format(slot->shape.kind, slot->shape.rows),
                                                       buffer.stride});
        buffer.stride += 4 * slot->shape.rows;
    }
    return (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = arena_copy(arena, &buffer, sizeof buffer),
        .vertexAttributeDescriptionCount = (uint32_t)attributes.count,
        .pVertexAttributeDescriptions = attributes.items};
}

static void list_targets(const struct spirv_shader *fragment, struct vulkan_pipeline *pipeline)
{
    array_each (slot, &fragment->outputs.slots) {
        if (slot->location >= VULKAN_MAX_TARGETS)
            continue;
        struct render_shape *target = &pipeline->targets[slot->location];
        *target = (struct render_shape){slot->shape.kind,
                                        MAX(target->rows, slot->component + slot->shape.rows), 1, 4};
        pipeline->target_count = MAX(pipeline->target_count, slot->location + 1);
    }
}

static void list_input_attachments(struct arena *arena, const struct spirv_shader *fragment,
                                   struct vulkan_pipeline *pipeline)
{
    array_each (resource, &fragment->resources)
        for (unsigned i = 0;
             i < MAX(resource->count, 1) && resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; i++) {
            size_t index = (size_t)resource->attachment_index + i;
            if (resource->is_multisampled || index >= VULKAN_MAX_INPUT_ATTACHMENTS ||
                pipeline->input_attachments[index])
                arena_fail(arena,
                           "the input attachment %s is multisampled, or its index is shared or above %d",
                           resource->name, VULKAN_MAX_INPUT_ATTACHMENTS - 1);
            pipeline->input_attachments[index] = resource;
        }
}

static VkAttachmentDescription describe_attachment(VkFormat format, VkImageLayout layout,
                                                   VkAttachmentLoadOp load)
{
    return (VkAttachmentDescription){
        .format = format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = load,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD ? layout : VK_IMAGE_LAYOUT_UNDEFINED,
        .finalLayout = layout};
}

static void build_render_pass(struct arena *arena, struct vulkan_pipeline *pipeline,
                              enum vulkan_pipeline_use use)
{
    VkAttachmentDescription attachments[VULKAN_MAX_TARGETS + 1 + VULKAN_MAX_INPUT_ATTACHMENTS];
    VkAttachmentReference targets[VULKAN_MAX_TARGETS + 1], inputs[VULKAN_MAX_INPUT_ATTACHMENTS];
    uint32_t count = 0, input_count = 0;
    for (; count <= pipeline->target_count; count++) {
        bool is_depth = count == pipeline->target_count;
        targets[count] =
            (VkAttachmentReference){count, is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                                    : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        attachments[count] =
            describe_attachment(is_depth ? VK_FORMAT_D32_SFLOAT : pipeline->target_formats[count],
                                targets[count].layout, VK_ATTACHMENT_LOAD_OP_CLEAR);
    }
    for (uint32_t i = 0; i < VULKAN_MAX_INPUT_ATTACHMENTS; i++) {
        const struct spirv_resource *resource = pipeline->input_attachments[i];
        inputs[i] = (VkAttachmentReference){resource ? count : VK_ATTACHMENT_UNUSED,
                                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        if (!resource)
            continue;
        attachments[count++] =
            describe_attachment(vulkan_get_texture_format(resource, use == VULKAN_FOR_TIMING),
                                inputs[i].layout, VK_ATTACHMENT_LOAD_OP_LOAD);
        input_count = i + 1;
    }
    VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                    .inputAttachmentCount = input_count,
                                    .pInputAttachments = inputs,
                                    .colorAttachmentCount = pipeline->target_count,
                                    .pColorAttachments = targets,
                                    .pDepthStencilAttachment = &targets[pipeline->target_count]};
    /* The transitions from the undefined layout must wait for an earlier pass with the same targets. */
    VkSubpassDependency dependency = {.srcSubpass = VK_SUBPASS_EXTERNAL,
                                      .srcStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask =
                                          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 1,
                                   .pDependencies = &dependency};
    VULKAN_CREATE(arena, RenderPass, &info, &pipeline->render_pass);
}

/* A timed draw call blends, because a driver may skip one that a later opaque one covers. */
static VkPipelineColorBlendAttachmentState describe_blending(struct render_shape target,
                                                             enum vulkan_pipeline_use use)
{
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = use == VULKAN_FOR_TIMING && target.kind == NUMBER_FLOAT,
        .srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
        .colorWriteMask = target.rows ? 15 : 0};
}

static void build_graphics_pipeline(struct arena *arena, const struct spirv_shader shaders[STAGE_COUNT],
                                    VkGraphicsPipelineCreateInfo info, enum vulkan_pipeline_use use,
                                    struct vulkan_pipeline *pipeline)
{
    VkPipelineColorBlendAttachmentState blend_states[VULKAN_MAX_TARGETS];
    list_targets(&shaders[STAGE_FRAGMENT], pipeline);
    list_input_attachments(arena, &shaders[STAGE_FRAGMENT], pipeline);
    for (unsigned i = 0; i < pipeline->target_count; i++) {
        bool is_narrow = use != VULKAN_FOR_READBACK && pipeline->targets[i].kind == NUMBER_FLOAT;
        pipeline->target_formats[i] =
            is_narrow ? VK_FORMAT_R8G8B8A8_UNORM : vulkan_get_format(pipeline->targets[i].kind, 4);
        blend_states[i] = describe_blending(pipeline->targets[i], use);
    }
    build_render_pass(arena, pipeline, use);
    VkPipelineVertexInputStateCreateInfo input = describe_vertex_input(arena, &shaders[STAGE_VERTEX]);
    VkPrimitiveTopology topology = shaders[STAGE_TESS_CONTROL].words ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                   : shaders[STAGE_GEOMETRY].words   ? shaders[STAGE_GEOMETRY].topology
                                                                     : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    info.renderPass = pipeline->render_pass;
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology};
    info.pTessellationState = &(VkPipelineTessellationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints =
            MAX(shaders[STAGE_TESS_CONTROL].patch_size, shaders[STAGE_TESS_EVALUATION].patch_size)};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    info.pDynamicState = &(VkPipelineDynamicStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    /* This front face gives the same image as GL. */
    info.pRasterizationState =
        &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                  .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1};
    info.pMultisampleState =
        &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    bool writes_depth =
        use != VULKAN_FOR_TIMING || !pipeline->target_count || shaders[STAGE_FRAGMENT].writes_depth;
    info.pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = writes_depth,
        .depthWriteEnable = writes_depth, .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = pipeline->target_count,
        .pAttachments = blend_states, .blendConstants = {0.5f, 0.5f, 0.5f, 0.5f}};
    VULKAN_CALL(arena, CreateGraphicsPipelines, vk.device, VK_NULL_HANDLE, 1, &info, nullptr,
                &pipeline->handle);
}

static void check_features(struct arena *arena, const struct spirv_shader shaders[STAGE_COUNT])
{
    const struct spirv_shader *geometry = &shaders[STAGE_GEOMETRY];
    if (geometry->words && !(vk.features.geometryShader && vk.features.vertexPipelineStoresAndAtomics))
        arena_fail(arena,
                   "drawing a vertex stage needs the features geometryShader and "
                   "vertexPipelineStoresAndAtomics, which %s lacks",
                   vk.renderer.name);
    if (shaders[STAGE_TESS_CONTROL].words && !vk.features.tessellationShader)
        arena_fail(arena, "%s lacks the feature tessellationShader", vk.renderer.name);
    const unsigned *size = shaders[STAGE_COMPUTE].local_size;
    if ((double)size[0] * size[1] * size[2] > vk.properties.limits.maxComputeWorkGroupInvocations)
        arena_fail(arena, "the work group has %u by %u by %u invocations, but %s allows %u", size[0], size[1],
                   size[2], vk.renderer.name, vk.properties.limits.maxComputeWorkGroupInvocations);
}

struct vulkan_pipeline vulkan_build_pipeline(struct arena *arena, struct spirv_shader shaders[STAGE_COUNT],
                                             enum vulkan_pipeline_use use)
{
    struct vulkan_pipeline pipeline = {};
    check_features(arena, shaders);
    build_layout(arena, shaders, &pipeline);
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t count = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!shaders[stage].words)
            continue;
        VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = 4 * shaders[stage].word_count,
                                           .pCode = shaders[stage].words};
        stages[count] =
            (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = stage_bits[stage], .pName = shaders[stage].entry};
        VULKAN_CREATE(arena, ShaderModule, &module, &stages[count].module);
        count++;
    }
    VkPipelineCreateFlags flags =
        use == VULKAN_FOR_STATISTICS ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
    if (shaders[STAGE_COMPUTE].words) {
        VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = flags,
                                            .stage = stages[count - 1], .layout = pipeline.layout};
        VULKAN_CALL(arena, CreateComputePipelines, vk.device, VK_NULL_HANDLE, 1, &info, nullptr,
                    &pipeline.handle);
    } else {
        build_graphics_pipeline(
            arena, shaders,
            (VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .flags = flags,
                                           .stageCount = count, .pStages = stages, .layout = pipeline.layout},
            use, &pipeline);
    }
    vulkan_defer_destruction(arena, pipeline.handle, (vulkan_destructor *)vk.DestroyPipeline);
    return pipeline;
}
