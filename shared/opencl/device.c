#include "shared/opencl/device.h"

#include <string.h>

#include "shared/catalogue/revision.h"
#include "shared/embedded.h"
#include "shared/opencl/errors.h"
#include "shared/opencl/handles.h"
#include "shared/steps/objects.h"
#include "shared/text.h"
#include "shared/trace/notes.h"

static struct opencl_extensions load_extensions(cl_platform_id platform)
{
#define LOAD(function) .function = clGetExtensionFunctionAddressForPlatform(platform, #function)
    return (struct opencl_extensions){
        LOAD(clCreateSemaphoreWithPropertiesKHR),
        LOAD(clEnqueueWaitSemaphoresKHR),
        LOAD(clEnqueueSignalSemaphoresKHR),
        LOAD(clGetSemaphoreInfoKHR),
        LOAD(clRetainSemaphoreKHR),
        LOAD(clReleaseSemaphoreKHR),
        LOAD(clGetSemaphoreHandleForTypeKHR),
        LOAD(clReImportSemaphoreSyncFdKHR),
        LOAD(clEnqueueAcquireExternalMemObjectsKHR),
        LOAD(clEnqueueReleaseExternalMemObjectsKHR),
    };
#undef LOAD
}

bool opencl_find_device(unsigned index, struct opencl_device *device)
{
    cl_uint platform_count = 0;
    note_driver_start(API_OPENCL);
    note_call("clGetPlatformIDs");
    if (clGetPlatformIDs(0, NULL, &platform_count) != CL_SUCCESS || platform_count == 0)
        return false;
    cl_platform_id *platforms = case_alloc(platform_count * sizeof *platforms);
    CL_OK(clGetPlatformIDs(platform_count, platforms, NULL));

    for (cl_uint i = 0; i < platform_count; i++) {
        cl_uint count = 0;
        note_call("clGetDeviceIDs");
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
            continue;
        if (index < count) {
            cl_device_id *ids = case_alloc(count * sizeof *ids);
            CL_OK(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, count, ids, NULL));
            *device =
                (struct opencl_device){platforms[i], ids[index], load_extensions(platforms[i])};
            return true;
        }
        index -= count;
    }
    return false;
}

void *opencl_device_info(cl_device_id device, cl_device_info name, size_t *size)
{
    size_t needed = 0;
    CL_OK(clGetDeviceInfo(device, name, 0, NULL, &needed));
    void *answer = case_alloc(needed + 1);
    if (needed > 0)
        CL_OK(clGetDeviceInfo(device, name, needed, answer, NULL));
    if (size)
        *size = needed;
    return answer;
}

static void *optional_info(cl_device_id device, cl_device_info name, size_t *size)
{
    if (clGetDeviceInfo(device, name, 0, NULL, size) == CL_SUCCESS)
        return opencl_device_info(device, name, size);
    *size = 0;
    return NULL;
}

bool opencl_has_extension(cl_device_id device, const char *extension)
{
    char *list = opencl_device_info(device, CL_DEVICE_EXTENSIONS, NULL);
    for (const char *name; (name = strsep(&list, " "));)
        if (strcmp(name, extension) == 0)
            return true;
    return false;
}

static cl_version extension_version(cl_device_id device, const char *extension)
{
    size_t size;
    const cl_name_version *list = optional_info(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, &size);
    for (size_t i = 0; i < size / sizeof *list; i++)
        if (strncmp(list[i].name, extension, sizeof list[i].name) == 0)
            return list[i].version;
    return 0;
}

json_t *opencl_sharing_extensions(cl_device_id device)
{
    json_t *extensions = json_object();
    char *all = opencl_device_info(device, CL_DEVICE_EXTENSIONS, NULL);
    for (const char *name; (name = strsep(&all, " "));) {
        if (!strstr(name, "semaphore") && !strstr(name, "external") && !strstr(name, "uuid"))
            continue;
        cl_version version = extension_version(device, name);
        json_object_set_new(extensions, name,
                            json_sprintf("%u.%u.%u", CL_VERSION_MAJOR(version),
                                         CL_VERSION_MINOR(version), CL_VERSION_PATCH(version)));
    }
    return extensions;
}

bool opencl_predates(cl_device_id device, const char *rule)
{
    const char *version = opencl_device_info(device, CL_DEVICE_VERSION, NULL);
    json_t *revisions = json_pack("{so so}", "version", json_text(version), "extensions",
                                  opencl_sharing_extensions(device));
    bool predates = predates_rule(revisions, rule);
    json_decref(revisions);
    return predates;
}

bool opencl_device_lists(cl_device_id device, cl_device_info list, cl_uint value)
{
    size_t size;
    const cl_uint *values = optional_info(device, list, &size);
    for (size_t i = 0; i < size / sizeof *values; i++)
        if (values[i] == value)
            return true;
    return false;
}

static bool names_extensions(cl_device_id device, const struct opencl_handle_type *row,
                             cl_uint type)
{
    if (type == row->memory)
        return opencl_has_extension(device, "cl_khr_external_memory") &&
               opencl_has_extension(device, row->memory_extension);
    return opencl_has_extension(device, "cl_khr_semaphore") &&
           opencl_has_extension(device, "cl_khr_external_semaphore") &&
           opencl_has_extension(device, row->semaphore_extension);
}

bool opencl_offers_handle(cl_device_id device, cl_device_info list, cl_uint type)
{
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        const struct opencl_handle_type *row = &opencl_handle_types[handle];
        if ((type == row->memory || type == row->semaphore) && !names_extensions(device, row, type))
            return false;
    }
    return opencl_device_lists(device, list, type);
}

static const char *build_log(cl_program program)
{
    size_t size = 0;
    CL_OK(clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size));
    cl_device_id *devices = case_alloc(size);
    CL_OK(clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, devices, NULL));
    CL_OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = case_alloc(size + 1);
    CL_OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program opencl_build(cl_context context, const char *name, const char *options)
{
    const char *sources[] = {embedded_file("pattern.cl")->bytes, "#line 1\n",
                             embedded_file(name)->bytes};
    cl_program program =
        CL_MAKE(clCreateProgramWithSource, context, COUNT_OF(sources), sources, NULL);
    note_call("clBuildProgram");
    cl_int code = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (code == CL_SUCCESS)
        return program;

    const char *log = build_log(program);
    clReleaseProgram(program);
    if (code == CL_COMPILER_NOT_AVAILABLE)
        skip_case("the OpenCL device has no online compiler");
    NOTE(expected_code, code, "CL_SUCCESS");
    fail_with(&(struct evidence){SOURCE_LINE, FAILURE_REFUSAL, .call = "clBuildProgram",
                                 .expected = "CL_SUCCESS", .actual = opencl_error_name(code)},
              "clBuildProgram returned %s for %s: %s", opencl_error_name(code), name, log);
}
