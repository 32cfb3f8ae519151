/*
 * Judges one run of a race: one side stalls and then signals, and the other, the waiter, waits and
 * goes on. A control, the waiter's work with no wait, must first have overtaken the stall.
 */
#pragma once

#include <stdbool.h>

enum {
    RACE_LIMIT = 32
};

enum stall_progress {
    STALL_OVER,
    STALL_ENDING, /* not over, but too far on to hold anything back */
    STALL_RUNNING,
};

/* Times are in seconds. */
struct race_observation {
    unsigned race; /* which of the case's races, below RACE_LIMIT */
    double stall;  /* as calibrated */
    double control;
    bool control_overtook;

    double waited, finished; /* since the stall was enqueued */
    enum stall_progress at_wait;
    bool blocked_after_wait; /* another call sat out the stall before the waiter's work began */
    bool pending_after_submission; /* of the waiter's work */
    bool reads_stalled_write;      /* so it would have found old data, had it not been held */

    bool pending_at_finish;
    bool pending_is_certain; /* it is the status of a user event, or of a marker halfway */
    bool gated;              /* a user event held the signal, whose status is never late */
    double lead;             /* for how much longer the stall was pending */
};

/* Carried from one run to the next. Starts as all zero. */
struct race_history {
    unsigned leads; /* runs in which the waiter finished ahead of the stall */
    double first_lead;
    unsigned blocks; /* the most latest runs in a row in which one race's signal blocked */
    struct {
        double delay; /* of the waiter in the latest run, or 0 if that was unfair */
        unsigned blocks;
    } races[RACE_LIMIT];
};

enum race_finding {
    RACE_HELD,
    RACE_OVERTAKEN, /* the driver's fault */
    /* The rest prove nothing, and call for a longer stall. */
    RACE_CONTROL_LATE,
    RACE_SIGNAL_BLOCKED,
    RACE_WAIT_LATE,
    RACE_WAITER_BLOCKED,
    RACE_LEAD_UNCONFIRMED,
    RACE_DELAY_UNCONFIRMED,
};

enum race_finding judge_race(struct race_history *history, const struct race_observation *seen);
/* Why a finding proves nothing, or NULL for the two that do. */
const char *race_doubt(enum race_finding finding);
