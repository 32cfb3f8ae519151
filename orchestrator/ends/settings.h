/* What the user chose about devices, layers and workers. */
#pragma once

#include "layers/faults/table/table.h"
#include "orchestrator/ends/end.h"

struct machine_settings {
    /* A device is named by its index, its UUID or part of its name, or else is NULL. */
    const char *devices[API_COUNT];
    const char *side_devices[SIDE_COUNT]; /* these prevail */
    struct launcher launchers[SIDE_COUNT];
    const char *wrap; /* for every worker, inside its side's wrapper */

    bool reference, validate;
    bool reports_misuse; /* the checker sits on the reference layers */
    const struct fault *fault;
    const struct fault *variation; /* a legal one, beneath the fault */

    bool isolate;
    double timeout; /* seconds for one step, or for one single-process case */
};

static inline bool wraps_any_worker(const struct machine_settings *settings)
{
    return settings->wrap || settings->launchers[SIDE_PRODUCER].wrap ||
           settings->launchers[SIDE_CONSUMER].wrap;
}
