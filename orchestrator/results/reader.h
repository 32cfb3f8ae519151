/* Reads FOLDER/results.jsonl one record at a time. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "orchestrator/results/verdict.h"
#include "shared/problem.h"

#define RESULTS_FILE "results.jsonl"

enum {
    RECORD_LIMIT_MIB = 16
};

/* `result` lasts only for the call. */
typedef void result_visitor(const struct result *result, void *context);

struct results_summary {
    json_t *run; /* the caller releases it; NULL if the file holds no whole line */
    struct tally tally;
    bool ended;
    off_t resume_at; /* the offset after the last run or case record */
};

/* A last line with no newline that does not parse is torn, and is ignored. `visit` may be NULL. */
bool results_read(const char *folder, result_visitor *visit, void *context,
                  struct results_summary *summary, struct problem *problem);
bool results_read_stream(FILE *file, const char *path, result_visitor *visit, void *context,
                         struct results_summary *summary, struct problem *problem);

/* The seed that a resume takes when none is given. Leaves `seed` alone if there is no run. */
void results_seed(const char *folder, uint64_t *seed);
