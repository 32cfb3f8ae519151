#include "layers/check/opencl/commands.h"

#include <stdlib.h>

void command_add(struct command *command, struct event step)
{
    command->steps =
        handoff_allocate(command->steps, (command->step_count + 1) * sizeof *command->steps);
    step.before = step.after = STAGE_FIRST;
    command->steps[command->step_count++] = step;
}

static struct event opening_of(const struct command *command)
{
    cl_command_queue_properties properties = 0;
    cl_context context = NULL;
    if (command->queue) {
        next.clGetCommandQueueInfo(command->queue, CL_QUEUE_PROPERTIES, sizeof properties,
                                   &properties, NULL);
        next.clGetCommandQueueInfo(command->queue, CL_QUEUE_CONTEXT, sizeof context, &context,
                                   NULL);
    }
    bool out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return (struct event){EVENT_COMMAND, command->flags | (out_of_order ? COMMAND_OUT_OF_ORDER : 0),
                          .object = (uintptr_t)command->queue, .value = (uintptr_t)context,
                          .time = command->time};
}

static void add_command(const struct command *command, struct event opening, size_t step_count)
{
    handoff_add(opening);
    for (cl_uint i = 0; command->wait_list && i < command->wait_count; i++)
        handoff_add((struct event){EVENT_AFTER, .object = (uintptr_t)command->wait_list[i]});
    for (size_t i = 0; i < step_count; i++)
        handoff_add(command->steps[i]);
    handoff_add((struct event){EVENT_SUBMIT});
}

static uint64_t begin_wait(const struct command *command, size_t step_count)
{
    struct event opening = opening_of(command);
    opening.flags |= COMMAND_HOST_WAIT;
    opening.resource = (uintptr_t)command;
    opening.site = handoff_site(command->call);
    opening.time = now();
    handoff_begin();
    add_command(command, opening, step_count);
    handoff_end();
    return opening.resource;
}

uint64_t command_await(const struct command *command)
{
    return begin_wait(command, command->step_count);
}

/* The judge hears of a blocking call before it blocks, since it may never return. */
void command_start(struct command *command)
{
    command->time = now();
    if (command->blocking)
        begin_wait(command, 0);
}

static void tell_judge(const struct command *command)
{
    struct event opening = opening_of(command);
    uint64_t unnamed = (uintptr_t)&command->event;
    opening.resource = command->event      ? (uintptr_t)*command->event
                       : command->blocking ? unnamed
                                           : 0;
    if (!opening.resource && !command->wait_count && !command->step_count && !command->flags)
        return;
    opening.site = command->step_count ? handoff_site(command->call) : 0;
    handoff_begin();
    add_command(command, opening, command->step_count);
    handoff_end();
    if (command->blocking)
        handoff_observe((struct event){EVENT_AFTER, .object = opening.resource});
}

cl_int command_finish(struct command *command, cl_int error)
{
    if (!error)
        tell_judge(command);
    if (command->blocking)
        handoff_return((uintptr_t)command, false);
    free(command->steps);
    return error;
}
