/* What orders commands without doing anything: queues, markers, barriers, events and host waits. */
#include <stdlib.h>

#include "layers/check/opencl/commands.h"

/* A new queue may have the handle of an old one. */
static cl_command_queue new_queue(cl_command_queue queue)
{
    handoff_destroy((uintptr_t)queue);
    return queue;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error_ret)
{
    return new_queue(next.clCreateCommandQueue(context, device, properties, error_ret));
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *properties,
                                                     cl_int *error_ret)
{
    return new_queue(
        next.clCreateCommandQueueWithProperties(context, device, properties, error_ret));
}

static cl_int marker(cl_command_queue queue, EVENT_PARAMETERS)
{
    struct command command =
        COMMAND(clEnqueueMarkerWithWaitList, .flags = wait_count ? 0 : COMMAND_AFTER_ALL);
    return ENQUEUE(&command, clEnqueueMarkerWithWaitList, EVENTS);
}

static cl_int barrier(cl_command_queue queue, EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueBarrierWithWaitList, .flags = COMMAND_BEFORE_ALL);
    command.flags |= wait_count ? 0 : COMMAND_AFTER_ALL;
    return ENQUEUE(&command, clEnqueueBarrierWithWaitList, EVENTS);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event)
{
    struct command command = {"clEnqueueMarker", queue, .event = event, .flags = COMMAND_AFTER_ALL};
    return ENQUEUE(&command, clEnqueueMarker, event);
}

static cl_int old_barrier(cl_command_queue queue)
{
    struct command command = {"clEnqueueBarrier", queue,
                              .flags = COMMAND_AFTER_ALL | COMMAND_BEFORE_ALL};
    command_start(&command);
    return command_finish(&command, next.clEnqueueBarrier(queue));
}

static cl_int old_wait(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    struct command command = {"clEnqueueWaitForEvents", queue, count, events,
                              .flags = COMMAND_BEFORE_ALL};
    return ENQUEUE(&command, clEnqueueWaitForEvents, count, events);
}

static cl_int finish(cl_command_queue queue)
{
    const struct command command = {"clFinish", queue, .flags = COMMAND_AFTER_ALL};
    uint64_t wait = command_await(&command);
    cl_int error = next.clFinish(queue);
    handoff_return(wait, !error);
    return error;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    const struct command command = {"clWaitForEvents", NULL, count, events};
    uint64_t wait = command_await(&command);
    cl_int error = next.clWaitForEvents(count, events);
    handoff_return(wait, !error);
    return error;
}

static void observe(cl_event event)
{
    handoff_observe((struct event){EVENT_AFTER, .object = (uintptr_t)event});
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    cl_int error = next.clGetEventInfo(event, name, capacity, value, size_ret);
    if (error || !value || name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return error;
    if (*(cl_int *)value == CL_COMPLETE)
        observe(event);
    else if (*(cl_int *)value > CL_COMPLETE)
        handoff_poll_failed("clGetEventInfo",
                            (struct event){EVENT_AFTER, .object = (uintptr_t)event});
    return error;
}

struct callback {
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
    void *data;
};

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *data)
{
    struct callback callback = *(struct callback *)data;
    free(data);
    if (status == CL_COMPLETE)
        observe(event);
    callback.function(event, status, callback.data);
}

static cl_int set_callback(cl_event event, cl_int status,
                           void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *data)
{
    if (status != CL_COMPLETE || !function)
        return next.clSetEventCallback(event, status, function, data);
    struct callback *callback = handoff_allocate(NULL, sizeof *callback);
    *callback = (struct callback){function, data};
    cl_int error = next.clSetEventCallback(event, status, on_complete, callback);
    if (error)
        free(callback);
    return error;
}

static cl_event create_user_event(cl_context context, cl_int *error_ret)
{
    cl_event event = next.clCreateUserEvent(context, error_ret);
    if (!event)
        return NULL;
    uint32_t site = handoff_site("clCreateUserEvent");
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, COMMAND_HELD, site, .resource = (uintptr_t)event,
                               .time = now()});
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_end();
    return event;
}

/* The judge hears first, since other threads may see the effect before the call returns. */
static cl_int set_user_event(cl_event event, cl_int status)
{
    if (status <= CL_COMPLETE)
        handoff_tell((struct event){EVENT_OPEN, .object = (uintptr_t)event, .time = now()});
    return next.clSetUserEventStatus(event, status);
}

void install_event_hooks(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueMarker = old_marker;
    table->clEnqueueBarrier = old_barrier;
    table->clEnqueueWaitForEvents = old_wait;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_event_info;
    table->clSetEventCallback = set_callback;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
}
