#include "layers/check/opencl/layer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLATFORMS = 16
};

const char layer_name[] = "handoff checking layer";
struct extensions extension_hooks;

static struct platform {
    const void *dispatch;
    struct extensions functions;
} platforms[MOST_PLATFORMS];
static atomic_size_t platform_count;

/* Every object of a driver starts with that driver's table. */
static const void *dispatch_of(const void *object)
{
    return *(const void *const *)object;
}

static const struct extensions *find_platform(const void *object)
{
    for (size_t i = 0; object && i < platform_count; i++)
        if (platforms[i].dispatch == dispatch_of(object))
            return &platforms[i].functions;
    return NULL;
}

const struct extensions *extensions_of(const void *object)
{
    const struct extensions *functions = find_platform(object);
    return functions ? functions : &platforms[0].functions;
}

/* False if there is no room. */
static bool add_platform(cl_platform_id platform)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!find_platform(platform) && platform_count < MOST_PLATFORMS) {
        struct platform *entry = &platforms[platform_count];
        entry->dispatch = dispatch_of(platform);
#define LOAD(name)                                                                                 \
    entry->functions.name =                                                                        \
        (name##_fn)next.clGetExtensionFunctionAddressForPlatform(platform, #name);
        EXTENSION_FUNCTIONS(LOAD)
        platform_count++;
    }
    pthread_mutex_unlock(&lock);
    return find_platform(platform);
}

static void *get_function(cl_platform_id platform, const char *name)
{
    void *function = next.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function || !platform)
        return function;
#define HOOK(hooked)                                                                               \
    if (strcmp(name, #hooked) == 0 && add_platform(platform))                                      \
        return (void *)extension_hooks.hooked;
    EXTENSION_FUNCTIONS(HOOK)
    if (strncmp(name, "clEnqueue", strlen("clEnqueue")) == 0)
        handoff_tell_text(EVENT_UNSEEN, 0, name);
    return function;
}

const cl_properties *find_property(const cl_properties *list, cl_properties name)
{
    while (list && *list) {
        cl_properties found = *list++;
        if (found == name)
            return list;
        if (found == CL_MEM_DEVICE_HANDLE_LIST_KHR ||
            found == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR ||
            found == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
            while (*list)
                list++;
        list++;
    }
    return NULL;
}

static bool is_listed(const cl_properties *list, cl_device_id device)
{
    while (*list && *list != (uintptr_t)device)
        list++;
    return *list;
}

/* Only the context's own devices are queried, since the list may hold anything. */
void identify_devices(struct description *description, cl_context context,
                      const cl_properties *list)
{
    cl_device_id devices[MOST_IDENTITIES];
    size_t size = 0, count = 0;
    if (next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size))
        return;
    for (size_t i = 0; i < size / sizeof *devices; i++) {
        if (list && !is_listed(list, devices[i]))
            continue;
        struct identity *it = &description->identities[count++];
        if (next.clGetDeviceInfo(devices[i], CL_DEVICE_UUID_KHR, CL_UUID_SIZE_KHR, it->device,
                                 NULL) ||
            next.clGetDeviceInfo(devices[i], CL_DRIVER_UUID_KHR, CL_UUID_SIZE_KHR, it->driver,
                                 NULL))
            return;
    }
    description->identity_count = count;
}

cl_int layer_install(cl_icd_dispatch *table)
{
    handoff_tell_text(EVENT_API, 0, "OpenCL");
    table->clGetExtensionFunctionAddressForPlatform = get_function;
    install_event_hooks(table);
    install_kernel_hooks(table);
    install_memory_hooks(table);
    install_semaphore_hooks();
    install_transfer_hooks(table);
    return CL_SUCCESS;
}
