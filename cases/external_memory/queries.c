/* What the platform, the device and an imported object say of themselves. */
#include <inttypes.h>

#include "cases/external_memory/import.h"
#include "shared/opencl/handles.h"

#define IMPORT_TYPES CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR
#define LINEAR_TYPES CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
#define MEM_INFO(type, mem, name) INFO(type, clGetMemObjectInfo, mem, CL_MEM_##name)
#define IMAGE_INFO(image, name) INFO(size_t, clGetImageInfo, image, CL_IMAGE_##name)

struct types {
    const cl_external_memory_handle_type_khr *list;
    size_t count;
};

static struct types types_in(struct answer answer)
{
    struct types types = {answer.data, answer.size / sizeof *types.list};
    CHECK_EQ(answer.size % sizeof *types.list, 0);
    if (types.count && types.list[types.count - 1] == 0) /* a terminator is allowed */
        types.count--;
    return types;
}

static bool holds(struct types types, cl_external_memory_handle_type_khr type)
{
    for (size_t i = 0; i < types.count; i++)
        if (types.list[i] == type)
            return true;
    return false;
}

static struct types types_of(cl_device_id device)
{
    if (!opencl_has_extension(device, "cl_khr_external_memory"))
        return (struct types){0};
    return types_in(INFO_LIST(clGetDeviceInfo, device, IMPORT_TYPES));
}

/* How many of the platform's devices import `type`, or with 0 any type. */
static cl_uint importers(const struct fixture *f, cl_external_memory_handle_type_khr type,
                         cl_uint *total)
{
    CL_OK(clGetDeviceIDs(f->platform, CL_DEVICE_TYPE_ALL, 0, NULL, total));
    cl_device_id *devices = case_alloc(*total * sizeof *devices);
    CL_OK(clGetDeviceIDs(f->platform, CL_DEVICE_TYPE_ALL, *total, devices, NULL));
    cl_uint count = 0;
    for (cl_uint i = 0; i < *total; i++)
        count += type ? holds(types_of(devices[i]), type) : types_of(devices[i]).count > 0;
    return count;
}

static void expect_common_if_listed(const struct fixture *f, struct types platform,
                                    struct types candidates)
{
    for (size_t i = 0; i < candidates.count; i++) {
        cl_uint total, count = importers(f, candidates.list[i], &total);
        if (holds(platform, candidates.list[i]) != (count == total))
            fail_case("%u of %u devices import handle type 0x%x, yet the platform %s it", count,
                      total, candidates.list[i], count == total ? "omits" : "lists");
    }
}

static void platform_types(struct fixture *f)
{
    struct types platform = types_in(INFO_LIST(
        clGetPlatformInfo, f->platform, CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR));
    expect_common_if_listed(f, platform, platform);
    expect_common_if_listed(f, platform, types_of(f->device));
}

/* Returns whether the type is listed. */
static bool compare_with_string(const struct fixture *f, cl_uint type, const char *extension)
{
    bool listed = opencl_device_lists(f->device, IMPORT_TYPES, type);
    if (listed && !opencl_offers_handle(f->device, IMPORT_TYPES, type))
        advise("the import list has the type of %s, but the extension string lacks that or "
               "cl_khr_external_memory; the type is not used (A-10)",
               extension);
    if (!listed && opencl_has_extension(f->device, extension))
        advise("the extension string names %s, but the import list lacks its type", extension);
    return listed;
}

static void device_types(struct fixture *f)
{
    bool listed = false;
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        const struct opencl_handle_type *type = &opencl_handle_types[handle];
        if (type->memory)
            listed |= compare_with_string(f, type->memory, type->memory_extension);
    }
    if (listed && !has(f, "external_memory"))
        return;
    require(f, "external_memory");
    cl_uint total;
    if (importers(f, 0, &total) == 0)
        fail_case("none of the platform's %u devices lists a handle type to import", total);
    CHECK(f->khr->clEnqueueAcquireExternalMemObjectsKHR);
    CHECK(f->khr->clEnqueueReleaseExternalMemObjectsKHR);
}

