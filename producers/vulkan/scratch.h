/* Memory for single-process OpenCL cases to import, since OpenCL cannot export any. */
#pragma once

#include <stdint.h>

#include "shared/terms.h"

/*
 * A new descriptor of a fresh buffer allocation, which the caller owns. -1 if no Vulkan device
 * that has the UUIDs which the handle type asks for can export one.
 */
int vulkan_export_scratch(enum handle_type handle, const uint8_t device_uuid[16],
                          const uint8_t driver_uuid[16], uint64_t size);
