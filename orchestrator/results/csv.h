/* results.csv, failures.csv and unexpected.csv, in deqp-runner's formats. */
#pragma once

#include <stdbool.h>

#include "orchestrator/results/verdict.h"
#include "shared/problem.h"

#define RESULTS_CSV "results.csv"
#define FAILURES_CSV "failures.csv"
#define UNEXPECTED_CSV "unexpected.csv"

/* Pass, Fail, Crash, Timeout, Skip or Warn. */
extern const char *const csv_status_names[STATUS_COUNT];

struct csv_writer;

struct csv_writer *csv_open(const char *folder, const json_t *run, struct problem *problem);
/* A result_visitor whose context is the writer. */
void csv_add(const struct result *result, void *context);
bool csv_close(struct csv_writer *writer, struct problem *problem);
