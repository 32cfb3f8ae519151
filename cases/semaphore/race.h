/*
 * Shows that a wait holds back what follows it. In each lap a write is held up on the writer's
 * queue; the case puts a signal after it and a wait before the follower:
 *
 *     for (struct race race = {writer, consumer}; next_lap(&race);) {
 *         enqueue_signal(writer, ONE(semaphore));
 *         race_wait(&race, ONE(semaphore));
 *     }
 *
 * A lap counts only if the same follower, on private memory and with no wait, finished early in
 * the hold. Otherwise the hold doubles, and at its cap the case is inconclusive. Where a kernel
 * cannot overtake another queue's kernels a read is tried, if the case allows any follower, and
 * then a user event takes the place of the stall.
 *
 * A driver may instead block in every signal call until the write is done (CL-SEM-11). No valid
 * wait can then be pending. The data of a few laps is still checked, and the case is inconclusive,
 * unless all it asks is that a wait list is honoured.
 */
#pragma once

#include "cases/semaphore/semaphores.h"

enum follower {
    FOLLOW_WITH_ANY, /* a kernel, or else a read */
    FOLLOW_WITH_KERNEL,
    FOLLOW_WITH_COPY,
    FOLLOW_WITH_READ,
    FOLLOW_WITH_MAP,
    FOLLOW_WITH_WRITE,
    FOLLOW_WITH_FILL,
};

enum {
    FEW_LAPS = 12,
    MANY_LAPS = 300, /* a fault of one time in fifty escapes one run in four hundred */
};

struct race {
    const struct fixture *writer; /* an in-order queue, unless `gated` */
    const struct fixture *consumer;
    enum follower follower;
    bool follow_by_event; /* the follower lists the wait's event */
    bool gated;           /* the hold is a user event instead of device work */
    bool about_wait_list; /* a call that blocks on its wait list has honoured it */
    unsigned laps;        /* how many must count; 0 means FEW_LAPS */

    /* For the body of a lap. */
    unsigned lap; /* how many have counted, so a variation that was not seen is tried again */
    cl_event written;

    struct race_state *state;
};

/* Judges the lap that has just been set up, and starts another unless enough have counted. */
bool next_lap(struct race *race);
void race_wait(struct race *race, struct operands operands);
/* After a call that follows the wait and may block, which would hide a wait that let go. */
void discount_unless_held(struct race *race);
