/* The giving side of OpenCL. Each function serves the op of its name (ipc/steps.def). */
#pragma once

#include "shared/steps/objects.h"

void opencl_write(const struct step *step);
void opencl_transform(const struct step *step);
void opencl_release(const struct step *step);
void opencl_upload(const struct step *step, byte_source *produce);

void opencl_create_sync(const struct step *step);
void opencl_export_sync(const struct step *step);
void opencl_signal(const struct step *step);
struct answer opencl_awaited_signal(const struct step *step);

void opencl_stall(const struct step *step);
struct answer opencl_poll_stall(const struct step *step);
struct answer opencl_await_stall(const struct step *step);
