/* One small request to one worker. Plain data, so that scripts can be logged and replayed. */
#pragma once

#include <stddef.h>

#include "shared/steps/memory_spec.h"
#include "shared/steps/sync_spec.h"

enum op {
    OP_OPEN,         /* start the driver and build the kernels */
    OP_RESET,        /* wait for the device and destroy every object */
    OP_FINISH,       /* wait for the device */
    OP_FINISH_QUEUE, /* wait for the step's queue alone */
    OP_FOLLOW,       /* order the queue's next command after queue `value`, by an event */
    OP_DESTROY,      /* objects */
    OP_IDENTIFY,     /* answers the identity_part in `value` */

    OP_STALL,       /* stall */
    OP_POLL_STALL,  /* answers whether the latest stall is pending */
    OP_AWAIT_STALL, /* answers the same, after waiting for its end */

    OP_SEND,          /* handle, to the mailbox that comes with the request */
    OP_RECEIVE,       /* handle */
    OP_DUPLICATE,     /* object, handle: the handle is a dup of that other handle */
    OP_MAKE_HANDLE,   /* handle; `value` is a made_handle */
    OP_POLL_HANDLE,   /* handle; answers whether it is ready within `value` nanoseconds */
    OP_HANDLE_FLAGS,  /* handle; answers its descriptor flags, or -1 for sync_fd -1 */
    OP_HANDLE_NUMBER, /* handle; answers its descriptor */
    OP_HANDLE_FILE,   /* handle; answers a value that stands for its file, or 0 if it is closed */
    OP_HANDLE_SIZE,   /* handle; answers what lseek gives for its end */
    OP_RENUMBER,      /* handle: move it to number `value`, or the next that is free */
    OP_PLANT_FILE,    /* handle: a new file; answers whether it got the number `value` */
    OP_COUNT_FDS,     /* answers how many descriptors are open */

    OP_QUERY_IMAGE,    /* memory; `value` if Vulkan imports it too; answers its routes, or 0 */
    OP_QUERY_TYPES,    /* memory; answers a BIT() for each memory type that it may have */
    OP_HEAP_USAGE,     /* answers the bytes that the process uses, over all heaps */
    OP_CREATE_PRIVATE, /* object, memory */
    OP_CREATE_MEMORY,  /* object, memory */
    OP_CREATE_PART,    /* objects: the part and the whole; memory; `value` is its origin */
    OP_EXPORT_MEMORY,  /* object, handle */
    OP_IMPORT_MEMORY,  /* object, handle, memory; `value` is an import_duty; answers if it worked */
    OP_ACQUIRE,        /* objects */
    OP_RELEASE,        /* objects */
    OP_WRITE,          /* object, access */
    OP_TRANSFORM,      /* object, access */
    OP_READ,           /* object, access: start reading into the staging area */
    OP_CHECK,          /* object, access: wait for the read, and compare */

    OP_CREATE_SYNC,    /* object, sync */
    OP_EXPORT_SYNC,    /* object, handle */
    OP_IMPORT_SYNC,    /* object, handle, sync; into the object, if it exists; `value` is a duty */
    OP_SIGNAL,         /* objects; `value` for timelines */
    OP_AWAITED_SIGNAL, /* object; answers the ns that its event took, or 0 after the stall */
    OP_WAIT,           /* objects; `value` for timelines */
    OP_HOST_SIGNAL,    /* object, value */
    OP_HOST_WAIT,      /* object, value, timeout; answers whether it was satisfied */
    OP_QUERY_SYNC,     /* object; answers the payload, the counter or whether it is signalled */
    OP_RESET_FENCE,    /* object */

    OP_LAP,          /* answers the nanoseconds since the worker's previous OP_LAP */
    OP_MAKE_STREAM,  /* handle, object: the sending and the receiving end of a socket */
    OP_SEND_DATA,    /* handle, access: wait for the read, and send what was read */
    OP_RECEIVE_DATA, /* handle, object, access: receive, compare and upload */

    OP_COUNT,
};

enum import_duty {
    MUST_ACCEPT,
    MAY_REFUSE,
    MUST_REFUSE
};

/* A UUID takes two answers, the high half first. */
enum identity_part {
    DEVICE_UUID = 0,
    DRIVER_UUID = 2,
    PCI_ADDRESS = 4, /* 0 if the device gives none */
};

enum made_handle {
    ALREADY_SIGNALLED,
    NOT_A_HANDLE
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
    uint32_t links;
    uint32_t spins;
    bool unwatched; /* it goes out with the commands after it, and its end cannot be polled */
};

struct step {
    enum op op;
    uint32_t context;
    enum queue queue;
    uint32_t count;
    object_id objects[STEP_OBJECTS];
    object_id handle;
    uint64_t value;
    union {
        uint64_t timeout; /* nanoseconds */
        struct stall stall;
        struct memory_spec memory;
        struct sync_spec sync;
        struct access access;
    };
};

/* A few words, such as "write 3" or "wait #2". Empty for a step that is only bookkeeping. */
void step_describe(const struct step *step, char *text, size_t size);
const char *op_name(enum op op);
const char *route_name(enum route route);
