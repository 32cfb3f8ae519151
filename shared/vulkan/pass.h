/* Rendering to one 2D image: in a render pass or dynamically, as the session's habits say. */
#pragma once

#include "shared/vulkan/hazards.h"
#include "shared/vulkan/shaders.h"

/* Loading an attachment reads it. */
#define ATTACHMENT_USE                                                                             \
    {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,                                              \
     VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,               \
     VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}

struct vulkan_pass {
    VkCommandBuffer commands; /* from vulkan_begin_command(), which has readied the images */
    struct vulkan_memory *target;
    struct vulkan_memory *resolved; /* optional */
    VkRect2D area;
    VkAttachmentLoadOp load;
    VkClearValue clear;
    VkRenderPass handle; /* vulkan_begin_pass() sets it, unless rendering is dynamic */
};

VkRect2D vulkan_area(const struct image_spec *image, struct stroke stroke);

void vulkan_begin_pass(struct vulkan_pass *pass);
/* Gets ready for draws that reach only `scissor`. The pass completes `drawing`. */
void vulkan_bind_drawing(const struct vulkan_pass *pass, struct vulkan_drawing drawing,
                         VkRect2D scissor, const struct vulkan_arguments *arguments);
void vulkan_end_pass(const struct vulkan_pass *pass);
