/*
 * The protocol starts with a greeting from each side, at the start of the memory that they share.
 * There it outlasts a worker that dies at once. Its layout is the same in every version.
 */
#pragma once

#include "ipc/wire.h"

/* Raise it when a field changes its place or its meaning. */
enum {
    PROTOCOL_VERSION = 3
};

struct greeting {
    uint32_t magic;
    uint32_t version;
    uint32_t tables; /* a hash of the steps, APIs and handle types, so a new row needs no version */
};

struct greetings {
    struct greeting worker, lane;
};
WIRE_SIZE(struct greetings, 24);

struct greeting our_greeting(void);
/* Whether the other side has greeted at all, in any version. */
bool is_greeting(const struct greeting *theirs);
/* NULL if the other side speaks our protocol, or else words such as "speaks protocol 2, not 1". */
const char *greeting_mismatch(const struct greeting *theirs);
