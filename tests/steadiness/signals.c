/* Kills and stops at random moments. HANDOFF_TEST_LONG=1 selects the long mode. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/cli/harness.h"

#define CASES "--reference 'interop.vk-vk.buffer.opaque_fd.round_trip*' $CASE"

enum {
    SIGNALS_PER_RUN = 50,
    MOST_CHILDREN = 64,
    JOBS = 3,
    /* The standard three, the journal, the signals, a socket for each lane, and a new lane's. */
    MOST_DESCRIPTORS = 3 + 2 + JOBS + 1,
};

static bool is_long(void)
{
    return getenv("HANDOFF_TEST_LONG") != NULL;
}

static size_t count_cases(void)
{
    expect_status(0, "set -- " CASES "; shift; handoff list \"$@\" | wc -l");
    return strtoul(output(), NULL, 10);
}

/* Returns 0 if it has none that is alive and not stopped. */
static pid_t random_child(pid_t parent)
{
    pid_t children[MOST_CHILDREN];
    unsigned count = 0;
    glob_t found;
    assert_int_equal(glob("/proc/[0-9]*/stat", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc && count < MOST_CHILDREN; i++) {
        FILE *file = fopen(found.gl_pathv[i], "re");
        int pid, its_parent;
        char state;
        if (file && fscanf(file, "%d (%*[^)]) %c %d", &pid, &state, &its_parent) == 3 &&
            its_parent == parent && !strchr("ZT", state))
            children[count++] = pid;
        if (file)
            fclose(file);
    }
    globfree(&found);
    return count ? children[random_below(count)] : 0;
}

static size_t count_descriptors(pid_t pid)
{
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "/proc/%d/fd/*", pid);
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Returns the victim, or 0 if there was nobody to signal. */
static pid_t signal_someone(pid_t orchestrator)
{
    pid_t victim = random_child(orchestrator);
    bool lane = random_below(3) == 0;
    if (victim && !lane)
        victim = random_child(victim);
    /* A stopped worker takes a whole timeout to show. */
    int signal_number = random_below(lane ? 2 : 8) == 0 ? SIGSTOP : SIGKILL;
    return victim && kill(victim, signal_number) == 0 ? victim : 0;
}

/* Each case that did not pass must name a victim that no other case has named. */
static size_t expect_only_victims_lost(const json_t *records, pid_t *victims, size_t count)
{
    size_t index, lost = 0;
    const json_t *record;
    json_array_foreach (records, index, record) {
        const char *status = text_field(record, "status"), *reason = text_field(record, "reason");
        if (strcmp(status, "pass") == 0)
            continue;
        const char *named = strstr(reason, "pid ");
        size_t victim = 0;
        while (victim < count && !(named && victims[victim] == strtol(named + 4, NULL, 10)))
            victim++;
        if (victim == count || (strcmp(status, "crash") != 0 && strcmp(status, "timeout") != 0))
            fail_msg("a bystander was harmed: %s: %s", status, reason);
        victims[victim] = -1;
        lost++;
    }
    return lost;
}

static void a_signal_costs_at_most_one_case(void **state)
{
    (void)state;
    size_t wanted = is_long() ? 1000 : 12, sent = 0, lost = 0, results = 0;
    size_t cases = count_cases(), repeats = (is_long() ? 1000 : 200) / cases;
    while (sent < wanted) {
        expect_status(0, "rm -rf out");
        pid_t script =
            start_script("exec handoff run " CASES " --jobs %d --repeat %zu --timeout 10 "
                         "--output out",
                         JOBS, repeats);
        pid_t victims[SIGNALS_PER_RUN];
        size_t count = 0;
        while (count < SIGNALS_PER_RUN && sent + count < wanted &&
               wait_for_lines(script, journal_lines() + 1 + random_below(3))) {
            usleep(random_below(5000));
            assert_in_range(count_descriptors(script), 0, MOST_DESCRIPTORS);
            victims[count] = signal_someone(script);
            count += victims[count] != 0;
        }
        assert_in_range(finish_script(script), 0, 2);
        expect_no_process_left();
        assert_int_not_equal(count, 0);

        const json_t *records = case_records();
        expect_one_result_each(records, cases * repeats);
        lost += expect_only_victims_lost(records, victims, count);
        results += json_array_size(records);
        sent += count;
    }
    assert_int_not_equal(lost, 0);
    print_message("%zu signals cost %zu of %zu results\n", sent, lost, results);
}

static void resuming_after_sigkill_loses_and_doubles_nothing(void **state)
{
    (void)state;
    static const char command[] = "exec handoff run " CASES " --repeat %zu --output out --resume";
    size_t wanted = is_long() ? 100 : 5, kills = 0;
    size_t cases = count_cases(), repeats = (is_long() ? 500 : 100) / cases;
    while (kills < wanted) {
        expect_status(0, "rm -rf out; : >before");
        for (bool running = true; running && kills < wanted; kills += running) {
            pid_t script = start_script(command, repeats);
            /* One in three falls early: while it probes, or reads the journal. */
            if (random_below(3))
                wait_for_lines(script, journal_lines() + 1 + random_below(30));
            usleep(random_below(random_below(2) ? 200000 : 2000));
            kill(script, SIGKILL);
            running = finish_script(script) == -SIGKILL;
            expect_no_process_left();
            expect_status(0, "grep -hs '^{\"type\":\"case\".*}$' out/results.jsonl >>before; true");
        }
        expect_status(0, command, repeats);
        expect_one_result_each(case_records(), cases * repeats);
        assert_int_equal(count_status(case_records(), "pass"), cases * repeats);
        expect_status(1, "grep -vxFf out/results.jsonl before");
    }
    print_message("%zu kills\n", kills);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_signal_costs_at_most_one_case),
        PROGRAM_TEST(resuming_after_sigkill_loses_and_doubles_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
