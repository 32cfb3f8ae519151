/* Which handle types may pass between two ends, on devices that are described. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "orchestrator/ends/end.h"

struct described {
    enum api api;
    const char *device_uuid, *driver_uuid, *driver;
    bool emulated;
};

static const struct described card = {API_VULKAN, "aa", "a1", "1"},
                              card_in_opencl = {API_OPENCL, "aa", "aa", "1.0"},
                              newer_driver = {API_VULKAN, "aa", "a2", "2"},
                              newer_opencl = {API_OPENCL, "aa", "aa", "2.0"},
                              other_card = {API_VULKAN, "bb", "a1", "1"},
                              nameless = {API_OPENCL, NULL, NULL, "1"},
                              emulation = {API_VULKAN, "ee", "e1", "1", true},
                              newer_emulation = {API_VULKAN, "ee", "e1", "2", true};

static struct end end_on(const struct described *device, enum side side)
{
    return (struct end){device->api, BIT(side),
                        .device = json_pack("{ss ss? ss? ss sb}", "api", api_names[device->api],
                                            "device_uuid", device->device_uuid, "driver_uuid",
                                            device->driver_uuid, "driver", device->driver,
                                            "emulated", device->emulated)};
}

static void expect_obstacle(const struct end *one, const struct end *other, enum handle_type handle,
                            const char *words)
{
    const char *why = why_ends_cannot_share(one, other, handle);
    assert_int_equal(why != NULL, words != NULL);
    if (why && words)
        assert_non_null(strstr(why, words));
}

static void one_api_does_not_imply_one_driver(void **state)
{
    (void)state;
    static const struct {
        const struct described *producer, *consumer;
        const char *opaque_fd, *others; /* why it cannot pass */
    } pairs[] = {
        {&card, &card},
        {&card, &card_in_opencl},
        {&emulation, &emulation},
        {&card, &newer_driver, "different driver UUIDs"},
        {&card_in_opencl, &newer_opencl, "different driver versions"},
        {&emulation, &newer_emulation, "different driver versions"},
        {&card, &other_card, "different device UUIDs"},
        {&nameless, &nameless, "no UUID"},
        {&card, &emulation, "only the consumer's Vulkan device is emulated", "is emulated"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const struct end ends[] = {end_on(pairs[i].producer, SIDE_PRODUCER),
                                   end_on(pairs[i].consumer, SIDE_CONSUMER)};
        for (size_t from = 0; from < COUNT_OF(ends); from++) {
            expect_obstacle(&ends[from], &ends[!from], HANDLE_OPAQUE_FD, pairs[i].opaque_fd);
            expect_obstacle(&ends[from], &ends[!from], HANDLE_SYNC_FD, pairs[i].others);
            expect_obstacle(&ends[from], &ends[!from], HANDLE_DMA_BUF, pairs[i].others);
        }
        json_decref((json_t *)ends[0].device);
        json_decref((json_t *)ends[1].device);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_api_does_not_imply_one_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
