#include "shared/vulkan/device.h"

#include <stdio.h>
#include <string.h>

#include "shared/steps/objects.h"

static VkInstance worker_instance;
static VkDebugUtilsMessengerEXT messenger;

static VkBool32 report_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT type,
                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)type, (void)user;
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
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledLayerCount = this_worker.validate,
        .ppEnabledLayerNames = &(const char *){VALIDATION_LAYER},
        .enabledExtensionCount = this_worker.validate,
        .ppEnabledExtensionNames = &(const char *){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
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

VkExternalMemoryProperties vulkan_buffer_sharing(VkPhysicalDevice device, enum handle_type handle)
{
    const VkPhysicalDeviceExternalBufferInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = BUFFER_USAGE,
        .handleType = vulkan_memory_handle(handle),
    };
    VkExternalBufferProperties properties = {VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(device, &info, &properties);
    return properties.externalMemoryProperties;
}
