/* SVM allocations. */
#pragma once

#include "layers/faults/opencl/faults.h"

struct allocation {
    struct record record;
    cl_context context;
    cl_svm_mem_flags flags;
    char *start; /* As the application knows it. */
    void *real;  /* As the driver does. */
    size_t size;
    char *last_mapped; /* The byte that an unmap will not publish, and its value before. */
    char unpublished;
};

/* The allocation that holds this address, or NULL. */
struct allocation *find_allocation(const void *pointer);
/* Whether an allocation holds this address anywhere but at its start. */
bool is_inside_allocation(const void *pointer);

/* Enqueues the zeroing of an allocation. Returns what restores it, or NULL if there is none. */
void *blank_allocation(cl_command_queue queue, const void *pointer);
void restore_allocation(cl_command_queue queue, const void *pointer, void *saved);

/* Whether clCreateBuffer made this object, and it is alive. */
bool is_plain_buffer(cl_mem handle);
