/*
 * How much device work makes a stall of a given length. A GPU lets other work in between
 * dispatches and not during one, so a stall is a chain of short kernels that spin.
 */
#pragma once

#include <stdint.h>

struct chain {
    uint32_t dispatches;
    uint32_t spins; /* of each dispatch */
};

struct calibration {
    uint32_t most_dispatches;
    uint32_t most_spins;     /* prevails over `most_dispatches` */
    double spins_per_second; /* 0 until calibrated */
};

/* Runs the chain on an idle device and returns the seconds that it took. */
typedef double chain_timer(void *context, struct chain chain);

/* Does nothing the second time. */
void calibrate(struct calibration *calibration, chain_timer *time_chain, void *context);
struct chain chain_lasting(const struct calibration *calibration, double seconds);
