#pragma once

#include "ipc/step.h"

/* Waits for the latest read, which must have given at least `size` bytes. */
char *collect_readout(const struct step *step, uint64_t size);
/* Serves OP_CHECK. */
struct answer compare_readout(const struct step *step);
