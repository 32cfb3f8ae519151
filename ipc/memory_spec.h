/* What a step says about a buffer or an image. */
#pragma once

#include "ipc/routes.h"
#include "shared/data/image/layout.h"
#include "shared/data/mismatch.h"
#include "shared/terms.h"

/* What Vulkan creates a shared resource for, besides transfers and reads by shaders. */
enum resource_usage {
    USAGE_STORAGE,
    USAGE_GRAPHICS, /* an image is an attachment and no more; a buffer can also be fetched from */
    USAGE_BOTH,
    USAGE_COUNT
};
extern const char *const resource_usage_names[USAGE_COUNT];

/* The layout that Vulkan releases and acquires an image in. */
enum handover_layout {
    HANDOVER_GENERAL,
    HANDOVER_ATTACHMENT,
    HANDOVER_SHADER_READ,
    HANDOVER_TRANSFER_SOURCE,
    HANDOVER_TRANSFER_TARGET,
    HANDOVER_COUNT
};
extern const char *const handover_layout_names[HANDOVER_COUNT];

/* What OpenCL's flags allow kernels, or the host, to do. */
enum permission {
    MAY_READ_AND_WRITE,
    MAY_ONLY_READ,
    MAY_ONLY_WRITE,
    MAY_NOT_ACCESS, /* for kernels, a contradiction that no import may accept */
    PERMISSION_COUNT
};

struct memory_spec {
    wire_u64 size; /* of an image: that of its packed pixels */
    enum handle_type handle;
    bool dedicated;
    bool device_list;    /* OpenCL names its device when it imports */
    bool mapped;         /* the memory is host-visible, and Vulkan maps it */
    bool prefers_host;   /* the memory is host-visible if it can be */
    bool two_types;      /* a dma_buf that can be exported as an opaque_fd too */
    bool udmabuf;        /* a dma_buf from the kernel, with no padding, that the exporter imports */
    bool concurrent;     /* among all of Vulkan's queue families */
    bool changes_layout; /* a release and its acquire both name the change from the general one */
    enum resource_usage usage;
    enum handover_layout handover;
    bool early_export;     /* the exporter takes a descriptor before it binds the memory */
    uint32_t room;         /* in the allocation, for further resources */
    uint32_t barred_types; /* a BIT() for each Vulkan memory type not to use */
    enum permission kernels, host;
    struct image_spec image;
    uint32_t routes[API_COUNT]; /* for an image, a BIT() for each route that the API has */
};

static inline bool is_image(const struct memory_spec *spec)
{
    return spec->image.shape != NOT_AN_IMAGE;
}

static inline enum object_kind memory_kind(const struct memory_spec *spec)
{
    return is_image(spec) ? OBJECT_IMAGE : OBJECT_BUFFER;
}

enum {
    MOST_MEMORY_PLANES = 4
};

struct modifier_layout {
    wire_u64 value;
    uint32_t plane_count; /* 0 for an image with no modifier */
    struct {
        wire_u64 offset, row_pitch;
    } planes[MOST_MEMORY_PLANES];
};

/* What an importer must know of the allocation. It travels with the descriptor. */
struct memory_layout {
    wire_u64 allocation_size;
    uint32_t memory_type;
    bool dedicated;
    wire_u64 bind_offset; /* of the resource; of a disjoint image, that of its luma plane */
    /* Of a linear image. */
    wire_u64 first_pixel;
    struct pitches pitches;
    wire_u64 first_chroma, chroma_pitch;
    struct modifier_layout modifier;
};

/* No access is longer, which bounds staging memory and stays within storage buffer limits. */
enum {
    LONGEST_ACCESS = 64 << 20
};

/* An access spans all of an image, though the stroke of a write may cover less. */
struct access {
    enum route route;
    wire_u64 offset; /* in the object; for OP_CHECK, in what was read */
    wire_u64 size;
    wire_u64 position; /* of the first byte, in the pattern */
    struct expectation content;
    struct transform transform;
    enum layout_relation layout; /* for OP_CHECK of an image */
};

/* Whether reading an image this way gives a texel for each pixel, and not packed pixels. */
static inline bool reads_texels(enum route route)
{
    return route_has(route, READS_TEXELS);
}

/* How many bytes a read leaves for the host to compare. */
static inline uint64_t readout_size(const struct memory_spec *spec, const struct access *access)
{
    return is_image(spec) && reads_texels(access->route)
               ? pixel_count(&spec->image) * sizeof(union texel)
               : access->size;
}
