/*
 * A compute-only and a transfer-only queue family, after the driver's one. Their queues are the
 * layer's own objects, whose threads share the driver's one queue.
 */
#include "layers/reference/vulkan/families.h"

#include <string.h>

static const VkQueueFlags lacking[FAMILY_COUNT] = {0, VK_QUEUE_GRAPHICS_BIT,
                                                   VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT};

static VkQueueFamilyProperties family(VkPhysicalDevice physical, uint32_t index)
{
    VkQueueFamilyProperties properties;
    layer_instance_of(physical)->next.GetPhysicalDeviceQueueFamilyProperties(
        physical, &(uint32_t){1}, &properties);
    properties.queueCount = 1;
    properties.queueFlags &= ~lacking[index];
    return properties;
}

/* How many to fill in. */
static uint32_t settle_count(uint32_t *count, const void *list)
{
    if (!list || *count > FAMILY_COUNT)
        *count = FAMILY_COUNT;
    return list ? *count : 0;
}

static void get_families(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *list)
{
    for (uint32_t i = 0; i < settle_count(count, list); i++)
        list[i] = family(physical, i);
}

static void get_families2(VkPhysicalDevice physical, uint32_t *count,
                          VkQueueFamilyProperties2 *list)
{
    for (uint32_t i = 0; i < settle_count(count, list); i++) {
        layer_instance_of(physical)->next.GetPhysicalDeviceQueueFamilyProperties2(
            physical, &(uint32_t){1}, &list[i]);
        list[i].queueFamilyProperties = family(physical, i);
    }
}

void ask_for_drivers_queue(VkDeviceCreateInfo *info)
{
    static const float priority = 1;
    static const VkDeviceQueueCreateInfo only = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                 .queueCount = 1, .pQueuePriorities = &priority};
    info->queueCreateInfoCount = 1;
    info->pQueueCreateInfos = &only;
}

/* Like any dispatchable object, a queue starts with its device's pointer to the loader's table. */
void create_family_queues(struct device *device)
{
    const struct layer_device *driver = device->driver;
    driver->next.GetDeviceQueue(driver->handle, 0, 0, &device->drivers_queue);
    memcpy(device->drivers_queue, driver->handle, sizeof(void *));
    for (size_t i = 0; i < FAMILY_COUNT - 1; i++)
        memcpy(&device->added_queues[i], driver->handle, sizeof(void *));
}

static void get_queue(VkDevice handle, uint32_t family_index, uint32_t index, VkQueue *queue)
{
    (void)index;
    struct device *device = device_of(handle);
    *queue = family_index == 0 ? device->drivers_queue
                               : (VkQueue)&device->added_queues[family_index - 1];
}

static void get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    get_queue(handle, info->queueFamilyIndex, info->queueIndex, queue);
}

static VkResult create_pool(VkDevice handle, const VkCommandPoolCreateInfo *asked,
                            const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo info = *asked;
    info.queueFamilyIndex = 0;
    return layer_device_of(handle)->next.CreateCommandPool(handle, &info, allocator, pool);
}

/* The driver must not be given a queue that is not its own, and has no use for labels. */
static void drop_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    (void)queue, (void)label;
}

static void end_label(VkQueue queue)
{
    (void)queue;
}

const struct layer_hook family_hooks[] = {
    LAYER_HOOK(GetPhysicalDeviceQueueFamilyProperties, get_families),
    LAYER_HOOK(GetPhysicalDeviceQueueFamilyProperties2, get_families2),
    LAYER_HOOK(GetDeviceQueue, get_queue),
    LAYER_HOOK(GetDeviceQueue2, get_queue2),
    LAYER_HOOK(CreateCommandPool, create_pool),
    LAYER_HOOK(QueueBeginDebugUtilsLabelEXT, drop_label),
    LAYER_HOOK(QueueInsertDebugUtilsLabelEXT, drop_label),
    LAYER_HOOK(QueueEndDebugUtilsLabelEXT, end_label),
    {0},
};
