/* Passes on the validation layer's errors, less those that come of its seeing only one process. */
#pragma once

#include "shared/vulkan/errors.h"

/* What last happened to an object out of the layer's sight. */
enum validation_mark {
    MARK_IMPORTED,
    MARK_COPIED, /* into a sync_fd */
    MARK_EXPORTED_TIMELINE,
};

void vulkan_listen_to_validation(VkInstance instance);
void vulkan_stop_listening_to_validation(void);
/* Does nothing without --validate, or for a null object. */
void vulkan_mark_for_validation(VkDevice device, VkObjectType type, uint64_t object,
                                enum validation_mark mark);
/*
 * The source access of an acquire, which drivers must ignore: 0 without --validate. It tells the
 * layer that earlier writes were ordered by way of the other side, whose waits it cannot see.
 */
VkAccessFlags2 vulkan_access_ordered_elsewhere(void);
