/* What holds for every enqueued command: its event, its place in the order, and its refusals. */
#pragma once

#include "shared/fixture/fixture.h"

struct call {
    const struct fixture *f;
    void *subject;
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

/* The last three arguments of an enqueue call. */
#define WAITS_AND_EVENT(call) (call)->wait_count, (call)->waits, (call)->event
#define NO_EVENTS 0, NULL, NULL

struct command {
    const char *function;
    cl_command_type type;
    void *(*make_subject)(const struct fixture *);
    cl_int (*enqueue)(const struct call *);
    /* Optional: what makes the command valid, as a map does an unmap, and what must follow it. */
    cl_int (*before)(const struct call *);
    cl_int (*after)(const struct call *);
};

/* The valid call follows the wrong one: it shows that the refusal had no other cause. */
void expect_refusal(struct call valid, struct call wrong, cl_int code);

/* Bodies of cases. The record's argument is a command. */
void command_reports_type(struct fixture *f);
void command_waits_for_list(struct fixture *f);
void command_keeps_queue_order(struct fixture *f);
void command_refuses_null_queue(struct fixture *f);
void command_refuses_null_wait_list(struct fixture *f);
void command_refuses_uncounted_wait_list(struct fixture *f);
void command_refuses_invalid_event(struct fixture *f);
void command_refuses_foreign_event(struct fixture *f);
void command_refuses_failed_event(struct fixture *f);

/* The refusals that all commands share, as entries of a table of cases. */
#define COMMAND_ERROR_CASES(prefix, rules, needs, command)                                         \
    {prefix ".null_queue",       "The call needs a queue.", rules, needs,                          \
     command_refuses_null_queue, .argument = (command)},                                           \
        {prefix ".null_wait_list",                                                                 \
         "A count of events needs a list.",                                                        \
         rules,                                                                                    \
         needs,                                                                                    \
         command_refuses_null_wait_list,                                                           \
         .argument = (command)},                                                                   \
        {prefix ".uncounted_wait_list",                                                            \
         "A list of events needs a count.",                                                        \
         rules,                                                                                    \
         needs,                                                                                    \
         command_refuses_uncounted_wait_list,                                                      \
         .argument = (command)},                                                                   \
    {                                                                                              \
        prefix ".invalid_event", "An invalid event is refused wherever it is in the wait list.",   \
            rules, needs, command_refuses_invalid_event, .argument = (command)                     \
    }

enum {
    /* Cheap checks repeat, so that a fault that shows one time in fifty shows. */
    ROUNDS = 256
};
#define GATE_SECONDS 2.0
/* For a gate that must open by itself while a call blocks behind it. */
#define BRIEF_GATE_SECONDS 0.03

/* A seeded number below `bound`. */
size_t pick(const struct fixture *f, size_t bound);

/* As make_kernel(), for a file that needs OpenCL C 2.0 or later. */
cl_kernel make_modern_kernel(const struct fixture *f, const char *file, const char *name);
