#include "orchestrator/ends/pool.h"

#include <poll.h>
#include <string.h>

#include "orchestrator/ends/awake.h"
#include "shared/trace/trace.h"

/* Long enough for valgrind to finish its report. */
static const double farewell_seconds = 3;

struct worker *pool[POOL_SIZE];
static const struct machine_settings *settings;
static size_t driver_starts;

void pool_configure(const struct machine_settings *new_settings)
{
    settings = new_settings;
}

const struct machine_settings *worker_settings(void)
{
    return settings;
}

size_t pool_driver_starts(void)
{
    return driver_starts;
}

static void count_driver_starts(struct worker *worker)
{
    unsigned started = worker->progress ? worker->progress->started_drivers : 0;
    for (enum api api = 0; api < API_COUNT; api++)
        driver_starts += (started & ~worker->counted_drivers & BIT(api)) != 0;
    worker->counted_drivers |= started;
}

static void discard(size_t slot)
{
    count_driver_starts(pool[slot]);
    worker_dispose(pool[slot]);
    pool[slot] = NULL;
}

struct worker *start_worker(struct end *end, const char *role)
{
    size_t slot = 0;
    while (slot < POOL_SIZE && pool[slot])
        slot++;
    for (size_t idle = 0; slot == POOL_SIZE && idle < POOL_SIZE; idle++)
        if (!pool[idle]->taken)
            discard(slot = idle);
    if (slot == POOL_SIZE)
        suite_error("a case may have at most %d workers", POOL_SIZE);

    struct worker *worker = pool[slot] = must_alloc(sizeof *worker);
    worker->end = end;
    worker_start(worker, settings);
    worker->roles[0] = role;
    trace_record("{si ss ss*}", "pid", worker->pid, "role", role, "wrap", end->launcher.wrap);
    return worker;
}

struct worker *take_fresh_worker(struct end *end, const char *role)
{
    if (!end->device)
        skip_case("%s", end->absence);
    return start_worker(end, role);
}

/* An idle worker has nothing to say, so anything on its socket means that it has died. */
static bool died_while_idle(struct worker *worker)
{
    worker_notice_exit(worker);
    return poll(&(struct pollfd){.fd = worker->control, .events = POLLIN}, 1, 0) != 0;
}

/* NULL if none is idle. */
static struct worker *take_idle_worker(const struct end *end, const char *role, bool survivor)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!worker || (worker->taken && !worker->offered_again) || worker->end != end ||
            (worker->failed_case != NULL) != survivor)
            continue;
        if (died_while_idle(worker)) {
            discard(slot);
            continue;
        }
        worker->taken = true;
        worker->offered_again = false;
        worker->roles[0] = role;
        return worker;
    }
    return NULL;
}

struct worker *take_worker(struct end *end, const char *role)
{
    struct worker *worker = take_idle_worker(end, role, false);
    return worker ? worker : take_fresh_worker(end, role);
}

struct worker *take_any_worker(struct end *end, const char *role)
{
    struct worker *survivor = take_idle_worker(end, role, true);
    return survivor ? survivor : take_worker(end, role);
}

void pool_offer_again(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (pool[slot])
            pool[slot]->offered_again = !pool[slot]->reaped;
}

void pool_release(bool reusable)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!is_taken(worker))
            continue;
        if (!reusable || worker->reaped) {
            discard(slot);
            continue;
        }
        count_driver_starts(worker);
        worker->taken = false;
        worker->earlier_cases++;
        worker->footprint = (struct footprint){0};
        memset(worker->roles, 0, sizeof worker->roles);
        log_clear(&worker->log);
    }
}

void pool_stop(void)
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
