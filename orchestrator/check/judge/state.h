/* What the parts of the judge share. */
#pragma once

#include <stdio.h>
#include <sys/queue.h>

#include "orchestrator/check/judge/judge.h"
#include "orchestrator/check/judge/order.h"

/* A range of memory, and something that happened to it. */
struct claim {
    enum claim_kind {
        CLAIM_HOLD,
        CLAIM_USE,
        CLAIM_RELEASE,
        CLAIM_DISCARD, /* of what another side had released, and not yet overwritten */
        CLAIM_SIGNAL,  /* a timeline's latest */
    } kind;
    struct mark *mark;
    uint64_t begin, end;
    const struct object *object; /* NULL once that is destroyed */
    uint64_t resource;
    bool read_only; /* to kernels */
    bool wrote;
    bool reported; /* as part of a mistake, so that what follows from that adds no finding */
};

struct placed_image {
    const struct process *process;
    const struct object *memory;
    uint64_t resource, offset;
    struct image_description description;
    struct deed deed;
};

/* What an export and its imports have in common: an allocation, or the state of a semaphore. */
struct payload {
    LIST_ENTRY(payload) link;
    unsigned references;
    unsigned file_count; /* how many of the references are those of known files */
    struct description description;
    struct deed origin; /* its first export */
    char name[sizeof(struct title){0}.name];
    bool exported, imported;
    bool foreign;  /* it came from something that is not followed */
    bool bereaved; /* a process that had it was killed */

    LIST_OF(struct claim) claims;
    LIST_OF(struct placed_image) images;

    LIST_OF(struct point *) signals; /* those yet to be waited for or, of a timeline, the latest */
    unsigned unmet_waits;            /* that will consume a signal */
};

/* A process's own handle. A buffer or an image has no payload. */
struct object {
    uint64_t id;
    unsigned references;
    struct process *process;
    struct payload *payload;
    struct title title;
};

struct queue {
    uint64_t id;
    LIST_ENTRY(queue) link;
    unsigned references;
    uint64_t number, party;
    struct past past;            /* of its next command */
    struct past finished;        /* out of order, of all commands so far */
    struct point *latest_signal; /* that it has waited for */
    /* The latest round of the schedule in which it had such a command left over. */
    uint64_t busy_round, barred_round;
};

struct process {
    pid_t pid;
    char program[32];
    bool uses_api, exiting, gone;
    void *sites, *objects, *queues, *events, *parties;
    struct command *arriving;
    double last_speech;
    double last_announcement; /* when it last wrote to a socket that has carried its handles */
    struct past private_past; /* what its host has awaited, and no other process can know of */
};

struct step {
    struct event event;
    struct object *object; /* NULL if it has none */
    struct point *point;   /* what it signals, or waits for once that is known */
    struct deed deed;
    bool unmet;   /* it counts in its payload's `unmet_waits` */
    bool excused; /* what it waits for is unknown, and so may have followed anything */
};

struct command {
    TAILQ_ENTRY(command) link;
    struct event opening;
    struct process *process;
    struct queue *queue; /* or NULL */
    uint64_t party;
    LIST_OF(struct step) steps;
    struct point *done;
    double returned; /* when a host's wait was satisfied, or 0 */
};

struct judge {
    struct ledger *ledger;
    bool readers_may_share;
    uint64_t counter; /* gives out sequence numbers, and those of queues and parties */
    LIST_OF(struct process *) processes;
    LIST_HEAD(, payload) payloads;
    LIST_HEAD(, queue) queues;
    LIST_HEAD(, known_file) files; /* the newest first */

    TAILQ_HEAD(, command) pending;        /* in the order of arrival */
    LIST_OF(struct command *) host_waits; /* judged, and yet to return */
    uint64_t round;
    double last_shared_signal;
};

/* objects.c */
struct site *site_of(struct process *process, uint32_t number);
struct deed deed_of(struct process *process, const char *verb, uint32_t site,
                    const struct object *object, uint64_t resource);
struct payload *payload_new(struct judge *judge, const struct description *description);
void payload_drop(struct payload *payload);
/* Takes the reference to the payload, which may be NULL. */
struct object *object_new(struct process *process, uint64_t id, const char *label,
                          struct payload *payload);
void object_drop(void *record);
/* Whether something that is not followed may be using it. */
bool has_unseen_side(const struct payload *payload);

/* handles.c. They take the descriptor, which may be -1. */
void judge_export(struct judge *judge, struct process *process, const struct event *event, int fd);
void judge_import(struct judge *judge, struct process *process, const struct event *event,
                  const struct description *description, int fd);
void forget_unused_files(struct judge *judge);
void forget_all_files(struct judge *judge);

/* agreement.c */
void compare_descriptions(struct judge *judge, const struct payload *payload,
                          enum shared_by exported_as, const struct description *imported,
                          struct deed import);
void place_image(struct judge *judge, struct payload *payload, struct placed_image image);
void remove_images(struct judge *judge, const struct process *process, uint64_t id);

/* ownership.c. `past` gains the step. */
void judge_access(struct judge *judge, const struct command *command, const struct step *step,
                  struct past *past);

/* claims.c */
void add_claim(struct payload *payload, struct claim claim);
void remove_claim(struct payload *payload, size_t index);
struct mark *mark_new(struct judge *judge, const struct command *command, const struct step *step);
void end_holds(struct payload *payload, const struct object *object, bool voluntarily);
void clear_claims(struct payload *payload);
/* Every use, acquire and release so far goes ahead of these stages. */
void follow_everything(const struct judge *judge, struct past *past, uint32_t stages);

/* signals.c. A step is submitted, then a wait is matched, and then a signal is reached. */
void start_signaled(struct payload *payload, uint64_t value);
void submit_signal(struct judge *judge, const struct command *command, struct step *step);
void submit_wait(struct judge *judge, struct step *step);
bool match_wait(struct step *step);
void withdraw_wait(struct step *step);
void reach_signal(struct judge *judge, const struct command *command, const struct step *step,
                  struct past *past);
void clear_signals(struct payload *payload);

/* commands.c */
void command_begin(struct judge *judge, struct process *process, const struct event *event);
void command_add_step(struct judge *judge, struct process *process, const struct event *event);
void command_submit(struct judge *judge, struct process *process);
void command_execute(struct judge *judge, struct command *command);
void command_free(struct command *command);
void queue_drop(void *record);
void event_drop(void *event);

/* hosts.c */
void host_awaited(struct process *process, const struct past *past, double time);
void host_spoke(struct process *process, double time);

/* schedule.c */
void schedule_run(struct judge *judge);
void schedule_open(struct judge *judge, const struct process *process, const struct event *event);
void schedule_return(struct judge *judge, const struct process *process, const struct event *event);
void schedule_abandon(struct judge *judge, const struct process *process);
