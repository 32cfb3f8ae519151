/* Recording compute work on images. Each is followed by a full barrier. */
#pragma once

#include "shared/vulkan/memory.h"

void vulkan_store_texels(struct vulkan_memory *target, struct pattern pattern);
void vulkan_load_texels(struct vulkan_memory *source, enum route route,
                        const struct vulkan_memory *staging);
