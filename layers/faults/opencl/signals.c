/* Faults in the commands that signal and wait on semaphores. */
#include "layers/faults/opencl/imports.h"
#include "layers/faults/opencl/semaphores.h"

struct command {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint count;
    const cl_semaphore_khr *semaphores;
    const cl_semaphore_payload_khr *payloads;
    struct events events;
};

static cl_int enqueue(struct command c)
{
    clEnqueueWaitSemaphoresKHR_fn function = c.type == CL_COMMAND_SEMAPHORE_WAIT_KHR
                                                 ? next_khr.clEnqueueWaitSemaphoresKHR
                                                 : next_khr.clEnqueueSignalSemaphoresKHR;
    return function(c.queue, c.count, c.semaphores, c.payloads, EVENTS_ARGUMENTS(c.events));
}

/* Runs the command free of its queue and its events. */
static cl_int enqueue_aside(struct command command)
{
    command.queue = side_queue(command.queue);
    command.events = (struct events){0};
    cl_int status = enqueue(command);
    next.clFlush(command.queue);
    return status;
}

static cl_int enqueue_out_of_order(struct command command)
{
    cl_int status = enqueue_aside(command);
    return status == CL_SUCCESS ? stand_in(command.queue, command.type, command.events) : status;
}

static cl_int enqueue_with_early_event(struct command command)
{
    cl_event *out = command.events.out;
    command.events.out = NULL;
    cl_int status = enqueue(command);
    next.clFlush(command.queue);
    return status == CL_SUCCESS ? stand_in_early(command.queue, command.type, out) : status;
}

static cl_int enqueue_signal(struct command command, struct semaphore *first)
{
    bool again = first->signals++ > 0;
    if (INJECT(cl_signal_early) || (again && INJECT(cl_signal_early_on_reuse)) ||
        INJECT_EVERY(SOMETIMES, cl_signal_early_sometimes))
        return enqueue_out_of_order(command);
    if (INJECT_EVERY(SOMETIMES, cl_signal_lost_sometimes) ||
        (first->properties.import && INJECT(cl_signal_lost_on_import)))
        return stand_in(command.queue, command.type, command.events);
    if (command.events.out && INJECT(cl_signal_event_early))
        return enqueue_with_early_event(command);
    if (command.events.count > LONG_LIST && INJECT(cl_signal_long_wait_list_cut))
        command.events.count = LONG_LIST;
    IGNORE_EVENTS(cl_signal_ignores_events, command.events);
    if (command.events.count > 1 && INJECT(cl_signal_first_event_only))
        command.events.count = 1;
    if (command.count > 1 && INJECT(cl_signal_first_only))
        command.count = 1;
    cl_int status = enqueue(command);
    if (status == CL_SUCCESS && command.events.out && INJECT(cl_semaphore_event_type))
        disguise_event(command.events.out, CL_COMMAND_MARKER);
    return status;
}

static cl_int enqueue_wait(struct command command, struct semaphore *first)
{
    bool skipped = is_falsely_signaled(first) || INJECT(cl_wait_skipped) ||
                   (first->properties.import && INJECT(cl_wait_skipped_on_import)) ||
                   (first->waits > 0 && INJECT(cl_wait_skipped_on_reuse)) ||
                   INJECT_EVERY(SOMETIMES, cl_wait_skipped_sometimes);
    first->waits++;
    if (skipped)
        return enqueue_out_of_order(command);
    IGNORE_EVENTS(cl_wait_ignores_events, command.events);
    if (command.count > 1 && INJECT(cl_wait_first_only)) {
        enqueue_aside((struct command){command.type, command.queue, command.count - 1,
                                       command.semaphores + 1});
        command.count = 1;
    }
    cl_int status = enqueue(command);
    set_behind_wait(command.queue, status == CL_SUCCESS);
    return status;
}

static cl_int enqueue_valid(struct command command, struct semaphore *first)
{
    return command.type == CL_COMMAND_SEMAPHORE_WAIT_KHR ? enqueue_wait(command, first)
                                                         : enqueue_signal(command, first);
}

/* For the faults that need the command's event, whether or not the application does. */
static cl_int enqueue_watched(struct command command, struct semaphore *first)
{
    cl_event event = NULL, *out = command.events.out;
    command.events.out = &event;
    cl_int status = enqueue_valid(command, first);
    if (status != CL_SUCCESS)
        return status;
    if (out) {
        next.clRetainEvent(event);
        *out = event;
    }
    if (INJECT(cl_legal_blocks_in_enqueue)) {
        next.clFlush(command.queue);
        next.clWaitForEvents(1, &event);
        return next.clReleaseEvent(event);
    }
    if (first->latest_use)
        next.clReleaseEvent(first->latest_use);
    first->latest_use = event;
    return CL_SUCCESS;
}

static cl_int submit(struct command command)
{
    slow_down();
    guard_imports();
    if (command.count == 0 && INJECT(cl_semaphore_accepts_no_list))
        return stand_in(command.queue, command.type, command.events);
    struct semaphore *first =
        command.count && command.semaphores ? find_semaphore(command.semaphores[0]) : NULL;
    if (!first)
        return enqueue(command);
    if (command.payloads && command.payloads[0] > 1 && INJECT(cl_semaphore_rejects_payloads))
        return CL_INVALID_VALUE;
    cl_int status = SELECTED(cl_legal_blocks_in_enqueue) || SELECTED(cl_semaphore_freed_in_use)
                        ? enqueue_watched(command, first)
                        : enqueue_valid(command, first);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        INJECT(cl_semaphore_ignores_failed_event))
        return stand_in(command.queue, command.type, (struct events){.out = command.events.out});
    return MISCODE(cl_semaphore_foreign_code, status, CL_INVALID_CONTEXT, CL_INVALID_VALUE);
}

cl_int signal_semaphores(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                         const cl_semaphore_payload_khr *payloads, EVENTS_PARAMETERS)
{
    return submit((struct command){CL_COMMAND_SEMAPHORE_SIGNAL_KHR, queue, count, semaphores,
                                   payloads, EVENTS_GIVEN});
}

cl_int wait_semaphores(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                       const cl_semaphore_payload_khr *payloads, EVENTS_PARAMETERS)
{
    return submit((struct command){CL_COMMAND_SEMAPHORE_WAIT_KHR, queue, count, semaphores,
                                   payloads, EVENTS_GIVEN});
}
