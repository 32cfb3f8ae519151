/* What a step says about a buffer or an image. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/mismatch.h"
#include "shared/terms.h"

struct memory_spec {
    uint64_t size;
    enum handle_type handle;
    bool dedicated;
    bool device_list; /* OpenCL names its device when it imports */
};

/* What an importer must know of the allocation. It travels with the descriptor. */
struct memory_layout {
    uint64_t allocation_size;
    uint32_t memory_type;
    bool dedicated;
};

/* The kind of command that touches the memory. Vulkan copies where OpenCL transfers or maps. */
enum route {
    BY_KERNEL,
    BY_COPY,
    BY_TRANSFER,
    BY_MAP,
    ROUTE_COUNT
};

/* No access is longer, which bounds staging memory and stays within storage buffer limits. */
enum {
    LONGEST_ACCESS = 64 << 20
};

struct access {
    enum route route;
    uint64_t offset; /* in the object; for OP_CHECK, in what was read */
    uint64_t size;
    uint64_t position; /* of the first byte, in the pattern */
    struct expectation content;
    struct transform transform;
};
