#include "shared/vulkan/validation.h"

#include <stdio.h>
#include <string.h>

#include "shared/steps/objects.h"

static VkInstance watched_instance;
static VkDebugUtilsMessengerEXT messenger;

/* An object's name, which reports quote, says what last happened to it out of the layer's sight. */
#define IMPORTED "imported"
#define COPIED "exported as a sync_fd"

static void name_object(VkDevice device, VkObjectType type, uint64_t object, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, object, name};
    if (messenger && object)
        ((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(
            watched_instance, "vkSetDebugUtilsObjectNameEXT"))(device, &info);
}

void vulkan_tell_validation_of_import(VkDevice device, VkObjectType type, uint64_t object)
{
    name_object(device, type, object, IMPORTED);
}

void vulkan_tell_validation_of_sync_fd_export(VkDevice device, VkSemaphore semaphore)
{
    name_object(device, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)semaphore, COPIED);
}

VkAccessFlags2 vulkan_access_ordered_elsewhere(void)
{
    return messenger ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0;
}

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

/* It misses that a sync_fd export takes a signal that has already executed (VK-XSEM-08). */
static bool is_about_an_exported_signal(const char *message)
{
    return strstr(message, "has not since been waited on") &&
           (strstr(message, "[" COPIED "]") || strstr(message, "[" IMPORTED "]"));
}

static bool is_unsound_when_shared(const char *id)
{
    static const char *const ids[] = {
        /*
         * These compare an import with its export. The layer takes that to be the last export of
         * this process that had the descriptor's number, though ours come from other processes.
         */
        "VUID-VkMemoryAllocateInfo-allocationSize-01742",
        "VUID-VkMemoryDedicatedAllocateInfo-image-01878",
        "VUID-VkMemoryDedicatedAllocateInfo-buffer-01879",
        "VUID-VkImportSemaphoreFdInfoKHR-handleType-03263",
        "VUID-VkImportSemaphoreFdInfoKHR-handleType-03264",
        /*
         * These want a timeline to rise, as the model does. The layer may learn of the other side's
         * value before it has retired an earlier signal, and keeps the old value after an import.
         */
        "VUID-VkSemaphoreSignalInfo-value-03258",
        "VUID-VkSemaphoreSignalInfo-value-03259",
        "VUID-VkSubmitInfo-pSignalSemaphores-03242",
        "VUID-VkSubmitInfo2-semaphore-03882",
    };
    for (size_t i = 0; id && i < COUNT_OF(ids); i++)
        if (strcmp(id, ids[i]) == 0)
            return true;
    return false;
}

/*
 * It does not see a timeline signalled through another import, so it reports the binary signals
 * that follow a wait for it. The model refuses those where the wait is really unmet (U-04).
 */
static bool is_about_a_foreign_timeline_signal(const char *message)
{
    return strstr(message, "has an associated signal but it depends on timeline semaphore wait");
}

static VkBool32 report_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT type,
                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)type, (void)user;
    if (!is_about_a_foreign_layout(data->pMessage) && !is_about_a_foreign_signal(data) &&
        !is_about_an_exported_signal(data->pMessage) &&
        !is_unsound_when_shared(data->pMessageIdName) &&
        !is_about_a_foreign_timeline_signal(data->pMessage))
        fprintf(stderr, VALIDATION_PREFIX "%s\n", data->pMessage);
    return VK_FALSE;
}

void vulkan_listen_to_validation(VkInstance instance)
{
    watched_instance = instance;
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

void vulkan_stop_listening_to_validation(void)
{
    if (messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            watched_instance, "vkDestroyDebugUtilsMessengerEXT"))(watched_instance, messenger,
                                                                  NULL);
    messenger = VK_NULL_HANDLE;
}
