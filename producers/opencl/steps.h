/* The giving side of OpenCL. Each function serves the op of its name (shared/steps/step.h). */
#pragma once

#include "shared/steps/step.h"

void opencl_write(const struct step *step);
void opencl_transform(const struct step *step);
void opencl_release(const struct step *step);

void opencl_create_sync(const struct step *step);
void opencl_export_sync(const struct step *step);
void opencl_signal(const struct step *step);
void opencl_awaited_signal(const struct step *step);

void opencl_stall(const struct step *step);
void opencl_poll_stall(const struct step *step);
void opencl_await_stall(const struct step *step);
