#include "driver/render/vulkan_device.h"

#include "passes/support/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEVICE_COUNT = 32, MAX_QUEUE_FAMILY_COUNT = 16 };

struct vulkan_context vk;

void vulkan_check_result(struct arena *arena, VkResult result, const char *call)
{
    if (result == VK_ERROR_DEVICE_LOST)
        arena_fail(arena, "the Vulkan device was lost in %s; a shader may have crashed or not ended", call);
    if (result < VK_SUCCESS)
        arena_fail(arena, "%s failed with VkResult %d", call, result);
}

static void create_instance(struct arena *arena)
{
    void *loader = renderer_load_library(arena, "libvulkan.so.1", "libvulkan1");
    PFN_vkGetInstanceProcAddr get_function =
        (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    if (!get_function)
        arena_fail(arena, "libvulkan.so.1 is not a Vulkan loader: %s", dlerror());
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "shaderhone",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    VkResult result =
        ((PFN_vkCreateInstance)get_function(nullptr, "vkCreateInstance"))(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        renderer_fail_selection(arena, "Vulkan 1.3", "");
    vulkan_check_result(arena, result, "vkCreateInstance");
    const char *missing = nullptr;
#define LOAD_FUNCTION(name) \
    vk.name = (PFN_vk##name)get_function(instance, "vk" #name); \
    missing = vk.name ? missing : "vk" #name;
    VULKAN_FUNCTIONS(LOAD_FUNCTION)
    if (missing)
        arena_fail(arena, "the Vulkan loader lacks %s; drawing needs Vulkan 1.3", missing);
    vk.instance = instance;
}

/* Returns whether `device` has a queue family for graphics and compute, and stores the first one. */
static bool find_queue_family(VkPhysicalDevice device, uint32_t *index, uint32_t *timestamp_bits)
{
    constexpr VkQueueFlags required = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILY_COUNT];
    uint32_t count = COUNT_OF(families);
    vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (*index = 0; *index < count; ++*index)
        if ((families[*index].queueFlags & required) == required) {
            *timestamp_bits = families[*index].timestampValidBits;
            return true;
        }
    return false;
}

static int rank_device_type(VkPhysicalDeviceType type)
{
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

static void select_physical_device(struct arena *arena)
{
    VkPhysicalDevice devices[MAX_DEVICE_COUNT];
    uint32_t count = COUNT_OF(devices);
    if (vk.EnumeratePhysicalDevices(vk.instance, &count, devices) < VK_SUCCESS)
        count = 0;
    struct text names = {.arena = arena};
    int best_rank = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        uint32_t family, timestamp_bits;
        vk.GetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_3 ||
            !find_queue_family(devices[i], &family, &timestamp_bits))
            continue;
        text_printf(&names, "%s'%s'", names.size ? ", " : "", properties.deviceName);
        if (rank_device_type(properties.deviceType) <= best_rank ||
            !renderer_is_allowed(properties.deviceName, properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU))
            continue;
        best_rank = rank_device_type(properties.deviceType);
        vk.physical_device = devices[i];
        vk.properties = properties;
        vk.queue_family = family;
        vk.timestamp_bits = timestamp_bits;
    }
    if (!best_rank)
        renderer_fail_selection(arena, "Vulkan 1.3", text_get_string(&names));
    vk.GetPhysicalDeviceMemoryProperties(vk.physical_device, &vk.memory);
    uint32_t version = vk.properties.apiVersion;
    snprintf(vk.renderer.name, sizeof vk.renderer.name, "%s", vk.properties.deviceName);
    snprintf(vk.renderer.version, sizeof vk.renderer.version, "Vulkan %u.%u.%u",
             VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    vk.renderer.is_software = vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

/* Adds to `info` the extensions that the device has, of those that shaders and their statistics may need. */
static void enable_extensions(struct arena *arena, VkDeviceCreateInfo *info)
{
    static const char *const names[] = {
        VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME,    VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
        VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME, VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME,
        VK_GOOGLE_DECORATE_STRING_EXTENSION_NAME,     VK_GOOGLE_HLSL_FUNCTIONALITY_1_EXTENSION_NAME,
        VK_GOOGLE_USER_TYPE_EXTENSION_NAME,           VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    };
    uint32_t count = 0;
    vk.EnumerateDeviceExtensionProperties(vk.physical_device, nullptr, &count, nullptr);
    VkExtensionProperties *extensions = arena_new(arena, VkExtensionProperties, count + 1);
    vk.EnumerateDeviceExtensionProperties(vk.physical_device, nullptr, &count, extensions);
    const char **enabled = arena_new(arena, const char *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        for (size_t j = 0; j < COUNT_OF(names); j++)
            if (!strcmp(extensions[i].extensionName, names[j]))
                enabled[info->enabledExtensionCount++] = names[j];
    info->ppEnabledExtensionNames = enabled;
}

static void create_device(struct arena *arena, bool is_robust)
{
    /* A shader may need any feature, so all that the device has are enabled. */
    VkPhysicalDeviceVulkan13Features features13 = {.sType =
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                   .pNext = &features13};
    VkPhysicalDeviceVulkan11Features features11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                   .pNext = &features12};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features11};
    vk.GetPhysicalDeviceFeatures2(vk.physical_device, &features);

    features.features.robustBufferAccess &= is_robust;
    features13.robustImageAccess &= is_robust;
    vk.features = features.features;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = vk.queue_family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    enable_extensions(arena, &info);
    VkDevice device;
    VULKAN_CALL(arena, CreateDevice, vk.physical_device, &info, nullptr, &device);
    vk.device = device;
    vk.GetDeviceQueue(device, vk.queue_family, 0, &vk.queue);
}

const struct renderer *vulkan_open_device(struct arena *arena, bool is_robust)
{
    if (!vk.instance)
        create_instance(arena);
    if (!vk.device) {
        select_physical_device(arena);
        create_device(arena, is_robust);
    }
    return &vk.renderer;
}

struct vulkan_deferred_handle {
    void *handle;
    vulkan_destructor *destroy;
};

static void release_handle(void *data)
{
    const struct vulkan_deferred_handle *deferred = data;
    deferred->destroy(vk.device, deferred->handle, nullptr);
}

void vulkan_defer_destruction(struct arena *arena, void *handle, vulkan_destructor *destroy)
{
    struct vulkan_deferred_handle deferred = {handle, destroy};
    arena_defer(arena, release_handle, arena_copy(arena, &deferred, sizeof deferred));
}
