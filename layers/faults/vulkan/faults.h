/* What the parts of the Vulkan fault layer share. */
#pragma once

#include "layers/faults/common/descriptors.h"
#include "layers/faults/common/inject.h"
#include "layers/faults/common/records.h"
#include "layers/loader/vulkan/layer.h"

/* The driver beneath a VkDevice, VkQueue or VkCommandBuffer. */
#define NEXT(handle) (layer_device_of(handle)->next)

extern const struct layer_hook barrier_hooks[], compression_hooks[], input_hooks[],
    modifier_hooks[], rendering_hooks[];
extern const struct layer_hook fence_hooks[], memory_hooks[], query_hooks[], resource_hooks[],
    semaphore_hooks[], submit_hooks[], teardown_hooks[];

bool hides_extension(const char *name);
bool is_imported_memory(VkDeviceMemory memory);
void image_bound(VkDeviceMemory handle);
/* 0 unless the image was created for external memory. */
VkImageUsageFlags shared_image_usage(VkImage handle);
struct shared_image {
    struct record record;
    VkFormat format;
    uint32_t width, height, levels;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
};
/* All zero for any other. */
struct shared_image shared_image(VkImage handle);
bool is_shared_buffer(VkBuffer handle);
bool is_shared_view(VkImageView handle);
/* Once the device is idle. */
void compress_exported_images(VkDevice device);
void compress_flat_blocks(uint32_t *words, size_t count);

/* Whether a fault in what the thread has bound leaves its next draw out. */
bool loses_input_of_draw(bool indexed);

#define OPAQUE_MEMORY VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define DMA_BUF VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
/* Whether a variation leaves out one of these handle types. */
bool withholds_memory_type(VkExternalMemoryHandleTypeFlags types);
bool withholds_image_type(VkExternalMemoryHandleTypeFlags types, VkImageTiling tiling);
bool withholds_sync_type(VkFlags types);

/* These go down the chain for any image. */
VkResult create_laid_out(VkDevice device, const VkImageCreateInfo *info,
                         const VkAllocationCallbacks *allocator, VkImage *handle);
void destroy_laid_out(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator);

/* A semaphore or a fence. */
struct sync {
    struct record record;
    bool timeline;
    bool exportable;
    bool imported;
    bool temporary; /* Of the latest import, until something ends it. */
    bool permanent_import;
    bool exported, exported_temporary;
    VkDevice device; /* Of a semaphore. */
    unsigned waits;
    int owed_fd; /* To be closed with the payload. */
};

void sync_created(struct records *records, uint64_t key, bool exportable, bool timeline);
void sync_imported(struct sync *sync, bool temporary, int owed_fd);
void sync_destroyed(struct records *records, uint64_t key);
/* Applies the legal ways of turning an exported sync_fd into -1. */
void vary_exported_sync_fd(int *fd);
void slow_down(void);

/* NULL unless the object is exportable or imported. */
struct sync *if_shared(struct sync *sync);
struct sync *shared_semaphore(VkSemaphore semaphore);
struct sync *shared_fence(VkFence fence);
/* A queue is about to wait for this shared semaphore. */
void semaphore_awaited(struct sync *sync, uint64_t value);

/* Submits the work that an early-signal fault holds back. Whatever observes work calls it first. */
void submit_held_work(void);
