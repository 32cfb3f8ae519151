/* What the orchestrator itself writes into records. */
#pragma once

#include <jansson.h>

#include "orchestrator/ends/machine.h"
#include "orchestrator/results/run_record.h"
#include "orchestrator/run/options.h"
#include "orchestrator/run/schedule.h"
#include "shared/catalogue/outcome.h"

/* `run` has the selection, the expectations and the count planned. `apis` are those it needs. */
json_t *record_of_run(const struct machine *machine, const struct options *options, unsigned apis,
                      struct run_description run);

/* The record of a job that no lane answered: the fields of run_case(). */
json_t *record_without_lane(const struct job *job, enum status status, const char *reason,
                            bool emulated);

/* Adds "rerun": a shell command that runs this one case as it ran here. */
void record_add_rerun(json_t *record, const struct test_case *test, const struct options *options,
                      bool required);
