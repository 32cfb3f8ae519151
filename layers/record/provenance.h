/*
 * Numbers that one driver chose and another would not: sizes of allocations, memory types and
 * pitches. The reproducer takes each from the call that gave it, and so runs on other drivers.
 */
#pragma once

#include "layers/record/call.h"

/* Looks through a structure that a call has filled in. */
void offer_values(variable id, const struct type *type, const void *value);

/* The latest VkMemoryRequirements. `expression` is empty if there has been none. */
struct requirements {
    char expression[48];
    uint64_t size;
};
const struct requirements *latest_requirements(void);

/* A pitch may be used in another process, so the orchestrator pairs uses with offers. */
void offer_pitch(const char *name, const char *expression, uint64_t pitch);
void print_pitch(struct call *call, const char *name, uint64_t pitch);
