#include "orchestrator/run/checkup.h"

#include <string.h>
#include <sys/param.h>

#include "orchestrator/results/verdict.h"
#include "orchestrator/run/lanes.h"
#include "orchestrator/run/record.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/printing.h"

enum {
    HANGS_TO_GIVE_UP = 2
};

struct progress {
    struct checkup *checkup;
    const struct options *options;
    struct plan plan;
    unsigned hangs[API_COUNT];
    unsigned working; /* BIT(api) for each that has passed a case */
};

static bool is_probe(const struct test_case *test)
{
    const struct scenario *scenario = test->scenario;
    /* A third process costs another start of a driver, and only OpenCL on both sides needs it. */
    bool has_vulkan = test->producer == API_VULKAN || test->consumer == API_VULKAN;
    if (test->arrangement == THIRD_EXPORTS && has_vulkan)
        return false;
    return scenario && test->arrangement != CROSS_CONTEXT &&
           strcmp(scenario->name, is_memory(scenario->object) ? "one_way" : "wait_holds_back") == 0;
}

static struct cell *cell_of(struct checkup *checkup, const struct test_case *test)
{
    size_t row = test->scenario->object * HANDLE_TYPE_COUNT + test->handle;
    return &checkup->cells[row * PAIR_COUNT + test->producer * API_COUNT + test->consumer];
}

static enum cell_state state_of(const struct result *result)
{
    if (result->suite_error)
        return CELL_UNTESTED;
    if (is_failure(result->status))
        return CELL_BROKEN;
    if (result->status == STATUS_SKIP)
        return CELL_NOT_OFFERED;
    if (result->status == STATUS_WARN)
        return CELL_WARNS;
    return result->status == STATUS_INCONCLUSIVE ? CELL_INCONCLUSIVE : CELL_WORKS;
}

static unsigned apis_of(const struct test_case *test)
{
    unsigned exporter = is_memory(test->scenario->object) ? BIT(API_VULKAN) : 0;
    return BIT(test->producer) | BIT(test->consumer) | exporter;
}

/* The catalogue is one sorted array, and the one lane keeps its order. */
static void give_up_on(struct progress *progress, enum api api, const struct test_case *latest)
{
    for (size_t i = 0; i < progress->plan.count; i++) {
        const struct test_case *test = progress->plan.cases[i];
        if (test <= latest || !(apis_of(test) & BIT(api)))
            continue;
        plan_settle(&progress->plan, i, 0);
        struct cell *cell = cell_of(progress->checkup, test);
        cell->state = MAX(cell->state, CELL_GIVEN_UP);
    }
}

static void note_hang(struct progress *progress, const struct test_case *test, const json_t *record)
{
    const char *culprit = text_field(json_object_get(record, "failure"), "api");
    for (enum api api = 0; api < API_COUNT; api++) {
        if (strcmp(culprit, api_names[api]) != 0)
            continue;
        bool hopeless =
            ++progress->hangs[api] >= HANGS_TO_GIVE_UP && !(progress->working & BIT(api));
        print_line(stderr, "handoff: %s hung in %s%s", api_titles[api], test->name,
                   hopeless ? " and has passed nothing; giving up on it" : "");
        if (hopeless)
            give_up_on(progress, api, test);
    }
}

static bool take_result(const struct test_case *test, json_t *record, void *context)
{
    struct progress *progress = context;
    struct cell *cell = cell_of(progress->checkup, test);
    struct result result;
    const char *bad_field = result_parse(record, &result);
    if (bad_field)
        give_up("the result of %s has a bad %s", test->name, bad_field);

    enum cell_state state = state_of(&result);
    record_add_rerun(record, test, progress->options, false);
    if (!cell->evidence[state])
        cell->evidence[state] = json_incref(record);
    if (state > cell->state)
        cell->state = state;
    if (result.status == STATUS_PASS)
        progress->working |= apis_of(test);
    if (result.status == STATUS_TIMEOUT)
        note_hang(progress, test, record);
    return true;
}

void checkup_run(struct checkup *checkup, const struct machine *machine,
                 const struct options *options)
{
    for (size_t i = 0; i < CELL_COUNT; i++)
        checkup->cells[i] = (struct cell){.producer = i % PAIR_COUNT / API_COUNT,
                                          .consumer = i % API_COUNT,
                                          .object = i / PAIR_COUNT / HANDLE_TYPE_COUNT,
                                          .handle = i / PAIR_COUNT % HANDLE_TYPE_COUNT};

    struct plan plan = plan_select(options);
    size_t kept = 0;
    for (size_t i = 0; i < plan.count; i++)
        if (is_probe(plan.cases[i]))
            plan.cases[kept++] = plan.cases[i];
    plan.count = kept;

    struct progress progress = {checkup, options, plan};
    int interruption = run_plan(&progress.plan, machine, options, take_result, &progress);
    if (interruption)
        die_by_signal(interruption);
    plan_free(&progress.plan);
}

void checkup_free(struct checkup *checkup)
{
    for (size_t i = 0; i < CELL_COUNT; i++)
        for (enum cell_state state = 0; state < CELL_STATE_COUNT; state++)
            json_decref(checkup->cells[i].evidence[state]);
}

size_t checkup_count(const struct checkup *checkup, enum cell_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < CELL_COUNT; i++)
        count += checkup->cells[i].state == state;
    return count;
}

struct route checkup_route(const struct checkup *checkup, enum api producer, enum api consumer)
{
    struct route route = {0};
    for (const struct cell *cell = checkup->cells; cell < checkup->cells + CELL_COUNT; cell++) {
        const struct cell **best = is_memory(cell->object) ? &route.memory : &route.order;
        if (!*best && cell->state == CELL_WORKS && cell->producer == producer &&
            cell->consumer == consumer)
            *best = cell;
    }
    return route;
}
