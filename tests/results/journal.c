#include "tests/results/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orchestrator/results/expectations.h"
#include "orchestrator/results/journal.h"

#define JOURNAL "out/" RESULTS_FILE

static struct problem problem;
static const char *const names[] = {"a", "b", "c"};

static struct journal *create(const char *folder, struct run_description description)
{
    json_t *run = run_record(&description);
    struct journal *journal = journal_create(folder, run, &problem);
    json_decref(run);
    return journal;
}

static void count_in_order(const struct result *result, void *context)
{
    size_t *count = context;
    assert_in_range(*count, 0, COUNT_OF(names) - 1);
    assert_string_equal(result->name, names[(*count)++]);
}

static struct journal *resume(struct run_description description, size_t *done)
{
    json_t *run = run_record(&description);
    *done = 0;
    struct journal *journal = journal_resume("out", run, count_in_order, done, &problem);
    json_decref(run);
    return journal;
}

static bool append(struct journal *journal, const char *name)
{
    json_t *record = case_record(name, "pass");
    bool ok = journal_append(journal, record, &problem);
    json_decref(record);
    return ok;
}

static void complete(struct journal *journal, size_t done, bool finish)
{
    assert_non_null(journal);
    while (done < COUNT_OF(names))
        assert_true(append(journal, names[done++]));
    assert_int_equal(journal_tally(journal)->total, COUNT_OF(names));
    assert_true(!finish || journal_finish(journal, (struct run_cost){1}, &problem));
    journal_close(journal);

    struct results_summary summary;
    size_t count = 0;
    assert_true(results_read("out", count_in_order, &count, &summary, &problem));
    assert_int_equal(count, COUNT_OF(names));
    assert_int_equal(summary.ended, finish);
    assert_int_equal(run_seed(summary.run), UINT64_MAX);
    json_decref(summary.run);
}

static void a_run_cut_at_any_byte_resumes_with_each_result_once(void **state)
{
    (void)state;
    complete(create("out", plain_run()), 0, true);
    char *whole = strdup(text_of_file(JOURNAL));
    unlink("out/results.csv");
    size_t done = 0, most = 0;
    for (size_t size = 0; size <= strlen(whole); size++) {
        put_bytes(JOURNAL, whole, size);
        struct journal *journal = resume(plain_run(), &done);
        assert_in_range(done, most, most + 1);
        most = done;
        complete(journal, done, size == strlen(whole));
    }
    assert_int_equal(most, COUNT_OF(names));
    free(whole);
}

static void results_are_never_overwritten(void **state)
{
    (void)state;
    complete(create("out", plain_run()), 0, true);
    char *before = strdup(text_of_file(JOURNAL));
    assert_null(create("out", plain_run()));
    assert_holds(problem.text, "out/ already holds results: add --resume");
    assert_string_equal(text_of_file(JOURNAL), before);
    free(before);

    unlink(JOURNAL);
    assert_null(create("out", plain_run()));
    assert_holds(problem.text, "already holds results in CSV");
}

static void a_second_writer_is_refused(void **state)
{
    (void)state;
    struct journal *journal = create("deep/er/../../out", plain_run());
    assert_non_null(journal);
    assert_true(journal_finish(journal, (struct run_cost){0}, &problem));
    size_t done;
    pid_t child = fork();
    if (child == 0)
        _exit(!resume(plain_run(), &done) && strstr(problem.text, "another handoff") ? 0 : 1);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    journal_close(journal);
}

static void assert_cannot_resume(struct run_description description, const char *cause)
{
    char *before = strdup(text_of_file(JOURNAL));
    size_t done;
    assert_null(resume(description, &done));
    assert_int_equal(done, 0);
    assert_holds(problem.text, cause);
    assert_string_equal(text_of_file(JOURNAL), before);
    free(before);
}

#define ASSERT_BINDS(field, value, cause)                                                          \
    do {                                                                                           \
        struct run_description changed = first;                                                    \
        changed.field = value;                                                                     \
        assert_cannot_resume(changed, cause);                                                      \
    } while (0)

static void a_resume_must_be_the_same_run(void **state)
{
    (void)state;
    json_t *older = json_pack("[{ss ss}]", "api", "vulkan", "driver", "1.0");
    json_t *newer = json_pack("[{ss ss}]", "api", "vulkan", "driver", "1.1");
    struct run_description first = plain_run();
    first.devices = older;
    complete(create("out", first), 0, true);
    ASSERT_BINDS(seed, 1, "--seed");
    ASSERT_BINDS(emulated, true, "--reference");
    ASSERT_BINDS(fault, "some", "--fault");
    ASSERT_BINDS(repeat, 2, "--repeat");
    ASSERT_BINDS(fraction, 2, "--fraction");
    ASSERT_BINDS(selection, 1, "the selection of cases");
    ASSERT_BINDS(expectations, 1, "--baseline");
    ASSERT_BINDS(version, "2", "the version of handoff");
    ASSERT_BINDS(devices, newer, "its driver");
    ASSERT_BINDS(devices, NULL, "the drivers that load");
    json_decref(older);
    json_decref(newer);

    uint64_t seed = 0;
    results_seed("out", &seed);
    assert_int_equal(seed, UINT64_MAX);
}

