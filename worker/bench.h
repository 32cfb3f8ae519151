/* The steps that only `handoff bench` takes: timing, and copying memory through a socket. */
#pragma once

#include "shared/steps/step.h"

void report_lap(const struct step *step);
void make_stream(const struct step *step);

void opencl_send_data(const struct step *step);
void vulkan_send_data(const struct step *step);
void opencl_receive_data(const struct step *step);
void vulkan_receive_data(const struct step *step);
