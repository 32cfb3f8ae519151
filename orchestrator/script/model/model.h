/*
 * The model: from a state and an instruction to the next state, or to a refusal. It knows what
 * memory holds, who owns it, the state of each semaphore and what is ordered after what, and so
 * supplies every expectation. It calls nothing, and its state is plain data.
 */
#pragma once

#include <setjmp.h>

#include "orchestrator/ends/end.h"
#include "orchestrator/script/script.h"
#include "shared/catalogue/cause.h"

enum {
    STREAM_COUNT = (PROCESS_LIMIT + 1) * QUEUE_COUNT,
    PAYLOAD_LIMIT = 1024,
    KEPT_SIGNALS = 8,
    UNMET_WAIT_LIMIT = 8,
};

/* For each queue, how many of its commands are known to come before. */
struct clock {
    uint32_t ticks[STREAM_COUNT];
};

/* One command. Tick 0 comes before everything. */
struct stamp {
    uint32_t stream, tick;
};

/* A stretch of memory that holds one pattern. */
struct region {
    uint64_t offset, size;
    bool guard; /* keeps its poison */
    struct expectation content;
    unsigned race; /* the content depends on a write that followed this race's stall; or 0 */
};

struct contents {
    struct region regions[3];
    size_t region_count;
    unsigned writers;   /* a BIT() for each API whose writes still show */
    process_id changer; /* by the latest write or transform */
    enum route route;   /* of the latest write */
};

/* Storage, which several objects and handles may name. */
struct memory_payload {
    unsigned users;
    struct memory_spec spec;
    bool shared;
    bool lodges; /* in the allocation of another */
    process_id exporter;
    unsigned importers; /* of an image: a BIT() for each process that was asked about it */
    uint64_t seed;
    uint32_t generation;
    struct contents contents;
    bool unread;         /* nothing has read all of its latest write */
    struct party holder; /* that has acquired it, with the queue of its latest use */
    name_id held_as;
    struct stamp latest;   /* use or release */
    struct clock attached; /* what the sync files in its dma_buf wait for */
};

struct signal {
    uint64_t value;
    struct clock done;
};

struct sync_payload {
    unsigned users;
    bool signalled; /* binary: a signal is submitted, and nothing has consumed it */
    bool copied;    /* from a sync_fd */
    bool seen_ready;
    struct signal signals[KEPT_SIGNALS]; /* latest first; a binary one keeps one */
    uint64_t forgotten;                  /* the greatest value that has left `signals` */
    uint64_t reached;                    /* a value that the host knows it to have reached */
    struct clock consumed;               /* by the latest wait or export */
    const char *change;                  /* the latest, as in "the producer's signal"; or NULL */
    process_id changer;
    struct stamp listed; /* the latest command that signalled it along with others */
};

enum sort {
    SORT_ABSENT,
    SORT_MEMORY,
    SORT_SYNC,
    SORT_HANDLE,
};

/* What one name means in one process. Payloads count from 1. */
struct object {
    enum sort sort;
    enum object_kind kind; /* of a handle: what it was exported from */
    enum handle_type handle;
    uint16_t payload, temporary;
    bool exportable;
    process_id origin; /* of a handle: its exporter, or 0 if that is no driver */
    bool fresh;        /* a handle that is as the driver exported it */
    const char *fate;  /* of an absent one: how it went, or NULL if it never was */
    name_id whole;     /* of a part */
    uint64_t offset, size;
    uint32_t used[QUEUE_COUNT]; /* the tick of its latest use in each queue */
    uint32_t awaited;           /* the tick of the main queue's latest wait for it */
    uint32_t birth;
};

/* How far the test of a descriptor's number has come. */
enum number_watch {
    NUMBER_UNWATCHED,
    NUMBER_NOTED,
    NUMBER_IMPORTED,
    NUMBER_FREED,
    NUMBER_TAKEN,
};

struct model_process {
    enum api api;
    enum side side;
    struct habits habits;
    process_id host; /* itself, unless it is a second context */
    bool used, gone, has_second_context, lost_stdin, noted_usage;
    bool runs_exit_handlers;
    bool needs_driver; /* it has had an object, and not only handles */
    struct clock queues[QUEUE_COUNT];
    struct clock followed[QUEUE_COUNT]; /* what each queue's next command also comes after */
    bool following[QUEUE_COUNT];        /* whether that command has an event to wait for */
    struct stamp latest_write, latest_stall;
    uint64_t stalled; /* nanoseconds, since the host last knew its stalls to be over */

    name_id reading; /* whose read has yet to be checked */
    struct contents read_contents;
    struct clock read_done;

    enum number_watch watch;
    name_id watched;
    struct object objects[ID_COUNT]; /* last, for model_clear() */
};

/* A wait for a value of a timeline that nothing has been submitted to signal. */
struct unmet_wait {
    struct stamp stamp;
    uint16_t payload;
    uint64_t value;
};

struct model_race {
    unsigned number; /* from 1 */
    bool open, on_host, waited;
    struct party slow, waiter;
    struct stamp stall;
    const char *rule; /* that holds the waiter back, once it waits */
};

/* What the interpreter needs to know of the latest instruction. */
struct expected {
    struct object object; /* that it named first, or made by an import */
    uint64_t values[STEP_OBJECTS];
    const struct contents *contents; /* to write, or to compare with */
    struct stake stake;              /* of an access */
    struct transform transform;
    bool satisfied;   /* a try-wait; or a poll, at once */
    bool finished;    /* the signal of a polled sync_fd */
    uint64_t state;   /* a query's answer */
    bool may_lag;     /* perhaps only another signal of the same list is known to be over */
    bool only_advice; /* a different answer is no failure */
    const char *change;
    process_id changer;
    bool last_chance; /* for take-number */
    bool follows_own_release;
    bool begins_wait, ends_race, reads_stalled_write;
};

typedef struct end *end_finder(enum side side, enum api api);

struct model {
    const struct script *script;
    end_finder *find_end; /* NULL to ask only whether the script is valid */
    uint64_t seed;

    struct model_process processes[PROCESS_LIMIT + 1];
    struct memory_payload memories[PAYLOAD_LIMIT + 1];
    struct sync_payload syncs[PAYLOAD_LIMIT + 1];
    size_t memory_count, sync_count; /* no payload beyond these has been used */
    struct clock host;               /* what is known to be over */
    struct clock finished;           /* and of that, by a finish */
    struct unmet_wait unmet[UNMET_WAIT_LIMIT];
    size_t unmet_count;
    struct model_race race;
    uint32_t births;

    struct expected expected;
    char unsupported[400]; /* the first thing that the ends cannot do, or "" */
    struct refusal refusal;
    jmp_buf *on_refusal;
};

/* The caller frees it. */
struct model *model_new(const struct script *script, end_finder *find_end, uint64_t seed);
/* Back to the start of the script, at a fraction of the cost of a new one. */
void model_clear(struct model *model);
/* For a primitive instruction. An invalid one jumps to `on_refusal`, and spoils the state. */
void model_apply(struct model *model, const struct instruction *instruction);
/* Refuses a script that ends with something left hanging. */
void model_conclude(struct model *model);
/* Takes back the latest instruction, an import that the driver declined. The handle is gone too. */
void model_decline_import(struct model *model, const struct instruction *import);

/* Whether a write through the object changes the region. */
bool region_is_written(const struct region *region, const struct object *object);
/* The text of a refusal's rule. */
const char *usage_text(const char *id);
