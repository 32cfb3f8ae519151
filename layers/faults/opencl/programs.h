/* Programs, and the rewriting of their source. */
#pragma once

#include "layers/faults/opencl/faults.h"

enum origin {
    ORIGIN_OTHER,
    ORIGIN_SOURCE,
    ORIGIN_PARENT_SOURCE, /* source that enqueues from the device */
    ORIGIN_BINARY,
    ORIGIN_LINK,
};

enum origin origin_of(cl_program handle);
/* The answer to a text query, which the caller frees; NULL on an error. */
char *program_text(cl_program program, cl_program_info name);

/* Definitions to put before `source` so that a built-in function misbehaves, or NULL. */
const char *faulty_prelude(const char *source);
