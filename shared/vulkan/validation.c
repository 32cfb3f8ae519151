#include "shared/vulkan/validation.h"

#include <stdio.h>
#include <string.h>

#include "shared/steps/objects.h"

static VkInstance watched_instance;
static VkDebugUtilsMessengerEXT messenger;

#define SHARED_TIMELINE (BIT(MARK_IMPORTED) | BIT(MARK_EXPORTED_TIMELINE))

/* Names of objects, in words that the layer's own text does not have. */
static const char *const mark_names[] = {
    [MARK_IMPORTED] = "handoff imported",
    [MARK_COPIED] = "handoff exported a sync_fd",
    [MARK_EXPORTED_TIMELINE] = "handoff exported a timeline",
};

void vulkan_mark_for_validation(VkDevice device, VkObjectType type, uint64_t object,
                                enum validation_mark mark)
{
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, object, mark_names[mark]};
    if (messenger && object)
        ((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(
            watched_instance, "vkSetDebugUtilsObjectNameEXT"))(device, &info);
}

VkAccessFlags2 vulkan_access_ordered_elsewhere(void)
{
    return messenger ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0;
}

/* A report is dropped if it has a row's id or words, and names an object with one of its marks. */
static const struct blind_spot {
    const char *id, *words;
    unsigned marks; /* none for any object */
} blind_spots[] = {
    /*
     * An imported image has the layout that the other side left it in (VK-XMEM-09). With
     * synchronization2 on, the layer does not learn it from an acquire whose layouts are equal.
     */
    {.words = "current layout is VK_IMAGE_LAYOUT_UNDEFINED", BIT(MARK_IMPORTED)},
    /* An imported sync_fd is a signal, which can be exported (VK-XSEM-11). */
    {"VUID-VkSemaphoreGetFdInfoKHR-handleType-03254", .marks = BIT(MARK_IMPORTED)},
    /* A sync_fd export takes a signal that has already executed (VK-XSEM-08). */
    {.words = "has not since been waited on", BIT(MARK_IMPORTED) | BIT(MARK_COPIED)},
    /*
     * These compare an import with its export. The layer takes that to be the last export of this
     * process that had the descriptor's number, though ours come from other processes.
     */
    {"VUID-VkMemoryAllocateInfo-allocationSize-01742"},
    {"VUID-VkMemoryDedicatedAllocateInfo-image-01878"},
    {"VUID-VkMemoryDedicatedAllocateInfo-buffer-01879"},
    {"VUID-VkImportSemaphoreFdInfoKHR-handleType-03263"},
    {"VUID-VkImportSemaphoreFdInfoKHR-handleType-03264"},
    /*
     * These want a timeline to rise, as the model does. The layer may learn of the other side's
     * value before it has retired an earlier signal, and keeps the old value after an import.
     */
    {"VUID-VkSemaphoreSignalInfo-value-03258", .marks = SHARED_TIMELINE},
    {"VUID-VkSemaphoreSignalInfo-value-03259", .marks = SHARED_TIMELINE},
    {"VUID-VkSubmitInfo-pSignalSemaphores-03242", .marks = SHARED_TIMELINE},
    {"VUID-VkSubmitInfo2-semaphore-03882", .marks = SHARED_TIMELINE},
    /*
     * It does not see a timeline signalled through another import, so it reports the binary
     * signals that follow a wait for it. The model refuses those where the wait is unmet (U-04).
     */
    {.words = "has an associated signal but it depends on timeline semaphore wait"},
};

/* A report may list an object, or only quote its name. */
static unsigned marks_in(const VkDebugUtilsMessengerCallbackDataEXT *report)
{
    unsigned marks = 0;
    for (enum validation_mark mark = 0; mark < COUNT_OF(mark_names); mark++) {
        bool named = strstr(report->pMessage, mark_names[mark]);
        for (uint32_t i = 0; i < report->objectCount; i++)
            named |= strcmp(report->pObjects[i].pObjectName ?: "", mark_names[mark]) == 0;
        marks |= named ? BIT(mark) : 0;
    }
    return marks;
}

static bool is_in_blind_spot(const VkDebugUtilsMessengerCallbackDataEXT *report)
{
    for (const struct blind_spot *spot = blind_spots; spot < blind_spots + COUNT_OF(blind_spots);
         spot++) {
        bool matches = spot->id ? strcmp(report->pMessageIdName ?: "", spot->id) == 0
                                : strstr(report->pMessage, spot->words) != NULL;
        if (matches && (!spot->marks || spot->marks & marks_in(report)))
            return true;
    }
    return false;
}

static VkBool32 report_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT type,
                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)type, (void)user;
    if (!is_in_blind_spot(data))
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
