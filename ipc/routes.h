/* The kinds of command that touch memory. A step has only what fitting_route() allows. */
#pragma once

#include "ipc/habits.h"
#include "shared/terms.h"

enum {
    /* The largest buffer that is read as vertex, index, indirect or uniform data. */
    LONGEST_FETCH = 4096
};

enum route_flag {
    VULKAN_ONLY = 1 << 0,
    NEEDS_GRAPHICS_USAGE = 1 << 1,
    WRITES_FLAT = 1 << 2,  /* one value throughout */
    READS_TEXELS = 1 << 3, /* of an image: a texel for each pixel, and not packed pixels */
    FETCHES = 1 << 4,      /* at most LONGEST_FETCH bytes */
};

struct route_traits {
    unsigned writes, reads;   /* the kinds of object */
    enum queue_family family; /* the last that can run it */
    unsigned flags;
};

#define DRAWN (VULKAN_ONLY | NEEDS_GRAPHICS_USAGE)
/* Id, name, traits. Vulkan's commands are in producers/vulkan/write.c, consumers/vulkan/read.c. */
#define EACH_ROUTE(ROW)                                                                            \
    ROW(BY_KERNEL, "kernel", ANY_MEMORY, ANY_MEMORY, FAMILY_COMPUTE, READS_TEXELS)                 \
    ROW(BY_COPY, "copy", ANY_MEMORY, ANY_MEMORY, FAMILY_TRANSFER, 0)                               \
    ROW(BY_TRANSFER, "transfer", ANY_MEMORY, ANY_MEMORY, FAMILY_TRANSFER, 0)                       \
    ROW(BY_MAP, "map", ANY_MEMORY, ANY_MEMORY, FAMILY_TRANSFER, 0)                                 \
    ROW(BY_FILL, "fill", BUFFERS, 0, FAMILY_TRANSFER, WRITES_FLAT)                                 \
    ROW(BY_SAMPLER, "sampler", 0, IMAGES, FAMILY_COMPUTE, READS_TEXELS)                            \
    ROW(BY_DRAW, "draw", IMAGES, 0, FAMILY_GRAPHICS, DRAWN)                                        \
    ROW(BY_LOAD_OP, "load-op", IMAGES, 0, FAMILY_GRAPHICS, DRAWN | WRITES_FLAT)                    \
    ROW(BY_CLEAR, "clear", IMAGES, 0, FAMILY_COMPUTE, VULKAN_ONLY | WRITES_FLAT)                   \
    ROW(BY_PASS_CLEAR, "pass-clear", IMAGES, 0, FAMILY_GRAPHICS, DRAWN | WRITES_FLAT)              \
    ROW(BY_BLIT, "blit", IMAGES, 0, FAMILY_GRAPHICS, VULKAN_ONLY)                                  \
    ROW(BY_RESOLVE, "resolve", IMAGES, 0, FAMILY_GRAPHICS, DRAWN)                                  \
    ROW(BY_PASS_RESOLVE, "pass-resolve", IMAGES, 0, FAMILY_GRAPHICS, DRAWN)                        \
    ROW(BY_FRAGMENT, "fragment", 0, IMAGES, FAMILY_GRAPHICS, DRAWN | READS_TEXELS)                 \
    ROW(BY_VERTEX, "vertex", 0, BUFFERS, FAMILY_GRAPHICS, DRAWN | FETCHES)                         \
    ROW(BY_INDEX, "index", 0, BUFFERS, FAMILY_GRAPHICS, DRAWN | FETCHES)                           \
    ROW(BY_INDIRECT, "indirect", 0, BUFFERS, FAMILY_COMPUTE, DRAWN | FETCHES)                      \
    ROW(BY_UNIFORM, "uniform", 0, BUFFERS, FAMILY_COMPUTE, DRAWN | FETCHES)

#define ROW_ID(id, ...) id,
enum route {
    EACH_ROUTE(ROW_ID) ROUTE_COUNT
};
#undef ROW_ID

extern const char *const route_names[ROUTE_COUNT];
extern const struct route_traits route_traits[ROUTE_COUNT];

static inline bool route_has(enum route route, enum route_flag flag)
{
    return route_traits[route].flags & flag;
}

static inline bool reads_any_memory(enum route route)
{
    return route_traits[route].reads == ANY_MEMORY;
}
