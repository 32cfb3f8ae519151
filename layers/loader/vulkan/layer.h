/*
 * What every Vulkan layer needs: negotiation with the loader, the instance and device chains, and
 * a table of hooks. A layer defines `this_layer` and is built by handoff_vulkan_layer().
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>
#include <vulkan/vulkan.h>

#include "layers/loader/vulkan/functions.h"

struct layer_hook {
    const char *name; /* A core name also covers its KHR alias. */
    PFN_vkVoidFunction function;
    bool added; /* Offered even when the driver lacks it. */
};

/* LAYER_HOOK(QueueSubmit, submit): a function of the wrong type does not compile. */
#define LAYER_HOOK(name, function)                                                                 \
    {                                                                                              \
        "vk" #name, LAYER_TYPED(name, function), false                                             \
    }
#define LAYER_ADDED_HOOK(name, function)                                                           \
    {                                                                                              \
        "vk" #name, LAYER_TYPED(name, function), true                                              \
    }
#define LAYER_TYPED(name, function)                                                                \
    (PFN_vkVoidFunction) _Generic(function, PFN_vk##name : (function))

struct layer {
    /* Ends with NULL. Each table ends with an empty hook. */
    const struct layer_hook *const *hook_tables;
    /* Device extensions to list besides the driver's. Ends with NULL; optional. */
    const char *const *added_extensions;
    /* Whether to leave one of the driver's device extensions out; optional. */
    bool (*hides_extension)(const char *name);
};

extern const struct layer this_layer;

struct layer_chain {
    LIST_ENTRY(layer_chain) link;
    void *key;
};

#define LAYER_MEMBER(name) PFN_vk##name name;

struct layer_instance {
    struct layer_chain chain;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr lookup;
    struct {
        LAYER_INSTANCE_FUNCTIONS(LAYER_MEMBER)
    } next; /* NULL where the driver has neither the function nor its KHR alias. */
};

struct layer_device {
    struct layer_chain chain;
    VkDevice handle;
    VkPhysicalDevice physical;
    struct layer_instance *instance;
    PFN_vkGetDeviceProcAddr lookup;
    struct {
        LAYER_DEVICE_FUNCTIONS(LAYER_MEMBER)
    } next;
    void *state; /* The layer's own. */
};

/* From a VkInstance or VkPhysicalDevice. */
struct layer_instance *layer_instance_of(const void *handle);
/* From a VkDevice, VkQueue or VkCommandBuffer. */
struct layer_device *layer_device_of(const void *handle);

/* A layer that hooks one of these three calls the function here to go down the chain. */
VkResult layer_create_instance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle);
VkResult layer_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle);
void layer_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator);

/* The driver's device extensions, with the layer's added and hidden ones applied. */
VkResult layer_enumerate_extensions(VkPhysicalDevice physical, const char *layer_name,
                                    uint32_t *count, VkExtensionProperties *properties);

/* The first structure of this type in a pNext chain, or NULL. */
void *layer_find_struct(const void *chain, VkStructureType type);
