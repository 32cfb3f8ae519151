/* Events that report another command than the one behind them. */
#include "layers/faults/opencl/faults.h"

struct disguise {
    struct record record;
    cl_command_type type;
    cl_command_queue queue; /* NULL if the true one is reported. */
};

static struct records disguises;

COUNT_REFERENCES(Event, cl_event, &disguises, free)

void disguise_event(const cl_event *event, cl_command_type type)
{
    if (!event)
        return;
    struct disguise *disguise = record_add(&disguises, *event, sizeof(*disguise));
    disguise->type = type;
}

cl_int stand_in(cl_command_queue queue, cl_command_type type, struct events events)
{
    cl_int status = next.clEnqueueMarkerWithWaitList(queue, EVENTS_ARGUMENTS(events));
    if (status == CL_SUCCESS)
        disguise_event(events.out, type);
    return status;
}

/* A user event, because on NVIDIA a marker on the hidden queue is not seen to end early. */
cl_int stand_in_early(cl_command_queue queue, cl_command_type type, cl_event *event)
{
    cl_context context;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(context), &context, NULL);
    *event = allocated(next.clCreateUserEvent(context, NULL));
    disguise_event(event, type);
    struct disguise *disguise = record_find(&disguises, *event);
    disguise->queue = queue;
    return next.clSetUserEventStatus(*event, CL_COMPLETE);
}

bool is_pending(cl_event event)
{
    cl_int state = CL_COMPLETE;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state), &state, NULL);
    return state > CL_COMPLETE;
}

void keep_order(cl_command_queue queue)
{
    next.clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    const struct disguise *disguise = record_find(&disguises, event);
    struct query query = {capacity, value, size_ret};
    if (disguise && name == CL_EVENT_COMMAND_TYPE)
        return ANSWER(query, cl_command_type, disguise->type);
    if (disguise && disguise->queue && name == CL_EVENT_COMMAND_QUEUE)
        return ANSWER(query, cl_command_queue, disguise->queue);
    return next.clGetEventInfo(event, name, capacity, value, size_ret);
}

void install_events(cl_icd_dispatch *table)
{
    table->clRetainEvent = retain_Event;
    table->clReleaseEvent = release_Event;
    table->clGetEventInfo = get_event_info;
}
