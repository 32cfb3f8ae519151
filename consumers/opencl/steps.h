/* The taking side of OpenCL. Each function serves the op of its name (ipc/steps.def). */
#pragma once

#include "shared/steps/objects.h"

struct answer opencl_import_memory(const struct step *step);
void opencl_acquire(const struct step *step);
void opencl_read(const struct step *step);
struct readout opencl_collect(const struct step *step);

void opencl_import_sync(const struct step *step);
void opencl_wait(const struct step *step);
