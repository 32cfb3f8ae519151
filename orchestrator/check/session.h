/* One run of a program under the checker. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct check_request {
    const char **command;
    double stuck; /* seconds */
    bool stop_at_first;
    bool emulated;
};

/* Returns the report that docs/check.md describes. The layers must be in the environment. */
json_t *check_program(const struct check_request *request);
