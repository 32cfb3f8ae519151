#include <string.h>

#include "layers/reference/core/identity.h"
#include "tests/reference_opencl/fixture.h"

static void expect_uuid(cl_device_id subject, cl_device_info name, const uint8_t *expected)
{
    uint8_t uuid[CL_UUID_SIZE_KHR];
    assert_cl(clGetDeviceInfo(subject, name, sizeof(uuid), uuid, NULL));
    assert_memory_equal(uuid, expected, sizeof(uuid));
}

static void each_root_device_has_its_own_uuid(void **state)
{
    (void)state;
    cl_device_id roots[8];
    cl_uint count;
    uint8_t uuid[REFERENCE_UUID_SIZE], previous[REFERENCE_UUID_SIZE] = {0};
    assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 8, roots, &count));
    for (cl_uint i = 0; i < count; i++) {
        reference_driver_uuid(uuid);
        expect_uuid(roots[i], CL_DRIVER_UUID_KHR, uuid);
        reference_device_uuid(i, uuid);
        expect_uuid(roots[i], CL_DEVICE_UUID_KHR, uuid);
        assert_memory_not_equal(uuid, previous, sizeof(uuid));
        memcpy(previous, uuid, sizeof(uuid));
    }
}

static void sub_device_has_the_uuid_of_its_root(void **state)
{
    (void)state;
    struct device_pair pair = split_device();
    uint8_t uuid[REFERENCE_UUID_SIZE];
    reference_device_uuid(0, uuid);
    expect_uuid(pair.devices[1], CL_DEVICE_UUID_KHR, uuid);
    release_pair(&pair);
}

static void both_extension_lists_agree_and_repeat_nothing(void **state)
{
    (void)state;
    char names[16384];
    cl_name_version versions[256];
    size_t size, count = 0;
    assert_cl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof(names), names, &size));
    assert_int_equal(size, strlen(names) + 1);
    assert_non_null(strstr(names, "cl_handoff_reference"));
    assert_non_null(strstr(names, "cl_khr_byte_addressable_store"));
    assert_int_equal(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size - 1, names, NULL),
                     CL_INVALID_VALUE);

    assert_cl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(versions), versions,
                              &size));
    for (char *name = strtok(names, " "); name; name = strtok(NULL, " "), count++) {
        int matches = 0;
        for (size_t i = 0; i < size / sizeof(*versions); i++)
            matches += strcmp(versions[i].name, name) == 0;
        assert_int_equal(matches, 1);
    }
    assert_int_equal(count, size / sizeof(*versions));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_root_device_has_its_own_uuid),
        cmocka_unit_test(sub_device_has_the_uuid_of_its_root),
        cmocka_unit_test(both_extension_lists_agree_and_repeat_nothing),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
