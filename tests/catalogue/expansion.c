/* Which cases a scenario's record yields. */
#include <fnmatch.h>

#include "shared/catalogue/catalogue.h"
#include "tests/shared/support.h"

static const struct variant sizes[] = {{"small", "4"}, {"large", "4096"}, {NULL}};

static const struct scenario scenarios[] = {
    {"plain", .rules = "CL-SEM-08 VK-XSEM-10 A-03", .object = OBJECT_SEMAPHORE},
    {"memory", .rules = "", .object = OBJECT_BUFFER,
     .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT)},
    {"copied", .rules = "", .object = OBJECT_FENCE, .arrangements = EVERY_EXPORTER},
    {"counted", .rules = "", .object = OBJECT_TIMELINE, .stress = true},
    {"narrow", .rules = "", .object = OBJECT_IMAGE, .handles = BIT(HANDLE_DMA_BUF),
     .pairs = VK_TO_CL, .arrangements = BIT(ANY_EXPORTER) | BIT(THIRD_EXPORTS), .variants = sizes},
};
REGISTER_SCENARIOS(scenarios);

static void expect_cases(const char *glob, const char *names)
{
    size_t count;
    const struct test_case *cases = all_cases(&count);
    const char *found = "";
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(find_case(cases[i].name), &cases[i]);
        if (fnmatch(glob, cases[i].name, 0) == 0)
            found = case_printf("%s%s ", found, cases[i].name);
    }
    assert_string_equal(found, names);
}

static void an_object_gets_only_the_handles_and_pairs_it_has(void **state)
{
    (void)state;
    expect_cases("*.cl-vk.*.plain", "interop.cl-vk.semaphore.opaque_fd.plain "
                                    "interop.cl-vk.semaphore.sync_fd.plain ");
    expect_cases("*.counted", "stress.vk-vk.timeline.opaque_fd.counted ");
    expect_cases("*.buffer.sync_fd.*", "");
}

static void opencl_never_exports_memory(void **state)
{
    (void)state;
    expect_cases("*.cl-cl.buffer.dma_buf.*", "interop.cl-cl.buffer.dma_buf.memory.cross_context "
                                             "interop.cl-cl.buffer.dma_buf.memory.third_exports ");
    expect_cases("*.cl-vk.buffer.dma_buf.*", "interop.cl-vk.buffer.dma_buf.memory.consumer_exports "
                                             "interop.cl-vk.buffer.dma_buf.memory.third_exports ");
}

static void only_the_signaller_exports_a_sync_fd(void **state)
{
    (void)state;
    expect_cases("*.copied.*", "interop.vk-cl.fence.sync_fd.copied.producer_exports "
                               "interop.vk-vk.fence.opaque_fd.copied.consumer_exports "
                               "interop.vk-vk.fence.opaque_fd.copied.producer_exports "
                               "interop.vk-vk.fence.opaque_fd.copied.third_exports "
                               "interop.vk-vk.fence.sync_fd.copied.producer_exports ");
}

static void a_variant_and_an_exporter_share_one_segment(void **state)
{
    (void)state;
    expect_cases("*.narrow.*", "interop.vk-cl.image.dma_buf.narrow.large "
                               "interop.vk-cl.image.dma_buf.narrow.large-third_exports "
                               "interop.vk-cl.image.dma_buf.narrow.small "
                               "interop.vk-cl.image.dma_buf.narrow.small-third_exports ");
    assert_string_equal(find_case("interop.vk-cl.image.dma_buf.narrow.large")->argument, "4096");
    assert_null(find_case("interop.vk-cl.image.dma_buf.narrow"));
}

static void a_case_keeps_the_rules_of_its_apis_and_the_advisories(void **state)
{
    (void)state;
    assert_string_equal(find_case("interop.cl-cl.semaphore.sync_fd.plain")->rules,
                        "CL-SEM-08 A-03");
    assert_string_equal(find_case("interop.vk-vk.semaphore.sync_fd.plain")->rules,
                        "VK-XSEM-10 A-03");
    assert_string_equal(find_case("interop.vk-cl.semaphore.sync_fd.plain")->rules,
                        "CL-SEM-08 VK-XSEM-10 A-03");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(an_object_gets_only_the_handles_and_pairs_it_has),
        COUNTED_TEST(opencl_never_exports_memory),
        COUNTED_TEST(only_the_signaller_exports_a_sync_fd),
        COUNTED_TEST(a_variant_and_an_exporter_share_one_segment),
        COUNTED_TEST(a_case_keeps_the_rules_of_its_apis_and_the_advisories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
