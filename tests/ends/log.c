#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "ipc/protocol.h"
#include "orchestrator/ends/log.h"
#include "tests/shared/support.h"

static struct worker_log worker;
static int output;

static int open_log(void **state)
{
    int ends[2];
    begin_counting(state);
    SYSTEM_OK(pipe2(ends, O_NONBLOCK));
    worker = (struct worker_log){.fd = ends[0]};
    output = ends[1];
    return 0;
}

static int close_log(void **state)
{
    close(output);
    log_drain(&worker);
    assert_int_equal(worker.fd, -1);
    return end_counting(state);
}

static void print_bytes(const char *bytes, size_t size)
{
    assert_int_equal(write(output, bytes, size), size);
    log_drain(&worker);
}

static void print(const char *text)
{
    print_bytes(text, strlen(text));
}

static void the_tail_is_the_last_bytes_however_they_arrive(void **state)
{
    (void)state;
    char all[LOG_TAIL_SIZE * 8 + 1] = "";
    for (size_t i = 0; i < sizeof all - 1; i++)
        all[i] = (char)(1 + any_below(255));

    for (int trial = 0; trial < 50; trial++) {
        log_clear(&worker);
        size_t longest = 1 + any_below((size_t)LOG_TAIL_SIZE * 2);
        for (size_t printed = 0; printed + longest < sizeof all;) {
            size_t size = 1 + any_below(longest);
            print_bytes(all + printed, size);
            printed += size;
            size_t kept = MIN(printed, LOG_TAIL_SIZE);
            assert_int_equal(strlen(worker.tail), kept);
            assert_memory_equal(worker.tail, all + printed - kept, kept);
            assert_int_equal(worker.cut, printed > kept);
        }
    }
}

static void a_nul_hides_nothing(void **state)
{
    (void)state;
    print_bytes("one\0two", 7);
    assert_string_equal(worker.tail, "one?two");
}

static void a_report_is_found_wherever_it_is_split(void **state)
{
    (void)state;
    static const char text[] = "noise\n" REFERENCE_MISUSE_PREFIX "waited twice\nnoise\n";
    for (size_t split = 0; split < sizeof text; split++) {
        log_clear(&worker);
        print_bytes(text, split);
        print(text + split);
        assert_string_equal(worker.misuse, REFERENCE_MISUSE_PREFIX "waited twice");
    }
}

static void a_report_is_found_after_an_unfinished_line(void **state)
{
    (void)state;
    print("compiling... ");
    print(VALIDATION_PREFIX "VUID\n");
    assert_string_equal(worker.misuse, VALIDATION_PREFIX "VUID");
}

static void the_first_report_outlasts_a_flood_but_not_its_case(void **state)
{
    (void)state;
    const char *flood = case_printf("%*s\n", LOG_TAIL_SIZE * 3, "x");
    print(flood);
    assert_string_equal(worker.misuse, "");
    print(VALIDATION_PREFIX "first\n" VALIDATION_PREFIX "second\n");
    print(flood);
    assert_string_equal(worker.misuse, VALIDATION_PREFIX "first");

    log_clear(&worker);
    print("next case\n");
    assert_string_equal(worker.misuse, "");
    assert_string_equal(worker.tail, "next case\n");
    assert_false(worker.cut);
}

#define LOG_TEST(test) cmocka_unit_test_setup_teardown(test, open_log, close_log)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOG_TEST(the_tail_is_the_last_bytes_however_they_arrive),
        LOG_TEST(a_nul_hides_nothing),
        LOG_TEST(a_report_is_found_wherever_it_is_split),
        LOG_TEST(a_report_is_found_after_an_unfinished_line),
        LOG_TEST(the_first_report_outlasts_a_flood_but_not_its_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
