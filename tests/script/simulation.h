/*
 * Runs a script on the real interpreter, with simulated workers and a simulated clock, so that
 * every verdict is exact and takes no time. The linker puts them in the place of the real ones.
 */
#pragma once

#include "orchestrator/script/verbs/verbs.h"

/* All zero is a correct and prompt driver. Times are in seconds. */
struct driver {
    bool ignores_waits;
    bool blocks_in_wait;
    bool skips_stalls;       /* except while it is being calibrated */
    bool runs_one_at_a_time; /* a read of any process queues behind a stall */
    double status_delay;     /* a finished stall is reported as pending for so long */
    double wait_cost;        /* of each wait call */
    double hiccup;           /* added to the first wait call only */
    double list_lag;         /* the last signal of a list comes so long after the others */
};

struct traffic {
    size_t messages, steps;
    double longest_stall;
};

/* The script gets two Vulkan workers that share every object but images by opaque_fd. Data is never
 * wrong. */
struct outcome simulate(void (*script)(struct builder *), struct driver simulated);
/* Of the latest simulation. */
struct traffic simulated_traffic(void);
