/* A driver on which an order or an overlap cannot be seen gets no pass for it. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/harness.h"

static const char *const ordering_rules[] = {"CL-SEM-05", "CL-SEM-07",  "CL-SEM-08", "CL-SEM-09",
                                             "CL-SEM-10", "CL-XSEM-17", "VK-XSEM-10"};

/* These show what they claim with no pending signal. */
static const char *const shown_by_blocking[] = {
    /* A call that returns only after the event before it has kept that order. */
    "semaphore.wait_list.of_*",
    "semaphore.event.*",
    /* It reads the payload. */
    "semaphore.query.payload",
};

static const char *text_of(const json_t *record, const char *field)
{
    return json_string_value(json_object_get(record, field));
}

static bool claims_an_order(const json_t *record)
{
    for (size_t i = 0; i < COUNT_OF(shown_by_blocking); i++)
        if (fnmatch(shown_by_blocking[i], text_of(record, "name"), 0) == 0)
            return false;
    size_t index;
    const json_t *rule;
    json_array_foreach (json_object_get(record, "rules"), index, rule)
        for (size_t i = 0; i < COUNT_OF(ordering_rules); i++)
            if (strcmp(json_string_value(rule), ordering_rules[i]) == 0)
                return true;
    return false;
}

/* Only OpenCL's calls block, so a case in which only Vulkan signals still has a race to see. */
static void no_order_passes_on_a_driver_that_blocks(void **state)
{
    (void)state;
    const char *sharing = getenv("HANDOFF_TEST_LONG")
                              ? "'interop.cl-*.semaphore.*' 'stress.cl-vk.semaphore.*'"
                              : "'interop.cl-vk.semaphore.opaque_fd.*' '!*.last' '!*r_exports'";
    expect_status(0,
                  "handoff run --reference --fault cl_legal_blocks_in_enqueue --output out %s "
                  "'semaphore.*' 'interop.vk-cl.*.opaque_fd.ring' "
                  "'interop.vk-cl.*.opaque_fd.ping_pong' '!*.errors.*' '!*.no_leak*'",
                  sharing);
    size_t index, claims = 0, of_many_rounds = 0;
    const json_t *records = case_records(), *record;
    json_array_foreach (records, index, record) {
        if (!claims_an_order(record))
            continue;
        claims++;
        of_many_rounds += fnmatch("interop.vk-cl.*", text_of(record, "name"), 0) == 0;
        if (strcmp(text_of(record, "status"), "inconclusive") != 0)
            fail_msg("%s is %s", text_of(record, "name"), text_of(record, "status"));
    }
    assert_true(claims >= 35);
    assert_int_equal(of_many_rounds, 2); /* ring and ping_pong */
}

/* PoCL's basic device runs each kernel to its end on the thread that launches it. */
static void no_overlap_passes_on_a_serial_device(void **state)
{
    (void)state;
    expect_status(0, "POCL_DEVICES=basic handoff run --output out svm.sharing.two_queues.coarse "
                     "svm.sharing.alternate_bytes.fine 'svm.atomics.*_kernel*.coarse' "
                     "svm.sharing.in_turn.coarse");
    assert_int_equal(count_status(case_records(), "inconclusive"), 4);
    assert_int_equal(count_status(case_records(), "pass"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(no_order_passes_on_a_driver_that_blocks),
        PROGRAM_TEST(no_overlap_passes_on_a_serial_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
