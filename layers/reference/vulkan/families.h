/* The queue families that the layer adds. */
#pragma once

#include "layers/reference/vulkan/device.h"

/* Before the driver's device is created, and after. */
void ask_for_drivers_queue(VkDeviceCreateInfo *info);
void create_family_queues(struct device *device);
