/* Launching the parents of kernels/device_enqueue/families.cl, and judging their work. */
#pragma once

#include "cases/fixture/commands.h"

#define FAMILIES_FILE "device_enqueue/families.cl"
#define DEVICE_QUEUE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define DEFAULT_QUEUE (DEVICE_QUEUE | CL_QUEUE_ON_DEVICE_DEFAULT)

enum {
    WORDS = 240,
    GROUP = 16,
    MAX_STEPS = 8,
    FIRST_EXTRA_ARGUMENT = 3,
    LAUNCHES = 64,
};

struct tally {
    cl_uint accepted, refused; /* enqueue calls */
    cl_uint failed_line;
    cl_uint answers[3];
    cl_ulong durations[2];
};

struct parent {
    const char *kernel;
    unsigned steps; /* how many its family applies */
    size_t items;   /* 0 means one */
};

/* The words that parents work on, followed by a guard band. */
struct family {
    cl_mem words, tally;
    struct pattern guard;
    struct expectation expected;
};

cl_command_queue make_device_queue(const struct fixture *f, cl_command_queue_properties properties);

struct family *make_family(const struct fixture *f);
cl_kernel make_parent(const struct fixture *f, const struct parent *parent);
/* Draws new steps, and records them as expected. */
cl_event launch_parent(const struct fixture *f, struct family *family, const struct parent *parent,
                       cl_kernel kernel, cl_event after);
/* Reads on the fixture's queue. */
struct tally expect_work_done(const struct fixture *f, const struct family *family);

/* Launches and checks many times. Yields the last tally. */
struct tally run_parent(const struct fixture *f, const struct parent *parent, cl_kernel kernel);
