/*
 * What the checking layers tell the judge of `handoff check`. It names no API: the layers turn
 * calls into these events. The layout is the same for 32-bit and 64-bit processes.
 */
#pragma once

#include <stdint.h>

/* Names the judge's socket, in the abstract namespace. Without it the layers say nothing. */
#define CHECK_VARIABLE "HANDOFF_CHECK"
/* If this is set, a process gets past no host wait, destruction or exit ahead of the judge. */
#define CHECK_LOCKSTEP_VARIABLE "HANDOFF_CHECK_LOCKSTEP"
/* If this is 0, the process gets no lines of misuse. */
#define STRICT_VARIABLE "HANDOFF_REFERENCE_STRICT"
#define CHECK_LIBRARY "libhandoff_check.so"

/* Change the first with any layout here: the judge hangs up on a type that it does not know. */
enum check_message {
    CHECK_RING = 0x43480200, /* with a sealed memfd that holds the process's struct event_ring */
    CHECK_ATTACHED,          /* one event, and then what it says is attached */
    CHECK_CATCH_UP,          /* no event; echoed once all that was sent before it has been judged */
};

/* Ids are a process's own. Every object, queue and command of it has a different one. */
enum event_kind {
    EVENT_HELLO,   /* attached: the program's name. In lockstep, with its standard error. */
    EVENT_API,     /* attached: the name of an API that it uses */
    EVENT_EXIT,    /* it ends by its own will */
    EVENT_SITE,    /* defines `site`. Attached: a call, then a line for each frame. */
    EVENT_UNSEEN,  /* attached: something that it uses and the layers cannot follow */
    EVENT_MISTAKE, /* `flags` is an enum descriptor_mistake, `value` the site of the earlier call */

    EVENT_CREATE, /* attached: struct description. A semaphore or fence starts at `value`. */
    EVENT_IMPORT, /* attached: struct description. With the descriptor, before the driver has it. */
    EVENT_ACCEPTED, /* the driver took that import */
    EVENT_EXPORT,   /* `flags` is an enum shared_by. With the descriptor. */
    EVENT_NAME,     /* attached: the debug name */
    EVENT_IMAGE,    /* `resource` is at `begin` in `object`. Attached: struct image_description. */
    EVENT_RESET,    /* of a fence */
    EVENT_DESTROY,  /* of an object or a queue */

    /* Starts command `resource` on queue `object` of party `value`. Either id may be 0. */
    EVENT_COMMAND,
    EVENT_AFTER,   /* it follows command `object` */
    EVENT_WAIT,    /* holds back the stages `after`. `value` matters to a timeline. */
    EVENT_SIGNAL,  /* follows the stages `before` */
    EVENT_BARRIER, /* orders the stages `before` ahead of the stages `after` */
    EVENT_USE, /* of bytes `begin` to `end` of `object`, through `resource`, in stages `after` */
    EVENT_ACQUIRE, /* likewise, and between stages as a barrier is */
    EVENT_RELEASE,
    EVENT_SUBMIT, /* ends the command */

    EVENT_OPEN,   /* the host lets held command `object` complete */
    EVENT_RETURN, /* the host's wait `object` has ended; `value` says whether it was satisfied */
    EVENT_SPEAK, /* the host writes to something; `value` says whether handles have gone that way */
};

enum command_flag {
    COMMAND_PIPELINED = 1 << 0,    /* only barriers and waits order its queue's work */
    COMMAND_OUT_OF_ORDER = 1 << 1, /* only events and barrier commands do */
    COMMAND_AFTER_ALL = 1 << 2,    /* follows all of its queue or, without one, of its party */
    COMMAND_BEFORE_ALL = 1 << 3,   /* all later commands of its queue follow it */
    COMMAND_HELD = 1 << 4,         /* until EVENT_OPEN */
    COMMAND_HOST_WAIT = 1 << 5,    /* takes no place in its queue, and lasts until EVENT_RETURN */
    COMMAND_ANY = 1 << 6,          /* one of its waits is enough */
    COMMAND_POLL = 1 << 7,         /* a host wait that has failed already, and may be tried again */
};

enum step_flag {
    WAIT_LOOKS = 1 << 0,          /* leaves the signal for another wait */
    WAIT_FOLLOWS_SIGNAL = 1 << 1, /* a binary signal must have been submitted already */
    WAIT_EXPORTS = 1 << 2,        /* it is the export of a sync file */
    SIGNAL_IS_AWAITED = 1 << 0,   /* a host may wait for it unseen, and so is taken to */
    IMPORT_IF_KNOWN = 1 << 0,     /* it may be no handle at all */
    USE_TRANSITION = 1 << 0,      /* happens between stages, as a barrier does */
    USE_DISCARDS = 1 << 1,        /* needs no earlier contents, and so no acquire */
    USE_READ_ONLY = 1 << 2,       /* kernels can only read the object */
    USE_READS = 1 << 3,           /* this use only reads */
};

/* Masks come with the logically earlier or later stages added. An API with no stages has only
 * the first. */
enum {
    STAGE_FIRST = 1 << 0,
    STAGE_LAST = 1 << 1,
    STAGE_COUNT = 18,
    EVERY_STAGE = (1 << STAGE_COUNT) - 1,
};

enum descriptor_mistake {
    CLOSED_AFTER_IMPORT,
    USED_AFTER_IMPORT,
    CLOSED_TWICE,
    NEVER_CLOSED,
    DESCRIPTOR_MISTAKE_COUNT,
};

struct event {
    uint32_t kind, flags;
    uint32_t site;
    uint32_t before, after;
    _Alignas(8) uint64_t object;
    uint64_t resource, value;
    uint64_t begin, end;
    double time; /* when a command's call began, or when a wait's returned */
};

struct sent_event {
    _Alignas(8) double sent; /* orders it among those of every process, by ring or by socket */
    struct event event;
};

struct event_message {
    struct sent_event first;
    char attachment[8192];
};

enum {
    RING_SLOTS = 1 << 12
};

/* Events with no attachment go this way, and cost no system call. The counts wrap. */
struct event_ring {
    _Alignas(64) _Atomic uint32_t written;
    _Alignas(64) _Atomic uint32_t read;
    _Alignas(64) struct sent_event slots[RING_SLOTS];
};

enum shared_kind {
    SHARED_MEMORY,
    SHARED_BINARY,
    SHARED_TIMELINE,
    SHARED_FENCE,
    SHARED_RESOURCE, /* a buffer or an image, which lies in memory */
    SHARED_KIND_COUNT,
};

enum shared_by {
    BY_OPAQUE_FD,
    BY_DMA_BUF,
    BY_SYNC_FD,
    SHARED_BY_COUNT,
};

enum {
    MOST_IDENTITIES = 8
};

struct description {
    uint32_t kind, handle_type;
    uint32_t exact; /* an opaque fd's importer must repeat the next three, if both sides say so */
    uint32_t dedicated, memory_type;
    _Alignas(8) uint64_t size;
    char label[48];          /* its type and handle */
    uint64_t identity_count; /* 0 if unknown */
    struct identity {
        uint8_t device[16], driver[16];
    } identities[MOST_IDENTITIES];
};

/* A field that is 0 is unknown, and is not compared. */
struct image_description {
    uint32_t width, height, depth, layers, pixel_size, row_pitch;
    uint32_t
        may_be_part; /* it gives its own pitches, and so may leave out the last columns and rows */
    /* An opaque fd's importer must repeat these too. Those that can be 0 have 1 added. */
    uint32_t format, levels, samples, tiling, usage, flags;
};
