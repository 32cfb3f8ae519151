/* Destroying what a worker keeps from one case to the next: its devices, and the instance. */
#pragma once

#include "shared/vulkan/session.h"

void vulkan_tear_down(const struct step *step);
