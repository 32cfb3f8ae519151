/* Every other case skips when an extension is missing, so one that goes missing must fail here. */
#include "cases/fixture/fixture.h"

static const struct {
    const char *name, *dependency;
} extensions[] = {
    {"cl_khr_device_uuid"},
    {"cl_khr_semaphore"},
    {"cl_khr_external_semaphore", "cl_khr_semaphore"},
    {"cl_khr_external_semaphore_opaque_fd", "cl_khr_external_semaphore"},
    {"cl_khr_external_semaphore_sync_fd", "cl_khr_external_semaphore"},
    {"cl_khr_external_memory"},
    {"cl_khr_external_memory_opaque_fd", "cl_khr_external_memory"},
    {"cl_khr_external_memory_dma_buf", "cl_khr_external_memory"},
};

static bool has_version(struct answer versions, const char *name)
{
    const cl_name_version *list = versions.data;
    for (size_t i = 0; i < versions.size / sizeof *list; i++)
        if (strncmp(list[i].name, name, sizeof list[i].name) == 0)
            return true;
    return false;
}

static void consistent(struct fixture *f)
{
    struct answer device = INFO_LIST(clGetDeviceInfo, f->device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    struct answer platform =
        INFO_LIST(clGetPlatformInfo, f->platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *name = extensions[i].name, *required = extensions[i].dependency;
        bool listed = opencl_has_extension(f->device, name);
        if (listed != has_version(device, name))
            fail_case("%s is only in CL_DEVICE_EXTENSIONS%s", name, listed ? "" : "_WITH_VERSION");
        if (!listed && has_version(platform, name))
            fail_case("the platform lists %s, but its device does not", name);
        if (listed && required && !opencl_has_extension(f->device, required))
            fail_case("the device lists %s without %s", name, required);
    }
}

static const struct single_process_case cases[] = {
    {"api.objects.extension_lists",
     "The lists of sharing extensions agree, and hold what each extension depends on.", "CL-ID-02",
     "opencl_3_0", consistent},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
