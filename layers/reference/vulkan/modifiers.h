/*
 * Images as the driver sees them. It knows nothing of dma_buf, and an image with a DRM format
 * modifier is a linear one to it, bound where the pixels begin.
 */
#pragma once

#include "layers/reference/vulkan/device.h"

VkResult ask_driver_about_image(VkPhysicalDevice physical,
                                const VkPhysicalDeviceImageFormatInfo2 *info,
                                VkImageFormatProperties2 *properties);
