#include "layers/reference/opencl/layer.h"

#include <string.h>

#include "layers/reference/opencl/platform.h"

const char layer_name[] = "handoff reference layer";

static void *find_function(const struct extension_function *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->address;
}

static void *get_function(cl_platform_id platform, const char *name)
{
    void *ours = NULL;
    if (name) {
        ours = find_function(semaphore_functions, name);
        ours = ours ? ours : find_function(memory_functions, name);
    }
    if (ours && platform_is_emulated(platform))
        return ours;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int layer_install(cl_icd_dispatch *table)
{
    table->clGetExtensionFunctionAddressForPlatform = get_function;
    install_command_hooks(table);
    install_context_hooks(table);
    install_image_hooks(table);
    install_import_hooks(table);
    install_imported_hooks(table);
    install_platform_hooks(table);
    return CL_SUCCESS;
}
