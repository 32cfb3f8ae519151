/* Where an image's layout is open, faults still fail and a driver with its own layout only warns.
 */
#include "tests/cli/harness.h"

#define RUN "handoff run --reference --jobs 1 --seed 1 --output out "

static void expect_each(const char *status, size_t count)
{
    const json_t *records = case_records();
    assert_int_equal(json_array_size(records), count);
    assert_int_equal(count_status(records, status), count);
}

static void a_lost_write_fails(void **state)
{
    (void)state;
    expect_status(1, RUN "--fault cl_release_publishes_nothing "
                         "interop.cl-vk.image.opaque_fd.{formats,wait_orders_read}.optimal");
    expect_each("fail", 2);
    expect_output("no pixel shows the write");
}

static void displacement_in_one_direction_fails_whichever_comes_first(void **state)
{
    (void)state;
    expect_status(1, RUN "--fault cl_image_release_displaced "
                         "interop.{cl-vk,vk-cl}.image.opaque_fd.sizes.optimal");
    expect_each("fail", 2);
    expect_status(0, "cat out/results.jsonl");
    expect_output("an earlier hand-over showed that both APIs agree on the layout");
    expect_output("so the two agree on its layout; yet an earlier hand-over");
}

static void a_lost_clear_breaks_the_rule_for_rendering(void **state)
{
    (void)state;
    expect_status(1, RUN "--fault vk_load_op_clear_lost interop.vk-vk.image.opaque_fd.mip_levels");
    assert_string_equal(text_field(json_array_get(case_records(), 0), "broke"), "VK-HABIT-06");
}

static void another_layout_only_warns(void **state)
{
    (void)state;
    expect_status(0, RUN "--fault cl_legal_own_image_layout interop.{cl-vk,vk-cl}.image.opaque_fd."
                         "{sizes.linear,routes.optimal,wait_orders_read.optimal}");
    expect_each("warn", 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_lost_write_fails),
        PROGRAM_TEST(displacement_in_one_direction_fails_whichever_comes_first),
        PROGRAM_TEST(a_lost_clear_breaks_the_rule_for_rendering),
        PROGRAM_TEST(another_layout_only_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
