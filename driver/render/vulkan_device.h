/* The process's Vulkan device. The loader is opened at run time, so all functions are called through `vk`. */
#ifndef SHADERHONE_RENDER_VULKAN_DEVICE_H
#define SHADERHONE_RENDER_VULKAN_DEVICE_H

#include "driver/render/renderer.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

// clang-format off
#define VULKAN_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
    X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdBlitImage) X(CmdClearColorImage) X(CmdCopyBuffer) \
    X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdDispatch) X(CmdDraw) X(CmdEndRenderPass) \
    X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool) X(CmdSetScissor) X(CmdSetViewport) \
    X(CmdWriteTimestamp) X(CreateBuffer) X(CreateBufferView) X(CreateCommandPool) \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateDevice) \
    X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) \
    X(CreatePipelineLayout) X(CreateQueryPool) X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) \
    X(DestroyBuffer) X(DestroyBufferView) X(DestroyCommandPool) X(DestroyDescriptorPool) \
    X(DestroyDescriptorSetLayout) X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) \
    X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroyRenderPass) X(DestroySampler) \
    X(DestroyShaderModule) X(EndCommandBuffer) X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) X(FreeMemory) X(GetBufferMemoryRequirements) X(GetDeviceProcAddr) \
    X(GetDeviceQueue) X(GetImageMemoryRequirements) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetQueryPoolResults) X(MapMemory) X(QueueSubmit) \
    X(QueueWaitIdle) X(ResetCommandPool) X(UpdateDescriptorSets)
// clang-format on

struct vulkan_context {
    struct renderer renderer;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceMemoryProperties memory;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family, timestamp_bits;
#define VULKAN_DECLARE_FUNCTION(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(VULKAN_DECLARE_FUNCTION)
};

/* Valid once vulkan_open_device has succeeded. */
extern struct vulkan_context vk;

/* Creates the device on the first call, and returns its renderer. Prefers a discrete GPU. Fails `arena` if
 * the loader or a Vulkan 1.3 device is missing. If `is_robust`, an index that is out of range is harmless. */
const struct renderer *vulkan_open_device(struct arena *arena, bool is_robust);
void vulkan_check_result(struct arena *arena, VkResult result, const char *call);

/* Calls vkNAME, and fails `arena` if it returns an error. */
#define VULKAN_CALL(arena, name, ...) vulkan_check_result(arena, vk.name(__VA_ARGS__), "vk" #name)

typedef void vulkan_destructor(VkDevice device, void *handle, const VkAllocationCallbacks *allocator);
void vulkan_defer_destruction(struct arena *arena, void *handle, vulkan_destructor *destroy);
/* Calls vkCreateKIND, and registers vkDestroyKIND to run when `arena` is destroyed. */
#define VULKAN_CREATE(arena, kind, info, handle) \
    (vulkan_check_result(arena, vk.Create##kind(vk.device, info, nullptr, handle), "vkCreate" #kind), \
     vulkan_defer_destruction(arena, *(handle), (vulkan_destructor *)vk.Destroy##kind))

#endif
