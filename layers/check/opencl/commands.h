/* A command's place in its queue, and what it does to shared objects. */
#pragma once

#include "layers/check/opencl/layer.h"

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENTS wait_count, wait_list, event

struct command {
    const char *call;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
    enum command_flag flags;

    struct event *steps;
    size_t step_count;
    double time;
};

/* Takes `queue` and the EVENT_PARAMETERS from the function that it is used in. */
#define COMMAND(function, ...) {#function, queue, EVENTS, __VA_ARGS__}

void command_add(struct command *command, struct event step);

/* These go around the driver's call. The second passes its answer on, and frees the steps. */
void command_start(struct command *command);
cl_int command_finish(struct command *command, cl_int error);

/* Begins a host wait for what the command follows, and for its steps. Returns the wait's id. */
uint64_t command_await(const struct command *command);

#define ENQUEUE(command, function, ...)                                                            \
    (command_start(command), command_finish(command, next.function(queue, __VA_ARGS__)))
