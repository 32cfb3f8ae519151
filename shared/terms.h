/* The axes of the sharing matrix: what each API and handle type is, and how it is spelled. */
#pragma once

#include <stdbool.h>

enum object_kind {
    OBJECT_BUFFER,
    OBJECT_IMAGE,
    OBJECT_SEMAPHORE,
    OBJECT_TIMELINE,
    OBJECT_FENCE,
    OBJECT_KIND_COUNT,
};

/* Sets of kinds. */
enum {
    BUFFERS = 1 << OBJECT_BUFFER,
    IMAGES = 1 << OBJECT_IMAGE,
    SEMAPHORES = 1 << OBJECT_SEMAPHORE,
    TIMELINES = 1 << OBJECT_TIMELINE,
    FENCES = 1 << OBJECT_FENCE,
    ANY_MEMORY = BUFFERS | IMAGES,
    ANY_SYNC = SEMAPHORES | TIMELINES | FENCES,
};

struct api_traits {
    unsigned objects;    /* the kinds that it has */
    unsigned exports;    /* the kinds that it can export */
    bool host_transfers; /* it has commands that read, write and map any memory from the host */
    const char *driver_variable, *driver_folder; /* where its loader looks for drivers */
    const char *cpu_driver, *cpu_driver_package; /* what to suggest; the package is Debian's */
};

/* Id, name, short name, title, traits. An API's operations are in apis/. */
#define EACH_API(ROW)                                                                              \
    ROW(API_OPENCL, "opencl", "cl", "OpenCL", ANY_MEMORY | SEMAPHORES, SEMAPHORES, true,           \
        "OCL_ICD_VENDORS", "/etc/OpenCL/vendors", "PoCL", "pocl-opencl-icd")                       \
    ROW(API_VULKAN, "vulkan", "vk", "Vulkan", ANY_MEMORY | ANY_SYNC, ANY_MEMORY | ANY_SYNC, false, \
        "VK_DRIVER_FILES", "/usr/share/vulkan/icd.d", "lavapipe", "mesa-vulkan-drivers")

enum transference {
    REFERENCE_TRANSFERENCE, /* both sides then have one payload */
    COPY_TRANSFERENCE,      /* a snapshot of one signal, for which -1 means that it is over */
};

/* What the exporter and the importer must have in common. */
enum uuid_match {
    MATCH_NOTHING,
    MATCH_DEVICE, /* another device may refuse the import */
    MATCH_DEVICE_AND_DRIVER,
};

struct handle_traits {
    unsigned objects; /* the kinds that it carries */
    enum transference transference;
    enum uuid_match match;
};

/* Id, name, traits. Each API's tokens are in shared/API/handles.c. */
#define EACH_HANDLE_TYPE(ROW)                                                                      \
    ROW(HANDLE_OPAQUE_FD, "opaque_fd", ANY_MEMORY | ANY_SYNC, REFERENCE_TRANSFERENCE,              \
        MATCH_DEVICE_AND_DRIVER)                                                                   \
    ROW(HANDLE_SYNC_FD, "sync_fd", SEMAPHORES | FENCES, COPY_TRANSFERENCE, MATCH_NOTHING)          \
    ROW(HANDLE_DMA_BUF, "dma_buf", ANY_MEMORY, REFERENCE_TRANSFERENCE, MATCH_DEVICE)

#define ROW_ID(id, ...) id,
enum api {
    EACH_API(ROW_ID) API_COUNT
};

enum handle_type {
    EACH_HANDLE_TYPE(ROW_ID) HANDLE_TYPE_COUNT
};
#undef ROW_ID

extern const char *const api_names[API_COUNT];
extern const char *const api_short_names[API_COUNT];
extern const char *const api_titles[API_COUNT];
extern const struct api_traits api_traits[API_COUNT];
extern const char *const object_kind_names[OBJECT_KIND_COUNT];
extern const char *const handle_type_names[HANDLE_TYPE_COUNT];
extern const struct handle_traits handle_traits[HANDLE_TYPE_COUNT];

static inline bool is_memory(enum object_kind object)
{
    return ANY_MEMORY & 1U << object;
}

static inline bool handle_carries(enum handle_type handle, enum object_kind object)
{
    return handle_traits[handle].objects & 1U << object;
}

static inline bool handle_is_copy(enum handle_type handle)
{
    return handle_traits[handle].transference == COPY_TRANSFERENCE;
}

static inline bool handle_crosses_drivers(enum handle_type handle)
{
    return handle_traits[handle].match != MATCH_DEVICE_AND_DRIVER;
}
