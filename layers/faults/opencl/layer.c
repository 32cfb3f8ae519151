#include <string.h>

#include "layers/faults/opencl/faults.h"

const char layer_name[] = "handoff faults";

struct extension_functions next_khr;

void slow_down(void)
{
    if (INJECT(cl_legal_slow))
        dawdle();
}

static void *find_function(cl_platform_id platform, const char *name)
{
    return platform ? next.clGetExtensionFunctionAddressForPlatform(platform, name)
                    : next.clGetExtensionFunctionAddress(name);
}

/* Hooks call functions that the application may never ask for, so all are looked up. */
static void *hook_function(cl_platform_id platform, const char *name)
{
    void *found = name ? find_function(platform, name) : NULL;
    if (!found || (strstr(name, "Semaphore") && INJECT(cl_legal_no_semaphores)))
        return NULL;
#define HOOK(function, hook)                                                                       \
    void *hook##_beneath = find_function(platform, #function);                                     \
    if (hook##_beneath)                                                                            \
        next_khr.function = (function##_fn)hook##_beneath;                                         \
    if (strcmp(name, #function) == 0)                                                              \
        found = (void *)(hook);
    EXTENSION_FUNCTIONS(HOOK)
    return provisional_function(name, found);
}

static void *hook_function_of_any_platform(const char *name)
{
    return hook_function(NULL, name);
}

cl_int layer_install(cl_icd_dispatch *table)
{
    table->clGetExtensionFunctionAddressForPlatform = hook_function;
    table->clGetExtensionFunctionAddress = hook_function_of_any_platform;
    install_clones(table);
    install_commands(table);
    install_events(table);
    install_imports(table);
    install_kernels(table);
    install_programs(table);
    install_queries(table);
    install_queues(table);
    install_svm(table);
    install_svm_commands(table);
    install_teardown(table);
    install_argument_shortcuts(table);
    install_build_inputs(table);
    install_device_queue_support(table);
    install_program_states(table);
    install_svm_buffers(table);
    install_svm_shortcuts(table);
    install_latitude(table);
    return CL_SUCCESS;
}