static void short_buffer(struct fixture *f)
{
    struct answer answer = INFO_LIST(clGetDeviceInfo, f->device, IMPORT_TYPES);
    CL_FAILS_WITH(clGetDeviceInfo(f->device, IMPORT_TYPES, answer.size - 1, answer.data, NULL),
                  CL_INVALID_VALUE);
}

static void linear_types(struct fixture *f)
{
    struct types linear = types_in(INFO_LIST(clGetDeviceInfo, f->device, LINEAR_TYPES));
    for (size_t i = 0; i < linear.count; i++)
        if (!holds(types_of(f->device), linear.list[i]))
            fail_case("handle type 0x%x is assumed linear, but cannot be imported", linear.list[i]);
}

static void expect_properties(const struct request *request)
{
    cl_mem mem = import(request);
    struct answer answer = INFO_LIST(clGetMemObjectInfo, mem, CL_MEM_PROPERTIES);
    const cl_mem_properties *list = answer.data;
    CHECK_EQ(answer.size, (request->property_count + 1) * sizeof *list);
    for (size_t i = 0; i <= request->property_count; i++)
        if (list[i] != request->properties[i])
            fail_case("entry %zu of CL_MEM_PROPERTIES is 0x%" PRIx64 ", expected 0x%" PRIx64, i,
                      list[i], request->properties[i]);
}

typedef struct request *make_request(const struct fixture *, int payload);

static void check_properties(const struct fixture *f, make_request *make)
{
    int payload = make_payload(f);
    expect_properties(make(f, payload));

    struct request *list_last = make(f, payload);
    add_device_list(list_last, f->device, NULL);
    expect_properties(list_last);

    struct request *list_first = make(f, payload);
    list_first->property_count = 0;
    add_device_list(list_first, f->device, NULL);
    add_property(list_first, handle_property(f), list_first->fd);
    expect_properties(list_first);
}

static void buffer_properties(struct fixture *f)
{
    check_properties(f, buffer_request);
}

static void image_properties(struct fixture *f)
{
    check_properties(f, image_request);
}

static void expect_object(const struct fixture *f, cl_mem mem, cl_mem_object_type type,
                          cl_mem_flags flags, cl_mem parent)
{
    CHECK_EQ(MEM_INFO(cl_mem_object_type, mem, TYPE), type);
    CHECK_EQ(MEM_INFO(cl_mem_flags, mem, FLAGS), flags);
    CHECK(MEM_INFO(cl_context, mem, CONTEXT) == f->context);
    CHECK(MEM_INFO(cl_mem, mem, ASSOCIATED_MEMOBJECT) == parent);
    CHECK(MEM_INFO(void *, mem, HOST_PTR) == NULL);
    CHECK(!MEM_INFO(cl_bool, mem, USES_SVM_POINTER));

    cl_uint references = MEM_INFO(cl_uint, mem, REFERENCE_COUNT);
    CL_OK(clRetainMemObject(mem));
    CHECK_EQ(MEM_INFO(cl_uint, OWN(mem), REFERENCE_COUNT), references + 1);
    release_now(mem);
}

static const cl_mem_flags accesses[] = {
    CL_MEM_READ_WRITE, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY,
    CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS};

static void buffer_queries(struct fixture *f)
{
    int payload = make_payload(f);
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        cl_mem buffer = import_with_flags(f, payload, accesses[i])->mem;
        expect_object(f, buffer, CL_MEM_OBJECT_BUFFER, accesses[i], NULL);
        CHECK_EQ(MEM_INFO(size_t, buffer, SIZE), PAYLOAD_SIZE);
        CHECK_EQ(MEM_INFO(size_t, buffer, OFFSET), 0);
    }
}

