/* Compares data with a pattern, and says what kind of wrong it is. */
#pragma once

#include "shared/catalogue/failure.h"
#include "shared/data/pattern.h"
#include "shared/data/stroke.h"

enum {
    EARLIER_PATTERNS = 4
};

struct expectation {
    struct pattern current;
    /* What the memory held before, most recent first. Unused entries are zero. */
    struct pattern earlier[EARLIER_PATTERNS];
    /* Of an image: how `current` was written, and then each of `earlier`. */
    struct stroke strokes[1 + EARLIER_PATTERNS];
};

/* Makes `next` the current pattern, as noise throughout, and remembers the one it replaces. */
void expectation_advance(struct expectation *expectation, struct pattern next);

/* Its texts last until the case ends. */
struct mismatch {
    enum mismatch_kind kind;       /* MISMATCH_NONE, with no texts, if the data is right */
    const char *text;              /* a sentence that starts with the kind */
    const char *expected, *actual; /* the first wrong word or pixel */
};

/* `data` stands for the bytes from `position` on. */
struct mismatch find_mismatch(const struct expectation *expectation, const void *data,
                              uint64_t position, size_t size);

/* For fail_with(). */
#define MISMATCH_EVIDENCE(source, found)                                                           \
    (&(struct evidence){source, FAILURE_DATA, (found).kind, .expected = (found).expected,          \
                        .actual = (found).actual})
