#include "orchestrator/run/summary.h"
#include "tests/cli/harness.h"

static void add(struct summary *summary, enum api consumer, enum status status)
{
    summary_add(summary, &(struct test_case){.producer = API_VULKAN, .consumer = consumer},
                &(struct result){.status = status, .reason = "not advertised"});
}

static void drivers_that_share_at_all_need_no_emulation(void **state)
{
    (void)state;
    struct summary summary = {0};
    add(&summary, API_VULKAN, STATUS_PASS);
    for (int i = 0; i < 9; i++)
        add(&summary, API_OPENCL, STATUS_SKIP);
    assert_true(summary_lacks_sharing(&summary));
    add(&summary, API_OPENCL, STATUS_PASS);
    assert_false(summary_lacks_sharing(&summary));
    summary_free(&summary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drivers_that_share_at_all_need_no_emulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
