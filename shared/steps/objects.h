/* A worker's state between steps: its device, and the objects and handles the script has made. */
#pragma once

#include "ipc/protocol.h"
#include "shared/catalogue/check.h"

struct worker_state {
    unsigned device_index;
    bool validate;
    bool runs_exit_handlers;
    struct progress *progress;
};
extern struct worker_state this_worker;

/* Before any call that may load the API's driver. The lane counts each once. */
void note_driver_start(enum api api);

/* Beside the objects, a worker holds handles under the same ids. */
enum {
    HANDLES = 1 << OBJECT_KIND_COUNT
};

/*
 * Makes a zeroed object as the step's first. Fill it in afterwards, so that `destroy` also cleans
 * up after a step that ends half way.
 */
void *object_create(const struct step *step, enum object_kind kind, size_t size,
                    void (*destroy)(void *));
bool object_exists(const struct step *step, object_id id);
/* It is a suite error if the object is missing, or not one of the set of `kinds`. */
void *object_get(const struct step *step, object_id id, unsigned kinds)
    __attribute__((returns_nonnull));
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

struct memory_description {
    struct memory_spec spec;
    struct memory_layout layout;
};

/* Host memory that holds what the latest read gave, until the next. Empty before the first. */
struct readout {
    char *bytes;
    uint64_t size;
};

/* Fills `bytes` with as many as the step's access has. */
typedef void byte_source(const struct step *step, char *bytes);
