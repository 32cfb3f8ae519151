#include "orchestrator/explore/exploration.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/description.h"
#include "orchestrator/ends/pool.h"
#include "orchestrator/explore/search.h"
#include "orchestrator/results/journal.h"
#include "orchestrator/run/case.h"
#include "orchestrator/run/console.h"
#include "orchestrator/run/diagnosis.h"
#include "orchestrator/run/folder.h"
#include "orchestrator/run/lanes.h"
#include "orchestrator/run/record.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/printing.h"

struct exploration {
    const struct exploration_request *request;
    struct machine machine;
    struct journal *journal;
    struct causes causes;
    json_t *known; /* for each cause of a case in the baseline, that case's status */
    double shown;  /* when progress last was */
    struct search search;
};

static bool is_in_baseline(const struct expectations *baseline, const struct test_case *test)
{
    json_t *pass = case_record(test, 0, STATUS_PASS, "", 0, false);
    bool listed = expectations_judge(baseline, pass) == VERDICT_UNEXPECTED_PASS;
    json_decref(pass);
    return listed;
}

static bool note_known_cause(const struct test_case *test, json_t *record, void *self)
{
    (void)test;
    struct exploration *exploration = self;
    if (expectations_judge(exploration->request->baseline, record) == VERDICT_EXPECTED_FAILURE)
        json_object_set(exploration->known, text_field(record, "cause"),
                        json_object_get(record, "expected"));
    return true;
}

/*
 * A baseline names cases, and only running them tells their causes. A cause may follow from the
 * rules that a case cites, so they run citing none, as generated scripts do.
 */
static int learn_known_causes(struct exploration *exploration)
{
    const struct exploration_request *request = exploration->request;
    size_t count;
    const struct test_case *cases = all_cases(&count);
    struct plan plan = {must_alloc(count * sizeof *plan.cases), .repeats = 1};
    struct test_case *uncited = must_alloc(count * sizeof *uncited);
    for (size_t i = 0; i < count; i++) {
        uncited[i] = cases[i];
        uncited[i].rules = "";
        if (cases[i].scenario && !cases[i].scenario->stress &&
            is_in_baseline(request->baseline, &cases[i]))
            plan.cases[plan.count++] = &uncited[i];
    }
    int interruption =
        run_plan(&plan, &exploration->machine, &request->options, note_known_cause, exploration);
    if (plan.count > 0)
        printf("baseline  its %zu sharing cases fail for %zu causes\n", plan.count,
               json_object_size(exploration->known));
    plan_free(&plan);
    free(uncited);
    return interruption;
}

static struct result append(struct exploration *exploration, const json_t *record)
{
    struct result result;
    struct problem problem;
    const char *bad_field = result_parse(record, &result);
    if (bad_field)
        give_up("the result of %s has a bad %s", text_field(record, "name"), bad_field);
    if (!journal_append(exploration->journal, record, &problem))
        give_up("%s", problem.text);
    causes_add(&exploration->causes, &result);
    return result;
}

static void record_finding(struct exploration *exploration, const struct finding *finding)
{
    const struct shrinker *shrinker = finding->shrinker;
    const struct test_case test = case_of_script(shrinker->best, shrinker->name, finding->path);
    json_t *record = json_deep_copy(shrinker->record);
    char *account = shrinker_account(shrinker);
    json_object_set_new(record, "name", json_string(test.name));
    json_object_set_new(record, "repeat", json_integer(0));
    json_object_set_new(record, "hint", json_string(account));
    json_object_set_new(record, "instructions", json_integer((json_int_t)shrinker->best->length));
    json_t *expected = json_object_get(exploration->known, finding->cause);
    if (expectations_judge(exploration->request->baseline, record) == VERDICT_FAILURE && expected) {
        json_object_set(record, "expected", expected);
        json_object_set_new(record, "verdict",
                            json_string(verdict_names[VERDICT_EXPECTED_FAILURE]));
    }
    record_add_rerun(record, &test, &exploration->request->options, false);

    struct result result = append(exploration, record);
    exploration->search.new_failures += verdict_fails_run(result.verdict);
    console_heading(&result);
    print_line(stdout, ": %s", account);
    free(account);
    json_decref(record);
}

/* Such as "120 scripts: 100 pass, 20 skip; 900 of 4950 pairs of 100 features passed". */
static char *describe_progress(const struct search *search)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    fprintf(out, "%" PRIu64 " scripts", scripts_run(search));
    const char *separator = ":";
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (search->statuses[status] > 0) {
            fprintf(out, "%s %" PRIu64 " %s", separator, search->statuses[status],
                    status_names[status]);
            separator = ",";
        }
    }
    struct pair_coverage coverage = pair_coverage_of(&search->proven);
    fprintf(out, "; %zu of %zu pairs of %zu features passed", coverage.pairs,
            coverage.conceivable_pairs, coverage.features);
    return capture_finish(&capture);
}

