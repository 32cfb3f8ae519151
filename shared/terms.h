/* The axes of the sharing matrix, and how each is spelled. */
#pragma once

#include <stdbool.h>

enum api {
    API_OPENCL,
    API_VULKAN,
    API_COUNT
};

enum object_kind {
    OBJECT_BUFFER,
    OBJECT_IMAGE,
    OBJECT_SEMAPHORE,
    OBJECT_TIMELINE,
    OBJECT_FENCE,
    OBJECT_KIND_COUNT,
};

enum handle_type {
    HANDLE_OPAQUE_FD,
    HANDLE_SYNC_FD,
    HANDLE_DMA_BUF,
    HANDLE_TYPE_COUNT
};

extern const char *const api_names[API_COUNT];       /* opencl, vulkan */
extern const char *const api_short_names[API_COUNT]; /* cl, vk */
extern const char *const api_titles[API_COUNT];      /* OpenCL, Vulkan */
extern const char *const object_kind_names[OBJECT_KIND_COUNT];
extern const char *const handle_type_names[HANDLE_TYPE_COUNT];

static inline bool is_memory(enum object_kind object)
{
    return object == OBJECT_BUFFER || object == OBJECT_IMAGE;
}
