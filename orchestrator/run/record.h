/* What the orchestrator itself writes into case records. */
#pragma once

#include <jansson.h>

#include "orchestrator/run/options.h"
#include "orchestrator/run/schedule.h"
#include "shared/catalogue/outcome.h"

/* The record of a job that no lane answered: the fields of run_case(). */
json_t *record_without_lane(const struct job *job, enum status status, const char *reason,
                            bool emulated);

/* Adds "rerun": a shell command that runs this one case as it ran here. */
void record_add_rerun(json_t *record, const struct test_case *test, const struct options *options,
                      bool required);
