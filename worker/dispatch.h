#pragma once

#include "shared/steps/step.h"

struct batch {
    enum api api;
    const struct step *steps;
    size_t count;
    int mailbox; /* where OP_SEND sends */
};

/* Serves a `struct batch`. When it returns, all the work it made is submitted to the device. */
void serve_batch(void *batch);
