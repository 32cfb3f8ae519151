/* The layer's own commands, built from markers and from user events that serve as gates. */
#pragma once

#include "layers/loader/opencl_layer.h"

struct command {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event_ret;
    /* The queue's, filled in by command_check(). */
    cl_context context;
    cl_device_id device;
};

/* Checks the queue and the wait list. */
cl_int command_check(struct command *command);

/* Enqueues a command that completes once its dependencies have and the caller has opened *gate. */
cl_int command_enqueue(const struct command *command, cl_event *gate);

/* The same, and the command calls `action(data)` just before it completes. */
cl_int command_enqueue_action(const struct command *command, void (*action)(void *), void *data,
                              cl_event *gate);

/* Also releases it. */
void gate_open(cl_event gate);
