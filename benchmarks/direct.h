#pragma once

#include "orchestrator/bench/scripts.h"

/*
 * Times round trips from Vulkan to OpenCL and back between two new processes that call their
 * drivers themselves. Exits if either fails.
 */
struct findings time_direct_round_trips(const int device_indexes[API_COUNT], double seconds);
