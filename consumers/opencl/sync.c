#include "consumers/opencl/steps.h"

#include "shared/opencl/handles.h"
#include "shared/opencl/objects.h"

static void import_without_type(const struct step *step, const cl_properties *import)
{
    cl_int code = CL_SUCCESS;
    note_call("clCreateSemaphoreWithPropertiesKHR");
    cl_semaphore_khr object = CL_KHR(step, clCreateSemaphoreWithPropertiesKHR)(
        opencl_session(step)->context, (cl_properties[]){import[0], import[1], 0}, &code);
    if (object || code == CL_SUCCESS)
        fail_case("accepted an import with no CL_SEMAPHORE_TYPE_KHR");
}

void opencl_import_sync(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    /* The conversion sign-extends -1, as the property needs (U-06). */
    const cl_properties import[] = {opencl_semaphore_handle(handle->note.type),
                                    (cl_properties)handle->fd};
    if (step->duty == MUST_REFUSE) {
        import_without_type(step, import);
        return;
    }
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
