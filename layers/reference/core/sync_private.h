/* What sync.c, which keeps the state, and sync_watch.c, which waits on it, both need. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "layers/reference/core/shared_file.h"
#include "layers/reference/core/sync.h"

/* Signals can execute out of order, by up to this many. */
enum {
    SYNC_WINDOW = 256
};

struct sync_state {
    uint64_t magic;
    _Atomic uint32_t changes;        /* the futex that waiter threads sleep on */
    _Atomic uint64_t signals, waits; /* the points claimed so far */
    /* The latest point executed, by point modulo the window. A timeline uses slot 0 alone. */
    _Atomic uint64_t executed[SYNC_WINDOW];
};

struct sync {
    atomic_uint references;
    enum sync_kind kind;
    struct sync_state *state;
    struct shared_file shared; /* fd is -1 in a private payload */
    int source;                /* the imported sync fd that executes point 1, or -1 */
    int interrupt;             /* an eventfd that ends a poll of `source`, or -1 */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t callback_returned;
    TAILQ_HEAD(, watch) watches;
    struct watch *running;
    bool has_waiter;
};

/* Makes the waiter thread of every sharer look again. */
void sync_announce(struct sync *sync);
