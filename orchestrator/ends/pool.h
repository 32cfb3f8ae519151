/*
 * The workers of this process: started on demand by take_worker(), kept warm between cases, and
 * discarded after most failures. They die with the process that started them.
 */
#pragma once

#include "orchestrator/ends/process.h"

enum {
    POOL_SIZE = 16
};

/* NULL where there is none. */
extern struct worker *pool[POOL_SIZE];

/* Workers inherit the environment, which selects drivers and layers. `settings` must stay valid. */
void pool_configure(const struct machine_settings *settings);
const struct machine_settings *worker_settings(void);

/* Whether a place in the pool holds a worker of the current case. */
static inline bool is_taken(const struct worker *worker)
{
    return worker && worker->taken;
}

/* As take_fresh_worker(), but for an end that has no device yet. */
struct worker *start_worker(struct end *end, const char *role);

/* As take_worker(), but by choice one that has outlived a failure. */
struct worker *take_any_worker(struct end *end, const char *role);

/* Between two runs of a script: its workers can be taken again, and keep their logs. */
void pool_offer_again(void);
/* Ends a case: its workers become idle if `reusable` and still alive, or else are discarded. */
void pool_release(bool reusable);
/* How many drivers the workers of this process had loaded by the end of their latest cases. */
size_t pool_driver_starts(void);
/* Stops the warm workers. */
void pool_stop(void);
