/* Calling Vulkan so that an error ends the case, and a crash or hang names the call. */
#pragma once

#include <vulkan/vulkan.h>

#include "shared/catalogue/check.h"

#define VK_OK(call) vulkan_check((note_call(#call), (call)), #call)
/* For waits and status queries: true for VK_SUCCESS, false for VK_TIMEOUT or VK_NOT_READY. */
#define VK_READY(call) vulkan_ready(SOURCE_LINE, (note_call(#call), (call)), #call)

#define vulkan_check(...) vulkan_check_at(SOURCE_LINE, __VA_ARGS__)
void vulkan_check_at(const char *source, VkResult result, const char *call);
bool vulkan_ready(const char *source, VkResult result, const char *call);
const char *vulkan_result_name(VkResult result);
