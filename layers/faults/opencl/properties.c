#include "layers/faults/opencl/faults.h"

static bool opens_sublist(cl_properties name)
{
    return name == CL_MEM_DEVICE_HANDLE_LIST_KHR || name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR ||
           name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR;
}

static bool is_handle_type(cl_properties name)
{
    return name == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR ||
           name == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR ||
           name == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || name == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
}

struct properties read_properties(const cl_properties *list)
{
    struct properties read = {0};
    if (!list)
        return read;
    size_t end = 0;
    while (list[end]) {
        cl_properties name = list[end++];
        if (is_handle_type(name)) {
            read.import = name;
            read.fd_index = end;
        }
        if (name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR && list[end])
            read.exports = list[end];
        while (opens_sublist(name) && list[end])
            end++;
        end++;
    }
    if (end >= MAX_PROPERTIES)
        return (struct properties){0};
    for (size_t i = 0; i < end; i++)
        read.list[i] = list[i];
    read.size = (end + 1) * sizeof(*list);
    return read;
}

int imported_fd(const struct properties *properties)
{
    return (int)properties->list[properties->fd_index];
}

struct properties with_fd(struct properties properties, int fd)
{
    if (fd != imported_fd(&properties))
        properties.list[properties.fd_index] = (cl_properties)fd;
    return properties;
}
