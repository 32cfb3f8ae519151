#include "orchestrator/reproduce/recorded_run.h"

#include <string.h>

#include "orchestrator/reproduce/proof.h"
#include "orchestrator/run/lanes.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"

#define TRACE_FILE "trace.jsonl"

struct runs {
    const struct workplace *workplace;
    const char *path;
    unsigned tries_left;
    struct recorded_run best;
};

bool run_failed(struct recorded_run run)
{
    return json_object_get(run.result, "failure");
}

static void drop_result(void *result)
{
    json_decref(result);
}

static bool keep_run(const struct test_case *test, json_t *result, void *context)
{
    (void)test;
    struct runs *runs = context;
    struct recorded_run run = {json_incref(result), read_recording(runs->path)};
    defer(drop_result, result);
    write_text(runs->workplace->scratch, TRACE_FILE, "");
    if (run_failed(run) || !run_failed(runs->best))
        runs->best = run;
    /* The lane keeps its calibration, so the next run is free of the trials. */
    if (run.recording->calibrates)
        return true;
    return !run_failed(run) &&
           strcmp(text_field(result, "status"), status_names[STATUS_SKIP]) != 0 &&
           --runs->tries_left > 0;
}

struct recorded_run record_case(const struct workplace *workplace, const struct test_case *test,
                                unsigned tries)
{
    struct runs runs = {workplace, case_printf("%s/" TRACE_FILE, workplace->scratch), tries};
    struct plan plan = {case_alloc((tries + MOST_ENDS) * sizeof *plan.cases), tries + MOST_ENDS, 1};
    for (size_t i = 0; i < plan.count; i++)
        plan.cases[i] = test;
    write_text(workplace->scratch, TRACE_FILE, "");
    trace_to(runs.path);
    int interruption = run_plan(&plan, workplace->machine, workplace->options, keep_run, &runs);
    trace_to(NULL);
    if (interruption) {
        run_cleanups(&(struct outcome){0});
        die_by_signal(interruption);
    }
    return runs.best;
}
