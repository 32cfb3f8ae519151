/* The judge's ids of the payloads that semaphores and fences have now. */
#pragma once

#include "layers/check/vulkan/layer.h"

uint64_t semaphore_id(const void *owner, VkSemaphore semaphore);
uint64_t fence_id(const void *owner, VkFence fence);
/* A wait has been submitted, which ends a temporary import. */
void semaphore_awaited(const void *owner, VkSemaphore semaphore);
