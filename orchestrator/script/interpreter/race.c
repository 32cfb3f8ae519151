/*
 * The order oracle. A race stalls one process and shows, with a control, that the other would
 * overtake it but for its wait. This takes the times, and shared/race judges them.
 */
#include <math.h>

#include "orchestrator/script/interpreter/parts.h"
#include "shared/race/calibration.h"
#include "shared/trace/trace.h"

enum {
    MOST_DOUBLINGS = 7,
    BLOCKS_TO_GIVE_UP = 5,
    CONTROL_SIZE = 4096,
};

static const double first_stall = 8e-3;

struct staller {
    struct interpreter *it;
    struct party party;
};

static void enqueue_chain(struct staller staller, struct chain chain, double seconds,
                          bool unwatched)
{
    take_step(staller.it, staller.party,
              (struct step){OP_STALL, .stall = {chain.dispatches, chain.spins, unwatched,
                                                (uint64_t)(seconds * 1e9)}});
}

static bool stall_pending(struct interpreter *it, struct party party)
{
    return answered_truth(ask(it, party, (struct step){OP_POLL_STALL}));
}

/* Whether it was still running. */
static bool await_stall(struct interpreter *it, struct party party)
{
    return answered_truth(ask(it, party, (struct step){OP_AWAIT_STALL}));
}

static double time_chain(void *context, struct chain chain)
{
    const struct staller *staller = context;
    trace_record("{sb}", "calibrating", true);
    join(staller->it, staller->party.process);
    double start = now();
    enqueue_chain(*staller, chain, 0, false);
    await_stall(staller->it, staller->party);
    return now() - start;
}

static const struct calibration *calibrated(struct interpreter *it, struct party party)
{
    struct calibration *calibration = &it->processes[party.process].end->calibration;
    calibration->most_dispatches = UINT32_MAX;
    /* Lavapipe ends a shader's loops after about 65,535 iterations. */
    calibration->most_spins = 60000;
    calibrate(calibration, time_chain, &(struct staller){it, party});
    return calibration;
}

/* An unwatched stall goes in one submission with the steps after it. */
static void stall(struct interpreter *it, struct party party, double seconds, bool unwatched)
{
    enqueue_chain((struct staller){it, party}, chain_lasting(calibrated(it, party), seconds),
                  seconds, unwatched);
}

void perform_stall(struct interpreter *it, const struct instruction *in)
{
    stall(it, in->who, (double)in->nanoseconds / 1e9, false);
}

static double stall_length(const struct race_runs *runs)
{
    return ldexp(first_stall, (int)runs->doublings);
}

static struct step control_step(enum op op, enum route route)
{
    return (struct step){
        op, .count = 1, .objects = {CONTROL_BUFFER},
        .access = {route, .size = CONTROL_SIZE, .content.current = pattern_poison()}};
}

static enum route control_route(const struct interpreter *it, struct party waiter, enum route route)
{
    const struct memory_spec spec = {.size = CONTROL_SIZE};
    return fitting_route(&spec, accessor_of(it, waiter), READING, route, CONTROL_SIZE);
}

/* The waiter's read, on private memory and with no wait. */
static double run_control(struct interpreter *it, struct party waiter)
{
    join(it, waiter.process);
    double start = now();
    take_step(it, waiter, control_step(OP_READ, it->control_route));
    take_step(it, waiter, control_step(OP_CHECK, it->control_route));
    join(it, waiter.process);
    return now() - start;
}

static void make_control(struct interpreter *it, struct party waiter)
{
    const struct memory_spec spec = {.size = CONTROL_SIZE};
    if (it->processes[waiter.process].has_control)
        return;
    it->processes[waiter.process].has_control = true;
    take_step(
        it, waiter,
        (struct step){OP_CREATE_PRIVATE, .count = 1, .objects = {CONTROL_BUFFER}, .memory = spec});
    take_step(it, waiter, control_step(OP_WRITE, control_route(it, waiter, BY_KERNEL)));
}

static void start_stall(struct interpreter *it, struct party slow)
{
    it->seen = (struct race_observation){it->model->race.number - 1, stall_length(it->runs)};
    it->race_started = now();
    stall(it, slow, it->seen.stall, false);
}

