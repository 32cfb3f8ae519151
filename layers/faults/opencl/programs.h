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

struct program {
    struct record record;
    enum origin origin;
    cl_int latest_build;
    cl_device_id only_device; /* If the latest build was for one device of several. */
    bool is_unoptimized;
    bool is_one_object; /* Linked from a single compiled object. */
};

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *data);

/* NULL for an invalid program, and for one that only its kernels keep alive. */
struct program *find_program(cl_program handle);
enum origin origin_of(cl_program handle);
/* The answer to a text query, which the caller frees; NULL on an error. */
char *program_text(cl_program program, cl_program_info name);

/* Definitions to put before `source` so that a built-in function misbehaves, or NULL. */
const char *faulty_prelude(const char *source);
/* `pattern` is an extended regular expression. */
bool matches_pattern(const char *text, const char *pattern);
/* Whether source declares an array of 100 elements or more, which registers would not hold. */
bool declares_large_private_array(const char *source);
