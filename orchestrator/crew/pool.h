/* The workers of this process, warm or at work. */
#pragma once

#include "orchestrator/crew/process.h"

enum {
    POOL_SIZE = 16
};

/* NULL where there is none. */
extern struct worker *pool[POOL_SIZE];

const struct crew_setup *crew_setup(void);

/* An idle worker of the API, warm if there is one. It stays hired until pool_release(). */
struct worker *hire_worker(enum api api, const char *role);
struct worker *hire_fresh_worker(enum api api, const char *role);

/* Between two runs of a script: its workers can be hired again, and keep their logs. */
void pool_recast(void);
/* Ends a case: hired workers become idle if `reusable` and still alive, or else are discarded. */
void pool_release(bool reusable);
