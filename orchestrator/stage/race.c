#include "orchestrator/stage/race.h"

#include <math.h>

#include "orchestrator/crew/exchange.h"
#include "orchestrator/stage/stall.h"

enum {
    MOST_DOUBLINGS = 7,
    LEADS_TO_CONVICT = 3,
    BLOCKS_TO_GIVE_UP = 5,
};

#define CONTROL_SIZE KiB(4)
static const double first_stall = 8e-3;
/* Of the waiter's delay when the stall doubles. A slow call or a busy host does not grow so. */
static const double least_growth = 1.4;

struct race {
    struct actor *slow, *waiter;
    struct memory *private;
    double length;
    double started;
    double control_seconds;
    bool control_overtook;
    double waited; /* when the waiter began its wait, or 0 */
    bool pending_at_wait;
    bool reads_shared;
};

static double stall_length(const struct race_history *history)
{
    return ldexp(first_stall, (int)history->doublings);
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
                          stall_length(backstage->history)};
    calibrate_stall(slow);
    /* A first use may compile a kernel, which would hide a missing wait. */
    run_control(race);

    race->started = now();
    slow_down(slow, race->length);
    race->control_seconds = run_control(race);
    race->control_overtook = stall_pending(slow);
    /* A signal that overtakes only the commands of its own submission must lose a race too. */
    pad_submission(slow, race->length / 2);
    backstage->race = race;
}

void note_wait(struct actor *actor)
{
    struct race *race = actor->stage->backstage->race;
    if (!race || race->waited > 0 || !same_context(actor, race->waiter))
        return;
    race->pending_at_wait = stall_pending(race->slow);
    race->waited = now();
}

/*
 * A status may arrive late, so only a lead that recurs and grows with the stall is a fault, and
 * only from a waiter that took less time than the stall was calibrated to take.
 */
static void judge_lead(const struct race *race, struct race_history *history, double finished,
                       double lead)
{
    history->doubt = "the waiter finished ahead of the stall, but by a lead that did not grow";
    if (finished - race->started >= race->length)
        return;
    if (history->leads++ == 0)
        history->first_lead = lead;
    if (history->leads < LEADS_TO_CONVICT || lead < 2 * history->first_lead)
        return;
    const struct seat *seat = race->waiter->seat;
    fail_case("%s did not wait: it finished %.1f ms ahead of the %s's stall, a lead that grew from "
              "%.1f ms as the stall was doubled %u times",
              worker_title(seat->worker, seat->context), lead * 1e3, race->slow->seat->role,
              history->first_lead * 1e3, history->leads - 1);
}

/*
 * Whether enough of the stall was left at the wait for the waiter to overtake it again. A driver
 * may block in the submission, and then only the calibration can say how much that was.
 */
static bool had_room(const struct race *race, bool pending_after_submission, double finished)
{
    double stall_end = pending_after_submission ? finished : race->started + race->length;
    return race->pending_at_wait &&
           fmin(stall_end, finished) - race->waited > 2 * race->control_seconds;
}

/* A driver may sit out the stall in its signal or export call; a longer one is no help. */
static bool slow_side_blocked(const struct race *race)
{
    return race->control_overtook && !race->pending_at_wait &&
           race->waited - race->started > race->length / 2 + race->control_seconds;
}

static void judge(const struct race *race, struct race_history *history,
                  bool pending_after_submission, double finished, double lead)
{
    if (history->races == RACE_LIMIT)
        suite_error("a script may have at most %d races", RACE_LIMIT);
    double *held_before = &history->held[history->races++];
    double held = finished - race->waited;
    bool fair = race->control_overtook && had_room(race, pending_after_submission, finished);
    bool led = lead > held / 3;
    bool grew = *held_before > 0 && held >= least_growth * *held_before;
    /* A read submitted during the stall would have found old data, had it not been held. */
    bool data_is_proof = race->reads_shared && pending_after_submission && history->leads == 0;
    history->blocks = slow_side_blocked(race) ? history->blocks + 1 : 0;
    if (led)
        judge_lead(race, history, finished, lead);
    else if (!race->control_overtook)
        history->doubt = "the control, which does not wait, could not overtake the stall";
    else if (!fair)
        history->doubt = "the stall was over by the time the wait was submitted";
    else if (!data_is_proof && !grew)
        history->doubt = "the time spent waiting did not follow the length of the stall";
    *held_before = fair && !led ? held : 0;
}

void expect_ordered(struct actor *waiter, struct memory *memory)
{
    struct backstage *backstage = waiter->stage->backstage;
    struct race_history *history = backstage->history;
    struct race *race = backstage->race;
    if (!race || race->waited == 0)
        suite_error("the script expects an order, but started no race or made no wait");
    backstage->race = NULL;

    race->reads_shared = memory != race->private;
    start_reading(waiter, memory);
    bool pending_after_submission = stall_pending(race->slow);
    check_reading(waiter, memory);
    join(waiter);
    double finished = now();
    double lead = await_stall(race->slow) ? now() - finished : 0;

    judge(race, history, pending_after_submission, finished, lead);
}

void expect_held_back(struct actor *waiter)
{
    struct race *race = waiter->stage->backstage->race;
    expect_ordered(waiter, race ? race->private : NULL);
}

bool needs_longer_stall(struct race_history *history)
{
    const char *doubt = history->doubt;
    if (doubt && history->blocks >= BLOCKS_TO_GIVE_UP)
        inconclusive("the signalling side blocks until its stall is over, so no wait can be "
                     "submitted while the signal is pending (A-16)");
    if (doubt && history->doublings == MOST_DOUBLINGS)
        inconclusive("%s, even with a stall of %.0f ms", doubt, stall_length(history) * 1e3);
    history->doublings++;
    history->races = 0;
    history->doubt = NULL;
    return doubt != NULL;
}
