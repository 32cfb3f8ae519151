/* Private 2D images that a write comes from or a read goes to. */
#pragma once

#include "shared/vulkan/memory.h"

/* Made at first use. It is optimally tiled, and lives as long as `owner`. */
struct vulkan_memory *vulkan_scratch_image(struct vulkan_memory *owner, enum scratch_role role,
                                           struct pixel_format format, VkExtent2D extent);
/* The routes that go through one and that the device has for a shared image, as a BIT() for each.
 */
unsigned vulkan_scratch_routes(const struct vulkan_session *session,
                               const struct memory_spec *spec);
