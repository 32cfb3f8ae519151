/* Verbs for semaphores, timelines and fences. A timeline's value of 0 leaves it to the model. */
#pragma once

#include "orchestrator/script/verbs/memory.h"

/* One object in one context. */
struct sync {
    struct process *owner;
    name_id name;
    struct sync_spec spec;
};

/* The case's kind of object and handle; a binary semaphore in a case about memory. */
struct sync_spec sync_spec_of(struct builder *b);
struct sync *create_sync(struct process *process, struct sync_spec spec);
struct sync *create_exportable(struct process *process);
struct handle *export_sync(struct sync *sync);
/* Imports into a new object. */
struct sync *import_sync(struct process *process, struct handle *handle);
struct sync *import_sync_as(struct process *process, struct handle *handle, struct sync_spec spec);
void import_into(struct sync *sync, struct handle *handle);
void import_temporarily(struct sync *sync, struct handle *handle);
/* Does not wait: OpenCL may release a semaphore that is in use, Vulkan must finish first. */
void destroy_sync(struct sync *sync);

/* On the queue of `process`, which is in the object's context. */
void signal_sync(struct process *process, struct sync *sync, uint64_t value);
void wait_sync(struct process *process, struct sync *sync, uint64_t value);
/* Signals behind a stall, which the signal's event must not overtake. */
void race_signal_event(struct sync *sync);

void host_signal(struct sync *timeline, uint64_t value);
void host_wait(struct sync *sync, uint64_t value);
/* On the host, with one value for all timelines. Exactly one of them has a signal. */
void wait_any(struct sync *const *syncs, size_t count, uint64_t value);
/* A wait on the host that must end at once, or time out, as the model says. */
void try_wait(struct sync *sync, uint64_t value, double seconds);
/* Checks an OpenCL semaphore's payload, a timeline's counter, or a fence's status. */
void expect_state(struct sync *sync);
void reset_fence(struct sync *fence);

/*
 * A one-way signal between two processes, good for many rounds, whatever its kind and handle type:
 * a sync_fd is exported and imported each round, a timeline counts up, a fence is reset.
 */
struct link {
    struct sync *near, *far; /* the signaller's and the waiter's */
    struct sync *original;   /* the exporter's, which may be one of those */
    struct handle *in_flight;
    bool used;
    bool reimports; /* each sync_fd goes into the same object, once that is idle */
};

struct link *share_link(struct process *signaller, struct process *waiter);
struct link *share_link_as(struct process *signaller, struct process *waiter,
                           struct sync_spec spec);
/* From the producer to the consumer. */
struct link *share_semaphore(struct builder *b);
/* Of two objects that the scenario has shared by itself. */
struct link *link_of(struct sync *near, struct sync *far);
/* The same opaque_fd payload, signalled by the former waiter. */
struct link *reversed(const struct link *link);
/* Once both sides have finished. */
void destroy_link(struct link *link);

void signal_link(struct process *process, struct link *link);
void wait_link(struct process *process, struct link *link);
/* One command for them all. */
void signal_links(struct process *process, struct link *const *links, size_t count);
void wait_links(struct process *process, struct link *const *links, size_t count);

/* Release and signal; wait and acquire. Without a link the host waits for the giver instead. */
void hand_over(struct process *process, struct memory *memory, struct link *link);
void take_over(struct process *process, struct memory *memory, struct link *link);
