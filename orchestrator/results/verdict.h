/* What a status means once expectations are consulted, and what a whole run amounts to. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "shared/catalogue/outcome.h"

enum verdict {
    VERDICT_OK,               /* pass, skip, warn or inconclusive, and nothing says otherwise */
    VERDICT_EXPECTED_FAILURE, /* failed in the way that the baseline says */
    VERDICT_KNOWN_FLAKE,      /* failed, and the flakes file names it */
    /* The rest fail the run. */
    VERDICT_FAILURE,
    VERDICT_UNEXPECTED_PASS,
    VERDICT_REQUIRED, /* skip, warn or inconclusive, but --require names it */
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];
/* What to print after a status: "", or a space and a remark in brackets. */
extern const char *const verdict_remarks[VERDICT_COUNT];

static inline bool verdict_fails_run(enum verdict verdict)
{
    return verdict >= VERDICT_FAILURE;
}

/* The fields of a case record that everybody needs. The pointers are the record's. */
struct result {
    const json_t *record;
    const char *name;
    const char *reason;
    enum status status;
    enum verdict verdict;
    double seconds;
    json_int_t repeat;
    bool emulated;
    bool suite_error;
};

/* Returns NULL, or the name of the field that is missing or wrong. */
const char *result_parse(const json_t *record, struct result *result);

struct tally {
    size_t total;
    size_t statuses[STATUS_COUNT];
    size_t verdicts[VERDICT_COUNT];
    size_t unexpected; /* verdicts that fail the run */
    size_t suite_errors;
    size_t emulated;
};

void tally_add(struct tally *tally, const struct result *result);
/*
 * 2 after a fault of handoff's own; 1 after an unexpected result, or if the results are not
 * `whole`; 77 if nothing was shown; 0.
 */
int tally_exit_status(const struct tally *tally, bool whole);
