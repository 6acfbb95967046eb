/* Creates and binds the buffers, textures and samplers of a scene, and reads back those that are written. */
#include "driver/render/vulkan.h"

#include <math.h>

/* A storage image must have the format that the shader declares. `precision` is as in struct readback_plane.
 */
static const struct storage_format {
    VkFormat format;
    double precision;
} storage_formats[] = {
    [SpvImageFormatRgba32f] = {VK_FORMAT_R32G32B32A32_SFLOAT, 0},
    [SpvImageFormatRgba16f] = {VK_FORMAT_R16G16B16A16_SFLOAT, 0x1p-10},
    [SpvImageFormatR32f] = {VK_FORMAT_R32_SFLOAT, 0},
    [SpvImageFormatRgba8] = {VK_FORMAT_R8G8B8A8_UNORM, 1.0 / 255},
    [SpvImageFormatRgba8Snorm] = {VK_FORMAT_R8G8B8A8_SNORM, 1.0 / 127},
    [SpvImageFormatRg32f] = {VK_FORMAT_R32G32_SFLOAT, 0},
    [SpvImageFormatRg16f] = {VK_FORMAT_R16G16_SFLOAT, 0x1p-10},
    [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0x1p-5},
    [SpvImageFormatR16f] = {VK_FORMAT_R16_SFLOAT, 0x1p-10},
    [SpvImageFormatRgba16] = {VK_FORMAT_R16G16B16A16_UNORM, 1.0 / 65535},
    [SpvImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 1.0 / 1023},
    [SpvImageFormatRg16] = {VK_FORMAT_R16G16_UNORM, 1.0 / 65535},
    [SpvImageFormatRg8] = {VK_FORMAT_R8G8_UNORM, 1.0 / 255},
    [SpvImageFormatR16] = {VK_FORMAT_R16_UNORM, 1.0 / 65535},
    [SpvImageFormatR8] = {VK_FORMAT_R8_UNORM, 1.0 / 255},
    [SpvImageFormatRgba16Snorm] = {VK_FORMAT_R16G16B16A16_SNORM, 1.0 / 32767},
    [SpvImageFormatRg16Snorm] = {VK_FORMAT_R16G16_SNORM, 1.0 / 32767},
    [SpvImageFormatRg8Snorm] = {VK_FORMAT_R8G8_SNORM, 1.0 / 127},
    [SpvImageFormatR16Snorm] = {VK_FORMAT_R16_SNORM, 1.0 / 32767},
    [SpvImageFormatR8Snorm] = {VK_FORMAT_R8_SNORM, 1.0 / 127},
    [SpvImageFormatRgba32i] = {VK_FORMAT_R32G32B32A32_SINT, 0},
    [SpvImageFormatRgba16i] = {VK_FORMAT_R16G16B16A16_SINT, 0},
    [SpvImageFormatRgba8i] = {VK_FORMAT_R8G8B8A8_SINT, 0},
    [SpvImageFormatR32i] = {VK_FORMAT_R32_SINT, 0},
    [SpvImageFormatRg32i] = {VK_FORMAT_R32G32_SINT, 0},
    [SpvImageFormatRg16i] = {VK_FORMAT_R16G16_SINT, 0},
    [SpvImageFormatRg8i] = {VK_FORMAT_R8G8_SINT, 0},
    [SpvImageFormatR16i] = {VK_FORMAT_R16_SINT, 0},
    [SpvImageFormatR8i] = {VK_FORMAT_R8_SINT, 0},
    [SpvImageFormatRgba32ui] = {VK_FORMAT_R32G32B32A32_UINT, 0},
    [SpvImageFormatRgba16ui] = {VK_FORMAT_R16G16B16A16_UINT, 0},
    [SpvImageFormatRgba8ui] = {VK_FORMAT_R8G8B8A8_UINT, 0},
    [SpvImageFormatR32ui] = {VK_FORMAT_R32_UINT, 0},
    [SpvImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, 0},
    [SpvImageFormatRg32ui] = {VK_FORMAT_R32G32_UINT, 0},
    [SpvImageFormatRg16ui] = {VK_FORMAT_R16G16_UINT, 0},
    [SpvImageFormatRg8ui] = {VK_FORMAT_R8G8_UINT, 0},
    [SpvImageFormatR16ui] = {VK_FORMAT_R16_UINT, 0},
    [SpvImageFormatR8ui] = {VK_FORMAT_R8_UINT, 0},
};

