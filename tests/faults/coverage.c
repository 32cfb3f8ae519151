/* A result says how much of its script the devices allowed, and its steps say what was done. */
#include <string.h>

#include "tests/cli/harness.h"

#define VK_FORMATS "interop.vk-vk.image.opaque_fd.formats.optimal"

static const json_t *run(const char *arguments, const char *status)
{
    expect_status(0, "rm -rf out; handoff run --reference --seed 1 --output out %s", arguments);
    const json_t *record = json_array_get(case_records(), 0);
    assert_string_equal(text_field(record, "status"), status);
    return record;
}

static void expect_reason(const json_t *record, const char *part)
{
    if (!strstr(text_field(record, "reason"), part))
        fail_msg("'%s' is not in '%s'", part, text_field(record, "reason"));
}

/* PoCL has fewer formats than lavapipe. */
static void images_left_out_are_counted_and_named(void **state)
{
    (void)state;
    expect_reason(run("interop.vk-cl.image.opaque_fd.formats.linear", "pass"),
                  " of 37 images, leaving out the 37x21x1 linear 2D r");
}

static void a_format_that_needs_its_name_is_not_written_by_a_shader(void **state)
{
    (void)state;
    assert_string_equal(text_field(run(VK_FORMATS, "pass"), "reason"), "shared 37 of 37 images");
    expect_reason(run(VK_FORMATS " --fault vk_legal_bgra_needs_format", "pass"),
                  "made 221 of 222 reads and writes as asked, and copied in place of Vulkan "
                  "writes by kernel");
}

static void a_copy_is_not_called_a_map(void **state)
{
    (void)state;
    const json_t *record = run(
        "interop.vk-cl.image.opaque_fd.routes.optimal --fault cl_legal_own_image_layout", "warn");
    expect_reason(record, "in place of Vulkan reads by transfer, Vulkan reads by map");
    const json_t *steps = json_object_get(record, "steps");
    size_t opencl_maps = 0;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        if (!strstr(text_item(steps, i), "by map"))
            continue;
        assert_non_null(strstr(text_item(steps, i), "consumer: "));
        opencl_maps++;
    }
    assert_true(opencl_maps > 0);
}

static void a_forced_dedicated_allocation_is_reported(void **state)
{
    (void)state;
    expect_reason(
        run("interop.vk-vk.buffer.opaque_fd.odd_sizes.plain --fault vk_legal_dedicated_only",
            "pass"),
        "used a dedicated allocation");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(images_left_out_are_counted_and_named),
        PROGRAM_TEST(a_format_that_needs_its_name_is_not_written_by_a_shader),
        PROGRAM_TEST(a_copy_is_not_called_a_map),
        PROGRAM_TEST(a_forced_dedicated_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
