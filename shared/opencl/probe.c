#include "shared/probe.h"

#include "shared/opencl/device.h"
#include "shared/opencl/errors.h"
#include "shared/opencl/handles.h"
#include "shared/text.h"

static void add_memory_capabilities(json_t *list, cl_device_id id, enum handle_type handle)
{
    cl_uint type = opencl_memory_handle(handle);
    bool imports =
        opencl_offers_handle(id, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, type);
    bool images = imports && *(cl_bool *)opencl_device_info(id, CL_DEVICE_IMAGE_SUPPORT, NULL);
    bool linear =
        images && !opencl_predates(id, "CL-XMEM-18") &&
        opencl_device_lists(
            id, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR, type);
    add_capability(list, imports, OBJECT_BUFFER, handle, "import");
    add_capability(list, images, OBJECT_IMAGE, handle, "import");
    add_capability(list, linear, OBJECT_IMAGE, handle, "assume_linear");
}

static void add_semaphore_capabilities(json_t *list, cl_device_id id, enum handle_type handle)
{
    cl_uint type = opencl_semaphore_handle(handle);
    bool imports = opencl_offers_handle(id, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, type);
    bool exports = opencl_offers_handle(id, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type);
    bool reimports =
        imports && opencl_handle_types[handle].reimports && !opencl_predates(id, "CL-XSEM-18");
    add_capability(list, imports, OBJECT_SEMAPHORE, handle, "import");
    add_capability(list, exports, OBJECT_SEMAPHORE, handle, "export");
    add_capability(list, reimports, OBJECT_SEMAPHORE, handle, "reimport");
}

static json_t *capabilities(const struct opencl_device *device)
{
    json_t *list = json_array();
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        if (opencl_handle_types[handle].memory)
            add_memory_capabilities(list, device->id, handle);
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        if (opencl_handle_types[handle].semaphore)
            add_semaphore_capabilities(list, device->id, handle);

    const cl_command_queue_properties *queues =
        opencl_device_info(device->id, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, NULL);
    if (*queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        json_array_append_new(list, json_string("queue.out_of_order"));
    return list;
}

static json_t *uuid(cl_device_id id, cl_device_info name)
{
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    if (!opencl_has_extension(id, "cl_khr_device_uuid") ||
        clGetDeviceInfo(id, name, sizeof bytes, bytes, NULL) != CL_SUCCESS)
        return json_null();
    return json_hex(bytes, sizeof bytes);
}

static json_t *text(cl_device_id id, cl_device_info name)
{
    return json_text(opencl_device_info(id, name, NULL));
}

static json_t *platform_name(cl_platform_id platform)
{
    size_t size = 0;
    CL_OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size));
    char *name = case_alloc(size + 1);
    CL_OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, name, NULL));
    return json_text(name);
}

static json_t *describe(const struct opencl_device *device, unsigned index)
{
    cl_device_id id = device->id;
    cl_device_type type = *(cl_device_type *)opencl_device_info(id, CL_DEVICE_TYPE, NULL);
    /* clang-format off */
    return json_pack("{ss si so so so so ss so so sb sb sb so so}",
        "api", api_names[API_OPENCL],
        "index", index,
        "name", text(id, CL_DEVICE_NAME),
        "platform", platform_name(device->platform),
        "driver", text(id, CL_DRIVER_VERSION),
        "version", text(id, CL_DEVICE_VERSION),
        "type", type & CL_DEVICE_TYPE_GPU ? "gpu" : type & CL_DEVICE_TYPE_CPU ? "cpu" : "other",
        "device_uuid", uuid(id, CL_DEVICE_UUID_KHR),
        "driver_uuid", uuid(id, CL_DRIVER_UUID_KHR),
        "emulated", opencl_has_extension(id, "cl_handoff_reference"),
        "faults", opencl_has_extension(id, "cl_handoff_faults"),
        "validation", false,
        "extensions", opencl_sharing_extensions(id),
        "capabilities", capabilities(device));
    /* clang-format on */
}

void opencl_describe_devices(json_t *devices)
{
    struct opencl_device device;
    for (unsigned index = 0; opencl_find_device(index, &device); index++)
        json_array_append_new(devices, describe(&device, index));
}
