/* Draws scene.h with Vulkan. The arguments are the SPIR-V files of rectangle.vert, texture.frag and
 * block.frag. */
#define VK_USE_PLATFORM_XLIB_KHR
#include "tests/renderdoc/window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

enum { MAX_IMAGE_COUNT = 8, PUSH_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };
constexpr VkFormat WINDOW_FORMAT = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkRect2D AREA = {.extent = {SCENE_WIDTH, SCENE_HEIGHT}};
constexpr VkImageSubresourceRange COLOR_RANGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static VkDevice device;
static VkQueue queue;
static VkSwapchainKHR swapchain;
static VkRenderPass render_pass;
static VkFramebuffer framebuffers[MAX_IMAGE_COUNT];
static VkCommandBuffer commands;
static VkDescriptorSet descriptor_set;
static VkPipelineLayout pipeline_layout;

static void check_result(VkResult result)
{
    if (result >= 0)
        return;
    fprintf(stderr, "Vulkan error %d\n", result);
    exit(1);
}

static void create_device(void)
{
    VkInstance instance;
    const char *extensions[] = {"VK_KHR_surface", "VK_KHR_xlib_surface", "VK_KHR_swapchain"};
    check_result(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .enabledExtensionCount = 2,
                                       .ppEnabledExtensionNames = extensions),
                                  nullptr, &instance));
    VkPhysicalDevice physical_device;
    check_result(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device));
    const VkDeviceQueueCreateInfo *queues = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                 .queueCount = 1, .pQueuePriorities = &(float){1});
    check_result(vkCreateDevice(physical_device,
                                INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = queues, .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = extensions + 2),
                                nullptr, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    Display *display = XOpenDisplay(nullptr);
    VkSurfaceKHR surface;
    check_result(vkCreateXlibSurfaceKHR(instance,
                                        INFO(VkXlibSurfaceCreateInfoKHR, XLIB_SURFACE_CREATE_INFO_KHR,
                                             .dpy = display, .window = create_window(display)),
                                        nullptr, &surface));
    check_result(vkCreateSwapchainKHR(
        device,
        INFO(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .surface = surface, .minImageCount = 3,
             .imageFormat = WINDOW_FORMAT, .imageExtent = AREA.extent, .imageArrayLayers = 1,
             .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
             .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
             .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, .presentMode = VK_PRESENT_MODE_FIFO_KHR),
        nullptr, &swapchain));

    VkCommandPool pool;
    vkCreateCommandPool(device,
                        INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
                        nullptr, &pool);
    vkAllocateCommandBuffers(device,
                             INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                  .commandPool = pool, .commandBufferCount = 1),
                             &commands);
}

static VkImageView create_view(VkImage image, VkFormat format)
{
    VkImageView view;
    vkCreateImageView(device,
                      INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image,
                           .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                           .subresourceRange = COLOR_RANGE),
                      nullptr, &view);
    return view;
}

static void create_framebuffers(void)
{
    VkAttachmentDescription attachment = {.format = WINDOW_FORMAT,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &reference};
    vkCreateRenderPass(device,
                       INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
                            .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass),
                       nullptr, &render_pass);
    VkImage images[MAX_IMAGE_COUNT];
    uint32_t count;
    vkGetSwapchainImagesKHR(device, swapchain, &count, nullptr);
    check_result(count > MAX_IMAGE_COUNT ? VK_ERROR_TOO_MANY_OBJECTS
                                         : vkGetSwapchainImagesKHR(device, swapchain, &count, images));
    for (uint32_t i = 0; i < count; i++)
        vkCreateFramebuffer(device,
                            INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = render_pass,
                                 .attachmentCount = 1,
                                 .pAttachments = &(VkImageView){create_view(images[i], WINDOW_FORMAT)},
                                 .width = SCENE_WIDTH, .height = SCENE_HEIGHT, .layers = 1),
                            nullptr, &framebuffers[i]);
}

static void begin_commands(void)
{
    vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO));
}

static void run_commands(void)
{
    vkEndCommandBuffer(commands);
    vkQueueSubmit(queue, 1,
                  INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                  nullptr);
    check_result(vkQueueWaitIdle(queue));
}

static VkDeviceMemory allocate_memory(VkMemoryRequirements requirements)
{
    VkDeviceMemory memory;
    check_result(
        vkAllocateMemory(device,
                         INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = requirements.size,
                              .memoryTypeIndex = __builtin_ctz(requirements.memoryTypeBits)),
                         nullptr, &memory));
    return memory;
}

static VkDescriptorBufferInfo create_material(void)
{
    VkBuffer buffer;
    vkCreateBuffer(device,
                   INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = sizeof SCENE_MATERIAL,
                        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
                   nullptr, &buffer);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device, buffer, &requirements);
    vkBindBufferMemory(device, buffer, allocate_memory(requirements), 0);
    begin_commands();
    vkCmdUpdateBuffer(commands, buffer, 0, sizeof SCENE_MATERIAL, SCENE_MATERIAL);
    run_commands();
    return (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
}

