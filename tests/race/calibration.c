#include "shared/race/calibration.h"
#include "tests/shared/support.h"

/* Times are in seconds. */
struct device {
    double spin, launch, round_trip;
    double first_use; /* added to the first timing */
    double noise;     /* added to every other timing */
    uint32_t most_spins;
    unsigned timings;
    double spent;
};

static double work_in(const struct device *device, struct chain chain)
{
    assert_in_range(chain.spins, 0, device->most_spins);
    assert_true(chain.dispatches > 0);
    return chain.dispatches * (device->launch + chain.spins * device->spin);
}

static double time_chain(void *context, struct chain chain)
{
    struct device *device = context;
    double seconds = device->round_trip + work_in(device, chain) +
                     (device->timings == 0 ? device->first_use : 0) +
                     (device->timings % 2 ? device->noise : 0);
    device->timings++;
    device->spent += seconds;
    return seconds;
}

static struct calibration calibrated(struct device *device, uint32_t most_dispatches)
{
    struct calibration calibration = {most_dispatches, device->most_spins};
    calibrate(&calibration, time_chain, device);
    return calibration;
}

static void a_stall_lasts_about_as_long_as_asked(void **state)
{
    (void)state;
    for (int trial = 0; trial < 2000; trial++) {
        struct device device = {.spin = (double)(1 + any_below(30)) * 1e-9,
                                .launch = (double)any_below(40) * 1e-6,
                                .round_trip = (double)any_below(20000) * 1e-6,
                                .first_use = (double)any_below(2),
                                .most_spins = trial % 2 ? 60000 : UINT32_MAX};
        struct calibration calibration = calibrated(&device, trial % 2 ? UINT32_MAX : 32);
        double asked = (double)(1 + any_below(1024)) * 1e-3;
        double lasts = work_in(&device, chain_lasting(&calibration, asked));
        if (lasts < 0.6 * asked || lasts > 1.3 * asked)
            fail_msg("a stall of %g s lasts %g s", asked, lasts);
    }
}

static void a_busy_machine_does_not_shorten_the_stall(void **state)
{
    (void)state;
    struct device device = {.spin = 2e-9, .noise = 0.1, .most_spins = UINT32_MAX};
    struct calibration calibration = calibrated(&device, 32);
    assert_float_equal(work_in(&device, chain_lasting(&calibration, 0.1)), 0.1, 1e-3);
}

static void links_are_short_unless_they_would_be_too_many(void **state)
{
    (void)state;
    struct calibration calibration = {32, UINT32_MAX, 1e9};
    assert_int_equal(chain_lasting(&calibration, 0).dispatches, 1);
    assert_in_range(chain_lasting(&calibration, 8e-3).spins, 200000, 400000);
    assert_int_equal(chain_lasting(&calibration, 1).dispatches, 32);
    calibration.most_spins = 50000;
    assert_int_equal(chain_lasting(&calibration, 1).dispatches, 20000);
}

static void calibrating_is_brief_and_done_once(void **state)
{
    (void)state;
    struct device device = {.spin = 2e-9, .launch = 20e-6, .most_spins = 60000};
    struct calibration calibration = calibrated(&device, UINT32_MAX);
    unsigned timings = device.timings;
    assert_true(device.spent < 0.07);
    calibrate(&calibration, time_chain, &device);
    assert_int_equal(device.timings, timings);
}

static void spins_that_take_no_time_end_the_calibration(void **state)
{
    (void)state;
    struct device device = {.round_trip = 0.01, .most_spins = UINT32_MAX};
    assert_true(calibrated(&device, 32).spins_per_second > 0);
    assert_in_range(device.timings, 1, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(a_stall_lasts_about_as_long_as_asked),
        COUNTED_TEST(a_busy_machine_does_not_shorten_the_stall),
        COUNTED_TEST(links_are_short_unless_they_would_be_too_many),
        COUNTED_TEST(calibrating_is_brief_and_done_once),
        COUNTED_TEST(spins_that_take_no_time_end_the_calibration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
