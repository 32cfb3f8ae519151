#include "orchestrator/run/lanes.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orchestrator/cli/printing.h"
#include "orchestrator/cli/status.h"
#include "orchestrator/crew/awake.h"
#include "orchestrator/run/lane.h"
#include "orchestrator/run/record.h"
#include "shared/check.h"

/* One of --jobs. It outlasts the lanes that fill it. */
struct slot {
    struct lane lane;
    struct stretch *place;
    struct job job;       /* has no test while the slot is idle */
    double stopped_since; /* in awake_time(), or 0 while its lane runs */
};

struct pool {
    struct slot slots[MAX_JOBS];
    size_t size;
    struct schedule schedule;
    const struct machine *machine;
    uint64_t seed;
    result_handler *handler;
    void *context;
    sigset_t callers_mask;
    int signals;
    int interruption;
    bool stopping;
};

static void deliver(struct pool *pool, struct slot *slot, json_t *record)
{
    pool->stopping = !pool->handler(slot->job.test, record, pool->context);
    json_decref(record);
    slot->job.test = NULL;
}

/* A lane calls no driver, so its end says nothing about one. */
static void deliver_loss(struct pool *pool, struct slot *slot, const siginfo_t *how)
{
    char *reason =
        how->si_code == CLD_EXITED
            ? format_text("handoff's own lane (pid %d) exited with status %d", how->si_pid,
                          how->si_status)
            : format_text("handoff's own lane (pid %d) was %s by signal %d (%s)", how->si_pid,
                          how->si_code == CLD_STOPPED ? "stopped" : "killed", how->si_status,
                          strsignal(how->si_status));
    json_t *record = record_without_lane(&slot->job, STATUS_CRASH, reason, pool->machine->emulated);
    json_object_set_new(record, "suite_error", json_true());
    free(reason);
    deliver(pool, slot, record);
}

/* A job is suspended and continued one process at a time, so a stopped lane may yet go on. */
static bool is_lost(const struct pool *pool, struct slot *slot, siginfo_t *how)
{
    bool ended = lane_has_ended(&slot->lane, how);
    if (!ended || how->si_code != CLD_STOPPED) {
        slot->stopped_since = 0;
        return ended;
    }
    if (slot->stopped_since == 0)
        slot->stopped_since = awake_time();
    return awake_time() - slot->stopped_since >= pool->machine->setup.timeout;
}

static void collect(struct pool *pool, struct slot *slot)
{
    /* In this order, a record that was sent just before the end still counts. */
    siginfo_t how;
    bool ended = is_lost(pool, slot, &how);
    json_t *record = slot->job.test ? lane_receive(&slot->lane) : NULL;
    if (record)
        deliver(pool, slot, record);
    if (!ended)
        return;
    lane_destroy(&slot->lane);
    slot->stopped_since = 0;
    if (slot->job.test)
        deliver_loss(pool, slot, &how);
}

static void assign(struct pool *pool, struct slot *slot)
{
    if (!schedule_next(&pool->schedule, &slot->place, &slot->job)) {
        if (slot->lane.pid && slot->lane.socket >= 0)
            lane_dismiss(&slot->lane);
        return;
    }
    if (!slot->lane.pid && !lane_start(&slot->lane, pool->seed, &pool->callers_mask))
        give_up("cannot start a lane: %s; lower --jobs or raise the limit with ulimit",
                strerror(errno));
    lane_send(&slot->lane, &slot->job);
}

/* Returns whether any lane is left. */
static bool tend_slots(struct pool *pool)
{
    bool any = false;
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->size; slot++) {
        if (slot->lane.pid && !pool->stopping)
            collect(pool, slot);
        if (!slot->job.test && !pool->stopping)
            assign(pool, slot);
        any |= slot->lane.pid != 0;
    }
    return any && !pool->stopping;
}

static void wait_for_news(struct pool *pool)
{
    struct pollfd watched[MAX_JOBS + 1] = {{pool->signals, POLLIN}};
    nfds_t count = 1;
    for (const struct slot *slot = pool->slots; slot < pool->slots + pool->size; slot++)
        if (slot->job.test)
            watched[count++] = (struct pollfd){slot->lane.socket, POLLIN};
    poll(watched, count, (int)(NAP_SECONDS * 1000));

    struct signalfd_siginfo news;
    while (read(pool->signals, &news, sizeof news) == sizeof news) {
        if (news.ssi_signo == SIGCHLD)
            continue;
        pool->interruption = (int)news.ssi_signo;
        pool->stopping = true;
    }
}

static void watch_signals(struct pool *pool)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction action;
        sigaction(interruptions[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&watched, interruptions[i]);
    }
    sigprocmask(SIG_BLOCK, &watched, &pool->callers_mask);
    pool->signals = (int)SYSTEM_OK(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
}

int run_plan(const struct plan *plan, const struct machine *machine, const struct options *options,
             result_handler *handler, void *context)
{
    struct pool pool = {.size = options->jobs,
                        .schedule = schedule_new(plan),
                        .machine = machine,
                        .seed = options->seed,
                        .handler = handler,
                        .context = context};
    crew_configure(&machine->setup);
    watch_signals(&pool);

    while (tend_slots(&pool))
        wait_for_news(&pool);

    for (size_t i = 0; i < pool.size; i++)
        lane_destroy(&pool.slots[i].lane);
    close(pool.signals);
    sigprocmask(SIG_SETMASK, &pool.callers_mask, NULL);
    schedule_free(&pool.schedule);
    return pool.interruption;
}

void die_by_signal(int signal_number)
{
    fflush(NULL);
    raise(signal_number);
    exit(EXIT_TROUBLE);
}
