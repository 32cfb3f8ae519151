#pragma once

#include "apis/operations.h"

struct batch {
    const struct step *steps;
    size_t count;
    int mailbox;          /* where OP_SEND sends */
    struct answer answer; /* receives that of the last step */
};

/* Comes before anything is served. */
void choose_api(enum api api);
const struct api_operations *worker_api(void);
/* NULL if the chosen API cannot serve the step. */
const struct handler *find_handler(enum op op);

/* Serves a `struct batch`. When it returns, all the work it made is submitted to the device. */
void serve_batch(void *batch);
