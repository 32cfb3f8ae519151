#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#include "layers/loader/vulkan/layer.h"

static pthread_mutex_t chains_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, layer_chain) chains;

/* A dispatchable object starts with the loader's table, which it shares with its parent. */
static void *key_of(const void *handle)
{
    return *(void *const *)handle;
}

static void add_chain(struct layer_chain *chain, const void *handle)
{
    chain->key = key_of(handle);
    pthread_mutex_lock(&chains_lock);
    LIST_INSERT_HEAD(&chains, chain, link);
    pthread_mutex_unlock(&chains_lock);
}

static void remove_chain(struct layer_chain *chain)
{
    pthread_mutex_lock(&chains_lock);
    LIST_REMOVE(chain, link);
    pthread_mutex_unlock(&chains_lock);
}

static struct layer_chain *find_chain(const void *handle)
{
    struct layer_chain *chain;
    pthread_mutex_lock(&chains_lock);
    LIST_FOREACH (chain, &chains, link)
        if (chain->key == key_of(handle))
            break;
    pthread_mutex_unlock(&chains_lock);
    if (!chain)
        abort(); /* The handle is not a live Vulkan object. */
    return chain;
}

struct layer_instance *layer_instance_of(const void *handle)
{
    return (struct layer_instance *)find_chain(handle);
}

struct layer_device *layer_device_of(const void *handle)
{
    return (struct layer_device *)find_chain(handle);
}

void *layer_find_struct(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *item = chain;
    while (item && item->sType != type)
        item = item->pNext;
    return (void *)item;
}

/* The loader's instance and device records begin alike, with a type and a function. */
static void *find_link(const void *chain, VkStructureType type)
{
    VkLayerInstanceCreateInfo *item = layer_find_struct(chain, type);
    while (item && item->function != VK_LAYER_LINK_INFO)
        item = layer_find_struct(item->pNext, type);
    return item;
}

static PFN_vkVoidFunction either(PFN_vkVoidFunction first, PFN_vkVoidFunction second)
{
    return first ? first : second;
}

#define LOAD(owner, name)                                                                          \
    (owner)->next.name = (PFN_vk##name)either((owner)->lookup((owner)->handle, "vk" #name),        \
                                              (owner)->lookup((owner)->handle, "vk" #name "KHR"));
#define LOAD_INSTANCE(name) LOAD(instance, name)
#define LOAD_DEVICE(name) LOAD(device, name)

VkResult layer_create_instance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_instance *instance = calloc(1, sizeof(*instance));
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->lookup = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    PFN_vkCreateInstance create = (PFN_vkCreateInstance)instance->lookup(NULL, "vkCreateInstance");
    VkResult result = create(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    instance->handle = *handle;
    LAYER_INSTANCE_FUNCTIONS(LOAD_INSTANCE)
    add_chain(&instance->chain, *handle);
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    struct layer_instance *instance = layer_instance_of(handle);
    remove_chain(&instance->chain);
    instance->next.DestroyInstance(handle, allocator);
    free(instance);
}

VkResult layer_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_device *device = calloc(1, sizeof(*device));
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->physical = physical;
    device->instance = layer_instance_of(physical);
    device->lookup = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *handle;
    LAYER_DEVICE_FUNCTIONS(LOAD_DEVICE)
    add_chain(&device->chain, *handle);
    return VK_SUCCESS;
}

void layer_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    remove_chain(&device->chain);
    device->next.DestroyDevice(handle, allocator);
    free(device);
}

static PFN_vkVoidFunction instance_function(VkInstance handle, const char *name);
static PFN_vkVoidFunction device_function(VkDevice handle, const char *name);

static const struct layer_hook chain_hooks[] = {
    LAYER_ADDED_HOOK(GetInstanceProcAddr, instance_function),
    LAYER_ADDED_HOOK(GetDeviceProcAddr, device_function),
    LAYER_HOOK(CreateInstance, layer_create_instance),
    LAYER_HOOK(DestroyInstance, destroy_instance),
    LAYER_HOOK(CreateDevice, layer_create_device),
    LAYER_HOOK(DestroyDevice, layer_destroy_device),
    LAYER_HOOK(EnumerateDeviceExtensionProperties, layer_enumerate_extensions),
    {0},
};

static const struct layer_hook *find_in_table(const struct layer_hook *hook, const char *name)
{
    for (; hook->name; hook++) {
        size_t length = strlen(hook->name);
        if (strncmp(name, hook->name, length) == 0 &&
            (name[length] == '\0' || strcmp(name + length, "KHR") == 0))
            return hook;
    }
    return NULL;
}

static const struct layer_hook *find_hook(const char *name)
{
    for (const struct layer_hook *const *table = this_layer.hook_tables; *table; table++) {
        const struct layer_hook *hook = find_in_table(*table, name);
        if (hook)
            return hook;
    }
    return find_in_table(chain_hooks, name);
}

static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction next, const char *name)
{
    const struct layer_hook *hook = find_hook(name);
    return hook && (next || hook->added) ? hook->function : next;
}

static PFN_vkVoidFunction instance_function(VkInstance handle, const char *name)
{
    /* These two are asked for before the chain exists. */
    if (strcmp(name, "vkCreateInstance") == 0 || strcmp(name, "vkCreateDevice") == 0)
        return find_hook(name)->function;
    return hook_over(handle ? layer_instance_of(handle)->lookup(handle, name) : NULL, name);
}

static PFN_vkVoidFunction device_function(VkDevice handle, const char *name)
{
    return hook_over(layer_device_of(handle)->lookup(handle, name), name);
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
