/* The identity that both reference layers report, so that their devices pair up. */
#pragma once

#include <stdint.h>

enum {
    REFERENCE_UUID_SIZE = 16
};

void reference_driver_uuid(uint8_t uuid[REFERENCE_UUID_SIZE]);

/* Device 0 is the one that OpenCL and Vulkan have in common. */
void reference_device_uuid(uint32_t index, uint8_t uuid[REFERENCE_UUID_SIZE]);
