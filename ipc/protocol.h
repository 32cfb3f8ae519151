/* What passes between a lane and its workers, and from worker to worker. */
#pragma once

#include "ipc/greeting.h"
#include "ipc/step.h"
#include "shared/catalogue/outcome.h"
#include "shared/data/image/picture.h"

/* The descriptors a worker starts with. */
enum {
    CONTROL_FD = 3,
    MAILBOX_FD,
    PROGRESS_FD,
    FIRST_FREE_FD
};

enum message_type {
    MESSAGE_PROBE = 1, /* with a file, which receives the devices as JSON */
    MESSAGE_STEPS,     /* up to BATCH_LIMIT steps, with a mailbox if one of them is OP_SEND */
    MESSAGE_CASE,      /* case_request, with the case's saved file */
    MESSAGE_REPLY,     /* reply: one for each of the above */
    MESSAGE_HANDLE,    /* handle_note, with the descriptor: from one worker to another's mailbox */
};

enum {
    BATCH_LIMIT = 64
};

/* For a single-process case. */
struct case_request {
    char name[200];
    wire_u64 seed;
    bool in_fresh_process;
};
WIRE_SIZE(struct case_request, 216);

struct reply {
    struct answer answer; /* of the last step, if the batch reached its end */
    struct outcome outcome;
    bool cut_short; /* a step ended the batch, which a warning alone does not */
};
WIRE_SIZE(struct reply, 1888);

struct handle_note {
    object_id id;
    enum handle_type type;
    struct memory_layout layout;
};
WIRE_SIZE(struct handle_note, 152);

/* Memory that a worker shares with its lane, which can read it even after a crash. */
struct progress {
    struct greetings greetings;
    uint32_t step;            /* index in the current batch */
    uint32_t started_drivers; /* BIT(api) */
    struct call_note call;
    struct picture picture;
};
WIRE_SIZE(struct progress, 25000);

/* Lines of a worker's log that start like this are faults of handoff itself. */
#define REFERENCE_MISUSE_PREFIX "handoff-reference: misuse: "
#define VALIDATION_PREFIX "handoff-validation: "
