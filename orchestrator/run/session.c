#include "orchestrator/run/session.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/description.h"
#include "orchestrator/ends/pool.h"
#include "orchestrator/results/journal.h"
#include "orchestrator/results/run_record.h"
#include "orchestrator/run/console.h"
#include "orchestrator/run/diagnosis.h"
#include "orchestrator/run/folder.h"
#include "orchestrator/run/lanes.h"
#include "orchestrator/run/record.h"
#include "orchestrator/run/summary.h"
#include "shared/data/pattern.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/printing.h"
#include "shared/text.h"

struct session {
    struct session_request *request;
    struct machine machine;
    char *folder;
    size_t planned;
    struct journal *journal;
    struct summary summary;
    struct causes causes;
    size_t driver_starts, new_failures;
    struct problem problem; /* why the run cannot go on, if it has any text */
};

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* A failed write must be reported, not fatal. Unlike SIG_IGN, a handler is not left to workers. */
static void survive_failed_writes(void)
{
    signal(SIGPIPE, do_nothing);
    signal(SIGXFSZ, do_nothing);
}

/* The same for every shard of one selection. */
static uint64_t selection_digest(struct options options)
{
    options.fraction = options.fraction_start = 1;
    struct plan whole = plan_select(&options);
    uint64_t digest = 0;
    for (size_t i = 0; i < whole.count; i++)
        digest = mix_seed_text(digest, whole.cases[i]->name);
    plan_free(&whole);
    return digest;
}

static json_t *describe_run(const struct session *session)
{
    const struct session_request *request = session->request;
    return record_of_run(&session->machine, &request->options, plan_apis(&request->plan),
                         (struct run_description){
                             .selection = selection_digest(request->options),
                             .expectations = expectations_digest(request->expectations),
                             .planned = session->planned,
                         });
}

static int compare_with_name(const void *name, const void *entry)
{
    return strcmp(name, (*(const struct test_case *const *)entry)->name);
}

static void take_earlier_result(const struct result *result, void *context)
{
    struct session *session = context;
    struct plan *plan = &session->request->plan;
    const struct test_case **found =
        bsearch(result->name, plan->cases, plan->count, sizeof *plan->cases, compare_with_name);
    if (!found || result->repeat < 0 || result->repeat >= plan->repeats)
        give_up("cannot resume: %s holds a result of %s that this run does not plan",
                session->folder, result->name);
    plan_settle(plan, found - plan->cases, result->repeat);
    summary_add(&session->summary, *found, result);
    bool new_cause = causes_add(&session->causes, result);
    if (verdict_fails_run(result->verdict))
        console_show(result, new_cause);
}

static void open_journal(struct session *session)
{
    struct session_request *request = session->request;
    session->folder = request->output ? format_text("%s", request->output)
                                      : default_output_folder(request->resume);
    if (request->resume && !request->options.seed_given)
        results_seed(session->folder, &request->options.seed);

    json_t *run = describe_run(session);
    session->journal = request->resume ? journal_resume(session->folder, run, take_earlier_result,
                                                        session, &session->problem)
                                       : journal_create(session->folder, run, &session->problem);
    json_decref(run);
    if (!session->journal)
        give_up("%s", session->problem.text);
}

static void announce(const struct session *session)
{
    machine_describe(&session->machine, stdout);
    printf("seed      %" PRIu64 "\n", session->request->options.seed);
    const struct tally *tally = journal_tally(session->journal);
    if (tally->total)
        printf("resuming  %zu of %zu results are there\n", tally->total, session->planned);
    putchar('\n');
    console_progress(tally, session->planned);
}

static bool has_failed_enough(const struct session *session)
{
    uint32_t limit = session->request->max_fails;
    return limit > 0 && session->new_failures >= limit;
}

