/* All that a worker knows of an API. */
#pragma once

#include <jansson.h>

#include "cases/fixture/entry.h"
#include "shared/steps/objects.h"

/* How a step is served: by `answer` if its row in ipc/steps.def has one, or else by `act`. */
struct handler {
    void (*act)(const struct step *);
    struct answer (*answer)(const struct step *);
};

struct api_operations {
    /* Appends the API's devices to the array. */
    void (*describe_devices)(json_t *devices);
    /* NULL if the API has no single-process cases. */
    void (*run_case)(const struct single_process_run *);
    /* Submits what the steps of this context have gathered. */
    void (*flush)(const struct step *);
    struct memory_description (*describe_memory)(const struct step *);
    /* Waits for the latest read. */
    struct readout (*collect)(const struct step *);
    /* Writes to the step's buffer what `produce` puts in host memory. */
    void (*upload)(const struct step *, byte_source *produce);
    /* Empty for a step that the API lacks, or that needs no driver. */
    struct handler handlers[OP_COUNT];
};

#define DECLARE_OPERATIONS(id, ...) extern const struct api_operations OPERATIONS_OF_##id;
EACH_API(DECLARE_OPERATIONS)
#undef DECLARE_OPERATIONS
