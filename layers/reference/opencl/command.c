#include "layers/reference/opencl/command.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "layers/loader/registry.h"
#include "layers/reference/opencl/layer.h"

/* A marker that the application knows as one of our commands. */
struct disguise {
    cl_event marker;
    cl_command_type type;
    atomic_uint references; /* the application's */
};

struct action {
    void (*run)(void *);
    void *data;
    cl_event done;
};

static struct registry disguises = {PTHREAD_MUTEX_INITIALIZER};

static cl_int check_dependency(cl_event event, cl_context expected)
{
    cl_context context;
    cl_int status;
    if (next.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(context), &context, NULL) ||
        next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                            NULL))
        return CL_INVALID_EVENT_WAIT_LIST;
    if (context != expected)
        return CL_INVALID_CONTEXT;
    return status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

cl_int command_check(struct command *command)
{
    if (next.clGetCommandQueueInfo(command->queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                   &command->context, NULL) ||
        next.clGetCommandQueueInfo(command->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                   &command->device, NULL))
        return CL_INVALID_COMMAND_QUEUE;
    if (!command->wait_list != !command->wait_count)
        return CL_INVALID_EVENT_WAIT_LIST;

    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < command->wait_count && !error; i++)
        error = check_dependency(command->wait_list[i], command->context);
    return error;
}

void gate_open(cl_event gate)
{
    next.clSetUserEventStatus(gate, CL_COMPLETE);
    next.clReleaseEvent(gate);
}

/* In an out-of-order queue PoCL makes a real marker wait for every earlier command, whatever its
 * list says. Filling a byte that nothing else uses waits for the list alone. */
static cl_int mark(const struct command *command, cl_uint count, const cl_event *list,
                   cl_event *marker)
{
    cl_command_queue_properties mode = 0;
    next.clGetCommandQueueInfo(command->queue, CL_QUEUE_PROPERTIES, sizeof(mode), &mode, NULL);
    if (!(mode & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return next.clEnqueueMarkerWithWaitList(command->queue, count, list, marker);

    cl_int error;
    cl_mem byte = next.clCreateBuffer(command->context, CL_MEM_READ_WRITE, 1, NULL, &error);
    if (error)
        return error;
    error = next.clEnqueueFillBuffer(command->queue, byte, "", 1, 0, 1, count, list, marker);
    next.clReleaseMemObject(byte);
    return error;
}

static cl_int enqueue_marker(const struct command *command, cl_event *gate, cl_event *marker)
{
    cl_event *list = calloc(command->wait_count + 1, sizeof(*list));
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    if (command->wait_count)
        memcpy(list, command->wait_list, command->wait_count * sizeof(*list));

    cl_int error;
    *gate = list[command->wait_count] = next.clCreateUserEvent(command->context, &error);
    if (!error) {
        error = mark(command, command->wait_count + 1, list, marker);
        if (error)
            gate_open(*gate);
    }
    free(list);
    return error;
}

static bool disguise_marker(cl_event marker, cl_command_type type)
{
    struct disguise *disguise = malloc(sizeof(*disguise));
    if (!disguise)
        return false;
    *disguise = (struct disguise){marker, type, 1};
    if (registry_add(&disguises, disguise))
        return true;
    free(disguise);
    return false;
}

cl_int command_enqueue(const struct command *command, cl_event *gate)
{
    cl_event marker;
    cl_int error = enqueue_marker(command, gate, &marker);
    if (error)
        return error;
    if (!command->event_ret) {
        next.clReleaseEvent(marker);
    } else if (disguise_marker(marker, command->type)) {
        *command->event_ret = marker;
    } else {
        gate_open(*gate);
        next.clReleaseEvent(marker);
        return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

static void run_action(cl_event event, cl_int status, void *argument)
{
    (void)event;
    (void)status; /* after a failed dependency too, so that no other process is left waiting */
    struct action *action = argument;
    if (action->run) {
        action->run(action->data);
        gate_open(action->done);
    }
    free(action);
}

/* A callback may run after its event's dependents have started, so there are two markers: the
 * first triggers the action, and the second, which the application sees, waits for it. */
cl_int command_enqueue_action(const struct command *command, void (*action)(void *), void *data,
                              cl_event *gate)
{
    cl_event trigger;
    cl_int error = enqueue_marker(command, gate, &trigger);
    if (error)
        return error;

    struct command completion = *command;
    completion.wait_count = 1;
    completion.wait_list = &trigger;
    struct action *pending = calloc(1, sizeof(*pending));
    error = pending ? next.clSetEventCallback(trigger, CL_COMPLETE, run_action, pending)
                    : CL_OUT_OF_HOST_MEMORY;
    if (error)
        free(pending);
    else
        error = command_enqueue(&completion, &pending->done);

    if (error) {
        gate_open(*gate);
    } else {
        pending->run = action;
        pending->data = data;
    }
    next.clReleaseEvent(trigger);
    return error;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    const struct disguise *disguise =
        name == CL_EVENT_COMMAND_TYPE ? registry_find(&disguises, event) : NULL;
    if (!disguise)
        return next.clGetEventInfo(event, name, capacity, value, size_ret);
    struct query query = {capacity, value, size_ret};
    return ANSWER(query, cl_command_type, disguise->type);
}

static cl_int retain_event(cl_event event)
{
    struct disguise *disguise = registry_find(&disguises, event);
    if (disguise)
        disguise->references++;
    return next.clRetainEvent(event);
}

static cl_int release_event(cl_event event)
{
    struct disguise *disguise = registry_find(&disguises, event);
    if (disguise && --disguise->references == 0) {
        registry_remove(&disguises, event);
        free(disguise);
    }
    return next.clReleaseEvent(event);
}

void install_command_hooks(cl_icd_dispatch *table)
{
    table->clGetEventInfo = get_event_info;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
}
