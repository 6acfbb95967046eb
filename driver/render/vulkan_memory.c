/* Command lists, buffers and images, and the transfers between the host and the device. */
#include "driver/render/vulkan.h"

constexpr VkAccessFlags ALL_ACCESS = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

struct vulkan_commands vulkan_create_commands(struct arena *arena)
{
    struct vulkan_commands commands = {.arena = arena};
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = vk.queue_family};
    VULKAN_CREATE(arena, CommandPool, &pool_info, &commands.pool);
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = commands.pool, .commandBufferCount = 1};
    VULKAN_CALL(arena, AllocateCommandBuffers, vk.device, &info, &commands.buffer);
    return commands;
}

void vulkan_begin_commands(const struct vulkan_commands *commands)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN_CALL(commands->arena, ResetCommandPool, vk.device, commands->pool, 0);
    VULKAN_CALL(commands->arena, BeginCommandBuffer, commands->buffer, &info);
}

void vulkan_record_barrier(const struct vulkan_commands *commands)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = ALL_ACCESS | VK_ACCESS_HOST_READ_BIT};
    vk.CmdPipelineBarrier(commands->buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                          nullptr, 0, nullptr);
}

void vulkan_submit_commands(const struct vulkan_commands *commands)
{
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands->buffer};
    VULKAN_CALL(commands->arena, QueueSubmit, vk.queue, 1, &info, VK_NULL_HANDLE);
    VULKAN_CALL(commands->arena, QueueWaitIdle, vk.queue);
}

void vulkan_end_commands(const struct vulkan_commands *commands)
{
    vulkan_record_barrier(commands);
    VULKAN_CALL(commands->arena, EndCommandBuffer, commands->buffer);
}

/* Returns the first of the memory types in `type_mask` that has all `flags`, or -1. */
static int find_memory_type(uint32_t type_mask, VkMemoryPropertyFlags flags)
{
    for (uint32_t i = 0; i < vk.memory.memoryTypeCount; i++)
        if (type_mask >> i & 1 && (vk.memory.memoryTypes[i].propertyFlags & flags) == flags)
            return (int)i;
    return -1;
}

static VkDeviceMemory allocate_memory(struct arena *arena, VkMemoryRequirements requirements, bool for_host)
{
    VkMemoryPropertyFlags flags =
        for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    /* Reading uncached memory is slow. */
    int type = find_memory_type(requirements.memoryTypeBits,
                                flags | (for_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0));
    if (type < 0 && (type = find_memory_type(requirements.memoryTypeBits, flags)) < 0)
        arena_fail(arena, "%s has no memory type with the flags 0x%x", vk.renderer.name, flags);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = requirements.size,
                                 .memoryTypeIndex = (uint32_t)type};
    VkDeviceMemory memory;
    VULKAN_CALL(arena, AllocateMemory, vk.device, &info, nullptr, &memory);
    vulkan_defer_destruction(arena, memory, (vulkan_destructor *)vk.FreeMemory);
    return memory;
}

static struct vulkan_buffer create_buffer(struct arena *arena, size_t size, bool for_host)
{
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = MAX(size, 16),
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    struct vulkan_buffer buffer = {};
    VkMemoryRequirements requirements;
    VULKAN_CREATE(arena, Buffer, &info, &buffer.handle);
    vk.GetBufferMemoryRequirements(vk.device, buffer.handle, &requirements);
    VkDeviceMemory memory = allocate_memory(arena, requirements, for_host);
    VULKAN_CALL(arena, BindBufferMemory, vk.device, buffer.handle, memory, 0);
    if (for_host)
        VULKAN_CALL(arena, MapMemory, vk.device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.bytes);
    return buffer;
}

struct vulkan_buffer vulkan_create_host_buffer(struct arena *arena, const void *bytes, size_t size)
{
    struct vulkan_buffer buffer = create_buffer(arena, size, true);
    memset(buffer.bytes, 0, MAX(size, 16));
    if (bytes)
        memcpy(buffer.bytes, bytes, size);
    return buffer;
}

struct vulkan_buffer vulkan_create_device_buffer(const struct vulkan_commands *commands, const void *bytes,
                                                 size_t size)
{
    struct vulkan_buffer buffer = create_buffer(commands->arena, size, false);
    vk.CmdCopyBuffer(commands->buffer, vulkan_create_host_buffer(commands->arena, bytes, size).handle,
                     buffer.handle, 1, &(VkBufferCopy){.size = MAX(size, 16)});
    return buffer;
}

static VkImageSubresourceLayers get_layers(const struct vulkan_image *image, unsigned level)
{
    return (VkImageSubresourceLayers){
        image->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, level,
        0, image->view_type == VK_IMAGE_VIEW_TYPE_3D ? 1 : image->texture.layers};
}

static VkImageSubresourceRange get_range(const struct vulkan_image *image)
{
    VkImageSubresourceLayers layers = get_layers(image, 0);
    return (VkImageSubresourceRange){layers.aspectMask, 0, image->texture.levels, 0, layers.layerCount};
}

static VkExtent3D get_extent(const struct vulkan_image *image, unsigned level)
{
    const struct scene_texture *texture = &image->texture;
    return (VkExtent3D){MAX(texture->width >> level, 1), MAX(texture->height >> level, 1),
                        image->view_type == VK_IMAGE_VIEW_TYPE_3D ? texture->layers : 1};
}

static void check_image_support(struct arena *arena, const VkImageCreateInfo *info, const char *name)
{
    VkImageFormatProperties limits;
    if (vk.GetPhysicalDeviceImageFormatProperties(vk.physical_device, info->format, info->imageType,
                                                  info->tiling, info->usage, info->flags,
                                                  &limits) != VK_SUCCESS ||
        !(limits.sampleCounts & info->samples) || info->extent.width > limits.maxExtent.width ||
        info->extent.height > limits.maxExtent.height)
        arena_fail(arena, "%s does not support the image %s: VkFormat %d, %u by %u texels, %d samples",
                   vk.renderer.name, name, info->format, info->extent.width, info->extent.height,
                   info->samples);
}

