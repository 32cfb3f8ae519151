/*
 * The cast of a multi-process script. A script is sequential: each verb is a step for one actor,
 * and is submitted to the device before any later step of another actor begins. Verbs end the
 * case themselves when something goes wrong, and skip it when a capability is not advertised.
 */
#pragma once

#include "ipc/step.h"
#include "shared/catalogue/catalogue.h"
#include "shared/catalogue/check.h"

/* One queue of one context of one worker. */
struct actor {
    struct stage *stage;
    struct seat *seat; /* the context, shared with actors made by on_queue() */
    enum api api;
    struct end *end;
    enum queue queue;
    enum route reads, writes;
};

struct stage {
    const struct test_case *test;
    const void *argument; /* the variant's */
    uint64_t seed;
    struct actor *producer, *consumer;
    struct backstage *backstage;
};

/* A further process, on the producer's end. */
struct actor *add_actor(struct stage *stage, enum api api, const char *role);
/* A second context in the same process. */
struct actor *second_context(struct actor *actor, const char *role);
/* The same context, with another queue. */
struct actor *on_queue(struct actor *actor, enum queue queue);

/*
 * `ability` is "import", "export" and so on, as `handoff devices` shows them. These ask each of
 * the case's two sides that has this API, or else the end of further processes.
 */
bool offers(enum api api, enum object_kind object, enum handle_type handle, const char *ability);
void require_offer(enum api api, enum object_kind object, enum handle_type handle,
                   const char *ability);

/* Skips if the two are on ends that are not one device under one driver. */
void require_one_driver(const struct actor *one, const struct actor *other);

/*
 * Who exports an object that `producer` and `consumer` will share: the one the case's name says
 * if it is the case's own kind of object, or else the first that can. Skips unless the other
 * side, or both sides of a third exporter, can import it.
 */
struct actor *choose_exporter(struct actor *producer, struct actor *consumer,
                              enum object_kind object, enum handle_type handle);

/* Waits on the host until all the actor's queues are idle. */
void finish(struct actor *actor);
/* Makes the follower's next command wait, by an event, for what the leader has enqueued. */
void follow(struct actor *follower, struct actor *leader);

/* Lets the actor's latest steps run while the script goes on, since a driver may block in them. */
void leave_running(struct actor *actor);
/* Waits until the actor has served all its steps. Returns the answer of the last one. */
struct answer join(struct actor *actor);

/* The process ends, with its objects as they are. The actor cannot be used again. */
void exit_process(struct actor *actor);
void kill_process(struct actor *actor);

/*
 * For a probe that the specification does not let a case insist on (U-07). Whatever goes wrong in
 * it, a crash included, is only a warning, and the actor's process ends afterwards.
 */
void advisory_probe(struct actor *actor, void (*probe)(struct actor *));
