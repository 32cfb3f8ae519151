#include "orchestrator/stage/race.h"

#include <math.h>

#include "orchestrator/ends/exchange.h"
#include "orchestrator/stage/stall.h"

enum {
    MOST_DOUBLINGS = 7,
    BLOCKS_TO_GIVE_UP = 5,
};

#define CONTROL_SIZE KiB(4)
static const double first_stall = 8e-3;

struct race {
    struct actor *slow, *waiter;
    struct memory *private;
    double started;
    struct race_observation seen; /* `waited` is 0 until the waiter waits */
};

static double stall_length(const struct race_runs *runs)
{
    return ldexp(first_stall, (int)runs->doublings);
}

/* The waiter's commands, on private memory and with no wait. */
static double run_control(struct race *race)
{
    join(race->waiter);
    double start = now();
    expect_content(race->waiter, race->private);
    join(race->waiter);
    return now() - start;
}

void start_race(struct actor *slow, struct actor *waiter)
{
    struct backstage *backstage = slow->stage->backstage;
    struct race *race = case_alloc(sizeof *race);
    *race = (struct race){slow, waiter, private_buffer(waiter, CONTROL_SIZE),
                          .seen.stall = stall_length(backstage->runs)};
    calibrate_stall(slow);
    /* A first use may compile a kernel, which would hide a missing wait. */
    run_control(race);

    race->started = now();
    slow_down(slow, race->seen.stall);
    race->seen.control = run_control(race);
    race->seen.control_overtook = stall_pending(slow);
    /* A signal that overtakes only the commands of its own submission must lose a race too. */
    pad_submission(slow, race->seen.stall / 2);
    backstage->race = race;
}

void note_wait(struct actor *actor)
{
    struct race *race = actor->stage->backstage->race;
    if (!race || race->seen.waited > 0 || !same_context(actor, race->waiter))
        return;
    race->seen.at_wait = stall_pending(race->slow) ? STALL_RUNNING : STALL_OVER;
    race->seen.waited = now() - race->started;
}

static void conclude(struct race *race, struct race_runs *runs)
{
    if (runs->races == RACE_LIMIT)
        suite_error("a script may have at most %d races", RACE_LIMIT);
    race->seen.race = runs->races++;
    enum race_finding finding = judge_race(&runs->history, &race->seen);
    const struct seat *seat = race->waiter->seat;
    if (finding == RACE_OVERTAKEN)
        fail_case("%s did not wait: it finished %.1f ms ahead of the %s's stall, a lead that grew "
                  "from %.1f ms as the stall was doubled %u times",
                  worker_title(seat->worker, seat->context), race->seen.lead * 1e3,
                  race->slow->seat->role, runs->history.first_lead * 1e3, runs->history.leads - 1);
    if (finding != RACE_HELD)
        runs->doubt = race_doubt(finding);
}

void expect_ordered(struct actor *waiter, struct memory *memory)
{
    struct backstage *backstage = waiter->stage->backstage;
    struct race *race = backstage->race;
    if (!race || race->seen.waited == 0)
        suite_error("the script expects an order, but started no race or made no wait");
    backstage->race = NULL;

    struct race_observation *seen = &race->seen;
    seen->reads_stalled_write = memory != race->private;
    start_reading(waiter, memory);
    seen->pending_after_submission = stall_pending(race->slow);
    check_reading(waiter, memory);
    join(waiter);
    seen->finished = now() - race->started;
    seen->pending_at_finish = await_stall(race->slow);
    seen->lead = now() - race->started - seen->finished;

    conclude(race, backstage->runs);
}

void expect_held_back(struct actor *waiter)
{
    struct race *race = waiter->stage->backstage->race;
    expect_ordered(waiter, race ? race->private : NULL);
}

bool needs_longer_stall(struct race_runs *runs)
{
    const char *doubt = runs->doubt;
    if (runs->history.blocks >= BLOCKS_TO_GIVE_UP)
        inconclusive("%s", race_doubt(RACE_SIGNAL_BLOCKED));
    if (doubt && runs->doublings == MOST_DOUBLINGS)
        inconclusive("%s, even with a stall of %.0f ms", doubt, stall_length(runs) * 1e3);
    runs->doublings++;
    runs->races = 0;
    runs->doubt = NULL;
    return doubt != NULL;
}
