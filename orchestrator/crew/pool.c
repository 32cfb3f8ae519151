#include "orchestrator/crew/pool.h"

#include <poll.h>
#include <string.h>

#include "orchestrator/crew/awake.h"

/* Long enough for valgrind to finish its report. */
static const double farewell_seconds = 3;

struct worker *pool[POOL_SIZE];
static const struct crew_setup *setup;

void crew_configure(const struct crew_setup *new_setup)
{
    setup = new_setup;
}

const struct crew_setup *crew_setup(void)
{
    return setup;
}

static void discard(size_t slot)
{
    worker_dispose(pool[slot]);
    pool[slot] = NULL;
}

struct worker *hire_fresh_worker(enum api api, const char *role)
{
    size_t slot = 0;
    while (slot < POOL_SIZE && pool[slot])
        slot++;
    for (size_t idle = 0; slot == POOL_SIZE && idle < POOL_SIZE; idle++)
        if (!pool[idle]->hired)
            discard(slot = idle);
    if (slot == POOL_SIZE)
        suite_error("a case may have at most %d workers", POOL_SIZE);

    struct worker *worker = pool[slot] = must_alloc(sizeof *worker);
    worker->api = api;
    worker_start(worker, setup);
    worker->roles[0] = role;
    return worker;
}

/* An idle worker has nothing to say, so anything on its socket means that it has died. */
static bool died_while_idle(struct worker *worker)
{
    worker_notice_exit(worker);
    return poll(&(struct pollfd){.fd = worker->control, .events = POLLIN}, 1, 0) != 0;
}

struct worker *hire_worker(enum api api, const char *role)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!worker || (worker->hired && !worker->recastable) || worker->api != api)
            continue;
        if (died_while_idle(worker)) {
            discard(slot);
            continue;
        }
        worker->hired = true;
        worker->recastable = false;
        worker->roles[0] = role;
        return worker;
    }
    return hire_fresh_worker(api, role);
}

void pool_recast(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (pool[slot])
            pool[slot]->recastable = !pool[slot]->reaped;
}

void pool_release(bool reusable)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!worker || !worker->hired)
            continue;
        if (!reusable || worker->reaped) {
            discard(slot);
            continue;
        }
        worker->hired = false;
        worker->earlier_cases++;
        worker->footprint = (struct footprint){0};
        memset(worker->roles, 0, sizeof worker->roles);
        log_clear(&worker->log);
    }
}

void crew_dismiss(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (pool[slot])
            worker_hang_up(pool[slot]);
    double deadline = awake_time() + farewell_seconds;
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        if (pool[slot]) {
            worker_reap(pool[slot], deadline - awake_time());
            discard(slot);
        }
    }
}
