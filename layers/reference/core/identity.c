#include "layers/reference/core/identity.h"

#include <endian.h>
#include <string.h>

void reference_driver_uuid(uint8_t uuid[REFERENCE_UUID_SIZE])
{
    static const uint8_t driver[REFERENCE_UUID_SIZE] = "handoff-driver1";
    memcpy(uuid, driver, sizeof(driver));
}

void reference_device_uuid(uint32_t index, uint8_t uuid[REFERENCE_UUID_SIZE])
{
    static const uint8_t device[REFERENCE_UUID_SIZE] = "handoff-dev-";
    uint32_t suffix = htobe32(index);
    memcpy(uuid, device, sizeof(device));
    memcpy(uuid + sizeof(device) - sizeof(suffix), &suffix, sizeof(suffix));
}
