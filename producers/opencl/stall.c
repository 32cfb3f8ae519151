#include "producers/opencl/steps.h"

#include "shared/opencl/session.h"
#include "shared/trace/notes.h"

void opencl_stall(const struct step *step)
{
    struct opencl_session *session = opencl_session(step);
    struct opencl_queue *queue = opencl_queue(step);
    CL_ARGUMENT(session->spin, 0, session->stall_state);
    CL_ARGUMENT(session->spin, 1, step->stall.spins);
    for (uint32_t i = 0; i < step->stall.dispatches; i++) {
        NOTE(round, i, step->stall.dispatches);
        opencl_launch(queue, session->spin, 1);
    }
    if (step->stall.unwatched)
        return;

    if (session->stall_end)
        CL_OK(clReleaseEvent(session->stall_end));
    CL_OK(clEnqueueMarkerWithWaitList(queue->queue, 0, NULL, &session->stall_end));
    opencl_flush(step);
}

struct answer opencl_poll_stall(const struct step *step)
{
    cl_event end = opencl_session(step)->stall_end;
    if (!end)
        suite_error("the script asked about a stall before it began one");
    cl_int status;
    CL_OK(clGetEventInfo(end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return (struct answer){ANSWER_TRUTH, .truth = status > CL_COMPLETE};
}

struct answer opencl_await_stall(const struct step *step)
{
    struct answer pending = opencl_poll_stall(step);
    NOTE(started_clock);
    CL_OK(clWaitForEvents(1, &opencl_session(step)->stall_end));
    return pending;
}
