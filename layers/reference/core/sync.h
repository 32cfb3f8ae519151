/* The payload of a semaphore or a fence, which processes share through an opaque fd or copy through
 * a sync fd. Every function is thread-safe, and no lock is shared between processes.
 *
 * Signals and waits meet at numbered *points*. On a timeline a point is the counter's value. On the
 * other kinds, the n-th signal submitted and the n-th wait submitted both get point n:
 *
 *                      on submission                  on execution
 *     binary signal    p = sync_claim_signal(s)       sync_signal(s, p)
 *     binary wait      p = sync_claim_wait(s)         sync_watch(s, p, ...)
 *     fence signal     p = sync_claim_signal(s)       sync_signal(s, p)
 *     fence wait                                      sync_wait() for sync_next_wait(s)
 *     timeline                                        sync_signal(s, value), sync_watch(s, value)
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sync;

enum sync_kind {
    SYNC_BINARY,
    SYNC_TIMELINE,
    SYNC_FENCE,
};

/* `initial` is a timeline's value; the other kinds start signaled if it is not 0. Only a
 * `shareable` payload costs a descriptor and works with sync_export(). NULL on failure. */
struct sync *sync_create(enum sync_kind kind, uint64_t initial, bool shareable);

struct sync *sync_ref(struct sync *sync);
void sync_unref(struct sync *sync); /* takes NULL */

/* Imports give NULL for a descriptor of the wrong sort. They never close `fd`: the caller does that
 * once the whole import has succeeded. */
struct sync *sync_import(enum sync_kind kind, int fd);

/* A private payload with one signal submitted, which executes when `fd` is readable; -1 stands for
 * a signal that has executed. */
struct sync *sync_import_file(enum sync_kind kind, int fd);

/* A new close-on-exec opaque fd, or -1. */
int sync_export(const struct sync *sync);

/* Claims a wait, which unsignals a semaphore or a fence, and gives a new close-on-exec descriptor
 * that is readable from the moment the matching signal executes. With no signal submitted, *fd is
 * -1. */
bool sync_export_file(struct sync *sync, int *fd);

uint64_t sync_claim_signal(struct sync *sync);
uint64_t sync_claim_wait(struct sync *sync);

/* The point that sync_claim_wait() would give. */
uint64_t sync_next_wait(const struct sync *sync);

/* Runs no callback itself. */
void sync_signal(struct sync *sync, uint64_t point);

/* Unsignals a fence. */
void sync_reset(struct sync *sync);

bool sync_reached(struct sync *sync, uint64_t point);

/* A timeline's counter; otherwise 1 if signaled and 0 if not. */
uint64_t sync_value(struct sync *sync);

/* Calls `reached(data)` once: before returning if the point has been reached, and otherwise from
 * the payload's waiter thread, which keeps the payload alive and ends when it has nothing to watch.
 * No lock is held during the call. False if resources ran out. */
bool sync_watch(struct sync *sync, uint64_t point, void (*reached)(void *), void *data);

/* Cancels the watches that have this `data`, waiting for a callback under way to return. True if
 * one was cancelled. Not to be called from such a callback. */
bool sync_unwatch(struct sync *sync, const void *data);

struct sync_point {
    struct sync *sync;
    uint64_t point;
};

enum sync_outcome {
    SYNC_REACHED,
    SYNC_TIMED_OUT,
    SYNC_FAILED,
};

/* Blocks until all of the points are reached, or `any` one of them. */
enum sync_outcome sync_wait(const struct sync_point *points, size_t count, bool any,
                            uint64_t timeout_ns);
