#include "shared/vulkan/device.h"

#include <string.h>

#include "shared/steps/objects.h"
#include "shared/vulkan/validation.h"

static VkInstance worker_instance;

static VkInstance create_instance(void)
{
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "handoff",
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkValidationFeaturesEXT hazards = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            &(VkValidationFeatureEnableEXT){
                VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                      VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = this_worker.validate ? &hazards : NULL,
        .pApplicationInfo = &application,
        .enabledLayerCount = this_worker.validate,
        .ppEnabledLayerNames = &(const char *){VALIDATION_LAYER},
        .enabledExtensionCount = this_worker.validate ? COUNT_OF(extensions) : 0,
        .ppEnabledExtensionNames = extensions,
    };
    VkInstance instance;
    note_driver_start(API_VULKAN);
    note_call("vkCreateInstance");
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return VK_NULL_HANDLE;
    if (result == VK_ERROR_LAYER_NOT_PRESENT && this_worker.validate)
        suite_error("--validate needs " VALIDATION_LAYER ", which is not installed for this "
                    "program (Debian: vulkan-validationlayers)");
    vulkan_check(result, "vkCreateInstance");
    if (this_worker.validate)
        vulkan_listen_to_validation(instance);
    return instance;
}

VkPhysicalDevice *vulkan_devices(uint32_t *count)
{
    if (!worker_instance)
        worker_instance = create_instance();
    *count = 0;
    if (!worker_instance)
        return NULL;
    VK_OK(vkEnumeratePhysicalDevices(worker_instance, count, NULL));
    VkPhysicalDevice *devices = case_alloc(*count * sizeof *devices);
    VK_OK(vkEnumeratePhysicalDevices(worker_instance, count, devices));
    return devices;
}

void vulkan_destroy_instance(void)
{
    vulkan_stop_listening_to_validation();
    note_call("vkDestroyInstance");
    vkDestroyInstance(worker_instance, NULL);
    worker_instance = VK_NULL_HANDLE;
}

VkPhysicalDeviceIDProperties vulkan_identity(VkPhysicalDevice device)
{
    VkPhysicalDeviceIDProperties identity = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &identity};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return identity;
}

const VkExtensionProperties *vulkan_extensions(VkPhysicalDevice device, uint32_t *count)
{
    VK_OK(vkEnumerateDeviceExtensionProperties(device, NULL, count, NULL));
    VkExtensionProperties *extensions = case_alloc(*count * sizeof *extensions);
    VK_OK(vkEnumerateDeviceExtensionProperties(device, NULL, count, extensions));
    return extensions;
}

bool vulkan_has_extension(VkPhysicalDevice device, const char *name)
{
    uint32_t count;
    const VkExtensionProperties *extensions = vulkan_extensions(device, &count);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

/* The first that has these abilities and no greater one. A video family is no transfer family. */
static struct vulkan_family family_with(VkPhysicalDevice device, VkQueueFlags abilities)
{
    const VkQueueFlags beside_the_point =
        VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    const VkQueueFlags shaders = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t count;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, NULL);
    VkQueueFamilyProperties *families = case_alloc(count * sizeof *families);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        if (abilities == VK_QUEUE_TRANSFER_BIT ? flags & abilities && !(flags & ~beside_the_point)
                                               : (flags & shaders) == abilities)
            return (struct vulkan_family){true, flags & VK_QUEUE_GRAPHICS_BIT, i,
                                          families[i].minImageTransferGranularity};
    }
    return (struct vulkan_family){0};
}

struct vulkan_family vulkan_find_family(VkPhysicalDevice device, enum queue_family kind)
{
    if (kind == FAMILY_TRANSFER)
        return family_with(device, VK_QUEUE_TRANSFER_BIT);
    struct vulkan_family graphics =
        family_with(device, VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
    struct vulkan_family compute = family_with(device, VK_QUEUE_COMPUTE_BIT);
    if (!graphics.exists)
        return kind == FAMILY_GRAPHICS ? compute : graphics;
    return kind == FAMILY_GRAPHICS ? graphics : compute;
}

uint32_t vulkan_list_families(VkPhysicalDevice device, uint32_t indexes[FAMILY_COUNT])
{
    uint32_t count = 0;
    for (enum queue_family kind = 0; kind < FAMILY_COUNT; kind++) {
        const struct vulkan_family family = vulkan_find_family(device, kind);
        if (family.exists)
            indexes[count++] = family.index;
    }
    return count;
}

VkBufferUsageFlags vulkan_buffer_usage(enum resource_usage usage)
{
    const VkBufferUsageFlags fetched =
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    return VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
           VK_BUFFER_USAGE_TRANSFER_DST_BIT | (usage == USAGE_STORAGE ? 0 : fetched);
}

VkExternalMemoryProperties vulkan_buffer_sharing(VkPhysicalDevice device, enum handle_type handle,
                                                 enum resource_usage usage)
{
    const VkPhysicalDeviceExternalBufferInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = vulkan_buffer_usage(usage),
        .handleType = vulkan_memory_handle(handle),
    };
    VkExternalBufferProperties properties = {VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(device, &info, &properties);
    return properties.externalMemoryProperties;
}
