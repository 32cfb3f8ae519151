#pragma once

#include "shared/steps/step.h"

/* Serves OP_CHECK. */
void opencl_compare(const struct step *step);
void vulkan_compare(const struct step *step);