#define RUN "{\"type\":\"run\",\"format\":1,\"seed\":\"1\",\"devices\":[]}\n"

static void a_damaged_or_newer_file_is_refused_and_kept(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"{\"type\":\"run\",\"format\":2}\n", "jsonl:1: results of format 2 need a newer handoff"},
        {"{\"type\":\"end\"}\n", "jsonl:1: this is not the run record"},
        {RUN "{\"type\":\"ca\n{\"type\":\"end\"}\n", "jsonl:2: not valid JSON"},
        {RUN "{\"type\":\"case\",\"name\":\"a,b\"}\n",
         "jsonl:2: the case record has no valid \"name"},
        {RUN "{\"type\":\"case\",\"name\":\"a\",\"status\":\"fail\",\"verdict\":\"ok\"}\n",
         "verdict"},
        {RUN RUN, "jsonl:2: expected a case record"},
        {RUN "{\"type\":\"end\"}\n" RUN, "jsonl:3: a record follows the end record"},
    };
    mkdir("out", 0777);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_text(JOURNAL, files[i][0]);
        assert_cannot_resume(plain_run(), files[i][1]);
    }
}

static void a_failed_write_is_an_error_and_leaves_whole_lines(void **state)
{
    (void)state;
    struct journal *journal = create("out", plain_run());
    assert_true(append(journal, names[0]));
    struct stat before, after;
    struct rlimit usual;
    stat(JOURNAL, &before);
    getrlimit(RLIMIT_FSIZE, &usual);

    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){before.st_size + 10, usual.rlim_max});
    bool appended = append(journal, names[1]);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(appended);
    assert_string_equal(problem.text, "cannot write " JOURNAL ": File too large");
    stat(JOURNAL, &after);
    assert_int_equal(after.st_size, before.st_size);
    complete(journal, 1, true);
}

static void a_full_disk_under_a_csv_file_leaves_the_run_unfinished(void **state)
{
    (void)state;
    struct journal *journal = create("out", plain_run());
    assert_true(append(journal, names[0]));
    assert_int_equal(symlink("/dev/full", "out/results.csv"), 0);
    assert_false(journal_finish(journal, (struct run_cost){0}, &problem));
    assert_string_equal(problem.text, "cannot write out/results.csv: No space left on device");
    journal_close(journal);
    assert_null(strstr(text_of_file(JOURNAL), "\"end\""));
}

/* Returns the exit status. */
static int run_against(const char *baseline, const char *folder, bool emulated)
{
    static const char *const results[][2] = {{"a", "pass"},  {"b", "fail"},        {"b", "fail"},
                                             {"c", "crash"}, {"d", "timeout"},     {"e", "skip"},
                                             {"f", "warn"},  {"g", "inconclusive"}};
    struct expectations *expectations = expectations_new();
    assert_true(expectations_load(expectations, EXPECT_BASELINE, baseline, &problem));
    struct run_description description = plain_run();
    description.emulated = emulated;
    struct journal *journal = create(folder, description);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        json_t *record = case_record(results[i][0], results[i][1]);
        expectations_judge(expectations, record);
        assert_true(journal_append(journal, record, &problem));
        json_decref(record);
    }
    assert_true(journal_finish(journal, (struct run_cost){0}, &problem));
    int status = journal_exit_status(journal);
    journal_close(journal);
    expectations_free(expectations);
    return status;
}

static void the_failures_of_one_run_are_a_baseline_for_the_next(void **state)
{
    (void)state;
    put_text("stale", "a,Fail\nc,Crash\n");
    assert_int_equal(run_against("stale", "first", false), 1);
    assert_string_equal(text_of_file("first/results.csv"),
                        "a,UnexpectedPass,0.250000\nb,Fail,0.250000\nb,Fail,0.250000\n"
                        "c,ExpectedFail,0.250000\nd,Timeout,0.250000\ne,Skip,0.250000\n"
                        "f,Warn,0.250000\ng,Warn,0.250000\n");
    assert_string_equal(text_of_file("first/failures.csv"), "b,Fail\nc,Crash\nd,Timeout\n");

    assert_int_equal(run_against("first/failures.csv", "second", true), 0);
    assert_holds(text_of_file("second/results.csv"), "# emulated");
    assert_holds(text_of_file("second/failures.csv"), "# emulated");
    assert_int_equal(run_against("second/failures.csv", "third", true), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_run_cut_at_any_byte_resumes_with_each_result_once),
        SCRATCH_TEST(results_are_never_overwritten),
        SCRATCH_TEST(a_second_writer_is_refused),
        SCRATCH_TEST(a_resume_must_be_the_same_run),
        SCRATCH_TEST(a_damaged_or_newer_file_is_refused_and_kept),
        SCRATCH_TEST(a_failed_write_is_an_error_and_leaves_whole_lines),
        SCRATCH_TEST(a_full_disk_under_a_csv_file_leaves_the_run_unfinished),
        SCRATCH_TEST(the_failures_of_one_run_are_a_baseline_for_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
