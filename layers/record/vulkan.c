/* Vulkan's calls. Their rows are generated: see registry/describe_vulkan.c. */
#include <string.h>
#include <vulkan/vulkan.h>

#include "layers/record/values.h"
#include "layers/record/vulkan_forms.h"
#include "layers/record/wrappers.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
#define CHAINABLE(...)
#include "vulkan_rows.h"

#undef UNSIGNED
#undef HANDLE
#undef ENUM
#undef FLAGS
#undef STRUCT
#undef UNION
#undef FUNCTION
#undef PROCEDURE
#define UNSIGNED(...)
#define HANDLE(...)
#define ENUM(...)
#define FLAGS(...)
#define STRUCT(...)
#define UNION(...)
#define FUNCTION(name, ...) &function_##name,
#define PROCEDURE FUNCTION
static struct function *const functions[] = {
#include "vulkan_rows.h"
    NULL};

#undef FUNCTION
#undef CHAINABLE
#define FUNCTION(...)
#define CHAINABLE(id, name) {id, &type_##name},
static const struct {
    VkStructureType id;
    const struct type *type;
} structures[] = {
#include "vulkan_rows.h"
};

const struct type *find_structure(VkStructureType id)
{
    for (size_t i = 0; i < COUNT_OF(structures); i++)
        if (structures[i].id == id)
            return structures[i].type;
    return NULL;
}

PFN_vkVoidFunction __real_vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction __wrap_vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction __wrap_vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return recorded_function(functions, name, __real_vkGetInstanceProcAddr(instance, name),
                             "OF_INSTANCE");
}

PFN_vkVoidFunction __real_vkGetDeviceProcAddr(VkDevice device, const char *name);
PFN_vkVoidFunction __wrap_vkGetDeviceProcAddr(VkDevice device, const char *name);
PFN_vkVoidFunction __wrap_vkGetDeviceProcAddr(VkDevice device, const char *name)
{
    return recorded_function(functions, name, __real_vkGetDeviceProcAddr(device, name),
                             "OF_DEVICE");
}
/* NOLINTEND(bugprone-reserved-identifier) */
