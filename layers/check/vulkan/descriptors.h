#pragma once

#include "layers/check/vulkan/recording.h"

/* What a shader reaches through a binding of a bound set. It is not shared if it is unknown. */
struct target bound_target(VkCommandBuffer commands, const struct bound *bound, uint32_t set,
                           uint32_t number);
