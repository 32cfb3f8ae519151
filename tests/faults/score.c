/* Which cases a fault meets, and what its trial amounts to. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "orchestrator/faults/score.h"
#include "shared/exit_status.h"

static const struct fault fault = {"cl_x", FAULT_OPENCL, 0, "X.", {"CL-SEM-08", "CL-SEM-07"}};
static const struct fault legal = {"cl_legal_x", FAULT_OPENCL, FAULT_LEGAL, "Y.", {"CL-SEM-11"}};
static const struct single_process_case records[5];
static const struct scenario scenario;
static const struct test_case cases[] = {
    {"other_family", .rules = "CL-XSEM-08", .single_process = &records[0]},
    {"family", .rules = "CL-SEM-11", .single_process = &records[1]},
    {"second_rule", .rules = "CL-SEM-07", .single_process = &records[2]},
    {"first_rule", .rules = "CL-SEM-07 CL-SEM-08", .single_process = &records[3]},
    {"fails_anyway", .rules = "CL-SEM-08", .single_process = &records[4]},
    {"other_api", .rules = "VK-XSEM-10", .scenario = &scenario, .producer = API_VULKAN,
     .consumer = API_VULKAN},
};
static struct suspect items[COUNT_OF(cases)];
static const struct suspects suspects = {items, COUNT_OF(items)};

static int take_fake_baseline(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        items[i] = (struct suspect){&cases[i], .known = true, .status = STATUS_PASS};
    items[4].status = STATUS_FAIL;
    return 0;
}

static void likeliest_passing_cases_come_first(void **state)
{
    (void)state;
    const char *expected[] = {"first_rule", "second_rule", "family", "other_family"};
    struct plan plan = plan_for_fault(&suspects, &fault, CIRCLE_RULE, CIRCLE_API);
    assert_int_equal(plan.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(plan.cases[i]->name, expected[i]);
    plan_free(&plan);

    plan = plan_for_fault(&suspects, &fault, CIRCLE_FAMILY, CIRCLE_FAMILY);
    assert_int_equal(plan.count, 1);
    assert_string_equal(plan.cases[0]->name, "family");
    plan_free(&plan);
}

static void findings_decide_the_exit_status(void **state)
{
    (void)state;
    struct {
        struct trial trial;
        enum finding finding;
        int status, strict_status;
    } examples[] = {
        {{&fault}, FINDING_UNTRIED, EXIT_NOTHING_SHOWN, EXIT_UNEXPECTED},
        {{&fault, 3, false, 1, 0}, FINDING_UNREACHED, EXIT_NOTHING_SHOWN, EXIT_UNEXPECTED},
        {{&fault, 3, true, 1, 0}, FINDING_SURVIVED, EXIT_UNEXPECTED, EXIT_UNEXPECTED},
        {{&fault, 3, true, 10, 9, cases}, FINDING_SURVIVED, EXIT_UNEXPECTED, EXIT_UNEXPECTED},
        {{&fault, 3, true, 10, 10, cases}, FINDING_CAUGHT, EXIT_AS_EXPECTED, EXIT_AS_EXPECTED},
        {{&legal, 3, true, 10, 0}, FINDING_TOLERATED, EXIT_AS_EXPECTED, EXIT_AS_EXPECTED},
        {{&legal, 3, true, 10, 1, cases}, FINDING_REJECTED, EXIT_UNEXPECTED, EXIT_UNEXPECTED},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct trials trials = {&examples[i].trial, 1};
        assert_int_equal(finding_of(trials.items), examples[i].finding);
        assert_int_equal(score_exit_status(&trials, false), examples[i].status);
        assert_int_equal(score_exit_status(&trials, true), examples[i].strict_status);
    }
}

static void a_legal_variation_trips_nothing(void **state)
{
    (void)state;
    bool by_fault[COUNT_OF(cases)] = {[3] = true}, by_legal[COUNT_OF(cases)] = {[1] = true};
    struct trial both[] = {{&fault, 3, true, 1, 1, &cases[3], .tripped = by_fault},
                           {&legal, 3, true, 1, 1, &cases[1], .tripped = by_legal}};
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print_untripped(out, &(struct trials){both, COUNT_OF(both)}, &suspects);
    fclose(out);
    const char *listed[] = {"  CL-SEM-11\n", "  CL-XSEM-08\n", "  family\n", "  second_rule\n"};
    const char *absent[] = {"  CL-SEM-08\n", "  CL-SEM-01\n", "first_rule", "fails_anyway"};
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        assert_non_null(strstr(text, listed[i]));
        assert_null(strstr(text, absent[i]));
    }
    free(text);
}

static void a_survivor_names_the_cases_that_failed_anyway(void **state)
{
    (void)state;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print_trial(out, &(struct trial){&fault, 3, true, 1, 0}, &suspects);
    fclose(out);
    assert_string_equal(text, "SURVIVED   cl_x (CL-SEM-08): X. Cases run: 3.\n"
                              "           fails without the fault: fails_anyway\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(likeliest_passing_cases_come_first),
        cmocka_unit_test(findings_decide_the_exit_status),
        cmocka_unit_test(a_legal_variation_trips_nothing),
        cmocka_unit_test(a_survivor_names_the_cases_that_failed_anyway),
    };
    return cmocka_run_group_tests(tests, take_fake_baseline, NULL);
}
