/* Images in Vulkan's terms. */
#pragma once

#include "shared/vulkan/format.h"
#include "shared/vulkan/memory.h"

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
VkSampleCountFlagBits vulkan_samples(const struct vulkan_memory *image);
/* To draw to and to sample. */
VkImageView vulkan_image_view(struct vulkan_memory *memory);
VkImageView vulkan_storage_view(struct vulkan_memory *memory);

/* Both are of the one mip level that is used. */
VkImageSubresourceLayers vulkan_layers(const struct image_spec *image);
VkImageSubresourceRange vulkan_used_range(const struct image_spec *image);
/* Between the image and its packed pixels: one for each plane. */
struct vulkan_regions {
    uint32_t count;
    VkBufferImageCopy list[2];
};
struct vulkan_regions vulkan_image_regions(const struct image_spec *image);
