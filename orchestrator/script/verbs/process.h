/* Verbs for processes: who takes part, their queues, their races and their ends. */
#pragma once

#include "orchestrator/script/verbs/builder.h"

/* One queue of one context of a script's process. */
struct process {
    struct builder *builder;
    struct party party;
    enum api api;
    const struct end *end;
    enum route reads, writes;
    struct stroke stroke; /* of its writes */
};

/* A further process, on the producer's end. */
struct process *add_process(struct builder *b, enum api api, const char *name);
/* For all of the script. A process that is not Vulkan has no habits, and stays as it is. */
void give_habits(struct process *process, struct habits habits);
/* A second context in the same process. */
struct process *second_context(struct process *process, const char *name);
/* The same context, with another queue. */
struct process *on_queue(struct process *process, enum queue queue);
bool same_context(const struct process *one, const struct process *other);

/* For choosing what to say. An instruction that the end cannot do skips the case by itself. */
bool offers(const struct process *process, enum object_kind kind, enum handle_type handle,
            enum ability ability);
/* Skips the case without an ability that none of its other instructions needs. */
void require_offer(struct process *process, enum object_kind kind, enum handle_type handle,
                   enum ability ability);

/*
 * Who exports an object that `producer` and `consumer` will share: the one that the case's name
 * says if it is the case's own kind of object, or else the first that can.
 */
struct process *choose_exporter(struct process *producer, struct process *consumer,
                                enum object_kind kind, enum handle_type handle);

/* An instruction that has nothing but its subject. */
void tell(struct process *process, enum verb verb);
/* Waits on the host until all the process's queues are idle. */
void finish(struct process *process);
/* Makes the follower's next command wait, by an event, for what the leader has enqueued. */
void follow(struct process *follower, struct process *leader);

/* Enqueues about this much work. */
void slow_down(struct process *process, double seconds);
/*
 * Stalls `slow`, and shows with a control that `waiter` would overtake it but for a wait. The
 * waiter's next expect_content() or expect_held_back() must end only after the stall.
 */
void start_race(struct process *slow, struct process *waiter);
/* The same where the slow side's own wait on the host is what holds the waiter back. */
void start_race_on_host(struct process *slow, struct process *waiter);
/* Ends a race by a command on private memory. */
void expect_held_back(struct process *waiter);

/* The process cannot be used again. */
void exit_process(struct process *process, enum leaving leaving);
void kill_process(struct process *process);
