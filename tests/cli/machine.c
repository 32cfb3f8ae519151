/* Drivers that are absent or do not load, the layers, and the doctor. */
#include <string.h>

#include "tests/cli/harness.h"

#define NO_DRIVERS "mkdir -p none; OCL_ICD_VENDORS=$PWD/none/ VK_DRIVER_FILES=$PWD/none "

static void no_driver_is_explained_and_never_green(void **state)
{
    (void)state;
    expect_status(77, NO_DRIVERS "handoff run $CASE --output out");
    expect_output("OpenCL    no device; install");
    expect_output("drivers come from VK_DRIVER_FILES=");
    expect_output("1  there is no Vulkan device");
    expect_output("--reference runs them");
    expect_status(77, NO_DRIVERS "handoff devices");
    expect_status(77, NO_DRIVERS "handoff doctor");
    expect_status(2, NO_DRIVERS "handoff run $CASE --reference");
    expect_output("--reference needs a working OpenCL driver");
}

static void emulation_is_suggested_only_if_the_drivers_cannot_share(void **state)
{
    (void)state;
    expect_status(0, "handoff run $CASE 'interop.vk-vk.buffer.dma_buf.*'");
    expect_no_output("--reference");
    expect_status(77, "echo . >skips; handoff run $CASE --skips skips");
    expect_no_output("--reference");
    expect_status(0, "OCL_ICD_VENDORS=$PWD/ handoff run $CASE 'interop.vk-cl.buffer.*.one_way*'");
    expect_output("--reference runs them");
}

static void an_unwritable_home_is_not_a_missing_driver(void **state)
{
    (void)state;
    expect_status(
        2, "unset XDG_CACHE_HOME POCL_CACHE_DIR; HOME=/dev/null handoff run $CASE --reference");
    expect_output("cannot make the folder /dev/null/.cache");
    expect_output("set POCL_CACHE_DIR");
    expect_no_output("pocl-opencl-icd");
}

/* The wrapper spoils the cache once the probe has found a device. */
static void a_cache_that_breaks_is_not_a_broken_driver(void **state)
{
    (void)state;
    expect_status(
        2,
        "export POCL_CACHE_DIR=$PWD/cache/pocl;"
        "echo '[ -d cache ] && [ $3 = opencl ] && rm -r cache && touch cache; exec \"$@\"' >spoil;"
        "handoff run --reference --wrap 'sh spoil' "
        "interop.vk-cl.buffer.opaque_fd.one_way.producer_exports");
    expect_output("PoCL has no cache");
    expect_output("1 not the driver's fault");
}

static void headers_go_in_tmpdir_unless_it_needs_quoting(void **state)
{
    (void)state;
    expect_status(2, "TMPDIR=$PWD/absent handoff run api.program.headers.changed_on_disk");
    expect_output("mkdtemp: No such file");
    expect_status(0,
                  "mkdir 'a b'; TMPDIR=$PWD/a\\ b handoff run api.program.headers.changed_on_disk");
}

static void a_driver_that_does_not_load_is_named(void **state)
{
    (void)state;
    expect_status(77, "echo libabsent-cl.so.1 >absent.icd; echo '{\"file_format_version\": "
                      "\"1.0.0\", \"ICD\": {\"library_path\": \"libabsent-vk.so\", "
                      "\"api_version\": \"1.3.0\"}}' >absent.json;"
                      "OCL_ICD_VENDORS=$PWD/ VK_DRIVER_FILES=$PWD/absent.json handoff devices");
    expect_output("did not load: libabsent-cl.so.1: cannot open");
    expect_output("did not load: libabsent-vk.so: cannot open");

    expect_status(77, "VK_DRIVER_FILES=$PWD/absent.json handoff run $CASE --output out");
    assert_non_null(strstr(text_field(json_array_get(case_records(), 0), "reason"),
                           "did not load: libabsent-vk.so"));
}

static void validation_must_be_installed(void **state)
{
    (void)state;
    expect_status(2, "VK_LAYER_PATH=$PWD handoff run $CASE --validate");
    expect_output("VK_LAYER_KHRONOS_validation, which is not installed");
}

