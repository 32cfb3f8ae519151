#include "tests/results/scratch.h"

#include <regex.h>
#include <string.h>

#include "shared/catalogue/rules.h"

static void each_id_names_one_rule(void **state)
{
    (void)state;
    size_t count;
    const struct rule *rules = all_rules(&count);
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        assert_ptr_equal(find_rule(rule->id), rule);
        assert_true(*rule->text && *rule->source);
        assert_int_equal(rule->kind == RULE_ADVISORY, strncmp(rule->id, "A-", 2) == 0);
    }
    assert_null(find_rule("CL-SEM"));
}

static void assert_is_rule(const char *id, size_t length)
{
    char copy[32];
    snprintf(copy, sizeof copy, "%.*s", (int)length, id);
    if (!find_rule(copy))
        fail_msg("there is no rule %s", copy);
}

static void every_reference_is_to_a_rule(void **state)
{
    (void)state;
    regex_t id;
    regmatch_t match;
    assert_int_equal(regcomp(&id, "([A-Z]+-)+[0-9]{2}", REG_EXTENDED), 0);
    size_t count, references = 0;
    const struct rule *rules = all_rules(&count);
    for (size_t i = 0; i < count; i++)
        for (const char *at = rules[i].text; regexec(&id, at, 1, &match, 0) == 0; references++) {
            assert_is_rule(at + match.rm_so, match.rm_eo - match.rm_so);
            at += match.rm_eo;
        }
    assert_int_not_equal(references, 0);
    regfree(&id);

#define NO_CASE(id, why) assert_is_rule(id, strlen(id));
#include "shared/catalogue/rules/no_case.def"
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_id_names_one_rule),
        cmocka_unit_test(every_reference_is_to_a_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
