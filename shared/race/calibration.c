#include "shared/race/calibration.h"

#include <math.h>

enum {
    FIRST_TRIAL_SPINS = 1 << 14,
    LAST_TRIAL_SPINS = 1 << 28,
    TIMINGS = 3,
};

static const double link_seconds = 0.4e-3;
/* Long enough that launching, and sharing the device with other processes, count for little. */
static const double trial_seconds = 8e-3;

static struct chain split(const struct calibration *calibration, double spins, double dispatches)
{
    dispatches =
        fmax(fmin(dispatches, calibration->most_dispatches), ceil(spins / calibration->most_spins));
    return (struct chain){(uint32_t)dispatches, (uint32_t)ceil(spins / dispatches)};
}

/* Other work only ever adds time, so the quickest timing is the true one. */
static double time_trial(struct chain chain, chain_timer *time_chain, void *context)
{
    double quickest = INFINITY;
    for (int timing = 0; timing < TIMINGS && quickest >= trial_seconds; timing++)
        quickest = fmin(quickest, time_chain(context, chain));
    return quickest;
}

void calibrate(struct calibration *calibration, chain_timer *time_chain, void *context)
{
    if (calibration->spins_per_second > 0)
        return;
    double fastest = 0, earlier = INFINITY;
    for (uint32_t spins = FIRST_TRIAL_SPINS; spins <= LAST_TRIAL_SPINS; spins *= 2) {
        double seconds = time_trial(split(calibration, spins, 1), time_chain, context);
        fastest = fmax(fastest, spins / seconds);
        /* A time that did not grow with the spins is a launch's, or a busy machine's. */
        if (seconds >= trial_seconds && seconds > 1.5 * earlier)
            break;
        earlier = seconds;
    }
    calibration->spins_per_second = fastest;
}

struct chain chain_lasting(const struct calibration *calibration, double seconds)
{
    return split(calibration, calibration->spins_per_second * seconds,
                 1 + floor(seconds / link_seconds));
}
