/*
 * Whether the machine, rather than a driver, made a worker fail. A low limit alone excuses nothing:
 * the worker must have come near it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

enum {
    /* The usual limit. No case needs as many, so a worker that has them all open has a leak. */
    AMPLE_DESCRIPTORS = 1024
};

/* What the workers of this process inherit. */
struct limits {
    rlim_t descriptors, address_space, file_size, cpu_seconds;
};

/* The most that a worker was seen to use, and what became of it. */
struct footprint {
    uint64_t descriptors, address_space, cpu_seconds;
    int signal;      /* that killed or stopped it, unless handoff sent it */
    bool oom_killer; /* killed some process during the worker's life */
};

const struct limits *process_limits(void);
/* Whether workers are worth sampling as they go, since a dead one cannot be measured. */
bool limits_are_tight(const struct limits *limits);
void footprint_sample(struct footprint *footprint, pid_t worker);
/* How many processes the kernel has killed for memory since it started. */
uint64_t count_oom_kills(void);

bool leaked_all_descriptors(const struct footprint *footprint, const struct limits *limits);

/* These return the cause and its remedy, which last until the case ends, or NULL. */
const char *worker_shortage(const struct footprint *footprint, const char *log,
                            const struct limits *limits);
/* Ask once these workers are gone, so that threads that a driver leaked do not count. */
const char *thread_shortage(size_t workers);
