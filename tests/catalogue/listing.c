/* What must hold for every case of the real program. */
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "ipc/protocol.h"
#include "shared/catalogue/rules.h"
#include "tests/cli/harness.h"

#define LIST_ALL "handoff list '*' 'stress.*'"
#define SEGMENT "\\.[a-z0-9_-]+"
#define SCENARIO                                                                                   \
    "(interop|stress)\\.(cl|vk)-(cl|vk)\\.(buffer|image|semaphore|timeline|fence)"                 \
    "\\.(opaque_fd|sync_fd|dma_buf)(" SEGMENT "){1,2}"
#define SINGLE_PROCESS                                                                                       \
    "(semaphore|external_memory|api\\.(clone_kernel|program|objects)|svm|device_enqueue|stress|"   \
    "process\\.(cl|vk))"                                                                           \
    "(" SEGMENT ")+"

static size_t complaints;

static void insist(bool holds, const char *name, const char *complaint, const char *detail)
{
    if (!holds)
        print_error("%s %s %s\n", name, complaint, detail);
    complaints += !holds;
}

static void names_are_sorted_unique_and_well_formed(void **state)
{
    (void)state;
    regex_t grammar;
    assert_int_equal(
        regcomp(&grammar, "^(" SCENARIO "|" SINGLE_PROCESS ")$", REG_EXTENDED | REG_NOSUB), 0);
    expect_status(0, LIST_ALL);
    expect_output("\nstress.");
    char *listing = strdup(output()), *rest = listing;

    complaints = 0;
    for (const char *name, *previous = ""; *(name = strsep(&rest, "\n")); previous = name) {
        insist(regexec(&grammar, name, 0, NULL, 0) == 0, name, "is malformed", "");
        insist(strlen(name) < sizeof((struct case_request){0}).name, name, "is too long", "");
        insist(strcmp(previous, name) < 0, name, "repeats or comes before", previous);
    }
    free(listing);
    regfree(&grammar);
    assert_int_equal(complaints, 0);
}

/* Takes the next line if it starts with `label`, and returns the rest of it. */
static char *take_line(char **rest, const char *label)
{
    return strncmp(*rest, label, strlen(label)) == 0 ? strsep(rest, "\n") + strlen(label) : NULL;
}

static void every_case_says_why_and_cites_rules_that_exist(void **state)
{
    (void)state;
    expect_status(0, LIST_ALL " --long");
    expect_output("    rules  ");
    char *listing = strdup(output()), *rest = listing;

    complaints = 0;
    while (*rest) {
        const char *name = take_line(&rest, "");
        const char *why = take_line(&rest, "    ");
        char *rules = take_line(&rest, "    rules  ");
        take_line(&rest, "    needs  ");
        insist(why && *why && why[strlen(why) - 1] == '.', name, "has no sentence on why", "");
        insist(rules, name, "cites no rule", "");
        for (const char *id; (id = strsep(&rules, " "));)
            insist(find_rule(id), name, "cites the unknown rule", id);
    }
    free(listing);
    assert_int_equal(complaints, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(names_are_sorted_unique_and_well_formed),
        PROGRAM_TEST(every_case_says_why_and_cites_rules_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
