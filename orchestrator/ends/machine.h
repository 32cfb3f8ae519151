/* The drivers, layers and ends that cases run on. */
#pragma once

#include "orchestrator/ends/pairing.h"
#include "orchestrator/ends/probe.h"

struct machine {
    struct machine_settings settings; /* read afresh for each worker and step */
    struct ends ends;
    enum pairing pairings[SIDE_COUNT];
    bool emulated;
    const struct fault *fault;

    /* What `ends` points into. Where the sides are alike, the consumer's is unused. */
    struct end stored_ends[SIDE_COUNT][API_COUNT];
    struct probe stored_probes[SIDE_COUNT][API_COUNT];
};

/*
 * Sets the environment for the layers that `settings` asks for, probes, chooses devices, and puts
 * the machine in use. Exits if a worker does not start, a layer did not load or a named device is
 * not there; an end with no device is not an error. May be called again with other settings.
 */
void machine_open(struct machine *machine, const struct machine_settings *settings);
/* Makes it the one behind end_of() and the pool. */
void machine_use(const struct machine *machine);
void machine_close(struct machine *machine);

enum {
    MOST_ENDS = SIDE_COUNT * API_COUNT,
    EVERY_API = BIT(API_COUNT) - 1,
};

/* Each end once, the producer's first, and then NULL. */
struct end_list {
    struct end *items[MOST_ENDS + 1];
    size_t count;
};
struct end_list machine_ends(const struct machine *machine);

/* Whether anything tells the producer's ends from the consumer's. */
bool machine_has_sides(const struct machine *machine);

/* A new array: the device of each end that has one, with `sides` and any `wrap` and `program`. */
json_t *machine_chosen_devices(const struct machine *machine);

/* An end of these APIs, as BIT(api), whose driver crashed, hung or failed when probed, or NULL. */
const struct end *machine_broken_end(const struct machine *machine, unsigned apis);
