/* The drivers, layers and devices that cases run on. */
#pragma once

#include <stdio.h>

#include "orchestrator/cli/options.h"
#include "orchestrator/crew/crew.h"

enum pairing {
    PAIRING_NONE, /* an API has no device */
    PAIRING_BY_UUID,
    PAIRING_FORCED, /* the UUIDs do not agree, but both devices were named */
    PAIRING_MISMATCHED,
};

struct machine {
    struct probe probes[API_COUNT];
    struct crew_setup setup; /* holds the chosen devices; run_plan() reads it afresh each time */
    enum pairing pairing;
    bool emulated;
    const struct fault *fault;
};

/*
 * Sets the environment for the layers that `options` asks for, probes, and chooses devices. Exits
 * if a layer did not load or a named device is not there; an API with no device is not an error.
 * May be called again with other options.
 */
void machine_open(struct machine *machine, const struct options *options);
void machine_close(struct machine *machine);

/* Whether a driver crashed, hung or failed when asked for its devices. */
bool machine_probe_failed(const struct machine *machine, enum api api);

/* A few lines: the chosen devices, how they pair, the layers, and any driver that did not load. */
void machine_describe(const struct machine *machine, FILE *out);
