/* Runs a plan in forked lanes, silently. No lane or worker is left when it returns. */
#pragma once

#include <jansson.h>

#include "orchestrator/ends/machine.h"
#include "orchestrator/run/schedule.h"

/*
 * Gets the record of run_case(), which it may change and must json_incref() to keep.
 * Returning false stops the run: cases in flight are killed and get no result.
 */
typedef bool result_handler(const struct test_case *test, json_t *record, void *context);

/*
 * Uses `jobs`, `deadline` and `seed` of the options. One lane keeps the plan's order. Of several,
 * each stays with a stretch of cases that need the same workers. Returns 0, or
 * the signal that interrupted it; pass that to die_by_signal() after tidying up, during
 * which further interruptions are held back.
 */
int run_plan(const struct plan *plan, const struct machine *machine, const struct options *options,
             result_handler *handler, void *context);

/* Gives an idle lane, counted from 0, its next job, or returns false. It may be asked again. */
struct job_source {
    bool (*next)(void *self, size_t lane, struct job *job);
    void *self;
};
/* The same for jobs that depend on earlier results. */
int run_jobs(struct job_source source, const struct machine *machine, const struct options *options,
             result_handler *handler, void *context);

/* Ends the program as the signal would have, so that a calling shell stops too. */
_Noreturn void die_by_signal(int signal_number);
