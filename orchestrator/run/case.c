#include "orchestrator/run/case.h"

#include <bsd/string.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/ends/exchange.h"
#include "orchestrator/ends/excuse.h"
#include "orchestrator/ends/layers.h"
#include "orchestrator/ends/transcript.h"
#include "orchestrator/run/survivors.h"
#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/verbs/builder.h"
#include "shared/catalogue/cause.h"
#include "shared/catalogue/revision.h"
#include "shared/printing.h"
#include "shared/text.h"

struct assignment {
    const struct test_case *test;
    uint64_t seed;
    int saved_file;
    bool confirms;           /* a survivor's failure, and so takes no survivor */
    struct worker *worker;   /* of a single-process case, while it is the only one */
    const char *failed_case; /* that its worker had outlived, or NULL */
    struct outcome outcome;
};

static void ask_for_case(struct worker *worker, const struct assignment *job, bool in_fresh_process)
{
    struct case_request request = {.seed = job->seed, .in_fresh_process = in_fresh_process};
    strlcpy(request.name, job->test->name, sizeof request.name);
    SYSTEM_OK(lseek(job->saved_file, 0, SEEK_SET));
    worker_ask(worker,
               &(struct ipc_message){MESSAGE_CASE, &request, sizeof request, {job->saved_file}, 1});
    worker_await(worker);
}

static void run_single_process(struct assignment *job)
{
    struct end *end = end_of(SIDE_PRODUCER, API_OPENCL);
    job->saved_file = (int)SYSTEM_OK(memfd_create("handoff-saved", MFD_CLOEXEC));
    job->worker = (job->confirms ? take_worker : take_any_worker)(end, "the worker");
    job->failed_case = job->worker->failed_case;
    ask_for_case(job->worker, job, false);
    if (job->test->single_process->run_in_fresh_process) {
        job->worker = NULL;
        struct worker *fresh = take_fresh_worker(end, "the fresh worker");
        ask_for_case(fresh, job, true);
        worker_retire(fresh);
    }
}

static void run(void *assignment)
{
    struct assignment *job = assignment;
    if (job->test->single_process)
        run_single_process(job);
    else if (job->test->script)
        run_script(job->test->script, job->seed);
    else
        run_scenario(job->test, job->seed);
}

static void retire_workers(void *unused)
{
    (void)unused;
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]) && !pool[slot]->reaped)
            worker_retire(pool[slot]);
}

static void look_for_misuse(void *unused)
{
    (void)unused;
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        if (!is_taken(pool[slot]))
            continue;
        log_drain(&pool[slot]->log);
        const char *misuse = pool[slot]->log.misuse;
        if (misuse[0] && user_has_opencl_layers() && pool[slot]->end->api == API_OPENCL)
            fail_case("%s, or a layer in OPENCL_LAYERS, was reported: %s",
                      worker_title(pool[slot], 0), misuse);
        if (misuse[0])
            suite_error("%s was reported: %s", worker_title(pool[slot], 0), misuse);
    }
}

static json_t *gather_logs(void)
{
    char all[16384] = "";
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!is_taken(worker))
            continue;
        log_drain(&worker->log);
        const struct worker_log *log = &worker->log;
        if (log->tail_length > 0)
            strlcat(all,
                    case_printf("%s printed:\n%s%s%s", worker_title(worker, 0),
                                log->cut ? "[...]" : "", log->tail,
                                log->tail[log->tail_length - 1] == '\n' ? "" : "\n"),
                    sizeof all);
    }
    return json_text(all);
}

static json_t *gather_picture(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        if (!is_taken(pool[slot]) || !pool[slot]->progress)
            continue;
        struct picture *picture = &pool[slot]->progress->picture;
        size_t width = picture->width, height = picture->height;
        picture->width = 0;
        if (width > 0 && width <= PICTURE_SIDE && height > 0 && height <= PICTURE_SIDE)
            return json_pack("{si si so so}", "width", (int)width, "height", (int)height,
                             "expected", json_hex(picture->expected, width * height * 3), "actual",
                             json_hex(picture->actual, width * height * 3));
    }
    return NULL;
}

/* The rerun command starts fresh workers, and so lacks what earlier cases left in the driver. */
static void add_hint(json_t *record, uint64_t seed)
{
    size_t earlier = 0;
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]))
            earlier = MAX(earlier, pool[slot]->earlier_cases);
    if (earlier > 0)
        json_object_set_new(record, "hint",
                            json_sprintf("this was case %zu of a warm worker; if the rerun passes, "
                                         "repeat the whole run with --seed %" PRIu64,
                                         earlier + 1, seed));
}

static void add_evidence(json_t *record, const struct outcome *outcome)
{
    bool notable = outcome->status != STATUS_PASS && outcome->status != STATUS_SKIP;
    if (notable) {
        json_object_set_new(record, "steps", transcript_lines());
        json_object_set_new(record, "picture", gather_picture());
    }
    /* What gdb or valgrind says is the point of wrapping, whatever the result. */
    if (notable || wraps_any_worker(worker_settings()))
        json_object_set_new(record, "log", gather_logs());
}

