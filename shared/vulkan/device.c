#include "shared/vulkan/device.h"

#include <stdio.h>
#include <string.h>

#include "shared/steps/objects.h"

static VkInstance worker_instance;
static VkDebugUtilsMessengerEXT messenger;

#define IMPORTED "imported"

/*
 * An imported image has the layout that the other side left it in (VK-XMEM-09). With
 * synchronization2 on, the layer does not learn it from an acquire whose two layouts are equal.
 */
static bool is_about_a_foreign_layout(const char *message)
{
    return strstr(message, "[" IMPORTED "]") &&
           strstr(message, "current layout is VK_IMAGE_LAYOUT_UNDEFINED");
}

/* Nor does it know that an imported sync_fd is a signal, which can be exported (VK-XSEM-11). */
static bool is_about_a_foreign_signal(const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    return strstr(data->pMessageIdName ?: "", "VkSemaphoreGetFdInfoKHR-handleType-03254") &&
           data->objectCount > 0 && strcmp(data->pObjects->pObjectName ?: "", IMPORTED) == 0;
}

void vulkan_tell_validation_of_import(VkDevice device, VkObjectType type, uint64_t object)
{
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, object, IMPORTED};
    if (messenger && object)
        ((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(
            worker_instance, "vkSetDebugUtilsObjectNameEXT"))(device, &name);
}

/*
 * These compare an import with its export. The layer takes that to be the last export of this
 * process that had the descriptor's number, though ours come from other processes.
 */
static bool goes_by_descriptor_number(const char *id)
{
    static const char *const ids[] = {
        "VUID-VkMemoryAllocateInfo-allocationSize-01742",
        "VUID-VkMemoryDedicatedAllocateInfo-image-01878",
        "VUID-VkMemoryDedicatedAllocateInfo-buffer-01879",
        "VUID-VkImportSemaphoreFdInfoKHR-handleType-03263",
        "VUID-VkImportSemaphoreFdInfoKHR-handleType-03264",
    };
    for (size_t i = 0; id && i < COUNT_OF(ids); i++)
        if (strcmp(id, ids[i]) == 0)
            return true;
    return false;
}

static VkBool32 report_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT type,
                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)type, (void)user;
    if (!is_about_a_foreign_layout(data->pMessage) && !is_about_a_foreign_signal(data) &&
        !goes_by_descriptor_number(data->pMessageIdName))
        fprintf(stderr, VALIDATION_PREFIX "%s\n", data->pMessage);
    return VK_FALSE;
}

static void listen_to_validation(VkInstance instance)
{
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report_message,
    };
    PFN_vkCreateDebugUtilsMessengerEXT vkCreateDebugUtilsMessengerEXT =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VK_OK(vkCreateDebugUtilsMessengerEXT(instance, &info, NULL, &messenger));
}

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
        listen_to_validation(instance);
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
    if (messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            worker_instance, "vkDestroyDebugUtilsMessengerEXT"))(worker_instance, messenger, NULL);
    note_call("vkDestroyInstance");
    vkDestroyInstance(worker_instance, NULL);
    messenger = VK_NULL_HANDLE;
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
