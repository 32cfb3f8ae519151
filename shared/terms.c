#include "shared/terms.h"

const char *const api_names[] = {"opencl", "vulkan"};
const char *const api_short_names[] = {"cl", "vk"};
const char *const api_titles[] = {"OpenCL", "Vulkan"};
const char *const object_kind_names[] = {"buffer", "image", "semaphore", "timeline", "fence"};
const char *const handle_type_names[] = {"opaque_fd", "sync_fd", "dma_buf"};
