/* Images in Vulkan's terms. */
#pragma once

#include "shared/vulkan/memory.h"

#define WHOLE_IMAGE                                                                                \
    ((VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS})

VkFormat vulkan_format(struct pixel_format format);

VkFormatFeatureFlags vulkan_image_features(VkPhysicalDevice device, const struct memory_spec *spec);
/* No feature is set if the device lacks the image. */
VkExternalMemoryProperties vulkan_image_sharing(VkPhysicalDevice device,
                                                const struct memory_spec *spec);
/* Answers the routes that the device has for the step's image, or 0 if it cannot share it. */
struct answer vulkan_query_image(const struct step *step);
void vulkan_query_every_type(const struct step *step);

/* Whether the driver creates this image, if its layout is stated. No query tells. */
bool vulkan_takes_layout(struct vulkan_memory sample);
void vulkan_create_image(struct vulkan_memory *memory);
VkFormat vulkan_format(struct pixel_format format);
VkSampleCountFlagBits vulkan_samples(const struct vulkan_memory *image);
VkImageView vulkan_image_view(struct vulkan_memory *memory);
/* Between the whole image and packed pixels. */
VkBufferImageCopy vulkan_image_copy(const struct image_spec *image);
