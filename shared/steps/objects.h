/* A worker's state between steps: its device, and the objects and handles the script has made. */
#pragma once

#include "shared/steps/protocol.h"

struct worker_state {
    unsigned device_index;
    bool validate;
    int64_t answer; /* a step that answers leaves it here */
    struct trail *trail;
};
extern struct worker_state this_worker;

/*
 * Makes a zeroed object under `id` in the step's context. Fill it in afterwards, so that
 * `destroy` also cleans up after a step that ends half way.
 */
void *object_create(const struct step *step, object_id id, size_t size, void (*destroy)(void *));
bool object_exists(const struct step *step, object_id id);
void *object_get(const struct step *step, object_id id) __attribute__((returns_nonnull));
void object_destroy(const struct step *step, object_id id);
void destroy_all_objects(void);

struct held_handle {
    int fd; /* -1 is the sync_fd that has already signalled */
    struct handle_note note;
};

/* Puts `fd` under the step's handle id, and takes ownership of it. */
struct held_handle *handle_hold(const struct step *step, int fd, enum handle_type type);
struct held_handle *handle_of(const struct step *step);
/* Forgets the step's handle without closing it: a successful import gave it to the driver. */
void handle_surrender(const struct step *step);
