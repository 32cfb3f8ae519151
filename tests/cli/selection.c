/* Globs, filters and shards, each against the same selection made by grep or sort. */
#include "tests/cli/harness.h"

static void expect_selection(const char *arguments, const char *filter)
{
    expect_status(0,
                  "handoff list %s >chosen && test -s chosen && handoff list | %s | cmp - chosen",
                  arguments, filter);
}

static void globs_and_filters_select(void **state)
{
    (void)state;
    expect_selection("'*'", "grep -v ^stress");
    expect_selection("'interop.*' '!*.buffer.*'", "grep ^interop | grep -vF .buffer.");
    expect_selection("'!interop.cl-*'", "grep -v ^interop.cl-");
    expect_selection("'*.vk-vk.*' $CASE '*.cl-cl.*'", "grep -E '[.](vk-vk|cl-cl)[.]'");
    expect_selection("--producer opencl", "grep ^interop.cl-");
    expect_selection("--handle opaque_fd", "grep -E '^interop[.][a-z-]+[.][a-z]+[.]opaque_fd[.]'");
    expect_selection("--consumer vulkan --handle sync_fd,dma_buf",
                     "grep -E '^interop...-vk[.][a-z]+[.](sync_fd|dma_buf)[.]'");
}

static void names_are_well_formed_and_unique_with_no_driver(void **state)
{
    (void)state;
    expect_status(0, "OCL_ICD_VENDORS=$PWD VK_DRIVER_FILES=$PWD handoff list >names &&"
                     "LC_ALL=C sort -cu names && ! grep -vEx '[a-z0-9_-]+([.][a-z0-9_-]+)+' names");
}

static void shards_are_disjoint_complete_and_even(void **state)
{
    (void)state;
    for (int round = 0; round < 4; round++) {
        unsigned shards = 1 + random_below(12);
        expect_status(0,
                      "rm -f shard.*; for k in $(seq %u); do"
                      "  handoff list --fraction %u --fraction-start $k >shard.$k || exit 1;"
                      "done;"
                      "handoff list | cmp - <(LC_ALL=C sort shard.*) &&"
                      "sizes=($(for shard in shard.*; do wc -l <$shard; done | sort -n)) &&"
                      "((sizes[-1] - sizes[0] <= 1))",
                      shards, shards);
    }
}

static void a_run_takes_the_shard_that_list_shows(void **state)
{
    (void)state;
    expect_status(0, "echo . >skips; shard='--fraction 3 --fraction-start 2';"
                     "handoff run $shard --skips skips --output out >log;"
                     "handoff list $shard | cmp - <(cut -d, -f1 out/results.csv | grep -v '^#')");
}

static void listings_explain_cases_and_rules(void **state)
{
    (void)state;
    expect_status(0, "handoff list --long $CASE");
    expect_output("    needs  buffer.opaque_fd\n");
    expect_status(0, "rule=$(handoff list --long $CASE | awk '$1 == \"rules\" {print $2}');"
                     "handoff list --rules $CASE | grep -A2 \"^$rule \" | grep -F $CASE");
    expect_status(0, "handoff list --rules");
    expect_output("    no case: ");

    expect_status(0, "handoff list --rules cl-sem-08");
    expect_output("\n  in cl_khr_semaphore 0.9.0: clEnqueueWaitSemaphoresKHR\n");
    expect_output("\n    semaphore.relay\n");
    expect_no_output("CL-SEM-09  ");
    expect_status(0, "handoff list --rules 'CL-SEM-0[89]' 'interop.*'");
    expect_output("CL-SEM-08  ");
    expect_no_output("semaphore.relay");
    expect_status(2, "handoff list --rules CL-SEM-99");
    expect_output("there is no rule 'CL-SEM-99'");
}

static void a_caselist_reads_as_people_save_it(void **state)
{
    (void)state;
    expect_status(0, "stress=$(handoff list 'stress.*' | sed -n 1p);"
                     "printf '\\xef\\xbb\\xbf %%s \\r\\n\\n# why\\n%%s,Fail\\n%%s' ${CASE^^} "
                     "$stress $CASE >list;"
                     "test \"$(handoff list --caselist list)\" = $CASE$'\\n'$stress");
    expect_status(0, "handoff run --caselist list '!stress.*' --output out");
    expect_one_result_each(case_records(), 1);

    expect_status(2, "printf '%%s\\nsvm.*\\n' $CASE >list; handoff run --caselist list");
    expect_output("list:2: no case is named 'svm.*'");
    expect_status(2, "handoff run --caselist /dev/null");
    expect_output("names no case");
    expect_status(2, "handoff run --caselist absent");
    expect_output("cannot read absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(globs_and_filters_select),
        PROGRAM_TEST(names_are_well_formed_and_unique_with_no_driver),
        PROGRAM_TEST(shards_are_disjoint_complete_and_even),
        PROGRAM_TEST(a_run_takes_the_shard_that_list_shows),
        PROGRAM_TEST(a_caselist_reads_as_people_save_it),
        PROGRAM_TEST(listings_explain_cases_and_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