json_t *case_record(const struct test_case *test, uint32_t repeat, enum status status,
                    const char *reason, double seconds, bool emulated)
{
    json_t *rules = json_array();
    char *rest = strdupa(test->rules);
    for (const char *rule; (rule = strsep(&rest, " "));)
        if (*rule)
            json_array_append_new(rules, json_string(rule));
    return json_pack("{ss ss ss so sf so sb sI}", "type", "case", "name", test->name, "status",
                     status_names[status], "reason", json_text(reason), "seconds", seconds, "rules",
                     rules, "emulated", emulated, "repeat", (json_int_t)repeat);
}

static void add_if_known(json_t *object, const char *key, const char *text)
{
    if (*text)
        json_object_set_new(object, key, json_text(text));
}

void add_failure(json_t *record, struct outcome outcome, const char *rules)
{
    settle_failure(&outcome, rules);
    const struct failure *failure = &outcome.failure;
    add_if_known(record, "broke", failure->rule);
    add_if_known(record, "cause", cause_of(&outcome).text);
    add_if_known(record, "source", failure->source);

    json_t *facts = json_object();
    add_if_known(facts, "kind", failure_kind_names[failure->kind]);
    add_if_known(facts, "mismatch", mismatch_kind_names[failure->mismatch]);
    add_if_known(facts, "check", failure->check);
    add_if_known(facts, "call", failure->call);
    add_if_known(facts, "expected", failure->expected);
    add_if_known(facts, "actual", failure->actual);
    add_if_known(facts, "role", failure->role);
    add_if_known(facts, "api", failure->api);
    json_object_set_new(record, "failure", facts);
    if (outcome.suite_error)
        json_object_set_new(record, "suite_error", json_true());
}

static bool is_emulated(const struct test_case *test)
{
    if (test->single_process)
        return end_is_emulated(end_of(SIDE_PRODUCER, API_OPENCL));
    return end_is_emulated(end_of(SIDE_PRODUCER, test->producer)) ||
           end_is_emulated(end_of(SIDE_CONSUMER, test->consumer));
}

/* The age of a driver that took no part excuses nothing. */
static struct outcome judge_by_revisions(struct outcome outcome, const struct test_case *test)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]))
            outcome = judge_by_revision(outcome, test->rules, pool[slot]->end->device);
    return outcome;
}

/* Marks the worker, which excuse_failure() then leaves alive. */
static void choose_survivor(const struct assignment *job, const struct outcome *outcome)
{
    bool survives = !worker_settings()->isolate && is_mild_failure(outcome);
    if (job->worker)
        job->worker->failed_case = survives ? job->test->name : NULL;
}

static bool keeps_workers(const struct assignment *job, const struct outcome *outcome)
{
    return !is_failure(outcome->status) ||
           (job->worker && is_mild_failure(outcome) && job->worker->failed_case &&
            worker_has_recovered(job->worker));
}

static json_t *run_assignment(struct assignment *job, uint64_t seed, uint32_t repeat)
{
    const struct test_case *test = job->test;
    double start = now();
    struct outcome outcome = {0};
    transcript_clear();
    was_suspended();
    attempt(run, job, &outcome);
    if (worker_settings()->isolate && !is_failure(outcome.status))
        attempt(retire_workers, NULL, &outcome);
    attempt(look_for_misuse, NULL, &outcome);

    double seconds = now() - start;
    json_t *evidence = json_object();
    add_evidence(evidence, &outcome);
    if (is_failure(outcome.status)) {
        add_hint(evidence, seed);
        choose_survivor(job, &outcome);
        excuse_failure(&outcome);
    }
    struct outcome judged = judge_by_revisions(outcome, test);
    json_t *record =
        case_record(test, repeat, judged.status, judged.reason, seconds, is_emulated(test));
    json_object_update_new(record, evidence);
    if (is_failure(judged.status))
        add_failure(record, judged, test->rules);

    job->outcome = outcome;
    pool_release(keeps_workers(job, &outcome));
    run_cleanups(&outcome);
    if (job->saved_file != -1)
        close(job->saved_file);
    return record;
}

/* A failure that a clean worker does not repeat is no pass, and no proof of a second fault. */
static json_t *confirm(const struct assignment *first, uint64_t seed, uint32_t repeat)
{
    struct assignment again = {first->test, first->seed, -1, .confirms = true};
    json_t *record = run_assignment(&again, seed, repeat);
    if (again.outcome.status != STATUS_PASS)
        return record;
    char *reason = format_text("passed on a clean worker, but not on one that had failed %s: %s",
                               first->failed_case, first->outcome.reason);
    json_object_set_new(record, "status", json_string(status_names[STATUS_INCONCLUSIVE]));
    json_object_set_new(record, "reason", json_text(reason));
    free(reason);
    return record;
}

json_t *run_case(const struct test_case *test, uint64_t seed, uint32_t repeat)
{
    size_t earlier_starts = pool_driver_starts();
    /* A case's script has the case's data. */
    const char *name = test->script && test->script->origin ? test->script->origin : test->name;
    struct assignment job = {test, mix_seed(mix_seed_text(seed, name), repeat), -1};
    json_t *record = run_assignment(&job, seed, repeat);
    /* A case that fails again after itself must keep its rate. */
    if (job.failed_case && job.failed_case != test->name && needs_confirming(&job.outcome)) {
        json_decref(record);
        record = confirm(&job, seed, repeat);
    }
    if (pool_driver_starts() > earlier_starts)
        json_object_set_new(record, "driver_starts",
                            json_integer((json_int_t)(pool_driver_starts() - earlier_starts)));
    return record;
}