void perform_race(struct interpreter *it, const struct instruction *in)
{
    struct party slow = in->who, waiter = in->other;
    it->control_route = control_route(it, waiter, in->route);
    make_control(it, waiter);
    calibrated(it, slow);
    /* A first use may compile a kernel, which would hide a missing wait. */
    run_control(it, waiter);

    start_stall(it, slow);
    it->seen.control = run_control(it, waiter);
    it->seen.control_overtook = stall_pending(it, slow);
    /* A signal that overtakes only the commands of its own submission must lose a race too. */
    stall(it, slow, it->seen.stall / 2, true);
}

void note_wait(struct interpreter *it)
{
    it->seen.at_wait = stall_pending(it, it->model->race.slow) ? STALL_RUNNING : STALL_OVER;
    it->seen.waited = now() - it->race_started;
}

void note_submission(struct interpreter *it)
{
    it->seen.reads_stalled_write = it->expected->reads_stalled_write;
    it->seen.pending_after_submission = stall_pending(it, it->model->race.slow);
}

static void note_lead(struct interpreter *it, struct party slow)
{
    it->seen.finished = now() - it->race_started;
    it->seen.pending_at_finish = await_stall(it, slow);
    it->seen.lead = now() - it->race_started - it->seen.finished;
}

/* `overtaker` starts the sentence of a failure. */
static void judge(struct interpreter *it, const char *overtaker, struct party slow,
                  const struct evidence *evidence)
{
    struct race_history *history = &it->runs->history;
    enum race_finding finding = judge_race(history, &it->seen);
    if (finding == RACE_OVERTAKEN)
        trace_verdict(it->processes[slow.process].worker->pid,
                      case_printf("milliseconds() - ${clock 0} < %.0f * STALL",
                                  ceil(it->seen.lead * 1e3 / 4)));
    if (finding == RACE_OVERTAKEN)
        fail_with(evidence,
                  "%s did not wait: it finished %.1f ms ahead of the %s's stall, a lead that grew "
                  "from %.1f ms as the stall was doubled %u times",
                  overtaker, it->seen.lead * 1e3, it->processes[slow.process].name,
                  history->first_lead * 1e3, history->leads - 1);
    if (finding != RACE_HELD)
        it->runs->doubt = race_doubt(finding);
}

void finish_race(struct interpreter *it, bool judged)
{
    const struct model_race *race = &it->model->race;
    join(it, race->waiter.process);
    note_lead(it, race->slow);
    if (judged)
        judge(it, title_of(it, race->waiter), race->slow,
              BLAME(race->waiter, FAILURE_ORDER, race->rule));
}

void perform_expect_held(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, control_step(OP_READ, it->control_route));
    note_submission(it);
    take_step(it, in->who, control_step(OP_CHECK, it->control_route));
    finish_race(it, true);
}

/* The waiter is the host, which needs no control: it overtakes whatever it does not wait for. */
void perform_race_event(struct interpreter *it, const struct instruction *in)
{
    const double waking = 1e-3;
    calibrated(it, in->who);
    join(it, in->who.process);
    start_stall(it, in->who);
    double held =
        (double)answered_nanoseconds(ask(it, in->who, step_for(OP_AWAITED_SIGNAL, in))) / 1e9;
    note_lead(it, in->who);

    struct race_observation *seen = &it->seen;
    seen->control = waking;
    seen->control_overtook = true;
    seen->pending_after_submission = held > 0;
    seen->at_wait = held > 0 ? STALL_RUNNING : STALL_OVER;
    seen->waited = seen->finished - held;
    judge(it, "the signal's event", in->who, BLAME(in->who, FAILURE_ORDER, "CL-SEM-05"));
}

bool needs_longer_stall(struct race_runs *runs)
{
    const char *doubt = runs->doubt;
    if (runs->history.blocks >= BLOCKS_TO_GIVE_UP)
        inconclusive("%s", race_doubt(RACE_SIGNAL_BLOCKED));
    if (doubt && runs->doublings == MOST_DOUBLINGS)
        inconclusive("%s, even with a stall of %.0f ms", doubt, stall_length(runs) * 1e3);
    runs->doublings++;
    runs->doubt = NULL;
    return doubt != NULL;
}