static void sub_buffer_queries(struct fixture *f)
{
    int payload = make_payload(f);
    cl_buffer_region part = {PAYLOAD_SIZE / 4, 1001};
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        cl_mem parent = import_with_flags(f, payload, accesses[i])->mem;
        cl_mem sub = MAKE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
        expect_object(f, sub, CL_MEM_OBJECT_BUFFER, accesses[i], parent);
        CHECK_EQ(MEM_INFO(size_t, sub, SIZE), part.size);
        CHECK_EQ(MEM_INFO(size_t, sub, OFFSET), part.origin);
        CHECK_EQ(INFO_LIST(clGetMemObjectInfo, sub, CL_MEM_PROPERTIES).size, 0);
    }
}

static void expect_geometry(cl_mem image, const struct request *request)
{
    cl_image_format format = INFO(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    CHECK_EQ(format.image_channel_order, request->format->image_channel_order);
    CHECK_EQ(format.image_channel_data_type, request->format->image_channel_data_type);
    CHECK_EQ(IMAGE_INFO(image, ELEMENT_SIZE), PIXEL_SIZE);
    CHECK_EQ(IMAGE_INFO(image, WIDTH), IMAGE_WIDTH);
    CHECK_EQ(IMAGE_INFO(image, HEIGHT), IMAGE_HEIGHT);
    CHECK_EQ(IMAGE_INFO(image, DEPTH), 0);
}

static void image_queries(struct fixture *f)
{
    int payload = make_payload(f);
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        struct request *request = image_request(f, payload);
        request->flags = accesses[i];
        cl_mem image = import(request);
        expect_object(f, image, CL_MEM_OBJECT_IMAGE2D, accesses[i], NULL);
        expect_geometry(image, request);
        CHECK(MEM_INFO(size_t, image, SIZE) >= IMAGE_WIDTH * IMAGE_HEIGHT * PIXEL_SIZE);
    }
}

static void image_layout_fixed(struct fixture *f)
{
    struct request *request = image_request(f, make_payload(f));
    if (assumes_linear(f))
        request->description->image_row_pitch = KiB(1);
    cl_mem image = import(request);
    size_t pitch = request->description->image_row_pitch ?: IMAGE_INFO(image, ROW_PITCH);
    for (int round = 0; round < 3; round++) {
        await(acquire_objects(f, 1, &image, NULL));
        await(release_objects(f, 1, &image, NULL));
        CHECK_EQ(IMAGE_INFO(image, ROW_PITCH), pitch);
        expect_geometry(image, request);
    }
}

static const struct single_process_case cases[] = {
    {"external_memory.query.platform",
     "The platform lists the handle types that all devices import.", "CL-XMEM-01",
     "external_memory", platform_types},
    {"external_memory.query.device", "Some device imports a handle type, and the functions exist.",
     "CL-XMEM-01", "", device_types},
    {"external_memory.query.short_buffer", "A list is not cut short to fit.", "CL-XMEM-01", IMPORTS,
     short_buffer},
    {"external_memory.query.assume_linear", "Only importable types are assumed linear.",
     "CL-XMEM-02", "external_memory", linear_types},
    {"external_memory.query.properties.buffer",
     "A buffer returns its list unchanged, in either order.", "CL-XMEM-15", IMPORTS,
     buffer_properties},
    {"external_memory.query.properties.image",
     "An image returns its list unchanged, in either order.", "CL-XMEM-15", IMPORTS " images",
     image_properties},
    {"external_memory.query.buffer", "An imported buffer answers as any other does.", "CL-XMEM-15",
     IMPORTS, buffer_queries},
    {"external_memory.query.sub_buffer", "A sub-buffer reports its place and inherits its flags.",
     "CL-XMEM-15 CL-XMEM-17", IMPORTS, sub_buffer_queries},
    {"external_memory.query.image", "An imported image answers as any other does.", "CL-XMEM-15",
     IMPORTS " images", image_queries},
    {"external_memory.query.image_layout", "An image keeps its format and pitch across acquires.",
     "CL-XMEM-20 CL-XMEM-19", IMPORTS " images", image_layout_fixed},
};
REGISTER_IMPORT_CASES(cases);
