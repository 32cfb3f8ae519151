/* What each command buffer does to shared resources, kept so that it is judged when it executes. */
#pragma once

#include "layers/reference/vulkan/ownership.h"

/* These do nothing for a resource that is not in shared memory. */
void record_buffer(VkCommandBuffer commands, enum action action, VkBuffer buffer,
                   VkDeviceSize offset, VkDeviceSize size);
void record_image(VkCommandBuffer commands, enum action action, VkImage image,
                  VkImageSubresourceRange range);

/* Call these around the execution of a command buffer. */
void judge_start(VkCommandBuffer commands);
void judge_end(VkCommandBuffer commands);
