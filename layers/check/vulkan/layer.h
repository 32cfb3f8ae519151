/* The Vulkan checking layer. It changes no call, and tells the judge what each one orders. */
#pragma once

#include "layers/check/link/link.h"
#include "layers/loader/vulkan/layer.h"
#include "layers/loader/vulkan/objects.h"

struct device {
    struct objects objects;
    struct description identified; /* has only the identity filled in */
};

/* From a VkDevice, VkQueue or VkCommandBuffer. */
struct device *device_of(const void *handle);
#define NEXT(handle) (layer_device_of(handle)->next)

/* A zeroed record that starts with a struct object, in place of any that the handle had. */
void *remember(const void *owner, VkObjectType type, uint64_t handle, size_t size,
               void (*finish)(struct object *));
#define REMEMBER(owner, type, handle, size, finish) remember(owner, VK_OBJECT_TYPE_##type, (uint64_t)(handle), size, finish)
#define RECALL(owner, type, handle) objects_find(&device_of(owner)->objects, VK_OBJECT_TYPE_##type, (uint64_t)(handle))
#define FORGET(owner, type, handle) objects_remove(&device_of(owner)->objects, VK_OBJECT_TYPE_##type, (uint64_t)(handle))

/* Defines destroy_Name(), the hook of vkDestroyName. */
#define DESTROYER(Name, type) \
    static void destroy_##Name(VkDevice device, Vk##Name handle, const VkAllocationCallbacks *allocator) \
    { \
        FORGET(device, type, handle); \
        NEXT(device).Destroy##Name(device, handle, allocator); \
    }

#define FIND_STRUCT(chain, type) layer_find_struct(chain, VK_STRUCTURE_TYPE_##type)

/* The record of memory, a buffer, an image, a semaphore or a fence starts with this. */
struct followed {
    struct object object;
    _Atomic uint64_t id; /* the judge's, or 0 while it knows nothing of it */
    char name[80];
};

struct description describe(VkDevice device, enum shared_kind kind, const char *type,
                            uint64_t handle);
/* Gives it this id in place of any other, and tells the judge its name. */
void follow_as(struct followed *followed, uint64_t id);
void stop_following(struct object *object);
void tell_unseen(const char *what);

extern const struct layer_hook barrier_hooks[], descriptor_hooks[], draw_hooks[], memory_hooks[],
    pass_hooks[], pipeline_hooks[], recording_hooks[], submit_hooks[], sync_hooks[],
    transfer_hooks[];
