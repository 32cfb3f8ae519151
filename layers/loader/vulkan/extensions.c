#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layers/loader/vulkan/layer.h"

static uint32_t added_count(void)
{
    uint32_t count = 0;
    while (this_layer.added_extensions && this_layer.added_extensions[count])
        count++;
    return count;
}

static bool is_added(const char *name)
{
    for (uint32_t i = 0; i < added_count(); i++)
        if (strcmp(this_layer.added_extensions[i], name) == 0)
            return true;
    return false;
}

/* Edits the driver's list, which has room for the additions, and returns its new length. */
static uint32_t edit_list(VkExtensionProperties *list, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = list[i].extensionName;
        if (!is_added(name) && !(this_layer.hides_extension && this_layer.hides_extension(name)))
            list[kept++] = list[i];
    }
    for (uint32_t i = 0; i < added_count(); i++, kept++) {
        list[kept].specVersion = 1;
        snprintf(list[kept].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s",
                 this_layer.added_extensions[i]);
    }
    return kept;
}

static VkResult copy_list(const VkExtensionProperties *list, uint32_t total, uint32_t *count,
                          VkExtensionProperties *properties)
{
    if (!properties || *count > total)
        *count = total;
    if (properties)
        memcpy(properties, list, *count * sizeof(*list));
    return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult layer_enumerate_extensions(VkPhysicalDevice physical, const char *layer_name,
                                    uint32_t *count, VkExtensionProperties *properties)
{
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        layer_instance_of(physical)->next.EnumerateDeviceExtensionProperties;
    if (layer_name && *layer_name) /* The loader answers this from the manifest. */
        return enumerate(physical, layer_name, count, properties);

    uint32_t total = 0;
    VkResult result = enumerate(physical, NULL, &total, NULL);
    if (result != VK_SUCCESS)
        return result;
    VkExtensionProperties *list = calloc(total + added_count() + 1, sizeof(*list));
    if (!list)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = enumerate(physical, NULL, &total, list);
    if (result >= VK_SUCCESS)
        result = copy_list(list, edit_list(list, total), count, properties);
    free(list);
    return result;
}
