#include "shared/vulkan/errors.h"

#include "shared/trace/notes.h"

#define NAMED(result)                                                                              \
    case result:                                                                                   \
        return #result

const char *vulkan_result_name(VkResult result)
{
    switch (result) {
        NAMED(VK_SUCCESS);
        NAMED(VK_NOT_READY);
        NAMED(VK_TIMEOUT);
        NAMED(VK_INCOMPLETE);
        NAMED(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAMED(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAMED(VK_ERROR_INITIALIZATION_FAILED);
        NAMED(VK_ERROR_DEVICE_LOST);
        NAMED(VK_ERROR_MEMORY_MAP_FAILED);
        NAMED(VK_ERROR_LAYER_NOT_PRESENT);
        NAMED(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAMED(VK_ERROR_FEATURE_NOT_PRESENT);
        NAMED(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAMED(VK_ERROR_TOO_MANY_OBJECTS);
        NAMED(VK_ERROR_FORMAT_NOT_SUPPORTED);
        NAMED(VK_ERROR_UNKNOWN);
        NAMED(VK_ERROR_OUT_OF_POOL_MEMORY);
        NAMED(VK_ERROR_INVALID_EXTERNAL_HANDLE);
        NAMED(VK_ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT);
    default:
        return case_printf("VkResult %d", result);
    }
}

void vulkan_check_at(const char *source, VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    NOTE(expected_code, result, "VK_SUCCESS");
    fail_with(&(struct evidence){source, FAILURE_REFUSAL, .call = call, .expected = "VK_SUCCESS",
                                 .actual = vulkan_result_name(result)},
              "%s returned %s", called_function(call), vulkan_result_name(result));
}

bool vulkan_ready(const char *source, VkResult result, const char *call)
{
    if (result == VK_TIMEOUT || result == VK_NOT_READY)
        return false;
    vulkan_check_at(source, result, call);
    return true;
}
