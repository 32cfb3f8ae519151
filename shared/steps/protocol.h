/* What passes between a lane and its workers, and from worker to worker. */
#pragma once

#include "shared/check.h"
#include "shared/steps/step.h"

/* The descriptors a worker starts with. */
enum {
    CONTROL_FD = 3,
    MAILBOX_FD,
    TRAIL_FD,
    FIRST_FREE_FD
};

enum message_type {
    MESSAGE_PROBE = 1, /* with a file, which receives the devices as JSON */
    MESSAGE_STEPS,     /* up to BATCH_LIMIT steps, with a mailbox if one of them is OP_SEND */
    MESSAGE_SOLO,      /* solo_request, with the case's saved file */
    MESSAGE_REPLY,     /* reply: the answer to each of the above */
    MESSAGE_HANDLE,    /* handle_note, with the descriptor: from one worker to another's mailbox */
};

enum {
    BATCH_LIMIT = 64
};

struct solo_request {
    char name[200];
    uint64_t seed;
    bool in_fresh_process;
};

struct reply {
    int64_t answer; /* of the last step */
    struct outcome outcome;
};

struct handle_note {
    object_id id;
    enum handle_type type;
    struct memory_layout layout;
};

enum {
    PICTURE_SIDE = 64
};

/* A reduced view of an image that did not match, as RGB8. */
struct picture {
    uint32_t width, height;
    uint8_t expected[PICTURE_SIDE * PICTURE_SIDE * 3];
    uint8_t actual[PICTURE_SIDE * PICTURE_SIDE * 3];
};

/* Memory that a worker shares with its lane, which can read it even after a crash. */
struct trail {
    uint32_t step; /* index in the current batch */
    char call[CALL_TEXT_SIZE];
    struct picture picture;
};

/* Lines of a worker's log that start like this are faults of handoff itself. */
#define REFERENCE_MISUSE_PREFIX "handoff-reference: misuse: "
#define VALIDATION_PREFIX "handoff-validation: "
