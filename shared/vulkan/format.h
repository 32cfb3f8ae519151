/* Pixel formats in Vulkan's terms. */
#pragma once

#include <vulkan/vulkan.h>

#include "shared/data/image/pixels.h"

/* Of the image, and of its storage view. */
VkFormat vulkan_format(struct pixel_format format);
/* Of the view that is drawn to and sampled. */
VkFormat vulkan_view_format(struct pixel_format format);
VkImageAspectFlags vulkan_aspect(struct pixel_format format);
