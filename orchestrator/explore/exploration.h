/* A search that is shown as it goes, judged against a baseline, and recorded as a run is. */
#pragma once

#include "orchestrator/results/expectations.h"
#include "orchestrator/run/options.h"

struct exploration_request {
    struct options options;
    const struct expectations *baseline;
    const char *output;          /* NULL for the default */
    double seconds;              /* 0 for no limit */
    uint32_t scripts, max_fails; /* likewise */
};

/* Returns the exit status. */
int explore(const struct exploration_request *request);
