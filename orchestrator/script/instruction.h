/*
 * One line of a script, as typed data. It names processes and objects, and holds no expected value
 * and no calibrated count: the model supplies the first, and the interpreter the second.
 */
#pragma once

#include "ipc/step.h"
#include "shared/util.h"

enum verb {
#define PRIMITIVE(id, ...) DO_##id,
#define COMPOUND PRIMITIVE
#define BLOCK PRIMITIVE
#include "orchestrator/script/instructions.def"
#undef PRIMITIVE
#undef COMPOUND
#undef BLOCK
    VERB_COUNT
};

/* The limits of the format. docs/scripts.md states them. */
enum {
    PROCESS_LIMIT = 8,
    NAME_LIMIT = 1000,
    LONGEST_NAME = 31,
    DEEPEST_BLOCK = 4,
    MOST_INSTRUCTIONS = 100000,
    MOST_EXECUTED = 2000000,
    LONGEST_DELAY = 1000000000, /* nanoseconds */
};
#define LARGEST_BUFFER GiB(16)

/* Both count from 1; 0 is none. An object's name is also its id in steps. */
typedef uint8_t process_id;
typedef object_id name_id;

/* Objects that the interpreter and the compound instructions make, and no script can name. */
enum {
    PASSING_HANDLE = NAME_LIMIT + 1,
    CONTROL_BUFFER,
    REFUSED_OBJECT,
    PLANTED_FILE,
    STREAM_INLET,
    STREAM_OUTLET,
    ID_COUNT
};

/* One queue of one process. */
struct party {
    process_id process;
    uint8_t queue;
};

/* A value of an enum that may be left out. */
struct choice {
    bool made;
    uint8_t value;
};

enum ability {
    ABILITY_IMPORT,
    ABILITY_EXPORT,
    ABILITY_REIMPORT,
    ABILITY_ASSUME_LINEAR,
    ABILITY_REEXPORT,
    ABILITY_COUNT
};

/* What is wrong with an import that OpenCL must refuse. */
enum flaw {
    FLAW_FLAGS,
    FLAW_SIZE,
    FLAW_WIDTH,
    FLAW_TYPE,
    FLAW_COUNT
};

/* How a process exits. */
enum leaving {
    AS_A_WORKER,        /* past its drivers' exit handlers */
    AFTER_TEARDOWN,     /* of every object, the context or device, and the instance */
    WITH_OBJECTS_ALIVE, /* where a crash or hang is only a warning */
    LEAVING_COUNT
};

/* fields.def says which word of the text sets each member. The rest stay zero. */
struct instruction {
    enum verb verb;
    uint32_t line; /* in its file, or 0 */
    struct party who, other, between[2];

    uint8_t count;
    name_id names[STEP_OBJECTS];
    uint64_t values[STEP_OBJECTS]; /* of timelines; 0 leaves it to the model */
    name_id target;

    enum api api;
    struct habits habits;
    enum route route;
    struct stroke stroke;
    enum ability ability;
    enum flaw flaw;
    enum leaving leaving;
    struct choice side, kind, exports;
    bool guards, temporary, on_host;
    uint64_t number, offset, nanoseconds;
    struct memory_spec memory; /* also the handle type and device list of other objects */
};

static inline struct choice chosen(unsigned value)
{
    return (struct choice){true, (uint8_t)value};
}

extern const char *const ability_names[ABILITY_COUNT];
extern const char *const queue_names[QUEUE_COUNT];

const char *verb_word(enum verb verb);
/* Whether the lines after it, up to `end`, belong to it. */
bool opens_block(enum verb verb);