static bool take_result(const struct test_case *test, json_t *record, void *context)
{
    struct session *session = context;
    enum verdict verdict = expectations_judge(session->request->expectations, record);
    struct result result;
    const char *bad_field = result_parse(record, &result);
    if (bad_field)
        return complain(&session->problem, "the result of %s has a bad %s", test->name, bad_field);
    if (verdict != VERDICT_OK || (result.status != STATUS_PASS && result.status != STATUS_SKIP))
        record_add_rerun(record, test, &session->request->options, verdict == VERDICT_REQUIRED);
    if (!journal_append(session->journal, record, &session->problem))
        return false;

    summary_add(&session->summary, test, &result);
    console_show(&result, causes_add(&session->causes, &result));
    console_progress(journal_tally(session->journal), session->planned);
    session->driver_starts += integer_field(record, "driver_starts");
    session->new_failures += verdict_fails_run(verdict);
    if (ferror(stdout))
        return complain(&session->problem, "could not write to standard output");
    return !has_failed_enough(session);
}

static bool record_listed_skips(struct session *session)
{
    struct plan *plan = &session->request->plan;
    bool going = true;
    for (size_t i = 0; i < plan->count; i++) {
        struct job job = {plan->cases[i]};
        const char *reason =
            expectations_skip_reason(session->request->expectations, job.test->name);
        for (; going && reason && job.repeat < plan->repeats; job.repeat++) {
            if (plan_is_settled(plan, i, job.repeat))
                continue;
            plan_settle(plan, i, job.repeat);
            json_t *record =
                record_without_lane(&job, STATUS_SKIP, reason, session->machine.emulated);
            going = take_result(job.test, record, session);
            json_decref(record);
        }
    }
    return going;
}

static int conclude(const struct session *session)
{
    print_line(stdout, "results in %s", session->folder);
    int status = journal_exit_status(session->journal);
    if (machine_broken_end(&session->machine, plan_apis(&session->request->plan))) {
        puts("A driver failed when it was probed, which fails the run; see the first lines.");
        return status;
    }
    if (status == EXIT_NOTHING_SHOWN)
        puts("Nothing was shown: no case passed or failed.");
    if (!session->machine.emulated && !machine_has_sides(&session->machine) &&
        summary_lacks_sharing(&session->summary))
        puts(
            "Sharing cases skipped on these drivers. --reference runs them, emulated, on the CPU.");
    return status;
}

/* Returns the exit status. */
static int stop_early(const struct session *session, int interruption)
{
    bool troubled = *session->problem.text;
    fflush(stdout);
    print_line(stderr, "handoff: %s",
               interruption                 ? "interrupted"
               : troubled                   ? session->problem.text
               : has_failed_enough(session) ? "stopped by --max-fails"
                                            : "stopped by --time-limit");
    const struct tally *tally = journal_tally(session->journal);
    print_line(stderr, "handoff: %zu of %zu results are in %s; add --resume to go on", tally->total,
               session->planned, session->folder);
    if (interruption)
        die_by_signal(interruption);
    return troubled ? EXIT_TROUBLE : tally_exit_status(tally, false);
}

int run_session(struct session_request *request)
{
    double start = now();
    struct session session = {request, .planned = request->plan.count * request->plan.repeats};
    survive_failed_writes();
    machine_open(&session.machine, &request->options.machine);
    session.driver_starts = pool_driver_starts();
    request->options.deadline = request->time_limit > 0 ? start + request->time_limit : 0;
    open_journal(&session);
    announce(&session);

    int interruption = 0;
    if (record_listed_skips(&session))
        interruption =
            run_plan(&request->plan, &session.machine, &request->options, take_result, &session);
    double seconds = now() - start;
    bool complete =
        !interruption && !*session.problem.text &&
        journal_tally(session.journal)->total == session.planned &&
        journal_finish(session.journal, (struct run_cost){seconds, session.driver_starts},
                       &session.problem);

    console_clear_progress();
    /* The stack trace from a wrapper starts at the top of the log. */
    print_diagnosis(&session.causes,
                    wraps_any_worker(&session.machine.settings) ? DETAIL_FULL : DETAIL_TO_FIT);
    summary_print(&session.summary, journal_tally(session.journal), seconds);
    int status = complete ? conclude(&session) : stop_early(&session, interruption);

    summary_free(&session.summary);
    causes_free(&session.causes);
    journal_close(session.journal);
    machine_close(&session.machine);
    free(session.folder);
    return status;
}
