/* Runs one case on the workers of this process, and writes down what happened. */
#pragma once

#include <jansson.h>

#include "shared/catalogue/catalogue.h"
#include "shared/catalogue/outcome.h"

/*
 * Returns its record for results.jsonl:
 *   type, name, status, reason, seconds, rules, emulated, repeat
 * and, unless it passed or skipped: steps (lines of text), log, suite_error (only if true), and
 * for an image mismatch picture {width, height, expected, actual}, both as hex digits of RGB8.
 * A failure also has what add_failure() adds, and on a warm worker a hint.
 * A case that started drivers has driver_starts.
 */
json_t *run_case(const struct test_case *test, uint64_t seed, uint32_t repeat);

/* The fields that every such record has. */
json_t *case_record(const struct test_case *test, uint32_t repeat, enum status status,
                    const char *reason, double seconds, bool emulated);
/* Adds broke, cause, source, failure and suite_error, for a case that cites `rules`. */
void add_failure(json_t *record, struct outcome outcome, const char *rules);
