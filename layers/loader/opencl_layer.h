/* What every OpenCL layer needs: the handshake with the ICD loader and the usual way to answer. */
#pragma once

#include <CL/cl_icd.h>

#include "layers/loader/opencl_tokens.h"

/* The next layer, or the driver. Entries that the loader does not have are NULL. */
extern cl_icd_dispatch next;

/* Each layer defines these two. `table` starts as a copy of `next`. A layer that returns an error
 * is dropped by the loader. */
extern const char layer_name[];
cl_int layer_install(cl_icd_dispatch *table);

/* The last three arguments of every clGet*Info function. */
struct query {
    size_t capacity;
    void *value;
    size_t *size_ret;
};

cl_int answer(struct query query, const void *value, size_t size);

#define ANSWER(query, type, value) answer(query, &(type){value}, sizeof(type))

/* Stores `error` if the caller of a clCreate* function asked for it, and returns `object`. */
void *created(void *object, cl_int error, cl_int *error_ret);
