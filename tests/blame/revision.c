/* Which rules bind a driver, given what it reports. */
#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "shared/catalogue/revision.h"
#include "shared/catalogue/rules.h"

static json_t *device_with(const char *version, const char *extension, const char *revision)
{
    return json_pack("{ss s{ss}}", "version", version, "extensions", extension, revision);
}

static bool predates(const char *id, const char *version, const char *extension,
                     const char *revision)
{
    json_t *device = device_with(version, extension, revision);
    bool result = predates_rule(device, id);
    json_decref(device);
    return result;
}

static void every_rule_names_its_first_revision(void **state)
{
    (void)state;
    regex_t grammar;
    assert_int_equal(regcomp(&grammar,
                             "^((OpenCL|Vulkan) [1-9]\\.[0-9]|cl_khr_[a-z_]+ [0-9]\\.[0-9]\\.[0-9]|"
                             "VK_(KHR|EXT)_[a-z0-9_]+ [1-9])$",
                             REG_EXTENDED | REG_NOSUB),
                     0);
    size_t count;
    const struct rule *rules = all_rules(&count);
    for (const struct rule *rule = rules; rule < rules + count; rule++)
        if (regexec(&grammar, rule->since, 0, NULL, 0) != 0)
            fail_msg("%s dates from \"%s\"", rule->id, rule->since);
    regfree(&grammar);
}

static void core_rules_follow_the_device_version(void **state)
{
    (void)state;
    assert_true(predates("CL-SVM-29", "OpenCL 3.0 CUDA 13.1", "", ""));
    assert_true(predates("CL-DEVQ-24", "OpenCL 2.2", "", ""));
    assert_false(predates("CL-SVM-29", "OpenCL 3.1 (Build 0)", "", ""));
    assert_false(predates("CL-SVM-29", "OpenCL 4.0", "", ""));
    assert_false(predates("CL-SVM-26", "OpenCL 3.0 CUDA", "", ""));
    assert_false(predates("CL-SVM-29", "Vulkan 1.3.230", "", ""));
}

static void extension_rules_follow_that_extension(void **state)
{
    (void)state;
    const char *core = "OpenCL 3.0";
    assert_true(predates("CL-XMEM-27", core, "cl_khr_external_memory", "1.0.0"));
    assert_true(predates("CL-XMEM-27", core, "cl_khr_external_memory", "0.9.3"));
    assert_false(predates("CL-XMEM-27", core, "cl_khr_external_memory", "1.0.1"));
    assert_false(predates("CL-XMEM-27", core, "cl_khr_external_memory", "1.1.0"));
    assert_false(predates("CL-XMEM-27", core, "cl_khr_external_memory_opaque_fd", "0.9.0"));
}

static void an_extension_with_no_number_is_in_its_first_revision(void **state)
{
    (void)state;
    assert_false(predates("CL-SEM-07", "OpenCL 2.1", "cl_khr_semaphore", "0.0.0"));
    assert_true(predates("CL-SEM-24", "OpenCL 2.1", "cl_khr_semaphore", "0.0.0"));
}

static struct outcome judge(struct outcome outcome, const char *rules)
{
    json_t *device = device_with("OpenCL 3.0 PoCL", "cl_khr_semaphore", "1.0.0");
    outcome = judge_by_revision(outcome, rules, device);
    json_decref(device);
    return outcome;
}

static void only_failures_under_a_newer_rule_become_warnings(void **state)
{
    (void)state;
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        struct outcome outcome = {status};
        assert_int_equal(judge(outcome, "CL-SVM-29 CL-SVM-26").status,
                         is_failure(status) ? STATUS_WARN : status);
        assert_int_equal(judge(outcome, "CL-SVM-26 CL-SVM-29").status, status);
        assert_int_equal(judge(outcome, "").status, status);
    }
    assert_int_equal(judge((struct outcome){STATUS_FAIL, .suite_error = true}, "CL-SVM-29").status,
                     STATUS_FAIL);
    assert_string_equal(judge((struct outcome){STATUS_CRASH, .reason = "died"}, "CL-SVM-29").reason,
                        "died; CL-SVM-29 dates from OpenCL 3.1, and the driver reports 3.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_names_its_first_revision),
        cmocka_unit_test(core_rules_follow_the_device_version),
        cmocka_unit_test(extension_rules_follow_that_extension),
        cmocka_unit_test(an_extension_with_no_number_is_in_its_first_revision),
        cmocka_unit_test(only_failures_under_a_newer_rule_become_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
