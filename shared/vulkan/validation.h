/* Passes on the validation layer's errors, less those that come of its seeing only one process. */
#pragma once

#include "shared/vulkan/errors.h"

void vulkan_listen_to_validation(VkInstance instance);
void vulkan_stop_listening_to_validation(void);
/* These do nothing without --validate, or for a null object. */
void vulkan_tell_validation_of_import(VkDevice device, VkObjectType type, uint64_t object);
void vulkan_tell_validation_of_sync_fd_export(VkDevice device, VkSemaphore semaphore);
/*
 * The source access of an acquire, which drivers must ignore: 0 without --validate. It tells the
 * layer that earlier writes were ordered by way of the other side, whose waits it cannot see.
 */
VkAccessFlags2 vulkan_access_ordered_elsewhere(void);
