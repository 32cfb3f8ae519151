#include "shared/opencl/handles.h"

#include "shared/catalogue/check.h"

const struct opencl_handle_type opencl_handle_types[HANDLE_TYPE_COUNT] = {
    [HANDLE_OPAQUE_FD] = {.memory = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                          .memory_extension = "cl_khr_external_memory_opaque_fd",
                          .semaphore = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                          .semaphore_extension = "cl_khr_external_semaphore_opaque_fd"},
    [HANDLE_SYNC_FD] = {.semaphore = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
                        .semaphore_extension = "cl_khr_external_semaphore_sync_fd",
                        .reimports = true},
    [HANDLE_DMA_BUF] = {.memory = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
                        .memory_extension = "cl_khr_external_memory_dma_buf"},
};

static cl_uint require_token(cl_uint token, enum handle_type handle, const char *objects)
{
    if (!token)
        suite_error("OpenCL has no %s for %s", handle_type_names[handle], objects);
    return token;
}

cl_uint opencl_memory_handle(enum handle_type handle)
{
    return require_token(opencl_handle_types[handle].memory, handle, "memory");
}

cl_uint opencl_semaphore_handle(enum handle_type handle)
{
    return require_token(opencl_handle_types[handle].semaphore, handle, "semaphores");
}
