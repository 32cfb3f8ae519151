/* Buffers and images that lie in memory which can be shared. */
#pragma once

#include "layers/check/vulkan/layer.h"

/* Part of a buffer or of an image. It is plain data, and may outlive them. */
struct target {
    uint64_t memory, resource; /* the judge's ids; 0 if it is not shared */
    uint64_t offset, size;     /* in the memory; of an image, those of the whole */
    uint32_t levels, layers;   /* 0 for a buffer */
    VkImageSubresourceRange range;
};

/* `owner` is any dispatchable handle of the device. */
struct target buffer_target(const void *owner, VkBuffer handle, VkDeviceSize offset,
                            VkDeviceSize size);
struct target image_target(const void *owner, VkImage handle, VkImageSubresourceRange range);
struct target image_layers_target(const void *owner, VkImage image,
                                  VkImageSubresourceLayers layers);
struct target image_view_target(const void *owner, VkImageView handle);
struct target buffer_view_target(const void *owner, VkBufferView handle);
