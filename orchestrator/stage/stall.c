#include "orchestrator/stage/stall.h"

#include <math.h>

#include "orchestrator/stage/backstage.h"

enum {
    TRIAL_LINKS = 8,
    TRIAL_SPINS = 8192,
    TRIALS = 4,
    /* Lavapipe ends a shader's loops after about 65,535 iterations. */
    MOST_SPINS = 60000,
};

/* Short enough for a GPU to switch to another process between links. */
static const double wanted_link_seconds = 0.25e-3;

static struct {
    uint32_t spins;
    double link_seconds;
} calibrations[API_COUNT];

static void enqueue(struct actor *actor, struct stall chain, double seconds)
{
    take_step(actor, (struct step){OP_STALL, .value = (uint64_t)(seconds * 1e9), .stall = chain});
}

/* Other work only ever adds time, so the quickest trial is the true one. */
static double time_link(struct actor *actor, uint32_t spins)
{
    double quickest = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        join(actor);
        double start = now();
        enqueue(actor, (struct stall){TRIAL_LINKS, spins}, 0);
        await_stall(actor);
        quickest = fmin(quickest, now() - start);
    }
    return quickest / TRIAL_LINKS;
}

void calibrate_stall(struct actor *actor)
{
    if (calibrations[actor->api].spins)
        return;
    double scale = wanted_link_seconds / time_link(actor, TRIAL_SPINS);
    uint32_t spins = (uint32_t)fmin(fmax(scale, 1) * TRIAL_SPINS, MOST_SPINS);
    calibrations[actor->api].link_seconds = time_link(actor, spins);
    calibrations[actor->api].spins = spins;
}

static void enqueue_calibrated(struct actor *actor, double seconds, bool unwatched)
{
    calibrate_stall(actor);
    double links = ceil(seconds / calibrations[actor->api].link_seconds);
    enqueue(actor, (struct stall){(uint32_t)links, calibrations[actor->api].spins, unwatched},
            seconds);
}

void slow_down(struct actor *actor, double seconds)
{
    enqueue_calibrated(actor, seconds, false);
}

void pad_submission(struct actor *actor, double seconds)
{
    enqueue_calibrated(actor, seconds, true);
}

bool stall_pending(struct actor *actor)
{
    return ask(actor, (struct step){OP_POLL_STALL});
}

bool await_stall(struct actor *actor)
{
    return ask(actor, (struct step){OP_AWAIT_STALL});
}
