/* Memory objects whose storage is shared: imports, and the sub-buffers and images made of them. */
#pragma once

#include <stdatomic.h>

#include "layers/reference/core/memory.h"
#include "layers/reference/opencl/context.h"

struct import {
    struct memory *memory;
    cl_context context;
    cl_mem_flags flags;
    struct device_set devices;
    size_t properties_size;
    size_t row_pitch; /* 0 in a buffer */
    cl_properties properties[];
};

struct imported {
    cl_mem handle;
    atomic_uint references;
    struct import *import;
    struct imported *parent; /* NULL in the object that owns `import` */
};

void import_free(struct import *import);

/* Takes over `import`. On failure it releases `handle` too. */
cl_int imported_add(cl_mem handle, struct import *import);

/* Returns `handle`, which may be NULL, after noting whether `parent` shares its storage. */
cl_mem imported_derive(cl_mem handle, cl_mem parent, cl_int *error_ret);
