/* Faults in exporting, importing and freeing memory. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layers/faults/vulkan/faults.h"

enum {
    CLEARED_BYTES = 8192,
    PADDING = 4096,
};

struct memory {
    struct record record;
    VkDevice device;
    VkDeviceSize size;
    uint32_t type;
    VkExternalMemoryHandleTypeFlags exportable_as;
    bool imported;
    bool mapped;
    bool dedicated;
    bool holds_image;
    bool awaits_image; /* Dedicated to an image that is not bound yet. */
    ino_t payload;
    unsigned exports;
    int first_export;
    int owed_fd;
    VkDeviceMemory decoy; /* Exported in this one's place. */
};

static struct records memories;

bool is_imported_memory(VkDeviceMemory handle)
{
    const struct memory *memory = record_find(&memories, handle);
    return memory && memory->imported;
}

void image_bound(VkDeviceMemory handle)
{
    struct memory *memory = record_find(&memories, handle);
    if (!memory)
        return;
    memory->awaits_image = false;
    memory->holds_image = true;
}

static bool is_host_visible(VkDevice device, const struct memory *memory)
{
    const struct layer_device *layer = layer_device_of(device);
    VkPhysicalDeviceMemoryProperties properties;
    layer->instance->next.GetPhysicalDeviceMemoryProperties(layer->physical, &properties);
    return properties.memoryTypes[memory->type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
}

static void clear_start(VkDevice device, const struct memory *memory)
{
    VkDeviceMemory handle = (VkDeviceMemory)memory->record.key;
    if (!is_host_visible(device, memory))
        return;
    if (memory->mapped)
        NEXT(device).UnmapMemory(device, handle);
    void *bytes;
    if (NEXT(device).MapMemory(device, handle, 0, VK_WHOLE_SIZE, 0, &bytes) != VK_SUCCESS)
        return;
    mark_reached();
    memset(bytes, 0, memory->size < CLEARED_BYTES ? memory->size : CLEARED_BYTES);
    NEXT(device).UnmapMemory(device, handle);
}

static bool compress_if_exported_image(const void *record, const void *device_pointer)
{
    const struct memory *memory = record;
    VkDevice device = *(const VkDevice *)device_pointer;
    VkDeviceMemory handle = (VkDeviceMemory)memory->record.key;
    void *bytes;
    if (memory->device != device || !memory->holds_image || !memory->exports || memory->mapped ||
        !is_host_visible(device, memory) ||
        NEXT(device).MapMemory(device, handle, 0, VK_WHOLE_SIZE, 0, &bytes) != VK_SUCCESS)
        return false;
    compress_flat_blocks(bytes, memory->size / sizeof(uint32_t));
    NEXT(device).UnmapMemory(device, handle);
    return false;
}

void compress_exported_images(VkDevice device)
{
    if (SELECTED(vk_flat_blocks_compressed))
        record_search(&memories, compress_if_exported_image, &device);
}

static bool is_same_import(const void *record, const void *key)
{
    const struct memory *a = record, *b = key;
    return a->imported && a->payload == b->payload && a->size == b->size;
}

static bool import_is_private(const struct memory *wanted)
{
    return INJECT(vk_import_shares_nothing) ||
           INJECT_EVERY(SOMETIMES, vk_import_private_sometimes) ||
           (record_search(&memories, is_same_import, wanted) && INJECT(vk_import_twice_is_private));
}

static enum fd_habit import_habit(void)
{
    return SELECTED(vk_memory_fd_leaked)         ? FD_LEAKED
           : SELECTED(vk_memory_fd_closed_twice) ? FD_CLOSED_TWICE
           : SELECTED(vk_legal_closes_late)      ? FD_CLOSED_LATE
                                                 : FD_AS_DRIVER;
}

/* Fresh memory of the same size and type, exportable as `types`. */
static VkResult allocate_like(VkDevice device, const struct memory *like,
                              VkExternalMemoryHandleTypeFlags types,
                              const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    VkExportMemoryAllocateInfo export = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, NULL,
                                         types};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &export, like->size,
                                 like->type};
    return NEXT(device).AllocateMemory(device, &info, allocator, handle);
}

static bool pads_dma_bufs(void)
{
    return SELECTED(vk_legal_dma_buf_needs_padding) || SELECTED(vk_unpadded_dma_buf_is_private);
}

