/* The taking side of OpenCL. Each function serves the op of its name (shared/steps/step.h). */
#pragma once

#include "shared/steps/step.h"

void opencl_import_memory(const struct step *step);
void opencl_acquire(const struct step *step);
void opencl_read(const struct step *step);
/* Waits for the latest read and returns its bytes, which stay valid until the next. */
void *opencl_collect(const struct step *step);

void opencl_import_sync(const struct step *step);
void opencl_wait(const struct step *step);
