/* Semaphores and fences, which differ little: each has a permanent payload and maybe a temporary.
 */
#pragma once

#include "layers/reference/core/sync.h"
#include "layers/reference/vulkan/device.h"

/* Each submits an operation and gives the point at which it executes, with a reference to the
 * payload. `value` matters only to a timeline. */
struct sync_point submit_wait(struct device *device, VkSemaphore semaphore, uint64_t value);
struct sync_point submit_signal(struct device *device, VkSemaphore semaphore, uint64_t value);
struct sync_point submit_fence(struct device *device, VkFence fence);
