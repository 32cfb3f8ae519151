#include "tests/results/scratch.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/results/expectations.h"

static struct problem problem;

static bool load_text(struct expectations *expectations, enum expectation_file kind,
                      const char *text)
{
    put_text("list", text);
    return expectations_load(expectations, kind, "list", &problem);
}

static struct expectations *loaded(enum expectation_file kind, const char *text)
{
    struct expectations *expectations = expectations_new();
    if (!load_text(expectations, kind, text))
        fail_msg("%s", problem.text);
    return expectations;
}

static void assert_refused(enum expectation_file kind, const char *text, const char *message)
{
    struct expectations *expectations = expectations_new();
    assert_false(load_text(expectations, kind, text));
    assert_holds(problem.text, message);
    expectations_free(expectations);
}

static const char *verdict_of(const struct expectations *expectations, const char *name,
                              const char *status)
{
    json_t *record = case_record(name, status);
    enum verdict verdict = expectations_judge(expectations, record);
    struct result result;
    assert_null(result_parse(record, &result));
    assert_int_equal(result.verdict, verdict);
    assert_string_equal(status_names[result.status], status);
    json_decref(record);
    return verdict_names[verdict];
}

static void every_status_under_every_expectation(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *verdicts[STATUS_COUNT];
    } rows[] = {
        {"plain", {"ok", "failure", "failure", "failure", "ok", "ok", "ok"}},
        {"crashes",
         {"unexpected_pass", "failure", "expected_failure", "failure", "ok", "ok", "ok"}},
        {"flaky", {"ok", "known_flake", "known_flake", "known_flake", "ok", "ok", "ok"}},
        {"flaky.fails", {"ok", "expected_failure", "known_flake", "known_flake", "ok", "ok", "ok"}},
        {"must", {"ok", "failure", "failure", "failure", "required", "required", "required"}},
        {"must.fails",
         {"unexpected_pass", "expected_failure", "failure", "failure", "required", "required",
          "required"}},
    };
    struct expectations *expectations =
        loaded(EXPECT_BASELINE, "crashes,Crash\nflaky.fails,Fail\nmust.fails,Fail\n");
    assert_true(load_text(expectations, EXPECT_FLAKES, "lak"));
    expectations_require(expectations, "must*");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (enum status status = 0; status < STATUS_COUNT; status++)
            assert_string_equal(verdict_of(expectations, rows[i].name, status_names[status]),
                                rows[i].verdicts[status]);
    assert_null(expectations_skip_reason(expectations, "flaky"));
    expectations_free(expectations);
}

static void no_list_excuses_a_fault_of_handoff(void **state)
{
    (void)state;
    struct expectations *expectations = loaded(EXPECT_BASELINE, "a,Fail");
    assert_true(load_text(expectations, EXPECT_FLAKES, "a"));
    json_t *record = case_record("a", "fail");
    json_object_set_new(record, "suite_error", json_true());
    assert_int_equal(expectations_judge(expectations, record), VERDICT_FAILURE);
    json_decref(record);
    expectations_free(expectations);
}

static void a_baseline_reads_as_people_save_it(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "a.b,Fail\r\nc,Timeout\r\n",
        "\357\273\277a.b,Fail\nc,Timeout",
        "\n  a.b ,\tFAIL  \n\n \t\nc,timeout\n\n",
        "# why, Crash \xe2\x80\x94 a reason\nc,Timeout # CL-SEM-08, see above\na.b,Fail\n",
        "\"a.b\",\"Fail\",,\n,,,\n\"c\",\"Timeout\",,\n",
        "a.b,Fail\nc,Timeout\na.b,Fail\n",
    };
    struct expectations *clean = loaded(EXPECT_BASELINE, "a.b,Fail\nc,Timeout\n");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct expectations *expectations = loaded(EXPECT_BASELINE, spellings[i]);
        assert_string_equal(verdict_of(expectations, "a.b", "fail"), "expected_failure");
        assert_string_equal(verdict_of(expectations, "c", "timeout"), "expected_failure");
        assert_int_equal(expectations_digest(expectations), expectations_digest(clean));
        expectations_free(expectations);
    }
    struct expectations *other = loaded(EXPECT_BASELINE, "a.b,Timeout\nc,Fail\n");
    assert_int_not_equal(expectations_digest(other), expectations_digest(clean));
    expectations_free(other);
    expectations_free(clean);
}

static void a_bad_line_is_refused_with_its_place(void **state)
{
    (void)state;
    assert_refused(EXPECT_BASELINE, "a,Fail\n\nb\n", "list:3: expected two fields");
    assert_refused(EXPECT_BASELINE, "a;Fail", "list:1: expected two fields");
    assert_refused(EXPECT_BASELINE, "a,Fail,b,Fail", "list:1: expected two fields");
    assert_refused(EXPECT_BASELINE, "a,Fial", "list:1: the status is 'Fial'; use Fail, Crash or");
    assert_refused(EXPECT_BASELINE, "a,Fail\na,Crash", "list:2: a has another status at list:1");
    assert_refused(EXPECT_BASELINE, "# why\ra,Fail\r", "list:1: lines end in a lone CR");
    assert_refused(EXPECT_SKIPS, "a\xc2\xa0\n", "list:1: byte 2 is 0xc2");
    assert_refused(EXPECT_SKIPS, "a\nb(\n", "list:2: bad regular expression 'b('");
    assert_refused(EXPECT_FLAKES, "\\p{L}", "\\p is not supported");
    assert_refused(EXPECT_FLAKES, "((a{99}){99}){99}", "repetition counts");
    assert_refused(EXPECT_FLAKES, "a{9999,}", "repetition counts");
}

