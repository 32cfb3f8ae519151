/* Semaphore objects. */
#pragma once

#include "layers/faults/opencl/faults.h"

struct semaphore {
    struct record record;
    cl_context context;
    struct properties properties;
    unsigned signals, waits, exports;
    cl_event latest_use; /* Kept only by the fault that needs it. */
    int owed_fd;
};

/* NULL for an invalid semaphore. */
struct semaphore *find_semaphore(cl_semaphore_khr handle);
/* Whether the fault that makes new semaphores signaled still shows in this one. */
bool is_falsely_signaled(const struct semaphore *semaphore);