static void a_layer_that_the_loader_drops_is_noticed(void **state)
{
    (void)state;
    expect_status(2, "program=$(realpath \"$(command -v handoff)\"); mkdir bin lib;"
                     "cp \"$program\" bin; cp -r \"${program%%/*}/../lib/handoff\" lib;"
                     "echo junk >lib/handoff/libhandoff_reference_cl.so;"
                     "bin/handoff exec --reference -- true");
    expect_output("--reference: the OpenCL layer in");
}

static void users_layers_stay_nearest_the_application(void **state)
{
    (void)state;
    expect_status(3, "OPENCL_LAYERS=mine.so VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
                     "handoff exec --reference sh -c 'env; exit 3'");
    expect_output("/libhandoff_check_cl.so:mine.so\n");
    expect_output("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_HANDOFF_check:"
                  "VK_LAYER_HANDOFF_reference\n");
}

static void emulation_is_marked_however_it_was_chosen(void **state)
{
    (void)state;
    expect_status(0, "handoff exec --reference -- handoff run $CASE --output out 2>/dev/null");
    expect_output(" [emulated]\n");
    expect_output("s, emulated: 1 pass");
    assert_true(json_is_true(json_object_get(json_array_get(case_records(), 0), "emulated")));
}

static const char *state_in(const json_t *report, const char *producer, const char *consumer)
{
    size_t index;
    const json_t *cell;
    json_array_foreach (json_object_get(report, "cells"), index, cell)
        if (strcmp(text_field(cell, "producer"), producer) == 0 &&
            strcmp(text_field(cell, "consumer"), consumer) == 0 &&
            strcmp(text_field(cell, "object"), "buffer") == 0 &&
            strcmp(text_field(cell, "handle"), "opaque_fd") == 0)
            return text_field(cell, "state");
    return "absent";
}

static void the_doctor_tells_working_from_not_offered(void **state)
{
    (void)state;
    expect_status(0, "OCL_ICD_VENDORS=$PWD/ handoff doctor --json");
    json_t *report = json_loads(output(), 0, NULL);
    assert_string_equal(state_in(report, "vulkan", "vulkan"), "works");
    assert_string_equal(state_in(report, "vulkan", "opencl"), "not_offered");
    assert_non_null(strstr(text_field(json_object_get(report, "troubles"), "opencl"), "no device"));
    json_decref(report);
}

static void the_doctor_routes_around_what_is_broken(void **state)
{
    (void)state;
    expect_status(1, "handoff doctor --reference --fault cl_import_shares_nothing");
    expect_output("Advertised but broken:");
    expect_output("Vulkan to OpenCL: copy through the host; semaphore by opaque_fd\n");
    expect_output("Vulkan to Vulkan: buffer by opaque_fd; semaphore by opaque_fd\n");
}

static void the_doctor_names_a_tiling_that_only_warns(void **state)
{
    (void)state;
    expect_status(1, "handoff doctor --reference --fault cl_image_loses_last_column");
    const char *warnings = strstr(output(), "not to be relied on:");
    assert_non_null(warnings);
    assert_non_null(strstr(warnings, "interop.vk-cl.image.opaque_fd.one_way.optimal"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(no_driver_is_explained_and_never_green),
        PROGRAM_TEST(emulation_is_suggested_only_if_the_drivers_cannot_share),
        PROGRAM_TEST(an_unwritable_home_is_not_a_missing_driver),
        PROGRAM_TEST(a_cache_that_breaks_is_not_a_broken_driver),
        PROGRAM_TEST(headers_go_in_tmpdir_unless_it_needs_quoting),
        PROGRAM_TEST(a_driver_that_does_not_load_is_named),
        PROGRAM_TEST(validation_must_be_installed),
        PROGRAM_TEST(a_layer_that_the_loader_drops_is_noticed),
        PROGRAM_TEST(users_layers_stay_nearest_the_application),
        PROGRAM_TEST(emulation_is_marked_however_it_was_chosen),
        PROGRAM_TEST(the_doctor_tells_working_from_not_offered),
        PROGRAM_TEST(the_doctor_routes_around_what_is_broken),
        PROGRAM_TEST(the_doctor_names_a_tiling_that_only_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
