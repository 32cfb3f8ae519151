/* The OpenCL memory objects and semaphores that steps name. */
#pragma once

#include "shared/opencl/session.h"

struct opencl_memory {
    cl_mem object;
    struct memory_spec spec;
    struct memory_layout layout;
};

struct opencl_semaphore {
    cl_semaphore_khr object;
    enum handle_type handle;
    clReleaseSemaphoreKHR_fn clReleaseSemaphoreKHR;
};

struct opencl_memory *opencl_new_memory(const struct step *step);
/* The step's object at `index`, which must be one of the set of `kinds`. */
struct opencl_memory *opencl_memory_of(const struct step *step, uint32_t index, unsigned kinds);
struct opencl_memory *opencl_memory(const struct step *step);
struct memory_description opencl_describe_memory(const struct step *step);
void opencl_list_memory(const struct step *step, cl_mem list[STEP_OBJECTS]);

/* Creates the step's semaphore. `external` is its export or import properties, `count` long. */
void opencl_new_semaphore(const struct step *step, const cl_properties *external, size_t count);
struct opencl_semaphore *opencl_semaphore(const struct step *step);
void opencl_list_semaphores(const struct step *step, cl_semaphore_khr list[STEP_OBJECTS]);

void opencl_create_private(const struct step *step);
void opencl_create_part(const struct step *step);
struct answer opencl_query_sync(const struct step *step);
