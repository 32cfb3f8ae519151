#include "consumers/opencl/steps.h"

#include "shared/opencl/handles.h"
#include "shared/opencl/objects.h"

void opencl_import_memory(const struct step *step)
{
    struct opencl_session *session = opencl_session(step);
    const struct held_handle *handle = handle_of(step);
    const cl_mem_properties properties[] = {
        opencl_memory_handle(handle->note.type),
        (cl_mem_properties)handle->fd,
        step->memory.device_list ? CL_MEM_DEVICE_HANDLE_LIST_KHR : 0,
        (cl_mem_properties)session->device.id,
        CL_MEM_DEVICE_HANDLE_LIST_END_KHR,
        0,
    };
    opencl_new_memory(step)->object =
        CL_MAKE(clCreateBufferWithProperties, session->context, properties, CL_MEM_READ_WRITE,
                step->memory.size, NULL);
    handle_surrender(step);
}

void opencl_acquire(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem objects[STEP_OBJECTS];
    opencl_list_memory(step, objects);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueAcquireExternalMemObjectsKHR), step->count, objects);
}
