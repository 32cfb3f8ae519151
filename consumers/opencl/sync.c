#include "consumers/opencl/steps.h"

#include "shared/opencl/handles.h"
#include "shared/opencl/objects.h"

void opencl_import_sync(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    /* The conversion sign-extends -1, as the property needs (U-06). */
    const cl_properties import[] = {opencl_semaphore_handle(handle->note.type),
                                    (cl_properties)handle->fd};
    if (object_exists(step, step->objects[0]))
        CL_OK(CL_KHR(step, clReImportSemaphoreSyncFdKHR)(opencl_semaphore(step)->object, NULL,
                                                         handle->fd));
    else
        opencl_new_semaphore(step, import, COUNT_OF(import));
    handle_surrender(step);
}

void opencl_wait(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_semaphore_khr semaphores[STEP_OBJECTS];
    opencl_list_semaphores(step, semaphores);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueWaitSemaphoresKHR), step->count, semaphores, NULL);
}
