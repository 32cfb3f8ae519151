/* Runs one case of either kind, and writes down what happened. */
#include <bsd/string.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "orchestrator/crew/awake.h"
#include "orchestrator/crew/exchange.h"
#include "orchestrator/crew/excuse.h"
#include "orchestrator/crew/transcript.h"
#include "orchestrator/stage/perform.h"
#include "shared/revision.h"
#include "shared/text.h"

struct assignment {
    const struct test_case *test;
    uint64_t seed;
    int saved_file;
};

static void ask_solo(struct worker *worker, const struct assignment *job, bool in_fresh_process)
{
    struct case_request request = {.seed = job->seed, .in_fresh_process = in_fresh_process};
    strlcpy(request.name, job->test->name, sizeof request.name);
    SYSTEM_OK(lseek(job->saved_file, 0, SEEK_SET));
    worker_ask(worker,
               &(struct ipc_message){MESSAGE_CASE, &request, sizeof request, {job->saved_file}, 1});
    worker_await(worker);
}

static void run_solo(struct assignment *job)
{
    if (!crew_setup()->devices[API_OPENCL])
        skip_case("%s", crew_setup()->absence[API_OPENCL]);
    job->saved_file = (int)SYSTEM_OK(memfd_create("handoff-saved", MFD_CLOEXEC));
    ask_solo(hire_worker(API_OPENCL, "the worker"), job, false);
    if (job->test->solo->run_in_fresh_process) {
        struct worker *fresh = hire_fresh_worker(API_OPENCL, "the fresh worker");
        ask_solo(fresh, job, true);
        worker_retire(fresh);
    }
}

static void run(void *assignment)
{
    struct assignment *job = assignment;
    if (job->test->solo)
        run_solo(job);
    else
        perform_scenario(job->test, job->seed);
}

static bool took_part(const struct worker *worker)
{
    return worker && worker->hired;
}

static void retire_workers(void *unused)
{
    (void)unused;
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (took_part(pool[slot]) && !pool[slot]->reaped)
            worker_retire(pool[slot]);
}

static void look_for_misuse(void *unused)
{
    (void)unused;
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        if (!took_part(pool[slot]))
            continue;
        log_drain(&pool[slot]->log);
        const char *misuse = pool[slot]->log.misuse;
        if (misuse[0] && crew_setup()->users_layers && pool[slot]->api == API_OPENCL)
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
        if (!took_part(worker))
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
        if (!took_part(pool[slot]) || !pool[slot]->progress)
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
        if (took_part(pool[slot]))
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
    if (notable || crew_setup()->wrap)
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

static bool is_emulated(enum api api)
{
    return json_is_true(json_object_get(crew_setup()->devices[api], "emulated"));
}

json_t *crew_run_case(const struct test_case *test, uint64_t seed, uint32_t repeat)
{
    double start = now();
    struct outcome outcome = {0};
    struct assignment job = {test, mix_seed(mix_seed_text(seed, test->name), repeat), -1};
    transcript_clear();
    was_suspended();
    attempt(run, &job, &outcome);
    if (crew_setup()->isolate && !is_failure(outcome.status))
        attempt(retire_workers, NULL, &outcome);
    attempt(look_for_misuse, NULL, &outcome);

    bool emulated = test->solo ? is_emulated(API_OPENCL)
                               : is_emulated(test->producer) || is_emulated(test->consumer);
    double seconds = now() - start;
    json_t *evidence = json_object();
    add_evidence(evidence, &outcome);
    if (is_failure(outcome.status)) {
        add_hint(evidence, seed);
        excuse_failure(&outcome);
    }
    struct outcome judged = judge_by_revision(outcome, test->rules, crew_setup()->devices);
    json_t *record = case_record(test, repeat, judged.status, judged.reason, seconds, emulated);
    json_object_update_new(record, evidence);
    if (outcome.suite_error)
        json_object_set_new(record, "suite_error", json_true());

    pool_release(!is_failure(outcome.status));
    run_cleanups(&outcome);
    if (job.saved_file != -1)
        close(job.saved_file);
    return record;
}
