/* OpenCL's names for handle types. */
#pragma once

#include "shared/opencl/api.h"
#include "shared/terms.h"

static inline cl_uint opencl_memory_handle(enum handle_type handle)
{
    return handle == HANDLE_DMA_BUF ? CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR
                                    : CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR;
}

static inline cl_uint opencl_semaphore_handle(enum handle_type handle)
{
    return handle == HANDLE_SYNC_FD ? CL_SEMAPHORE_HANDLE_SYNC_FD_KHR
                                    : CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR;
}
