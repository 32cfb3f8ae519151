/* The choice of devices, on machines that are described rather than present. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "orchestrator/ends/device.h"
#include "orchestrator/ends/pairing.h"
#include "shared/util.h"

struct described {
    const char *name, *type, *device_uuid, *driver_uuid;
};

static const struct described opencl[] = {
    {"pthread", "cpu", NULL, NULL},
    {"llvmpipe", "cpu", "cccc", "c0"},
    {"Card 4090 on another driver", "gpu", "aaaa", "b0"},
    {"Card 4090", "gpu", "aaaa", "a0"},
    {"Other card", "gpu", "bbbb", "a0"},
    {"Repeats its device UUID", "gpu", "dddd", "dddd"},
};
static const struct described vulkan[] = {
    {"llvmpipe", "cpu", "cccc", "c0"},
    {"Other card", "gpu", "bbbb", "a0"},
    {"Card 4090", "gpu", "aaaa", "a0"},
    {"Third card", "gpu", "dddd", "d0"},
};

static json_t *as_probed(enum api api, const struct described *devices, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            array, json_pack("{ss si ss ss ss? ss?}", "api", api_names[api], "index", (int)i,
                             "name", devices[i].name, "type", devices[i].type, "device_uuid",
                             devices[i].device_uuid, "driver_uuid", devices[i].driver_uuid));
    return array;
}

static void the_right_pair_is_chosen(void **state)
{
    (void)state;
    static const struct {
        size_t opencl_count, vulkan_count; /* how many of the devices above are present */
        struct machine_settings settings;
        int opencl, vulkan;
        enum pairing pairing;
        const char *mismatch;
    } machines[] = {
        {5, 3, {.reference = false}, 3, 2, PAIRING_BY_UUID},
        {5, 3, {.reference = true}, 1, 0, PAIRING_BY_UUID},
        {5, 3, {.devices = {"OTHER CARD"}}, 4, 1, PAIRING_BY_UUID},
        {5, 3, {.devices = {NULL, "BB-bb"}}, 4, 1, PAIRING_BY_UUID},
        {5, 3, {.devices = {NULL, "4090"}}, 3, 2, PAIRING_BY_UUID},
        {5, 3, {.devices = {NULL, "0"}}, 1, 0, PAIRING_BY_UUID},
        {6, 4, {.devices = {"5"}}, 5, 3, PAIRING_BY_UUID},
        {6, 3, {.devices = {"5"}}, 5, 1, PAIRING_MISMATCHED, "different device UUIDs"},
        {5, 3, {.devices = {"0", "2"}}, 0, 2, PAIRING_FORCED},
        {3, 3, {.devices = {NULL, "2"}}, 2, 2, PAIRING_MISMATCHED, "different driver UUIDs"},
        {3, 2, {.reference = false}, 2, 1, PAIRING_MISMATCHED, "different device UUIDs"},
        {1, 1, {.reference = false}, 0, 0, PAIRING_MISMATCHED, "no UUID"},
        {5, 3, {.side_devices = {NULL, "other card"}}, 4, 1, PAIRING_BY_UUID},
        {5, 3, {.side_devices = {"other card"}}, 3, 2, PAIRING_BY_UUID},
        {5, 3, {.side_devices = {NULL, "4"}}, 4, 1, PAIRING_BY_UUID},
        {5, 3, {.side_devices = {NULL, "1"}}, 1, 1, PAIRING_MISMATCHED, "different device UUIDs"},
        {5, 3, {{"3", "2"}, {NULL, "pthread"}}, 0, 2, PAIRING_MISMATCHED, "no UUID"},
        {0, 3, {.reference = false}, -1, 1, PAIRING_NONE},
        {0, 0, {.reference = false}, -1, -1, PAIRING_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        json_t *offered[] = {as_probed(API_OPENCL, opencl, machines[i].opencl_count),
                             as_probed(API_VULKAN, vulkan, machines[i].vulkan_count)};
        const json_t *chosen[API_COUNT];
        assert_int_equal(choose_devices(offered, &machines[i].settings, SIDE_CONSUMER, chosen),
                         machines[i].pairing);
        assert_ptr_equal(chosen[API_OPENCL],
                         json_array_get(offered[API_OPENCL], machines[i].opencl));
        assert_ptr_equal(chosen[API_VULKAN],
                         json_array_get(offered[API_VULKAN], machines[i].vulkan));
        if (machines[i].mismatch) {
            const struct end one = {API_OPENCL, .device = chosen[API_OPENCL]};
            const struct end other = {API_VULKAN, .device = chosen[API_VULKAN]};
            assert_non_null(strstr(explain_mismatch(&one, &other), machines[i].mismatch));
        }
        json_decref(offered[API_OPENCL]);
        json_decref(offered[API_VULKAN]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_right_pair_is_chosen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
