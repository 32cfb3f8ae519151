/* Verbs for exported descriptors. Importing or closing one uses it up. */
#pragma once

#include "orchestrator/stage/stage.h"

struct handle {
    struct actor *holder;
    object_id id;
    enum handle_type type;
};

/* Takes `step`, which makes a descriptor. */
struct handle *new_handle(struct actor *actor, enum handle_type type, struct step step);
/* Brings the handle to the actor, and takes `step`, which imports it. */
void spend_handle(struct actor *actor, struct handle *handle, struct step step);
/* The same for an import that must be refused. Fails if the descriptor is then another file. */
void offer_handle(struct actor *actor, struct handle *handle, struct step step);

/* Sends it straight to the other worker. The sender closes its copy. */
void pass_handle(struct handle *handle, struct actor *to);
/* A dup of it. */
struct handle *copy_handle(const struct handle *handle);
/* Replaces it with a dup of itself. */
void duplicate_handle(struct handle *handle);
void close_handle(struct handle *handle);

/* The sync_fd -1. */
struct handle *signalled_sync_fd(struct actor *actor);
/* An open descriptor that no driver made. */
struct handle *bogus_handle(struct actor *actor, enum handle_type type);
/* Whether poll() finds a sync_fd ready in time. */
bool becomes_ready(struct handle *handle, double seconds);
/* Its descriptor flags, or -1 for the sync_fd -1. */
int handle_flags(struct handle *handle);

/*
 * Runs many whole cycles, and fails if either side's open descriptors keep growing after a
 * warm-up. A cycle must destroy what it makes.
 */
void expect_no_descriptor_leak(struct stage *stage, unsigned cycles,
                               void (*cycle)(struct stage *, void *), void *argument);