static VkDescriptorImageInfo create_texture(void)
{
    VkImage image;
    vkCreateImage(device,
                  INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                       .format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {2, 1, 1}, .mipLevels = 1,
                       .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                       .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
                  nullptr, &image);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device, image, &requirements);
    vkBindImageMemory(device, image, allocate_memory(requirements), 0);
    begin_commands();
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
        nullptr, 1,
        INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
             .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = COLOR_RANGE));
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){{0, 1, 0, 1}}, 1,
                         &COLOR_RANGE);
    run_commands();
    VkSampler sampler;
    vkCreateSampler(device,
                    INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT),
                    nullptr, &sampler);
    return (VkDescriptorImageInfo){sampler, create_view(image, VK_FORMAT_R8G8B8A8_UNORM),
                                   VK_IMAGE_LAYOUT_GENERAL};
}

static void create_descriptors(void)
{
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    VkDescriptorSetLayoutBinding bindings[] = {{0, sizes[0].type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, nullptr},
                                               {1, sizes[1].type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, nullptr}};
    VkDescriptorSetLayout layout;
    vkCreateDescriptorSetLayout(device,
                                INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                     .bindingCount = 2, .pBindings = bindings),
                                nullptr, &layout);
    vkCreatePipelineLayout(
        device,
        INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
             .pSetLayouts = &layout, .pushConstantRangeCount = 1,
             .pPushConstantRanges = &(VkPushConstantRange){PUSH_STAGES, 0, sizeof(float[5])}),
        nullptr, &pipeline_layout);
    VkDescriptorPool pool;
    vkCreateDescriptorPool(device,
                           INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                .poolSizeCount = 2, .pPoolSizes = sizes),
                           nullptr, &pool);
    vkAllocateDescriptorSets(device,
                             INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                  .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &layout),
                             &descriptor_set);
    VkDescriptorBufferInfo material = create_material();
    VkDescriptorImageInfo texture = create_texture();
    for (uint32_t i = 0; i < 2; i++)
        vkUpdateDescriptorSets(device, 1,
                               INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = descriptor_set,
                                    .dstBinding = i, .descriptorCount = 1, .descriptorType = sizes[i].type,
                                    .pImageInfo = &texture, .pBufferInfo = &material),
                               0, nullptr);
}

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage, const char *path)
{
    static uint32_t words[4096];
    FILE *file = fopen(path, "rb");
    if (!file)
        exit(1);
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    check_result(vkCreateShaderModule(
        device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words),
        nullptr, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                 .module = module, .pName = "main");
}

static VkPipeline create_pipeline(VkPipelineShaderStageCreateInfo vertex_stage, const char *fragment_path)
{
    VkPipelineShaderStageCreateInfo stages[] = {vertex_stage,
                                                load_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_path)};
    const VkGraphicsPipelineCreateInfo *info =
        INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 2, .pStages = stages,
             .pVertexInputState =
                 INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
             .pInputAssemblyState =
                 INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP),
             .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                    .viewportCount = 1, .scissorCount = 1, .pScissors = &AREA,
                                    .pViewports = &(VkViewport){0, 0, SCENE_WIDTH, SCENE_HEIGHT, 0, 1}),
             .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo,
                                         PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
             .pMultisampleState =
                 INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
             .pColorBlendState =
                 INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                      .attachmentCount = 1,
                      .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}),
             .layout = pipeline_layout, .renderPass = render_pass);
    VkPipeline pipeline;
    check_result(vkCreateGraphicsPipelines(device, nullptr, 1, info, nullptr, &pipeline));
    return pipeline;
}

static void draw_frame(const VkPipeline pipelines[2], VkFramebuffer framebuffer, int frame)
{
    begin_commands();
    vkCmdBeginRenderPass(commands,
                         INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = render_pass,
                              .framebuffer = framebuffer, .renderArea = AREA, .clearValueCount = 1,
                              .pClearValues = &(VkClearValue){{{0, 0, 1, 1}}}),
                         VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout, 0, 1, &descriptor_set,
                            0, nullptr);
    for (int draw = 0; draw < SCENE_DRAW_COUNT; draw++) {
        float constants[5] = {[4] = scene_get_red(frame)};
        memcpy(constants, SCENE_RECTANGLES[draw], sizeof SCENE_RECTANGLES[draw]);
        if (draw < 2)
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[draw]);
        vkCmdPushConstants(commands, pipeline_layout, PUSH_STAGES, 0, sizeof constants, constants);
        vkCmdDraw(commands, 4, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands);
    run_commands();
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    create_device();
    create_framebuffers();
    create_descriptors();
    VkPipelineShaderStageCreateInfo vertex_stage = load_stage(VK_SHADER_STAGE_VERTEX_BIT, argv[1]);
    VkPipeline pipelines[] = {create_pipeline(vertex_stage, argv[2]), create_pipeline(vertex_stage, argv[3])};
    VkFence fence;
    vkCreateFence(device, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO), nullptr, &fence);
    for (int frame = 0;; frame++) {
        uint32_t index;
        check_result(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, nullptr, fence, &index));
        vkWaitForFences(device, 1, &fence, true, UINT64_MAX);
        vkResetFences(device, 1, &fence);
        draw_frame(pipelines, framebuffers[index], frame);
        check_result(vkQueuePresentKHR(queue, INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .swapchainCount = 1,
                                                   .pSwapchains = &swapchain, .pImageIndices = &index)));
        usleep(SCENE_FRAME_MICROSECONDS);
    }
}
