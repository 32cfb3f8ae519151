/* Memory for single-process OpenCL cases to import, since OpenCL cannot export any. */
#pragma once

#include <stdint.h>

/*
 * A new opaque_fd of a fresh buffer allocation, which the caller owns. Skips the case if no
 * Vulkan device with both UUIDs can export one.
 */
int vulkan_export_scratch(const uint8_t device_uuid[16], const uint8_t driver_uuid[16],
                          uint64_t size);
