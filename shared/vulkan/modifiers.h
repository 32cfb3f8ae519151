/* Images with a DRM format modifier. */
#pragma once

#include "shared/vulkan/memory.h"

/* With no planes if the device lacks that modifier for the format. */
VkDrmFormatModifierPropertiesEXT vulkan_modifier(VkPhysicalDevice device, VkFormat format,
                                                 uint64_t value);
struct answer vulkan_query_modifier(const struct step *step);

/* What holds for a list of all the modifiers with which the image can be shared. */
VkExternalMemoryProperties vulkan_any_modifier_sharing(VkPhysicalDevice device,
                                                       const struct memory_spec *spec);

/* Some drivers share a linear dma_buf only under its modifier. This then gives `spec` that. */
void vulkan_settle_tiling(VkPhysicalDevice device, struct memory_spec *spec);

/*
 * Creates the image of `memory->spec`, in `memory->layout.modifier` if that has planes, and records
 * its layout there. False if the driver refuses a stated layout, as it may.
 */
bool vulkan_create_with_modifier(struct vulkan_memory *memory, VkImageCreateInfo info);
/* For ANY_MODIFIER, those that all have. */
VkFormatFeatureFlags vulkan_modifier_features(VkPhysicalDevice device, VkFormat format,
                                              uint64_t value);
