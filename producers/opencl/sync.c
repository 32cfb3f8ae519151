#include "producers/opencl/steps.h"

#include <limits.h>

#include "shared/opencl/handles.h"
#include "shared/opencl/objects.h"

void opencl_create_sync(const struct step *step)
{
    const cl_properties export[] = {CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
                                    opencl_semaphore_handle(step->sync.handle),
                                    CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR};
    opencl_new_semaphore(step, export, step->sync.exportable ? COUNT_OF(export) : 0);
}

void opencl_export_sync(const struct step *step)
{
    struct opencl_semaphore *semaphore = opencl_semaphore(step);
    int fd = INT_MIN;
    CL_OK(CL_KHR(step, clGetSemaphoreHandleForTypeKHR)(
        semaphore->object, opencl_session(step)->device.id,
        opencl_semaphore_handle(semaphore->handle), sizeof fd, &fd, NULL));
    handle_hold(step, fd, semaphore->handle);
}

void opencl_signal(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_semaphore_khr semaphores[STEP_OBJECTS];
    opencl_list_semaphores(step, semaphores);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueSignalSemaphoresKHR), step->count, semaphores, NULL);
    /* A wait or an export may come next, and needs the signal submitted (U-01, U-03). */
    opencl_flush(step);
}

struct answer opencl_awaited_signal(const struct step *step)
{
    cl_event signalled;
    CL_OK(CL_KHR(step, clEnqueueSignalSemaphoresKHR)(
        opencl_queue(step)->queue, 1, &opencl_semaphore(step)->object, NULL, 0, NULL, &signalled));
    bool pending = opencl_poll_stall(step).truth;
    double start = now();
    CL_OK(clWaitForEvents(1, &signalled));
    double held = pending ? now() - start : 0;
    CL_OK(clReleaseEvent(signalled));
    return (struct answer){ANSWER_NANOSECONDS, .nanoseconds = (uint64_t)(held * 1e9)};
}
