#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "layers/faults/table/table.h"
#include "shared/catalogue/rules.h"

static void names_find_their_faults(void **state)
{
    (void)state;
    for (const struct fault *fault = faults; fault < faults + FAULT_COUNT; fault++)
        assert_ptr_equal(fault_find(fault->name), fault);
    assert_null(fault_find(""));
    assert_null(fault_find("cl_"));
    assert_null(fault_find("cl_wait_skipped "));
}

static void names_tell_the_api_and_the_kind(void **state)
{
    (void)state;
    for (const struct fault *fault = faults; fault < faults + FAULT_COUNT; fault++) {
        const char *name = fault->name;
        assert_int_equal(strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_"), strlen(name));
        assert_memory_equal(name, fault->api == FAULT_OPENCL ? "cl_" : "vk_", 3);
        assert_int_equal(strstr(name, "_legal_") != NULL, (fault->traits & FAULT_LEGAL) != 0);
    }
}

static void faults_break_rules_that_bind_their_driver(void **state)
{
    (void)state;
    for (const struct fault *fault = faults; fault < faults + FAULT_COUNT; fault++) {
        assert_non_null(fault->rules[0]);
        assert_null(fault->rules[FAULT_MAX_RULES]);
        for (const char *const *id = fault->rules; *id; id++) {
            const struct rule *rule = find_rule(*id);
            if (!rule || rule->kind != RULE_DRIVER)
                fail_msg("%s cites %s, which is no rule for drivers", fault->name, *id);
            assert_memory_equal(*id, fault->api == FAULT_OPENCL ? "CL-" : "VK-", 3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_find_their_faults),
        cmocka_unit_test(names_tell_the_api_and_the_kind),
        cmocka_unit_test(faults_break_rules_that_bind_their_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