static struct storage_format get_declared_format(const struct spirv_resource *resource)
{
    return (size_t)resource->format < COUNT_OF(storage_formats) ? storage_formats[resource->format]
                                                                : (struct storage_format){};
}

static bool is_texel_buffer(const struct spirv_resource *resource)
{
    return resource->type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           resource->type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

VkFormat vulkan_get_texture_format(const struct spirv_resource *resource, bool is_timed)
{
    if (resource->shadow)
        return VK_FORMAT_D32_SFLOAT;
    if (get_declared_format(resource).format)
        return get_declared_format(resource).format;
    bool is_narrow = is_timed && resource->kind == NUMBER_FLOAT && !resource->is_multisampled &&
                     !is_texel_buffer(resource);
    return is_narrow ? VK_FORMAT_R8G8B8A8_UNORM : vulkan_get_format(resource->kind, 4);
}

/* Returns the number of 32-bit channels that the host exchanges with an image of `format`. */
static unsigned count_channels(VkFormat format, enum render_number_kind kind)
{
    return format == VK_FORMAT_D32_SFLOAT || format == vulkan_get_format(kind, 1) ? 1 : 4;
}

struct vulkan_buffer vulkan_create_scene_buffer(const struct vulkan_commands *commands,
                                                const struct render_scene *scene, const void *bytes,
                                                size_t size)
{
    return scene->is_timed ? vulkan_create_device_buffer(commands, bytes, size)
                           : vulkan_create_host_buffer(commands->arena, bytes, size);
}

static struct scene_texture describe_texture(struct render_scene *scene,
                                             const struct spirv_resource *resource, const char *name)
{
    struct scene_texture texture = {.name = name, .kind = resource->kind, .layers = 1};
    scene_describe_texture(scene, &texture);
    if (resource->view == VK_IMAGE_VIEW_TYPE_CUBE || resource->view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
        texture.width = texture.height = MIN(texture.height, 256);
        texture.layers = 6;
    } else if (resource->view == VK_IMAGE_VIEW_TYPE_3D || resource->view == VK_IMAGE_VIEW_TYPE_2D_ARRAY) {
        texture.layers = 4;
    } else if (resource->view != VK_IMAGE_VIEW_TYPE_2D) {
        texture.height = texture.levels = 1;
    }
    if (resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        texture.width = texture.height = scene->target_size;
    if (resource->shadow || resource->is_multisampled || resource->view == VK_IMAGE_VIEW_TYPE_3D ||
        resource->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
        resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        texture.levels = 1;
    return texture;
}

static void upload_level(const struct vulkan_commands *commands, struct render_scene *scene,
                         struct vulkan_image *image, unsigned level)
{
    const struct scene_texture *texture = &image->texture;
    size_t count =
        (size_t)MAX(texture->width >> level, 1) * MAX(texture->height >> level, 1) * texture->layers;
    if (image->format == VK_FORMAT_R8G8B8A8_UNORM) {
        vulkan_upload_level(commands, image, level, image->format,
                            scene_generate_byte_texels(scene, texture, level), 4 * count);
        return;
    }
    unsigned channels = count_channels(image->format, texture->kind);
    const void *texels = scene_generate_texels(scene, texture, level, channels);
    bool is_depth = image->format == VK_FORMAT_D32_SFLOAT;
    if (is_depth) {
        float *depths = arena_copy(scene->arena, texels, count * sizeof *depths);
        for (size_t i = 0; i < count; i++)
            depths[i] = fminf(fmaxf(depths[i], 0), 1);
        texels = depths;
    }
    vulkan_upload_level(commands, image, level,
                        is_depth ? image->format : vulkan_get_format(texture->kind, channels), texels,
                        4 * count * channels);
}

static struct vulkan_image *create_texture(const struct vulkan_commands *commands, struct render_scene *scene,
                                           const struct spirv_resource *resource, const char *name)
{
    bool is_storage = resource->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    struct vulkan_image image = {describe_texture(scene, resource, name),
                                 vulkan_get_texture_format(resource, scene->is_timed), resource->view,
                                 is_storage ? VK_IMAGE_USAGE_STORAGE_BIT
                                 : resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                     ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                     : VK_IMAGE_USAGE_SAMPLED_BIT,
                                 .is_multisampled = resource->is_multisampled};
    void **shared =
        scene_find_shared_object(scene, arena_printf(scene->arena, "%s, format %d, view %d, usage %u",
                                                     scene_format_texture(scene->arena, &image.texture),
                                                     image.format, image.view_type, image.usage));
    if (*shared)
        return *shared;
    vulkan_create_image(scene->arena, &image);
    for (unsigned level = 0; level < image.texture.levels; level++)
        upload_level(commands, scene, &image, level);
    vulkan_change_layout(commands, &image,
                         is_storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return *shared = arena_copy(scene->arena, &image, sizeof image);
}

static VkSampler create_sampler(struct render_scene *scene, const struct spirv_resource *resource,
                                const char *name)
{
    static const VkSamplerAddressMode wraps[] = {
        VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    struct scene_texture texture = {.name = name, .kind = resource->kind};
    scene_describe_texture(scene, &texture);
    VkFormatProperties format;
    vk.GetPhysicalDeviceFormatProperties(vk.physical_device,
                                         vulkan_get_texture_format(resource, scene->is_timed), &format);
    if (!texture.nearest && !resource->shadow &&
        !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        arena_fail(scene->arena, "%s cannot filter 32-bit float textures", vk.renderer.name);
    VkFilter filter = texture.nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = wraps[texture.wrap],
                                .addressModeV = wraps[texture.wrap],
                                .addressModeW = wraps[texture.wrap],
                                .compareEnable = resource->shadow,
                                .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                .maxLod = VK_LOD_CLAMP_NONE,
                                .borderColor = resource->kind == NUMBER_FLOAT
                                                   ? VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK
                                                   : VK_BORDER_COLOR_INT_TRANSPARENT_BLACK};
    VkSampler sampler;
    VULKAN_CREATE(scene->arena, Sampler, &info, &sampler);
    return sampler;
}

static VkBufferView create_texel_buffer(const struct vulkan_commands *commands, struct render_scene *scene,
                                        struct vulkan_storage_resource *bound)
{
    struct scene_texture texture = describe_texture(scene, bound->resource, bound->name);
    struct vulkan_buffer buffer = vulkan_create_scene_buffer(
        commands, scene, scene_generate_texels(scene, &texture, 0, 4), (size_t)texture.width * 16);
    bound->bytes = buffer.bytes;
    bound->texel_count = texture.width;
    VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = buffer.handle,
                                   .format = vulkan_get_texture_format(bound->resource, false),
                                   .range = VK_WHOLE_SIZE};
    VkBufferView view;
    VULKAN_CREATE(scene->arena, BufferView, &info, &view);
    return view;
}

static VkBuffer create_block_buffer(const struct vulkan_commands *commands, struct render_scene *scene,
                                    struct vulkan_storage_resource *bound)
{
    const struct render_block_layout *layout = &bound->resource->layout;
    bool is_harness = are_strings_equal(bound->name, VULKAN_HARNESS_BLOCK);
    size_t size = bound->size = scene_get_buffer_size(scene, layout);
    void *bytes = is_harness ? arena_alloc(scene->arena, size, 1) : scene_fill_block(scene, layout);
    for (unsigned vertex = 0; vertex < MESH_VERTICES && is_harness; vertex++)
        mesh_get_position(scene, mesh_get_point_index(vertex, MESH_SIDE),
                          (float *)bytes + (size_t)4 * vertex);
    if (!layout->writable && size > vk.properties.limits.maxUniformBufferRange)
        arena_fail(scene->arena, "the uniform block %s has %zu bytes, but %s allows %u", bound->name, size,
                   vk.renderer.name, vk.properties.limits.maxUniformBufferRange);
    struct vulkan_buffer buffer = vulkan_create_scene_buffer(commands, scene, bytes, size);
    bound->bytes = buffer.bytes;
    return buffer.handle;
}

static void bind_element(const struct vulkan_commands *commands, struct render_scene *scene,
                         const struct spirv_resource *resource, unsigned element,
                         struct vulkan_bindings *bindings)
{
    struct vulkan_storage_resource bound = {
        resource, .name = resource->count ? arena_printf(scene->arena, "%s[%u]", resource->name, element)
                                          : resource->name};
    VkDescriptorImageInfo image = {};
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    VkBufferView view = VK_NULL_HANDLE;
    VkDescriptorType type = resource->type;
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
        buffer.buffer = create_block_buffer(commands, scene, &bound);
    } else if (is_texel_buffer(resource)) {
        view = create_texel_buffer(commands, scene, &bound);
    } else if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
        bound.image = create_texture(commands, scene, resource, bound.name);
        bound.texel_count =
            (size_t)bound.image->texture.width * bound.image->texture.height * bound.image->texture.layers;
        image.imageView = bound.image->view;
        image.imageLayout = bound.image->layout;
    }
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        image.sampler = create_sampler(scene, resource, bound.name);
    if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        bindings->input_attachments[resource->attachment_index + element] = image.imageView;
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ||
        (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && !resource->is_multisampled))
        array_push(scene->arena, &bindings->written, bound);
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = bindings->set,
                                  .dstBinding = *resource->binding,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer,
                                  .pTexelBufferView = &view};
    vk.UpdateDescriptorSets(vk.device, 1, &write, 0, nullptr);
}

