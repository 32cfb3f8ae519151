#include "layers/reference/opencl/platform.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "layers/reference/core/identity.h"
#include "layers/reference/opencl/layer.h"

enum {
    MAX_DEVICES = 64
};

static const cl_name_version extensions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "cl_handoff_reference"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_device_uuid"},
    {CL_MAKE_VERSION(1, 0, 1), "cl_khr_external_memory"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_external_memory_dma_buf"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_external_memory_opaque_fd"},
    {CL_MAKE_VERSION(1, 0, 1), "cl_khr_external_semaphore"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_external_semaphore_opaque_fd"},
    {CL_MAKE_VERSION(1, 0, 1), "cl_khr_external_semaphore_sync_fd"},
    {CL_MAKE_VERSION(1, 0, 1), "cl_khr_semaphore"},
};
enum {
    EXTENSION_COUNT = sizeof(extensions) / sizeof(*extensions)
};

static const cl_uint semaphore_types[] = {CL_SEMAPHORE_TYPE_BINARY_KHR};
static const cl_uint semaphore_handles[] = {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                                            CL_SEMAPHORE_HANDLE_SYNC_FD_KHR};
static const cl_uint memory_handles[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                         CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR};

static cl_uint count_devices(cl_platform_id platform, cl_device_type type)
{
    cl_uint count = 0;
    return next.clGetDeviceIDs(platform, type, 0, NULL, &count) == CL_SUCCESS ? count : 0;
}

bool platform_is_emulated(cl_platform_id platform)
{
    cl_uint cpus = count_devices(platform, CL_DEVICE_TYPE_CPU);
    return cpus > 0 && cpus == count_devices(platform, CL_DEVICE_TYPE_ALL);
}

static cl_platform_id platform_of(cl_device_id device)
{
    cl_platform_id platform = NULL;
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(platform), &platform, NULL);
    return platform;
}

bool device_is_emulated(cl_device_id device)
{
    cl_platform_id platform = platform_of(device);
    return platform && platform_is_emulated(platform);
}

/* A sub-device is the same hardware as its root, so it has the same index. */
static cl_uint root_index(cl_device_id device)
{
    cl_device_id roots[MAX_DEVICES];
    cl_uint count = 0;
    next.clGetDeviceIDs(platform_of(device), CL_DEVICE_TYPE_ALL, MAX_DEVICES, roots, &count);
    while (device) {
        for (cl_uint i = 0; i < MIN(count, MAX_DEVICES); i++) {
            if (roots[i] == device)
                return i;
        }
        cl_device_id parent = NULL;
        next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(parent), &parent, NULL);
        device = parent;
    }
    return MAX_DEVICES;
}

/* A platform or a device: one of the two is set. */
struct subject {
    cl_platform_id platform;
    cl_device_id device;
};

static cl_int ask_driver(struct subject subject, cl_uint name, struct query query)
{
    if (subject.device)
        return next.clGetDeviceInfo(subject.device, name, query.capacity, query.value,
                                    query.size_ret);
    return next.clGetPlatformInfo(subject.platform, name, query.capacity, query.value,
                                  query.size_ret);
}

static bool is_ours(const char *name)
{
    for (size_t i = 0; i < EXTENSION_COUNT; i++) {
        if (strcmp(extensions[i].name, name) == 0)
            return true;
    }
    return false;
}

/* A merge writes our extensions and the driver's other ones, and returns their size. */
typedef size_t merge_fn(void *merged, void *theirs, size_t size);

static size_t merge_names(void *merged, void *theirs, size_t size)
{
    char *end = merged, *rest = NULL;
    for (char *name = size ? strtok_r(theirs, " ", &rest) : NULL; name;
         name = strtok_r(NULL, " ", &rest)) {
        if (!is_ours(name))
            end = stpcpy(stpcpy(end, name), " ");
    }
    for (size_t i = 0; i < EXTENSION_COUNT; i++)
        end = stpcpy(stpcpy(end, extensions[i].name), " ");
    end[-1] = '\0';
    return end - (char *)merged;
}

static size_t merge_versions(void *merged, void *theirs, size_t size)
{
    cl_name_version *end = merged, *list = theirs;
    for (size_t i = 0; i < size / sizeof(*list); i++) {
        if (!is_ours(list[i].name))
            *end++ = list[i];
    }
    return (char *)mempcpy(end, extensions, sizeof(extensions)) - (char *)merged;
}

static cl_int answer_extensions(struct subject subject, cl_uint name, merge_fn *merge,
                                struct query query)
{
    size_t size = 0;
    cl_int error = ask_driver(subject, name, (struct query){.size_ret = &size});
    if (error)
        return error;
    void *theirs = calloc(1, size + 1), *merged = malloc(size + sizeof(extensions));
    error = theirs && merged ? ask_driver(subject, name, (struct query){size, theirs})
                             : CL_OUT_OF_HOST_MEMORY;
    if (!error)
        error = answer(query, merged, merge(merged, theirs, size));
    free(theirs);
    free(merged);
    return error;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                void *value, size_t *size_ret)
{
    struct subject subject = {.platform = platform};
    struct query query = {capacity, value, size_ret};
    if (!platform_is_emulated(platform))
        return ask_driver(subject, name, query);

    switch (name) {
    case CL_PLATFORM_EXTENSIONS:
        return answer_extensions(subject, name, merge_names, query);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_extensions(subject, name, merge_versions, query);
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return answer(query, semaphore_types, sizeof(semaphore_types));
    case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
    case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return answer(query, semaphore_handles, sizeof(semaphore_handles));
    case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return answer(query, memory_handles, sizeof(memory_handles));
    default:
        return ask_driver(subject, name, query);
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_ret)
{
    if (!device_is_emulated(device))
        return next.clGetDeviceInfo(device, name, capacity, value, size_ret);

    struct subject subject = {.device = device};
    struct query query = {capacity, value, size_ret};
    uint8_t id[REFERENCE_UUID_SIZE] = {0};
    switch (name) {
    case CL_DEVICE_EXTENSIONS:
        return answer_extensions(subject, name, merge_names, query);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extensions(subject, name, merge_versions, query);
    case CL_DEVICE_SEMAPHORE_TYPES_KHR:
        return answer(query, semaphore_types, sizeof(semaphore_types));
    case CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
    case CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return answer(query, semaphore_handles, sizeof(semaphore_handles));
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR:
        return answer(query, memory_handles, sizeof(memory_handles));
    case CL_DEVICE_UUID_KHR:
        reference_device_uuid(root_index(device), id);
        return answer(query, id, sizeof(id));
    case CL_DRIVER_UUID_KHR:
        reference_driver_uuid(id);
        return answer(query, id, sizeof(id));
    case CL_DEVICE_LUID_KHR:
        return answer(query, id, CL_LUID_SIZE_KHR);
    case CL_DEVICE_LUID_VALID_KHR:
    case CL_DEVICE_NODE_MASK_KHR:
        return ANSWER(query, cl_uint, 0);
    default:
        return ask_driver(subject, name, query);
    }
}

void install_platform_hooks(cl_icd_dispatch *table)
{
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
}
