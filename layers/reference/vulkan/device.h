/*
 * The Vulkan reference layer. The driver sees no external handle and no synchronization of the
 * application's: shared memory reaches it as host memory, every semaphore and fence lives in a
 * payload of the core, and a thread for each queue hands it command buffers once their waits are
 * over.
 */
#pragma once

#include <stdatomic.h>

#include "layers/loader/vulkan/layer.h"
#include "layers/loader/vulkan/objects.h"

#define OPAQUE_MEMORY VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define DMA_BUF VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
#define SHARED_MEMORY (OPAQUE_MEMORY | DMA_BUF)

enum {
    FAMILY_COUNT = 3
};

struct device {
    struct layer_device *driver;
    struct objects objects;
    atomic_bool lost;

    pthread_mutex_t payload_lock; /* guards which payload each semaphore and fence has */
    VkQueue drivers_queue;
    pthread_mutex_t drivers_queue_lock;
    void *added_queues[FAMILY_COUNT - 1]; /* their addresses are the handles */
    pthread_mutex_t queues_lock;
    SLIST_HEAD(, queue) queues; /* only grows, at its head */
};

/* From a VkDevice, VkQueue or VkCommandBuffer. */
struct device *device_of(const void *handle);

/* `result`, unless the device is lost. */
VkResult unless_lost(struct device *device, VkResult result);

extern const struct layer_hook capability_hooks[], family_hooks[], memory_hooks[], modifier_hooks[],
    present_hooks[], primitive_hooks[], submit_hooks[];
