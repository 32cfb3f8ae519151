/* The drivers, layers and devices that cases run on. */
#pragma once

#include <stdio.h>

#include "orchestrator/cli/options.h"
#include "orchestrator/crew/crew.h"
#include "orchestrator/machine/pairing.h"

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

/* A new array of the chosen devices. */
json_t *machine_chosen_devices(const struct machine *machine);

enum {
    EVERY_API = BIT(API_OPENCL) | BIT(API_VULKAN)
};
/* Whether a driver of these APIs, as BIT(api), crashed, hung or failed when it was probed. */
bool machine_is_broken(const struct machine *machine, unsigned apis);

/* A few lines: the chosen devices, how they pair, the layers, and any driver that did not load. */
void machine_describe(const struct machine *machine, FILE *out);
void machine_describe_layers(const struct machine *machine, FILE *out);
