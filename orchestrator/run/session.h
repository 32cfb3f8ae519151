/* A run that is recorded in a folder, judged against expectations, and shown as it goes. */
#pragma once

#include "orchestrator/results/expectations.h"
#include "orchestrator/run/options.h"
#include "orchestrator/run/plan.h"

struct session_request {
    struct options options;
    struct plan plan;
    const struct expectations *expectations;
    const char *output; /* NULL for the default */
    bool resume;
    /* Each counts from this command's start, and is 0 for no limit. */
    uint32_t max_fails;
    double time_limit;
};

/* Returns the exit status. */
int run_session(struct session_request *request);
