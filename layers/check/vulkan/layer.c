#include "layers/check/vulkan/layer.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct device *device_of(const void *handle)
{
    return layer_device_of(handle)->state;
}

static void finish_nothing(struct object *object)
{
    (void)object;
}

void *remember(const void *owner, VkObjectType type, uint64_t handle, size_t size,
               void (*finish)(struct object *))
{
    struct objects *objects = &device_of(owner)->objects;
    struct object *object = handoff_allocate(NULL, size);
    *object =
        (struct object){.type = type, .handle = handle, .finish = finish ? finish : finish_nothing};
    objects_remove(objects, type, handle);
    objects_add(objects, object);
    return object;
}

struct description describe(VkDevice device, enum shared_kind kind, const char *type,
                            uint64_t handle)
{
    struct description description = device_of(device)->identified;
    description.kind = kind;
    snprintf(description.label, sizeof description.label, handle ? "%s %#" PRIx64 : "%s", type,
             handle);
    return description;
}

void follow_as(struct followed *followed, uint64_t id)
{
    handoff_destroy(atomic_exchange(&followed->id, id));
    if (id && *followed->name)
        handoff_tell_text(EVENT_NAME, id, followed->name);
}

void stop_following(struct object *object)
{
    follow_as((struct followed *)object, 0);
}

void tell_unseen(const char *what)
{
    handoff_tell_text(EVENT_UNSEEN, 0, what);
}

static VkResult set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    VkObjectType type = info->objectType;
    struct followed *followed = NULL;
    if (type == VK_OBJECT_TYPE_DEVICE_MEMORY || type == VK_OBJECT_TYPE_BUFFER ||
        type == VK_OBJECT_TYPE_IMAGE || type == VK_OBJECT_TYPE_SEMAPHORE ||
        type == VK_OBJECT_TYPE_FENCE)
        followed = objects_find(&device_of(device)->objects, type, info->objectHandle);
    if (followed) {
        snprintf(followed->name, sizeof followed->name, "%s",
                 info->pObjectName ? info->pObjectName : "");
        if (followed->id)
            handoff_tell_text(EVENT_NAME, followed->id, followed->name);
    }
    return NEXT(device).SetDebugUtilsObjectNameEXT(device, info);
}

/* Each brings commands, or ways to reach memory, that this layer does not follow. */
static void tell_unseen_extensions(const VkDeviceCreateInfo *info)
{
    static const char *const parts[] = {
        "acceleration_structure",
        "conditional_rendering",
        "descriptor_buffer",
        "generated_commands",
        "graphics_pipeline_library",
        "maintenance6",
        "mesh_shader",
        "multi_draw",
        "ray_tracing",
        "shader_object",
        "transform_feedback",
        "video_queue",
    };
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        for (size_t j = 0; j < COUNT_OF(parts); j++)
            if (strstr(info->ppEnabledExtensionNames[i], parts[j]))
                tell_unseen(info->ppEnabledExtensionNames[i]);
}

static void identify(VkPhysicalDevice physical, struct description *description)
{
    static const struct identity unknown;
    VkPhysicalDeviceIDProperties ids = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
    PFN_vkGetPhysicalDeviceProperties2 query =
        layer_instance_of(physical)->next.GetPhysicalDeviceProperties2;
    if (query)
        query(physical, &properties);
    memcpy(description->identities->device, ids.deviceUUID, VK_UUID_SIZE);
    memcpy(description->identities->driver, ids.driverUUID, VK_UUID_SIZE);
    description->identity_count = memcmp(description->identities, &unknown, sizeof unknown) != 0;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkResult result = layer_create_device(physical, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct device *device = layer_device_of(*handle)->state =
        handoff_allocate(NULL, sizeof *device);
    device->objects.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    identify(physical, &device->identified);
    handoff_tell_text(EVENT_API, 0, "Vulkan");
    tell_unseen_extensions(info);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct device *device = device_of(handle);
    objects_remove_all(&device->objects);
    layer_destroy_device(handle, allocator);
    free(device);
}

static const struct layer_hook device_hooks[] = {
    LAYER_HOOK(CreateDevice, create_device),
    LAYER_HOOK(DestroyDevice, destroy_device),
    LAYER_HOOK(SetDebugUtilsObjectNameEXT, set_name),
    {0},
};

static const struct layer_hook *const hook_tables[] = {
    barrier_hooks,  descriptor_hooks, device_hooks, draw_hooks, memory_hooks,   pass_hooks,
    pipeline_hooks, recording_hooks,  submit_hooks, sync_hooks, transfer_hooks, NULL,
};

const struct layer this_layer = {hook_tables};
