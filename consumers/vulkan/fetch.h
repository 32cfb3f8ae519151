/* Reading a buffer as the input of a pipeline. Each leaves the access's bytes in `download`. */
#pragma once

#include "shared/vulkan/hazards.h"

void vulkan_fetch_vertices(struct vulkan_touch source, const struct access *access,
                           struct vulkan_memory *download);
void vulkan_fetch_indices(struct vulkan_touch source, const struct access *access,
                          struct vulkan_memory *download);
void vulkan_fetch_uniforms(struct vulkan_touch source, const struct access *access,
                           struct vulkan_memory *download);
/* The buffer must hold CONTENT_COUNTS. */
void vulkan_fetch_dispatches(struct vulkan_touch source, const struct access *access,
                             struct vulkan_memory *download);
