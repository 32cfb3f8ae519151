#pragma once

#include "shared/steps/step.h"

/* Serves OP_IDENTIFY. */
void opencl_identify(const struct step *step);
void vulkan_identify(const struct step *step);