void vulkan_create_image(struct arena *arena, struct vulkan_image *image)
{
    VkImageViewType view_type = image->view_type;
    bool is_1d = view_type == VK_IMAGE_VIEW_TYPE_1D || view_type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    bool is_cube = view_type == VK_IMAGE_VIEW_TYPE_CUBE || view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_1d                                ? VK_IMAGE_TYPE_1D
                     : view_type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                          : VK_IMAGE_TYPE_2D,
        .format = image->format,
        .extent = get_extent(image, 0),
        .mipLevels = image->texture.levels,
        .arrayLayers = get_layers(image, 0).layerCount,
        .samples = image->is_multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = image->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements requirements;
    check_image_support(arena, &info, image->texture.name);
    VULKAN_CREATE(arena, Image, &info, &image->handle);
    vk.GetImageMemoryRequirements(vk.device, image->handle, &requirements);
    VULKAN_CALL(arena, BindImageMemory, vk.device, image->handle, allocate_memory(arena, requirements, false),
                0);
    image->layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image->handle,
                                       .viewType = view_type, .format = image->format,
                                       .subresourceRange = get_range(image)};
    if (image->usage)
        VULKAN_CREATE(arena, ImageView, &view_info, &image->view);
}

void vulkan_change_layout(const struct vulkan_commands *commands, struct vulkan_image *image,
                          VkImageLayout layout)
{
    if (image->layout == layout)
        return;
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = ALL_ACCESS,
                                    .oldLayout = image->layout,
                                    .newLayout = layout,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->handle,
                                    .subresourceRange = get_range(image)};
    vk.CmdPipelineBarrier(commands->buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    image->layout = layout;
}

/* Returns a new image like `image` with `format`, for transfers only. */
static struct vulkan_image create_transfer_image(struct arena *arena, const struct vulkan_image *image,
                                                 VkFormat format)
{
    struct vulkan_image copy = {image->texture, format, .view_type = image->view_type};
    vulkan_create_image(arena, &copy);
    return copy;
}

/* A blit converts between formats. */
static void convert_level(const struct vulkan_commands *commands, struct vulkan_image *source,
                          struct vulkan_image *destination, unsigned level)
{
    VkFormatProperties source_format, destination_format;
    vk.GetPhysicalDeviceFormatProperties(vk.physical_device, source->format, &source_format);
    vk.GetPhysicalDeviceFormatProperties(vk.physical_device, destination->format, &destination_format);
    if (!(source_format.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_SRC_BIT) ||
        !(destination_format.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_DST_BIT))
        arena_fail(commands->arena, "%s cannot convert the image %s from VkFormat %d to %d", vk.renderer.name,
                   source->texture.name, source->format, destination->format);
    VkExtent3D extent = get_extent(source, level);
    VkOffset3D end = {(int32_t)extent.width, (int32_t)extent.height, (int32_t)extent.depth};
    VkImageBlit region = {get_layers(source, level), {{}, end}, get_layers(destination, level), {{}, end}};
    vulkan_change_layout(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vulkan_change_layout(commands, destination, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk.CmdBlitImage(commands->buffer, source->handle, source->layout, destination->handle,
                    destination->layout, 1, &region, VK_FILTER_NEAREST);
}

void vulkan_upload_level(const struct vulkan_commands *commands, struct vulkan_image *image, unsigned level,
                         VkFormat texel_format, const void *texels, size_t size)
{
    if (texel_format != image->format) {
        struct vulkan_image source = create_transfer_image(commands->arena, image, texel_format);
        vulkan_upload_level(commands, &source, level, texel_format, texels, size);
        convert_level(commands, &source, image, level);
        return;
    }
    vulkan_change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    if (image->is_multisampled) {
        /* It accepts no copy from a buffer, so it gets the color of the first texel. */
        VkClearColorValue color;
        memcpy(&color, texels, sizeof color);
        VkImageSubresourceRange range = get_range(image);
        vk.CmdClearColorImage(commands->buffer, image->handle, image->layout, &color, 1, &range);
        return;
    }
    VkBufferImageCopy region = {.imageSubresource = get_layers(image, level),
                                .imageExtent = get_extent(image, level)};
    vk.CmdCopyBufferToImage(commands->buffer, vulkan_create_host_buffer(commands->arena, texels, size).handle,
                            image->handle, image->layout, 1, &region);
}

const void *vulkan_download_image(const struct vulkan_commands *commands, struct vulkan_image *image,
                                  unsigned channel_count)
{
    const struct scene_texture *texture = &image->texture;
    VkFormat format = vulkan_get_format(texture->kind, channel_count);
    if (image->format != format && image->format != VK_FORMAT_D32_SFLOAT) {
        struct vulkan_image converted = create_transfer_image(commands->arena, image, format);
        convert_level(commands, image, &converted, 0);
        return vulkan_download_image(commands, &converted, channel_count);
    }
    struct vulkan_buffer buffer = vulkan_create_host_buffer(commands->arena, nullptr,
                                                            (size_t)texture->width * texture->height *
                                                                texture->layers * channel_count * 4);
    VkBufferImageCopy region = {.imageSubresource = get_layers(image, 0),
                                .imageExtent = get_extent(image, 0)};
    vulkan_change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vk.CmdCopyImageToBuffer(commands->buffer, image->handle, image->layout, buffer.handle, 1, &region);
    return buffer.bytes;
}
