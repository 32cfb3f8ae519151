#include "orchestrator/reproduce/take.h"

#include <string.h>

#include "orchestrator/reproduce/proof.h"
#include "orchestrator/run/lanes.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"

#define TRACE_FILE "trace.jsonl"

struct takes {
    const struct studio *studio;
    const char *path;
    unsigned tries_left;
    struct take best;
};

bool take_failed(struct take take)
{
    return json_object_get(take.result, "failure");
}

static void drop_result(void *result)
{
    json_decref(result);
}

static bool keep_take(const struct test_case *test, json_t *result, void *context)
{
    (void)test;
    struct takes *takes = context;
    struct take take = {json_incref(result), read_recording(takes->path)};
    defer(drop_result, result);
    write_text(takes->studio->scratch, TRACE_FILE, "");
    if (take_failed(take) || !take_failed(takes->best))
        takes->best = take;
    /* The lane keeps its calibration, so the next take is free of the trials. */
    if (take.recording->calibrates)
        return true;
    return !take_failed(take) &&
           strcmp(text_field(result, "status"), status_names[STATUS_SKIP]) != 0 &&
           --takes->tries_left > 0;
}

struct take record_case(const struct studio *studio, const struct test_case *test, unsigned tries)
{
    struct takes takes = {studio, case_printf("%s/" TRACE_FILE, studio->scratch), tries};
    struct plan plan = {case_alloc((tries + MOST_ENDS) * sizeof *plan.cases), tries + MOST_ENDS, 1};
    for (size_t i = 0; i < plan.count; i++)
        plan.cases[i] = test;
    write_text(studio->scratch, TRACE_FILE, "");
    trace_to(takes.path);
    int interruption = run_plan(&plan, studio->machine, studio->options, keep_take, &takes);
    trace_to(NULL);
    if (interruption) {
        run_cleanups(&(struct outcome){0});
        die_by_signal(interruption);
    }
    return takes.best;
}
