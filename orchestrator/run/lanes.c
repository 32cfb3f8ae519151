#include "orchestrator/run/lanes.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/run/case.h"
#include "orchestrator/run/lane.h"
#include "orchestrator/run/record.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

/* Beyond --timeout, which may be shorter than checking a long script takes. */
static const double grace_seconds = 3;

/* One of --jobs. It outlasts the lanes that fill it. */
struct slot {
    struct lane lane;
    struct job job; /* has no test while the slot is idle */
    unsigned pulse;
    double heard; /* in awake_time(): when the pulse last changed, or the job began */
};

struct dispatcher {
    struct slot slots[MAX_JOBS];
    size_t size;
    struct job_source source;
    const struct machine *machine;
    uint64_t seed;
    result_handler *handler;
    void *context;
    sigset_t callers_mask;
    int signals;
    int interruption;
    bool stopping;
};

static void deliver(struct dispatcher *dispatcher, struct slot *slot, json_t *record)
{
    dispatcher->stopping = !dispatcher->handler(slot->job.test, record, dispatcher->context);
    json_decref(record);
    slot->job.test = NULL;
}

/* A lane calls no driver, so its end says nothing about one. */
static void deliver_loss(struct dispatcher *dispatcher, struct slot *slot, const siginfo_t *how)
{
    char *reason =
        !how->si_pid
            ? format_text("handoff's own lane hung for %.0f s without waiting for a worker",
                          awake_time() - slot->heard)
        : how->si_code == CLD_EXITED
            ? format_text("handoff's own lane (pid %d) exited with status %d", how->si_pid,
                          how->si_status)
            : format_text("handoff's own lane (pid %d) was %s by signal %d (%s)", how->si_pid,
                          how->si_code == CLD_STOPPED ? "stopped" : "killed", how->si_status,
                          strsignal(how->si_status));
    json_t *record =
        record_without_lane(&slot->job, STATUS_CRASH, reason, dispatcher->machine->emulated);
    add_failure(record, (struct outcome){STATUS_CRASH, true, .failure.check = "a lane died"}, "");
    free(reason);
    deliver(dispatcher, slot, record);
}

/*
 * A lane reads its clock while it waits for a worker, so one with no pulse is stuck in handoff's
 * own code. A job is suspended and continued one process at a time, so a stopped lane may yet go
 * on.
 */
static bool is_lost(const struct dispatcher *dispatcher, struct slot *slot, siginfo_t *how)
{
    bool ended = lane_has_ended(&slot->lane, how);
    if (ended && how->si_code != CLD_STOPPED)
        return true;
    if (slot->pulse != *slot->lane.pulse) {
        slot->pulse = *slot->lane.pulse;
        slot->heard = awake_time();
    }
    double limit = dispatcher->machine->settings.timeout + (ended ? 0 : grace_seconds);
    return awake_time() - slot->heard >= limit;
}

static void collect(struct dispatcher *dispatcher, struct slot *slot)
{
    /* In this order, a record that was sent just before the end still counts. */
    siginfo_t how;
    bool ended = is_lost(dispatcher, slot, &how);
    json_t *record = slot->job.test ? lane_receive(&slot->lane) : NULL;
    if (record)
        deliver(dispatcher, slot, record);
    if (!ended)
        return;
    lane_destroy(&slot->lane);
    if (slot->job.test)
        deliver_loss(dispatcher, slot, &how);
}

static void assign(struct dispatcher *dispatcher, struct slot *slot)
{
    if (!dispatcher->source.next(dispatcher->source.self, slot - dispatcher->slots, &slot->job)) {
        if (slot->lane.pid && slot->lane.socket >= 0)
            lane_dismiss(&slot->lane);
        return;
    }
    if (!slot->lane.pid && !lane_start(&slot->lane, dispatcher->seed, &dispatcher->callers_mask))
        give_up("cannot start a lane: %s; lower --jobs or raise the limit with ulimit",
                strerror(errno));
    slot->heard = awake_time();
    lane_send(&slot->lane, &slot->job);
}

/* Returns whether any lane is left. */
static bool tend_slots(struct dispatcher *dispatcher)
{
    bool any = false;
    for (struct slot *slot = dispatcher->slots; slot < dispatcher->slots + dispatcher->size;
         slot++) {
        if (slot->lane.pid && !dispatcher->stopping)
            collect(dispatcher, slot);
        if (!slot->job.test && !dispatcher->stopping)
            assign(dispatcher, slot);
        any |= slot->lane.pid != 0;
    }
    return any && !dispatcher->stopping;
}

static void wait_for_news(struct dispatcher *dispatcher)
{
    struct pollfd watched[MAX_JOBS + 1] = {{dispatcher->signals, POLLIN}};
    nfds_t count = 1;
    for (const struct slot *slot = dispatcher->slots; slot < dispatcher->slots + dispatcher->size;
         slot++)
        if (slot->job.test)
            watched[count++] = (struct pollfd){slot->lane.socket, POLLIN};
    poll(watched, count, (int)(NAP_SECONDS * 1000));

    struct signalfd_siginfo news;
    while (read(dispatcher->signals, &news, sizeof news) == sizeof news) {
        if (news.ssi_signo == SIGCHLD)
            continue;
        dispatcher->interruption = (int)news.ssi_signo;
        dispatcher->stopping = true;
    }
}

static void watch_signals(struct dispatcher *dispatcher)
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
    sigprocmask(SIG_BLOCK, &watched, &dispatcher->callers_mask);
    dispatcher->signals = (int)SYSTEM_OK(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
}

int run_jobs(struct job_source source, const struct machine *machine, const struct options *options,
             result_handler *handler, void *context)
{
    struct dispatcher dispatcher = {.size = options->jobs,
                                    .source = source,
                                    .machine = machine,
                                    .seed = options->seed,
                                    .handler = handler,
                                    .context = context};
    machine_use(machine);
    watch_signals(&dispatcher);

    while (tend_slots(&dispatcher) && (options->deadline == 0 || now() < options->deadline))
        wait_for_news(&dispatcher);

    for (size_t i = 0; i < dispatcher.size; i++)
        lane_destroy(&dispatcher.slots[i].lane);
    close(dispatcher.signals);
    /* A second signal, such as timeout(1) sends, must wait until the results are written. */
    if (!dispatcher.interruption)
        sigprocmask(SIG_SETMASK, &dispatcher.callers_mask, NULL);
    return dispatcher.interruption;
}

struct planned_jobs {
    struct schedule schedule;
    struct stretch *places[MAX_JOBS];
};

static bool next_planned(void *self, size_t lane, struct job *job)
{
    struct planned_jobs *planned = self;
    return schedule_next(&planned->schedule, &planned->places[lane], job);
}

int run_plan(const struct plan *plan, const struct machine *machine, const struct options *options,
             result_handler *handler, void *context)
{
    struct planned_jobs planned = {schedule_new(plan, options->jobs)};
    int interruption =
        run_jobs((struct job_source){next_planned, &planned}, machine, options, handler, context);
    schedule_free(&planned.schedule);
    return interruption;
}

void die_by_signal(int signal_number)
{
    fflush(NULL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, signal_number);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(signal_number);
    exit(EXIT_TROUBLE);
}
