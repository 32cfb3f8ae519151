/* Compares data with a pattern, and says what kind of wrong it is. */
#pragma once

#include "shared/data/pattern.h"

enum {
    EARLIER_PATTERNS = 4
};

struct expectation {
    struct pattern current;
    /* What the memory held before, most recent first. Unused entries are zero. */
    struct pattern earlier[EARLIER_PATTERNS];
};

/* Makes `next` the current pattern and remembers the one it replaces. */
void expectation_advance(struct expectation *expectation, struct pattern next);

/*
 * Returns NULL if the bytes from `position` on match. Otherwise returns a sentence, valid until
 * the case ends, that starts with the kind: stale, never-written, displaced or corrupt.
 */
const char *describe_mismatch(const struct expectation *expectation, const void *data,
                              uint64_t position, size_t size);
