/* Kernels and their arguments. */
#pragma once

#include "layers/faults/opencl/programs.h"

/* Arguments and declared pointers beyond these are passed on but not remembered. */
enum {
    MAX_ARGUMENTS = 32,
    MAX_DECLARED = 32
};

struct argument {
    enum {
        ARGUMENT_UNSET,
        ARGUMENT_BYTES,
        ARGUMENT_SVM
    } kind;
    size_t size;
    void *value; /* A copy of the bytes, which may be NULL, or the SVM pointer itself. */
    bool is_outdated;
};

struct pointers {
    size_t count;
    void *list[MAX_DECLARED];
};

struct kernel {
    struct record record;
    enum origin origin;
    struct argument arguments[MAX_ARGUMENTS];
    struct pointers declared;  /* For indirect use. */
    struct pointers forgotten; /* Declared, but out of the kernel's reach. */
    bool is_clone;
    cl_kernel source, latest_clone; /* Either may have been released. */
    unsigned launches;
};

struct range {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

/* NULL for an invalid kernel. */
struct kernel *find_kernel(cl_kernel handle);
cl_program program_of(cl_kernel handle);
struct kernel *remember_kernel(cl_kernel handle, enum origin origin);
void remember_argument(struct kernel *kernel, cl_uint index, struct argument argument);
/* Sets the argument in the driver alone. */
cl_int pass_argument(cl_kernel handle, cl_uint index, struct argument argument);

cl_int launch_kernel(cl_command_queue queue, cl_kernel handle, struct range range,
                     struct events events);