struct vulkan_bindings vulkan_bind_resources(const struct vulkan_commands *commands,
                                             const struct spirv_shader shaders[STAGE_COUNT],
                                             const struct vulkan_pipeline *pipeline,
                                             struct render_scene *scene)
{
    ARRAY(VkDescriptorPoolSize) sizes = {};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        array_each (resource, &shaders[stage].resources)
            array_push(scene->arena, &sizes, (VkDescriptorPoolSize){resource->type, MAX(resource->count, 1)});
    struct vulkan_bindings bindings = {};
    if (!sizes.count)
        return bindings;
    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                            .poolSizeCount = (uint32_t)sizes.count,
                                            .pPoolSizes = sizes.items};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 1, .pSetLayouts = &pipeline->set_layout};
    VULKAN_CREATE(scene->arena, DescriptorPool, &pool_info, &info.descriptorPool);
    VULKAN_CALL(scene->arena, AllocateDescriptorSets, vk.device, &info, &bindings.set);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        array_each (resource, &shaders[stage].resources)
            for (unsigned element = 0; element < MAX(resource->count, 1); element++)
                bind_element(commands, scene, resource, element, &bindings);
    return bindings;
}

void vulkan_download_resource(const struct vulkan_commands *commands, struct vulkan_storage_resource *written)
{
    if (written->image)
        written->bytes = vulkan_download_image(
            commands, written->image, count_channels(written->image->format, written->resource->kind));
}

void vulkan_read_resource(const struct vulkan_storage_resource *written, struct render_readback *readback)
{
    const struct spirv_resource *resource = written->resource;
    if (!written->texel_count) {
        readback_add_block(readback, &resource->layout, written->bytes, written->size);
        return;
    }
    VkFormat format = vulkan_get_texture_format(resource, false);
    struct render_shape shape = {resource->kind, written->image ? count_channels(format, resource->kind) : 4,
                                 1, 4};
    double precision = get_declared_format(resource).precision;
    /* Nothing converts the texels of a buffer, so those of a packed format compare as bits. */
    if (!written->image && precision > 0)
        shape.kind = NUMBER_UINT;
    struct readback_plane *plane =
        readback_add_vectors(readback, arena_printf(readback->arena, "image %s", written->name), shape,
                             written->bytes, written->texel_count, (size_t)4 * shape.rows);
    plane->width = written->image ? written->image->texture.width : 0;
    plane->precision = precision;
}
