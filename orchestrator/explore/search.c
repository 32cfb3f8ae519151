#include "orchestrator/explore/search.h"

#include <inttypes.h>

#include "orchestrator/results/verdict.h"
#include "orchestrator/run/lanes.h"
#include "shared/exit_status.h"
#include "shared/fields.h"

enum {
    /* Of the scripts that would likely repeat a cause, one in this many still runs. */
    REPEAT_SAMPLING = 8,
    OWN_ERRORS_TO_GIVE_UP = 20,
};

uint64_t scripts_run(const struct search *search)
{
    uint64_t total = 0;
    for (enum status status = 0; status < STATUS_COUNT; status++)
        total += search->statuses[status];
    return total;
}

bool search_is_futile(const struct search *search)
{
    return search->own_errors >= OWN_ERRORS_TO_GIVE_UP;
}

static bool is_over(const struct search *search)
{
    return search_is_futile(search) ||
           (search->max_fails && search->new_failures >= search->max_fails) ||
           (search->scripts && search->started == search->scripts) ||
           (search->seconds > 0 && now() - search->start >= search->seconds);
}

static struct script *next_worth_running(struct search *search)
{
    while (!is_over(search)) {
        struct script *script = next_in_series(&search->series);
        if (!script)
            break;
        const struct features features = features_of(script);
        if (++search->generated % REPEAT_SAMPLING == 0 ||
            !likely_repeats(search->findings, &features))
            return script;
        search->left_out++;
        script_free(script);
    }
    return NULL;
}

static bool next_job(void *self, size_t lane, struct job *job)
{
    struct search *search = self;
    struct searcher *searcher = &search->lanes[lane];
    if (searcher->shrinking && shrinker_next(searcher->shrinking->shrinker, job))
        return true;
    if (searcher->shrinking) {
        save_finding(searcher->shrinking, search->options->seed);
        search->show(search, searcher->shrinking);
        searcher->shrinking = NULL;
    }
    script_free(searcher->script);
    searcher->script = next_worth_running(search);
    if (!searcher->script)
        return false;
    search->started++;
    searcher->number = search->generated;
    snprintf(searcher->name, sizeof searcher->name, "explore.%" PRIu64, searcher->number);
    searcher->test = case_of_script(searcher->script, searcher->name, NULL);
    *job = (struct job){&searcher->test, .late = true};
    return true;
}

static void take_generated(struct search *search, struct searcher *searcher, json_t *record)
{
    struct result result;
    if (result_parse(record, &result))
        give_up("%s left no readable result", searcher->name);
    search->statuses[result.status]++;
    if (!search_is_futile(search))
        search->own_errors = result.suite_error ? search->own_errors + 1 : 0;
    const struct features features = features_of(searcher->script);
    if (result.status == STATUS_PASS)
        add_pairs(&search->proven, &features);

    struct finding *finding = find_finding(search->findings, record);
    if (is_failure(result.status) && !finding) {
        finding = add_finding(&search->findings, searcher->script, record, search->folder);
        finding->script = searcher->number;
        searcher->shrinking = finding;
        save_finding(finding, search->options->seed);
    }
    learn_from_result(search->findings, &features, finding);
    search->show(search, searcher->shrinking);
}

static bool take_result(const struct test_case *test, json_t *record, void *self)
{
    struct search *search = self;
    search->driver_starts += integer_field(record, "driver_starts");
    for (struct searcher *searcher = search->lanes;
         searcher < search->lanes + search->options->jobs; searcher++) {
        struct finding *finding = searcher->shrinking;
        if (test == &searcher->test)
            take_generated(search, searcher, record);
        if (!finding || test != &finding->shrinker->test)
            continue;
        if (shrinker_tell(finding->shrinker, record))
            save_finding(finding, search->options->seed);
        search->show(search, NULL);
    }
    return !ferror(stdout);
}

int run_search(struct search *search, const struct machine *machine)
{
    search->start = now();
    search->series.find_end = end_of;
    search->series.seed = search->options->seed;
    int interruption = run_jobs((struct job_source){next_job, search}, machine, search->options,
                                take_result, search);
    for (size_t lane = 0; lane < search->options->jobs; lane++)
        script_free(search->lanes[lane].script);
    return interruption;
}
