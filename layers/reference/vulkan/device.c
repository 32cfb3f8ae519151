#include "layers/reference/vulkan/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layers/reference/vulkan/families.h"
#include "layers/reference/vulkan/queue.h"

#define HOST_MEMORY VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME

struct device *device_of(const void *handle)
{
    return layer_device_of(handle)->state;
}

VkResult unless_lost(struct device *device, VkResult result)
{
    return device->lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult create_with_host_memory(VkPhysicalDevice physical, VkDeviceCreateInfo info,
                                        const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const char **names = calloc(info.enabledExtensionCount + 1, sizeof(*names));
    if (!names)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t count = 0;
    names[count++] = HOST_MEMORY;
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++)
        if (strcmp(info.ppEnabledExtensionNames[i], HOST_MEMORY) != 0)
            names[count++] = info.ppEnabledExtensionNames[i];
    info.enabledExtensionCount = count;
    info.ppEnabledExtensionNames = names;
    ask_for_drivers_queue(&info);

    VkResult result = layer_create_device(physical, &info, allocator, handle);
    free(names);
    /* The loader silently drops an extension that the driver lacks. */
    if (result == VK_SUCCESS && !layer_device_of(*handle)->next.GetMemoryHostPointerPropertiesEXT) {
        fputs("handoff-reference: the Vulkan driver lacks " HOST_MEMORY "\n", stderr);
        layer_destroy_device(*handle, allocator);
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    struct device *device = malloc(sizeof(*device));
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = create_with_host_memory(physical, *info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    *device = (struct device){
        .driver = layer_device_of(*handle),
        .objects.lock = PTHREAD_MUTEX_INITIALIZER,
        .payload_lock = PTHREAD_MUTEX_INITIALIZER,
        .drivers_queue_lock = PTHREAD_MUTEX_INITIALIZER,
        .queues_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    device->driver->state = device;
    create_family_queues(device);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    queues_destroy(device);
    layer_destroy_device(handle, allocator);
    objects_remove_all(&device->objects);
    free(device);
}

/* These have the driver signal the application's fences. */
static bool hides_extension(const char *name)
{
    return strstr(name, "swapchain_maintenance") || strstr(name, "display_control");
}

static const struct layer_hook device_hooks[] = {
    LAYER_HOOK(CreateDevice, create_device),
    LAYER_HOOK(DestroyDevice, destroy_device),
    {0},
};

static const struct layer_hook *const hook_tables[] = {
    capability_hooks, device_hooks,    family_hooks, memory_hooks, modifier_hooks,
    present_hooks,    primitive_hooks, submit_hooks, NULL,
};

static const char *const added_extensions[] = {LAYER_EXTENSIONS NULL};

const struct layer this_layer = {hook_tables, added_extensions, hides_extension};