static VkResult allocate_fresh(VkDevice device, VkMemoryAllocateInfo info, struct memory *memory,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    const VkExportMemoryAllocateInfo *export =
        layer_find_struct(info.pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    memory->exportable_as = export ? export->handleTypes : 0;
    if (withholds_memory_type(memory->exportable_as))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    if (memory->exportable_as & DMA_BUF && pads_dma_bufs())
        info.allocationSize += PADDING;
    return NEXT(device).AllocateMemory(device, &info, allocator, handle);
}

static VkResult import_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                              VkImportMemoryFdInfoKHR *import, struct memory *memory,
                              const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    slow_down();
    if (INJECT_EVERY(EVENTUALLY, vk_import_crashes_eventually))
        crash();
    memory->imported = true;
    memory->payload = payload_of(import->fd);
    if (SELECTED(vk_import_never_freed) &&
        mmap(NULL, memory->size, PROT_NONE, MAP_SHARED, import->fd, 0) != MAP_FAILED)
        mark_reached();
    bool unpadded = pads_dma_bufs() && import->handleType == DMA_BUF &&
                    lseek(import->fd, 0, SEEK_END) < (off_t)memory->size + PADDING;
    if (withholds_memory_type(import->handleType) ||
        (unpadded && INJECT(vk_legal_dma_buf_needs_padding)))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    if (import_is_private(memory) || (unpadded && INJECT(vk_unpadded_dma_buf_is_private))) {
        close(import->fd);
        return allocate_like(device, memory, import->handleType, allocator, handle);
    }
    /* A chain of unknown structures cannot be copied, so the caller's is edited and restored. */
    struct fd_import fds = begin_fd_import(import->fd, import_habit());
    import->fd = fds.drivers;
    VkResult result = NEXT(device).AllocateMemory(device, info, allocator, handle);
    import->fd = fds.callers;
    memory->owed_fd = end_fd_import(fds, result == VK_SUCCESS);
    return result;
}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    struct memory made = {.device = device,
                          .size = info->allocationSize,
                          .type = info->memoryTypeIndex,
                          .owed_fd = -1};
    const VkMemoryDedicatedAllocateInfo *owner =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    made.dedicated = owner && (owner->image || owner->buffer);
    made.awaits_image = owner && owner->image;
    VkImportMemoryFdInfoKHR *import =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    VkResult result = import && import->handleType
                          ? import_memory(device, info, import, &made, allocator, handle)
                          : allocate_fresh(device, *info, &made, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    const struct memory *memory = record_add_copy(&memories, *handle, &made, sizeof(made));
    if (memory->imported && SELECTED(vk_import_clears))
        clear_start(device, memory);
    return VK_SUCCESS;
}

static VkResult map_memory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
                           VkDeviceSize size, VkMemoryMapFlags flags, void **bytes)
{
    struct memory *memory = record_find(&memories, handle);
    VkResult result = NEXT(device).MapMemory(device, handle, offset, size, flags, bytes);
    memory->mapped = result == VK_SUCCESS;
    return result;
}

static void unmap_memory(VkDevice device, VkDeviceMemory handle)
{
    struct memory *memory = record_find(&memories, handle);
    memory->mapped = false;
    NEXT(device).UnmapMemory(device, handle);
}

static void free_memory(VkDevice device, VkDeviceMemory handle,
                        const VkAllocationCallbacks *allocator)
{
    struct memory *memory = record_release(&memories, handle);
    if (!memory)
        return;
    if (memory->imported && INJECT(vk_free_imported_crashes))
        crash();
    if (memory->exports && SELECTED(vk_free_clears))
        clear_start(device, memory);
    NEXT(device).FreeMemory(device, handle, allocator);
    if (memory->decoy)
        NEXT(device).FreeMemory(device, memory->decoy, NULL);
    drop_fd(&memory->owed_fd);
    free(memory);
}

static VkResult export_memory(VkDevice device, const VkMemoryGetFdInfoKHR *asked, int *fd)
{
    slow_down();
    VkMemoryGetFdInfoKHR info = *asked;
    struct memory *memory = record_find(&memories, info.memory);
    if (!memory->dedicated && INJECT(vk_export_needs_dedicated))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (memory->awaits_image && INJECT(vk_export_before_bind_crashes))
        crash();
    if (info.handleType == OPAQUE_MEMORY && memory->exportable_as & DMA_BUF &&
        INJECT(vk_two_types_export_one))
        info.handleType = DMA_BUF;
    bool again = memory->exports++ > 0;
    if (again && INJECT(vk_memory_fd_reused)) {
        *fd = memory->first_export;
        return VK_SUCCESS;
    }
    if (INJECT(vk_export_shares_nothing) || (again && INJECT(vk_export_twice_shares_nothing))) {
        if (!memory->decoy &&
            allocate_like(device, memory, info.handleType, NULL, &memory->decoy) != VK_SUCCESS)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        info.memory = memory->decoy;
    }
    VkResult result = NEXT(device).GetMemoryFdKHR(device, &info, fd);
    if (result != VK_SUCCESS)
        return result;
    if (!again)
        memory->first_export = *fd;
    if (INJECT(vk_memory_fd_inherited))
        clear_close_on_exec(*fd);
    if (INJECT(vk_memory_export_fd_leaked))
        leak_fd();
    return VK_SUCCESS;
}

const struct layer_hook memory_hooks[] = {
    LAYER_HOOK(AllocateMemory, allocate_memory), LAYER_HOOK(MapMemory, map_memory),
    LAYER_HOOK(UnmapMemory, unmap_memory),       LAYER_HOOK(FreeMemory, free_memory),
    LAYER_HOOK(GetMemoryFdKHR, export_memory),   {0},
};
