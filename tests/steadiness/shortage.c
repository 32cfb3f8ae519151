/* A limit that a worker runs into is named, and excuses only what it can have caused. */
#include <signal.h>
#include <string.h>

#include "orchestrator/ends/shortage.h"
#include "shared/catalogue/check.h"
#include "tests/cli/harness.h"

#define MOCK "handoff run $CASE --jobs 1 --wrap 'mock-worker case %s'"

static void cases_that_need_few_descriptors_pass_with_few(void **state)
{
    (void)state;
    expect_status(0, "ulimit -n 64; handoff run --reference --jobs 1 --output out --require '*' "
                     "interop.vk-cl.semaphore.sync_fd.ping_pong "
                     "'interop.vk-vk.buffer.opaque_fd.any_number*'");
    expect_status(0, "grep 'the high number was 63' out/results.jsonl");
}

static void running_out_of_descriptors_is_a_leak_only_if_there_were_plenty(void **state)
{
    (void)state;
    expect_status(2, "ulimit -n 100;" MOCK, "leak");
    expect_output("only 100 descriptors; raise the limit with ulimit -n 1024");
    expect_status(1, "rm mischief; ulimit -n 1024;" MOCK, "leak");
    expect_output("leaks descriptors: 1024 are open");
}

static void a_leak_that_the_limit_caps_does_not_pass(void **state)
{
    (void)state;
    expect_status(2, "ulimit -n 64; handoff run --reference --fault cl_semaphore_fd_leaked "
                     "interop.vk-cl.semaphore.sync_fd.no_leak.producer_exports");
    expect_output("only 64 descriptors");
}

static void limits_that_were_not_reached_excuse_nothing(void **state)
{
    (void)state;
    expect_status(1, "ulimit -n 100 -f 1024 -t 100;" MOCK, "crash");
    expect_no_output("ulimit");
}

static void a_low_file_size_limit_is_named(void **state)
{
    (void)state;
    expect_status(2, "ulimit -f 1024; handoff run interop.vk-vk.buffer.opaque_fd.large");
    expect_output("only 1024 KiB; raise the limit with ulimit -f");
    expect_status(2, "ulimit -f 4; handoff run $CASE");
    expect_output("only 4 KiB; raise the limit with ulimit -f");
}

/* The limit counts all of a user's threads, and spares root, who therefore becomes somebody else.
 */
static void a_low_thread_limit_is_named(void **state)
{
    (void)state;
    expect_status(2, "cp \"$(command -v handoff)\" \"$(command -v mock-worker)\" .; chmod 777 .;"
                     "user=$UID; [ $UID != 0 ] || user=54321 become='setpriv --reuid 54321';"
                     "threads=$(grep -ls \"^Uid:.$user.\" /proc/[0-9]*/task/*/status | wc -l);"
                     "HOME=$PWD $become prlimit --nproc=$((threads + 12)) "
                     "./handoff run $CASE --jobs 1 --wrap './mock-worker case crash'");
    expect_output("ulimit -u");
}

/* Sanitizers cannot start under a limit on memory, so these causes are given rather than made. */
static void each_cause_needs_its_evidence(void **state)
{
    (void)state;
    static const struct limits limits = {AMPLE_DESCRIPTORS, GiB(8), MiB(1), 60};
    static const struct {
        struct footprint footprint;
        const char *log, *remedy;
    } rows[] = {
        {{.address_space = GiB(7)}, "", "ulimit -v"},
        {{.address_space = GiB(1)}, "", NULL},
        {{.signal = SIGXCPU}, "", "ulimit -t"},
        {{.signal = SIGKILL, .cpu_seconds = 59}, "", "ulimit -t"},
        {{.signal = SIGSEGV, .cpu_seconds = 59}, "", NULL},
        {{.signal = SIGKILL, .oom_killer = true}, "", "lack of memory"},
        {{.signal = SIGSEGV, .oom_killer = true}, "", NULL},
        {{.signal = SIGKILL}, "", NULL},
        {{0}, "IO failure on output stream: File too large", "ulimit -f"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *cause = worker_shortage(&rows[i].footprint, rows[i].log, &limits);
        if (rows[i].remedy ? !cause || !strstr(cause, rows[i].remedy) : cause != NULL)
            fail_msg("row %zu: %s", i, cause ? cause : "no cause");
    }
    run_cleanups(&(struct outcome){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(cases_that_need_few_descriptors_pass_with_few),
        PROGRAM_TEST(running_out_of_descriptors_is_a_leak_only_if_there_were_plenty),
        PROGRAM_TEST(a_leak_that_the_limit_caps_does_not_pass),
        PROGRAM_TEST(limits_that_were_not_reached_excuse_nothing),
        PROGRAM_TEST(a_low_file_size_limit_is_named),
        PROGRAM_TEST(a_low_thread_limit_is_named),
        cmocka_unit_test(each_cause_needs_its_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