static void show(const struct search *search, const struct finding *news)
{
    struct exploration *exploration = search->viewer;
    if (news)
        console_clear_progress();
    if (news && news->shrinker->phase == SHRINKER_DONE)
        record_finding(exploration, news);
    else if (news)
        print_line(stdout, "found %s in script %" PRIu64 ", after %.1f s; shrinking", news->cause,
                   news->script, now() - search->start);

    if (now() - exploration->shown >= (console_is_terminal() ? 0.2 : 30)) {
        exploration->shown = now();
        char *progress = describe_progress(search);
        printf(console_is_terminal() ? "\r%.0f s, %.72s\033[K" : "%.0f s, %s\n",
               now() - search->start, progress);
        free(progress);
    }
    fflush(stdout);
}

/* The scripts that did not fail have one result between them. */
static void record_totals(struct exploration *exploration, const char *progress)
{
    char name[48];
    snprintf(name, sizeof name, "explore.seed_%" PRIu64, exploration->request->options.seed);
    const struct search *search = &exploration->search;
    json_t *record = case_record(&(struct test_case){name, .rules = ""}, 0,
                                 search->statuses[STATUS_PASS] ? STATUS_PASS : STATUS_SKIP,
                                 progress, now() - search->start, exploration->machine.emulated);
    expectations_judge(exploration->request->baseline, record);
    append(exploration, record);
    json_decref(record);
}

static void conclude(struct exploration *exploration)
{
    const struct search *search = &exploration->search;
    double seconds = now() - search->start;
    console_clear_progress();
    for (const struct finding *finding = search->findings; finding; finding = finding->next)
        if (finding->shrinker->phase != SHRINKER_DONE)
            record_finding(exploration, finding);
    char *progress = describe_progress(search);
    record_totals(exploration, progress);
    struct problem problem;
    if (!journal_finish(exploration->journal,
                        (struct run_cost){seconds, pool_driver_starts() + search->driver_starts},
                        &problem))
        give_up("%s", problem.text);

    print_diagnosis(&exploration->causes, DETAIL_TO_FIT);
    printf("\n%.1f s%s, %s\n", seconds, exploration->machine.emulated ? ", emulated" : "",
           progress);
    if (search->left_out > 0)
        printf("%" PRIu64 " more were left out, as likely to repeat a cause\n", search->left_out);
    if (search_is_futile(search))
        printf("Stopped early: %" PRIu32
               " scripts in a row met an error that is not the driver's.\n",
               search->own_errors);
    if (search->generated == 0)
        puts("Nothing was shown: these devices advertise nothing that they could share.");
    print_line(stdout, "results in %s", search->folder);
    free(progress);
}

static struct journal *open_journal(const struct exploration *exploration, const char *folder)
{
    const struct exploration_request *request = exploration->request;
    json_t *run = record_of_run(&exploration->machine, &request->options, EVERY_API,
                                (struct run_description){
                                    .selection = mix_seed_text(request->options.seed, "explore"),
                                    .expectations = expectations_digest(request->baseline),
                                    .planned = 1,
                                });
    json_object_set_new(run, "explored", json_true());
    struct problem problem;
    struct journal *journal = journal_create(folder, run, &problem);
    if (!journal)
        give_up("%s", problem.text);
    json_decref(run);
    return journal;
}

int explore(const struct exploration_request *request)
{
    struct exploration *exploration = must_alloc(sizeof *exploration);
    exploration->request = request;
    exploration->known = json_object();
    machine_open(&exploration->machine, &request->options.machine);
    char *folder =
        request->output ? format_text("%s", request->output) : default_output_folder(false);
    exploration->journal = open_journal(exploration, folder);
    machine_describe(&exploration->machine, stdout);
    printf("seed      %" PRIu64 "\n", request->options.seed);
    int interruption = learn_known_causes(exploration);
    putchar('\n');

    struct search *search = &exploration->search;
    *search = (struct search){
        &request->options,  folder, request->seconds, request->scripts,
        request->max_fails, show,   exploration,      .start = exploration->shown = now()};
    if (!interruption)
        interruption = run_search(search, &exploration->machine);
    conclude(exploration);
    if (interruption)
        die_by_signal(interruption);

    int status = journal_exit_status(exploration->journal);
    findings_free(search->findings);
    causes_free(&exploration->causes);
    journal_close(exploration->journal);
    machine_close(&exploration->machine);
    json_decref(exploration->known);
    free(exploration);
    free(folder);
    return status;
}
