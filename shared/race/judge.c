#include "shared/race/judge.h"

#include <math.h>
#include <sys/param.h>

enum {
    LEADS_TO_CONVICT = 3
};

/* Of the waiter's delay when the stall doubles. A slow call or a busy host does not grow so. */
static const double least_growth = 1.4;

/*
 * A status may arrive late, so only a lead that recurs and grows with the stall is a fault, and
 * only from a waiter that took less time than the stall was calibrated to take.
 */
static bool lead_convicts(struct race_history *history, const struct race_observation *seen)
{
    if (seen->finished >= seen->stall)
        return false;
    if (history->leads++ == 0)
        history->first_lead = seen->lead;
    return history->leads >= LEADS_TO_CONVICT && seen->lead >= 2 * history->first_lead;
}

/* A driver may sit out the stall in its signal or export call; a longer one is no help. */
static bool signal_blocked(const struct race_observation *seen)
{
    return seen->at_wait == STALL_OVER && seen->waited > seen->stall / 2 + seen->control;
}

/*
 * Whether enough of the stall was left at the wait for the waiter to overtake it again. A driver
 * may block in the submission, and then only the calibration can say how much that was.
 */
static bool had_room(const struct race_observation *seen)
{
    double end =
        seen->pending_after_submission ? seen->finished : fmin(seen->stall, seen->finished);
    return seen->at_wait == STALL_RUNNING && end - seen->waited > 2 * seen->control;
}

static enum race_finding find(struct race_history *history, const struct race_observation *seen)
{
    double delay = seen->finished - seen->waited, earlier_delay = history->races[seen->race].delay;
    /* On a busy host even the marker's status may come after the whole stall. */
    if (seen->pending_at_finish && seen->pending_is_certain)
        return seen->gated || seen->finished < seen->stall ? RACE_OVERTAKEN : RACE_LEAD_UNCONFIRMED;
    if (seen->pending_at_finish && seen->lead > delay / 3)
        return lead_convicts(history, seen) ? RACE_OVERTAKEN : RACE_LEAD_UNCONFIRMED;
    if (!seen->control_overtook)
        return RACE_CONTROL_LATE;
    if (signal_blocked(seen))
        return RACE_SIGNAL_BLOCKED;
    if (!had_room(seen))
        return RACE_WAIT_LATE;
    if (seen->blocked_after_wait)
        return RACE_WAITER_BLOCKED;

    bool data_is_proof =
        seen->reads_stalled_write && seen->pending_after_submission && history->leads == 0;
    bool grew = earlier_delay > 0 && delay >= least_growth * earlier_delay;
    return seen->pending_is_certain || data_is_proof || grew ? RACE_HELD : RACE_DELAY_UNCONFIRMED;
}

enum race_finding judge_race(struct race_history *history, const struct race_observation *seen)
{
    enum race_finding finding = find(history, seen);
    bool fair = finding == RACE_HELD || finding == RACE_DELAY_UNCONFIRMED;
    history->races[seen->race].delay = fair ? seen->finished - seen->waited : 0;
    unsigned *blocks = &history->races[seen->race].blocks;
    *blocks = finding == RACE_SIGNAL_BLOCKED ? *blocks + 1 : 0;
    history->blocks = 0;
    for (unsigned race = 0; race < RACE_LIMIT; race++)
        history->blocks = MAX(history->blocks, history->races[race].blocks);
    return finding;
}

const char *race_doubt(enum race_finding finding)
{
    static const char *const doubts[] = {
        [RACE_CONTROL_LATE] = "the control, which does not wait, could not overtake the stall",
        [RACE_SIGNAL_BLOCKED] = "the signalling side blocks until its stall is over, so no wait "
                                "can be submitted while the signal is pending (A-16)",
        [RACE_WAIT_LATE] = "the stall was over by the time the wait was submitted",
        [RACE_WAITER_BLOCKED] = "a call after the wait blocks until the signal has run, so no "
                                "command can follow a pending wait (A-16)",
        [RACE_LEAD_UNCONFIRMED] = "the waiter finished ahead of the stall, but by a lead that a "
                                  "late status would explain",
        [RACE_DELAY_UNCONFIRMED] = "the time spent waiting did not follow the length of the stall",
    };
    return doubts[finding];
}
