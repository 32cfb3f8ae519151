/* Verbs for semaphores, timelines and fences. */
#pragma once

#include "orchestrator/stage/handle.h"
#include "orchestrator/stage/memory.h"

/* One object in one context. */
struct sync {
    struct actor *owner;
    object_id id;
    struct sync_spec spec;
};

/* The case's kind of object and handle; a binary semaphore in a case about memory. */
struct sync_spec sync_spec_of(struct stage *stage);
struct sync *create_sync(struct actor *actor, struct sync_spec spec);
struct sync *create_exportable(struct actor *actor);
struct handle *export_sync(struct sync *sync);
/* Imports into a new object. */
struct sync *import_sync(struct actor *actor, struct handle *handle);
struct sync *import_sync_as(struct actor *actor, struct handle *handle, struct sync_spec spec);
/* OpenCL is offered the handle with no semaphore type, and must leave it to the caller. */
void expect_untyped_import_refused(struct actor *actor, struct handle *handle);
void import_into(struct sync *sync, struct handle *handle);
void import_temporarily(struct sync *sync, struct handle *handle);
/* Does not wait: OpenCL may release a semaphore that is in use, Vulkan must finish first. */
void destroy_sync(struct sync *sync);

/* On the queue of `actor`, which is in the object's context. `value` is for timelines. */
void signal_sync(struct actor *actor, struct sync *sync, uint64_t value);
void wait_sync(struct actor *actor, struct sync *sync, uint64_t value);

void host_signal(struct sync *timeline, uint64_t value);
/* Whether the timeline reaches `value`, or the fence is signalled, in time. */
bool host_wait(struct sync *sync, uint64_t value, double seconds);
/* An OpenCL semaphore's payload, a timeline's counter, or whether a fence is signalled. */
uint64_t query_sync(struct sync *sync);
void reset_fence(struct sync *fence);

/*
 * A one-way signal between two actors, good for many rounds, whatever its kind and handle type:
 * a sync_fd is exported and imported each round, a timeline counts up, a fence is reset.
 */
struct link {
    struct sync *near, *far; /* the signaller's and the waiter's */
    struct sync *original;   /* the exporter's, which may be one of those */
    struct handle *in_flight;
    uint64_t rounds;
    bool reimports; /* each sync_fd goes into the same object, once that is idle */
};

struct link *share_link(struct actor *signaller, struct actor *waiter);
struct link *share_link_as(struct actor *signaller, struct actor *waiter, struct sync_spec spec);
/* From the producer to the consumer. */
struct link *share_semaphore(struct stage *stage);

/* Once both sides have finished. */
void destroy_link(struct link *link);
/* The same opaque_fd payload, signalled by the former waiter. */
struct link *reversed(const struct link *link);

void signal_link(struct actor *actor, struct link *link);
void wait_link(struct actor *actor, struct link *link);
/* One command for them all. */
void signal_links(struct actor *actor, struct link *const *links, size_t count);
void wait_links(struct actor *actor, struct link *const *links, size_t count);

/* Release and signal; wait and acquire. Without a link the host waits for the giver instead. */
void hand_over(struct actor *actor, struct memory *memory, struct link *link);
void take_over(struct actor *actor, struct memory *memory, struct link *link);
