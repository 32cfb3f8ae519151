#include "orchestrator/stage/stall.h"

#include "orchestrator/ends/end.h"
#include "orchestrator/stage/backstage.h"
#include "shared/race/calibration.h"

static void enqueue(struct actor *actor, struct chain chain, double seconds, bool unwatched)
{
    take_step(actor, (struct step){OP_STALL, .stall = {chain.links, chain.spins, unwatched,
                                                       (uint64_t)(seconds * 1e9)}});
}

static double time_chain(void *actor, struct chain chain)
{
    join(actor);
    double start = now();
    enqueue(actor, chain, 0, false);
    await_stall(actor);
    return now() - start;
}

void calibrate_stall(struct actor *actor)
{
    struct calibration *calibration = &actor->end->calibration;
    calibration->most_links = UINT32_MAX;
    /* Lavapipe ends a shader's loops after about 65,535 iterations. */
    calibration->most_spins = 60000;
    calibrate(calibration, time_chain, actor);
}

static void enqueue_calibrated(struct actor *actor, double seconds, bool unwatched)
{
    calibrate_stall(actor);
    enqueue(actor, chain_lasting(&actor->end->calibration, seconds), seconds, unwatched);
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
    return answered_truth(ask(actor, (struct step){OP_POLL_STALL}));
}

bool await_stall(struct actor *actor)
{
    return answered_truth(ask(actor, (struct step){OP_AWAIT_STALL}));
}
