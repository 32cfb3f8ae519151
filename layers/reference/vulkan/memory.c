/* Shared memory, which the driver imports as a host pointer. */
#include "layers/reference/core/memory.h"

#include <stdlib.h>
#include <unistd.h>

#include "layers/reference/vulkan/device.h"

struct allocation {
    struct object object;
    struct memory *memory;
};

static void finish_allocation(struct object *object)
{
    memory_free(((struct allocation *)object)->memory);
}

static struct memory *shared_memory(struct device *device, VkDeviceMemory handle)
{
    struct allocation *allocation =
        objects_find(&device->objects, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)handle);
    return allocation ? allocation->memory : NULL;
}

/* Host memory cannot be dedicated, and lavapipe has no use for that hint. */
static VkResult wrap_in_driver(struct device *device, const VkMemoryAllocateInfo *info,
                               const struct memory *memory, const VkAllocationCallbacks *allocator,
                               VkDeviceMemory *handle)
{
    VkImportMemoryHostPointerInfoEXT host = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
        .pHostPointer = memory_data(memory),
    };
    VkMemoryAllocateFlagsInfo flags;
    const VkMemoryAllocateFlagsInfo *given_flags =
        layer_find_struct(info, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    if (given_flags) {
        flags = *given_flags;
        flags.pNext = NULL;
        host.pNext = &flags;
    }
    VkDeviceSize page = sysconf(_SC_PAGESIZE);
    VkMemoryAllocateInfo wrapped = *info;
    wrapped.pNext = &host;
    wrapped.allocationSize = (info->allocationSize + page - 1) / page * page;
    return device->driver->next.AllocateMemory(device->driver->handle, &wrapped, allocator, handle);
}

/* Takes `memory`, whatever the result. */
static VkResult adopt(struct device *device, const VkMemoryAllocateInfo *info,
                      struct memory *memory, const VkAllocationCallbacks *allocator,
                      VkDeviceMemory *handle)
{
    struct allocation *allocation = malloc(sizeof(*allocation));
    VkResult result = allocation ? wrap_in_driver(device, info, memory, allocator, handle)
                                 : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        memory_free(memory);
        free(allocation);
        return result;
    }
    allocation->object = (struct object){.type = VK_OBJECT_TYPE_DEVICE_MEMORY,
                                         .handle = (uint64_t)*handle,
                                         .finish = finish_allocation};
    allocation->memory = memory;
    objects_add(&device->objects, &allocation->object);
    return VK_SUCCESS;
}

static struct memory *open_handle(VkExternalMemoryHandleTypeFlagBits type, int fd)
{
    if (type == DMA_BUF)
        return memory_import_dma_buf(fd);
    return type == OPAQUE_MEMORY ? memory_import(fd) : NULL;
}

static VkResult import_memory(struct device *device, const VkMemoryAllocateInfo *info,
                              const VkImportMemoryFdInfoKHR *import,
                              const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    struct memory *memory = open_handle(import->handleType, import->fd);
    if (!memory)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    if (memory_size(memory) < info->allocationSize) {
        memory_free(memory);
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    }
    VkResult result = adopt(device, info, memory, allocator, handle);
    if (result == VK_SUCCESS)
        close(import->fd);
    return result;
}

static VkResult allocate_memory(VkDevice owner, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    struct device *device = device_of(owner);
    const VkImportMemoryFdInfoKHR *import =
        layer_find_struct(info, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    if (import && import->handleType)
        return import_memory(device, info, import, allocator, handle);

    const VkExportMemoryAllocateInfo *export =
        layer_find_struct(info, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    if (!export || !(export->handleTypes & SHARED_MEMORY))
        return device->driver->next.AllocateMemory(owner, info, allocator, handle);
    struct memory *memory = (export->handleTypes & DMA_BUF ? memory_create_dma_buf
                                                           : memory_create)(info->allocationSize);
    return memory ? adopt(device, info, memory, allocator, handle) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void free_memory(VkDevice owner, VkDeviceMemory handle,
                        const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(owner);
    /* The mapping has to outlive the driver's import of it. */
    struct object *allocation =
        objects_take(&device->objects, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)handle);
    device->driver->next.FreeMemory(owner, handle, allocator);
    object_free(allocation);
}

static VkResult get_memory_fd(VkDevice owner, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    struct memory *memory = shared_memory(device_of(owner), info->memory);
    if (!memory || !(info->handleType & SHARED_MEMORY))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    *fd = (info->handleType == DMA_BUF ? memory_export_dma_buf : memory_export)(memory);
    return *fd < 0 ? VK_ERROR_TOO_MANY_OBJECTS : VK_SUCCESS;
}

/* The query does not apply to opaque_fd. */
static VkResult get_memory_fd_properties(VkDevice owner, VkExternalMemoryHandleTypeFlagBits type,
                                         int fd, VkMemoryFdPropertiesKHR *properties)
{
    struct memory *memory = type == DMA_BUF ? memory_import_dma_buf(fd) : NULL;
    if (!memory)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    VkMemoryHostPointerPropertiesEXT host = {VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    VkResult result = layer_device_of(owner)->next.GetMemoryHostPointerPropertiesEXT(
        owner, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, memory_data(memory), &host);
    properties->memoryTypeBits = host.memoryTypeBits;
    memory_free(memory);
    return result;
}

const struct layer_hook memory_hooks[] = {
    LAYER_HOOK(AllocateMemory, allocate_memory),
    LAYER_HOOK(FreeMemory, free_memory),
    LAYER_ADDED_HOOK(GetMemoryFdKHR, get_memory_fd),
    LAYER_ADDED_HOOK(GetMemoryFdPropertiesKHR, get_memory_fd_properties),
    {0},
};
