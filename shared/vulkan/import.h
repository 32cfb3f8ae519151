/* Giving a descriptor to a resource that has no allocation yet. */
#pragma once

#include "shared/vulkan/memory.h"

/* Imports what `memory->layout` says. The driver owns `fd` if that succeeds. */
VkResult vulkan_import_fd(struct vulkan_memory *memory, enum handle_type handle, int fd);

/*
 * Imports a dma_buf as one of the memory `types`, for a resource that needs `size` bytes. The case
 * ends with a warning if it is smaller than that, or comes from udmabuf and is refused.
 * The caller keeps `fd` if the case ends.
 */
void vulkan_import_dma_buf(struct vulkan_memory *memory, int fd, uint32_t types, uint64_t size);