static void unreadable_and_oversized_files_are_refused(void **state)
{
    (void)state;
    char *blank = malloc(MiB(4) + 1);
    memset(blank, '\n', MiB(4) + 1);
    put_bytes("fits", blank, MiB(4));
    put_bytes("large", blank, MiB(4) + 1);
    put_bytes("utf16",
              "\xff\xfe"
              "a\0,\0",
              6);
    free(blank);

    static const char *const refusals[][2] = {
        {"large", "large is over the limit of 4 MiB"}, {"/dev/zero", "limit of 4096 bytes"},
        {"utf16", "save the file as UTF-8"},           {"absent", "cannot read absent: No such"},
        {".", "cannot read .: Is a directory"},
    };
    struct expectations *expectations = expectations_new();
    assert_true(expectations_load(expectations, EXPECT_SKIPS, "fits", &problem));
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        assert_false(expectations_load(expectations, EXPECT_SKIPS, refusals[i][0], &problem));
        assert_holds(problem.text, refusals[i][1]);
    }
    expectations_free(expectations);
}

static void skips_are_unanchored_expressions(void **state)
{
    (void)state;
    struct expectations *expectations = loaded(
        EXPECT_SKIPS, "# slow\r\n image \r\n\r\n^svm\\.(?:a|b)$ # hangs\nsize_\\d+k\nx[\\d\\-]y");
    assert_string_equal(expectations_skip_reason(expectations, "a.image.b"), "listed in list:2");
    assert_string_equal(expectations_skip_reason(expectations, "svm.b"), "listed in list:4");
    assert_string_equal(expectations_skip_reason(expectations, "a.size_64k"), "listed in list:5");
    assert_string_equal(expectations_skip_reason(expectations, "x-y"), "listed in list:6");
    assert_string_equal(expectations_skip_reason(expectations, "x7y"), "listed in list:6");
    static const char *const kept[] = {"slow", "svm.bc", "svmxb", "a.svm.b", "size_dk", "xdy"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_null(expectations_skip_reason(expectations, kept[i]));
    expectations_free(expectations);
}

static void expressions_read_as_people_save_them(void **state)
{
    (void)state;
    static const char *const spellings[] = {"\"a\\.b{1,}$\"\r\n", "'a\\.b{1,}$' # why",
                                            "\"# why, oh why\",,\n\"a\\.b{1,}$\",,\n,,\n\"\"\n",
                                            "a\\.b{1,}$;;"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct expectations *expectations = loaded(EXPECT_SKIPS, spellings[i]);
        assert_true(load_text(expectations, EXPECT_FLAKES, spellings[i]));
        assert_non_null(expectations_skip_reason(expectations, "a.b"));
        assert_null(expectations_skip_reason(expectations, "a.c"));
        assert_string_equal(verdict_of(expectations, "a.b", "fail"), "known_flake");
        expectations_free(expectations);
    }
}

static void a_line_that_fits_no_case_is_pointed_out(void **state)
{
    (void)state;
    struct expectations *expectations = loaded(EXPECT_BASELINE, "real,Fail\ntypo,Fail\n");
    assert_true(load_text(expectations, EXPECT_SKIPS, "^re\nreal,Fail\n"));
    FILE *out = fopen("warnings", "w");
    assert_int_equal(
        expectations_warn_unknown(expectations, &(struct test_case){.name = "real"}, 1, out), 2);
    fclose(out);
    assert_string_equal(text_of_file("warnings"),
                        "handoff: list:2: no case is named typo\n"
                        "handoff: list:2: no case matches the regular expression real,Fail\n");
    expectations_free(expectations);
}

static void the_exit_status_follows_the_tally(void **state)
{
    (void)state;
    struct tally tally = {0};
    tally_add(&tally, &(struct result){.status = STATUS_SKIP});
    tally_add(&tally, &(struct result){.status = STATUS_INCONCLUSIVE});
    assert_int_equal(tally_exit_status(&tally, true), 77);
    tally_add(&tally, &(struct result){.status = STATUS_FAIL, .verdict = VERDICT_EXPECTED_FAILURE});
    tally_add(&tally, &(struct result){.status = STATUS_CRASH, .verdict = VERDICT_KNOWN_FLAKE});
    tally_add(&tally, &(struct result){.status = STATUS_WARN});
    assert_int_equal(tally_exit_status(&tally, true), 0);
    tally_add(&tally, &(struct result){.verdict = VERDICT_UNEXPECTED_PASS});
    assert_int_equal(tally_exit_status(&tally, true), 1);
    tally_add(&tally, &(struct result){.status = STATUS_FAIL, .suite_error = true});
    assert_int_equal(tally_exit_status(&tally, true), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_status_under_every_expectation),
        SCRATCH_TEST(no_list_excuses_a_fault_of_handoff),
        SCRATCH_TEST(a_baseline_reads_as_people_save_it),
        SCRATCH_TEST(a_bad_line_is_refused_with_its_place),
        SCRATCH_TEST(unreadable_and_oversized_files_are_refused),
        SCRATCH_TEST(skips_are_unanchored_expressions),
        SCRATCH_TEST(expressions_read_as_people_save_them),
        SCRATCH_TEST(a_line_that_fits_no_case_is_pointed_out),
        cmocka_unit_test(the_exit_status_follows_the_tally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
