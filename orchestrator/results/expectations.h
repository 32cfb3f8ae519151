/* --baseline, --skips, --flakes and --require. The files have deqp-runner's formats. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "orchestrator/results/verdict.h"
#include "shared/catalogue/catalogue.h"
#include "shared/files.h"

enum expectation_file {
    EXPECT_BASELINE,
    EXPECT_SKIPS,
    EXPECT_FLAKES,
};

enum {
    EXPECTATION_LINE_LIMIT = 4096
};

/* How the reason for a skip starts if a skips file asked for it. */
#define LISTED_PREFIX "listed in "

struct expectations;

struct expectations *expectations_new(void);
void expectations_free(struct expectations *expectations);

/* Both may be called many times. A bad line is refused with its file and number. */
bool expectations_load(struct expectations *expectations, enum expectation_file kind,
                       const char *path, struct problem *problem);
void expectations_require(struct expectations *expectations, const char *glob);

/* Prints a line for each name or expression that fits none of `cases`, and counts them. */
size_t expectations_warn_unknown(const struct expectations *expectations,
                                 const struct test_case *cases, size_t count, FILE *out);

/* If a skips file names the case: the reason to record, instead of running it. Else NULL. */
const char *expectations_skip_reason(const struct expectations *expectations, const char *name);

/* Refuses a line of a file that is too large, is UTF-16 or has lone CRs. */
bool is_plain_line(const struct line *line, struct problem *problem);
/* The name on a line of a baseline, or "". It cuts up the line. */
char *baseline_line_name(char *line);

/*
 * Gives a case record its "verdict", "expected" if the baseline has it, and "flaky" if a flakes
 * file does. The status stays. So does what an earlier judgement took from --flakes and --require,
 * and from its baseline unless one is loaded now.
 */
enum verdict expectations_judge(const struct expectations *expectations, json_t *record);

/* Changes when a line that matters does. */
uint64_t expectations_digest(const struct expectations *expectations);
