/*
 * The order oracle. A race stalls one actor and shows, with a control, that the other would
 * overtake it but for its wait:
 *
 *     start_race(producer, consumer);
 *     ...the producer writes and signals, the consumer waits...
 *     expect_ordered(consumer, frame);
 *
 * Until a run proves something, the whole script runs again with a longer stall.
 */
#pragma once

#include "orchestrator/stage/memory.h"
#include "shared/race/judge.h"

/* Carried from one run of a script to the next. */
struct race_runs {
    unsigned doublings;
    const char *doubt; /* why the latest run proved nothing, or NULL */
    unsigned races;    /* judged so far in this run */
    struct race_history history;
};

void start_race(struct actor *slow, struct actor *waiter);
/* Reads and checks `memory`, and expects that to end only after the stall. */
void expect_ordered(struct actor *waiter, struct memory *memory);
/* The same without shared memory: a command on private memory ends only after the stall. */
void expect_held_back(struct actor *waiter);

/* Verbs call this before an actor waits. */
void note_wait(struct actor *actor);
/* After a run of the script. Ends the case as inconclusive at the longest stall. */
bool needs_longer_stall(struct race_runs *runs);
