/* One small request to one worker. Plain data, so that scripts can be logged and replayed. */
#pragma once

#include <stddef.h>

#include "ipc/answer.h"
#include "ipc/memory_spec.h"
#include "ipc/sync_spec.h"

enum op {
#define STEP(id, ...) id,
#include "ipc/steps.def"
#undef STEP
    OP_COUNT,
};

enum import_duty {
    MUST_ACCEPT,
    MAY_REFUSE,
    MUST_REFUSE,
    IMPORT_DUTY_COUNT
};

/* Vulkan has one queue, which stands for all three. */
enum queue {
    QUEUE_MAIN,
    QUEUE_SECOND,
    QUEUE_OUT_OF_ORDER,
    QUEUE_COUNT
};

enum {
    CONTEXT_COUNT = 2,
    OBJECT_LIMIT = 4096,
    STEP_OBJECTS = 8,
};

/* Objects and handles are numbered by the script, separately from any API. */
typedef uint16_t object_id;

/* A chain of short dependent dispatches: one long one would keep other processes off a GPU. */
struct stall {
    uint32_t dispatches;
    uint32_t spins;
    bool unwatched;       /* it goes out with the commands after it, and its end cannot be polled */
    wire_u64 nanoseconds; /* what it is meant to take; 0 while calibrating, which is not printed */
};

/* A handle that no driver exported. */
struct made_handle {
    enum handle_type type;
    bool bogus; /* a descriptor of /dev/null, or else the -1 that has already signalled */
};

/* Which members of a step's union it uses. */
enum argument_type {
    ARGUMENT_NONE,
    ARGUMENT_LEADER,         /* leader */
    ARGUMENT_HABITS,         /* habits */
    ARGUMENT_STALL,          /* stall */
    ARGUMENT_MADE_HANDLE,    /* made */
    ARGUMENT_FD_NUMBER,      /* fd_number */
    ARGUMENT_MEMORY,         /* memory */
    ARGUMENT_IMAGE_QUERY,    /* memory, also_imported */
    ARGUMENT_MODIFIER_QUERY, /* memory, position */
    ARGUMENT_MEMORY_EXPORT,  /* as_opaque_fd */
    ARGUMENT_PART,           /* memory, origin */
    ARGUMENT_MEMORY_IMPORT,  /* memory, and the step's duty */
    ARGUMENT_ACQUIRE,        /* follows_own_release */
    ARGUMENT_ACCESS,         /* access */
    ARGUMENT_SYNC,           /* sync */
    ARGUMENT_SYNC_IMPORT,    /* sync, and the step's duty */
    ARGUMENT_VALUES,         /* values */
    ARGUMENT_TIMED_VALUES,   /* values, timeout, any */
    ARGUMENT_TIMEOUT,        /* timeout */
};

struct step {
    enum op op;
    uint32_t context;
    enum queue queue;
    uint32_t count;
    object_id objects[STEP_OBJECTS];
    object_id handle;
    enum import_duty duty;
    union {
        enum queue leader;
        struct habits habits;
        struct stall stall;
        struct made_handle made;
        uint32_t fd_number;
        bool as_opaque_fd;        /* of memory that has two types */
        bool follows_own_release; /* which may still be pending in this queue */
        struct {
            struct memory_spec memory;
            wire_u64 origin;    /* of a part, in the whole */
            uint32_t position;  /* in the list of modifiers */
            bool also_imported; /* the API that is asked must import the image too */
        };
        struct access access;
        struct sync_spec sync;
        struct {
            wire_u64 values[STEP_OBJECTS]; /* one for each object; only a timeline's counts */
            wire_u64 timeout;              /* nanoseconds */
            bool any;                      /* one object is enough to end the wait */
        };
    };
};
WIRE_SIZE(struct step, 224);

enum object_count {
    NO_OBJECT,
    ONE_OBJECT,
    TWO_OBJECTS,
    SOME_OBJECTS, /* from one to STEP_OBJECTS */
};

/* What a transcript shows after the step's name and objects. */
enum printing {
    UNPRINTED, /* not even those: the step is only bookkeeping */
    PRINTED,
    PRINTED_WITH_HABITS,
    PRINTED_WITH_LENGTH,
    PRINTED_WITH_NUMBER,
    PRINTED_WITH_MEMORY,
    PRINTED_WITH_TYPE,
    PRINTED_WITH_ORIGIN,
    PRINTED_WITH_FLAW,
    PRINTED_WITH_CONTENT,
    PRINTED_WITH_ROUTE,
    PRINTED_WITH_KIND,
    PRINTED_WITH_VALUES,
};

/* A row of ipc/steps.def. */
struct step_kind {
    const char *name;
    enum object_count objects;
    enum argument_type argument;
    enum answer_type answer;
    enum printing printing;
};
extern const struct step_kind step_kinds[OP_COUNT];

const char *op_name(enum op op);
/* By id. An object whose name is empty goes by its number. */
typedef char object_names[OBJECT_LIMIT][32];
/* A few words, such as "wait ready"; none for mere bookkeeping. `names` may be NULL. */
void step_describe(const struct step *step, object_names names, char *text, size_t size);
/* NULL for a well-formed step, or else the field that is wrong. It may hold any bytes. */
const char *step_flaw(const struct step *step);
