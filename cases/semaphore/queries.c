/* What platforms, devices, semaphores and their events say about themselves. */
#include "cases/semaphore/semaphores.h"
#include "shared/opencl/handles.h"

#define SEMAPHORE_INFO(f, type, semaphore, name)                                                   \
    INFO(type, (f)->khr->clGetSemaphoreInfoKHR, semaphore, name)
#define SEMAPHORE_LIST(f, semaphore, name)                                                         \
    INFO_LIST((f)->khr->clGetSemaphoreInfoKHR, semaphore, name)

enum {
    ROUNDS = 300
};

static bool lists(struct answer list, cl_uint value)
{
    CHECK_EQ(list.size % sizeof value, 0);
    for (size_t i = 0; i < list.size / sizeof value; i++)
        if (((const cl_uint *)list.data)[i] == value)
            return true;
    return false;
}

static void entry_points(struct fixture *f)
{
    CHECK(f->khr->clCreateSemaphoreWithPropertiesKHR);
    CHECK(f->khr->clEnqueueSignalSemaphoresKHR);
    CHECK(f->khr->clEnqueueWaitSemaphoresKHR);
    CHECK(f->khr->clGetSemaphoreInfoKHR);
    CHECK(f->khr->clRetainSemaphoreKHR);
    CHECK(f->khr->clReleaseSemaphoreKHR);
    if (has(f, "semaphore_export_opaque_fd") || has(f, "semaphore_export_sync_fd"))
        CHECK(f->khr->clGetSemaphoreHandleForTypeKHR);
}

static void device_types(struct fixture *f)
{
    struct answer types = INFO_LIST(clGetDeviceInfo, f->device, CL_DEVICE_SEMAPHORE_TYPES_KHR);
    CHECK(lists(types, CL_SEMAPHORE_TYPE_BINARY_KHR));
}

#define IMPORT_TYPES CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR
#define EXPORT_TYPES CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR

/* Returns whether the type is listed. */
static bool compare_with_string(const struct fixture *f, handle_kind kind, const char *extension)
{
    bool listed = opencl_device_lists(f->device, IMPORT_TYPES, kind) ||
                  opencl_device_lists(f->device, EXPORT_TYPES, kind);
    bool offered = opencl_offers_handle(f->device, IMPORT_TYPES, kind) ||
                   opencl_offers_handle(f->device, EXPORT_TYPES, kind);
    if (listed && !offered)
        advise("the handle type lists and the extension string disagree: the type of %s is listed, "
               "but the string lacks that extension or one it depends on, so it is not used (A-10)",
               extension);
    if (!listed && opencl_has_extension(f->device, extension))
        advise("the handle type lists and the extension string disagree: %s is named, but its type "
               "is not listed",
               extension);
    return listed;
}

static void device_handle_types(struct fixture *f)
{
    bool listed = false;
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        const struct opencl_handle_type *type = &opencl_handle_types[handle];
        if (type->semaphore)
            listed |= compare_with_string(f, type->semaphore, type->semaphore_extension);
    }
    if (listed && !has(f, "external_semaphore"))
        return;
    require(f, "external_semaphore");
    struct answer imports = INFO_LIST(clGetDeviceInfo, f->device, IMPORT_TYPES);
    struct answer exports = INFO_LIST(clGetDeviceInfo, f->device, EXPORT_TYPES);
    CHECK_EQ(imports.size % sizeof(handle_kind), 0);
    CHECK_EQ(exports.size % sizeof(handle_kind), 0);
    CHECK(imports.size > 0 || exports.size > 0);
}

struct shared_list {
    const char *extension;
    cl_platform_info of_platform;
    cl_device_info of_device;
    cl_uint values[2];
};

/* A device that refuses to list its types has a case for that. Here it has the mandatory one. */
static bool device_offers(cl_device_id device, const struct shared_list *list, cl_uint value)
{
    if (!opencl_has_extension(device, list->extension))
        return false;
    if (list->of_device == CL_DEVICE_SEMAPHORE_TYPES_KHR &&
        clGetDeviceInfo(device, list->of_device, 0, NULL, &(size_t){0}) != CL_SUCCESS)
        return value == CL_SEMAPHORE_TYPE_BINARY_KHR;
    return opencl_device_lists(device, list->of_device, value);
}

static bool all_devices_offer(const struct fixture *f, const struct shared_list *list,
                              cl_uint value)
{
    struct opencl_device device;
    for (unsigned i = 0; opencl_find_device(i, &device); i++)
        if (device.platform == f->platform && !device_offers(device.id, list, value))
            return false;
    return true;
}

static void platform_list(struct fixture *f)
{
    const struct shared_list *list = f->argument;
    struct answer listed = INFO_LIST(clGetPlatformInfo, f->platform, list->of_platform);
    for (size_t i = 0; i < COUNT_OF(list->values) && list->values[i]; i++)
        if (!lists(listed, list->values[i]) && all_devices_offer(f, list, list->values[i]))
            fail_case("every device lists 0x%x, but the platform does not", list->values[i]);
    for (size_t i = 0; i < listed.size / sizeof(cl_uint); i++) {
        cl_uint value = ((const cl_uint *)listed.data)[i];
        if (value && !all_devices_offer(f, list, value))
            fail_case("the platform lists 0x%x, but one of its devices does not", value);
    }
}

struct identity {
    cl_uchar device[CL_UUID_SIZE_KHR], driver[CL_UUID_SIZE_KHR];
};

static struct identity identity_of(const struct fixture *f)
{
    struct answer device = INFO_LIST(clGetDeviceInfo, f->device, CL_DEVICE_UUID_KHR);
    struct answer driver = INFO_LIST(clGetDeviceInfo, f->device, CL_DRIVER_UUID_KHR);
    CHECK_EQ(device.size, CL_UUID_SIZE_KHR);
    CHECK_EQ(driver.size, CL_UUID_SIZE_KHR);
    struct identity identity;
    memcpy(identity.device, device.data, device.size);
    memcpy(identity.driver, driver.data, driver.size);
    return identity;
}

static void expect_identity(const struct fixture *f, const struct identity *earlier,
                            const char *when)
{
    struct identity identity = identity_of(f);
    if (memcmp(identity.device, earlier->device, sizeof identity.device) != 0)
        fail_case("CL_DEVICE_UUID_KHR is different %s", when);
    if (memcmp(identity.driver, earlier->driver, sizeof identity.driver) != 0)
        fail_case("CL_DRIVER_UUID_KHR is different %s", when);
}

static void save_identity(struct fixture *f)
{
    struct identity identity = identity_of(f);
    for (int round = 0; round < ROUNDS; round++)
        expect_identity(f, &identity, "when asked again");
    save_for_fresh_process(f, (struct answer){&identity, sizeof identity});
}

static void compare_identity(struct fixture *f)
{
    expect_identity(f, next_saved(f).data, "in another process");
}

static void context_and_type(struct fixture *f)
{
    const struct fixture *homes[] = {f, another_context(f)};
    cl_semaphore_khr semaphores[] = {plain_semaphore(homes[0]), plain_semaphore(homes[1])};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        CHECK(SEMAPHORE_INFO(f, cl_context, semaphores[i], CL_SEMAPHORE_CONTEXT_KHR) ==
              homes[i]->context);
        CHECK_EQ(SEMAPHORE_INFO(f, cl_semaphore_type_khr, semaphores[i], CL_SEMAPHORE_TYPE_KHR),
                 CL_SEMAPHORE_TYPE_BINARY_KHR);
    }
}

/* A list may or may not be followed by its terminator. */
static void expect_list(struct answer list, const void *expected, size_t size, size_t entry_size,
                        const char *name)
{
    void *terminated = memcpy(case_alloc(size + entry_size), expected, size);
    if (list.size != size && list.size != size + entry_size)
        fail_case("%s has %zu bytes, expected %zu or a terminator more", name, list.size, size);
    if (memcmp(list.data, terminated, list.size) != 0)
        fail_case("%s differs from what the semaphore was created with", name);
}

static void expect_device(const struct fixture *f, cl_semaphore_khr semaphore)
{
    cl_semaphore_info_khr name = device_list_name(f);
    expect_list(SEMAPHORE_LIST(f, semaphore, name), &f->device, sizeof f->device, sizeof f->device,
                "the device list");
}

static void device_list(struct fixture *f)
{
    cl_semaphore_khr listed = make_semaphore(f, PROPERTIES(BINARY, ON_DEVICE(f)));
    signal_and_wait(f, listed, listed);
    expect_device(f, listed);
}

static void default_device_list(struct fixture *f)
{
    expect_device(f, plain_semaphore(f));
}

static void device_list_of_two(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    expect_device(pair.second,
                  make_semaphore(pair.second, PROPERTIES(BINARY, ON_DEVICE(pair.second))));
    expect_device(pair.first,
                  make_semaphore(pair.first, PROPERTIES(BINARY, ON_DEVICE(pair.first))));
}

#define EXPECT_PROPERTIES(f, ...)                                                                  \
    expect_properties(f, PROPERTIES(__VA_ARGS__), sizeof PROPERTIES(__VA_ARGS__))

static void expect_properties(const struct fixture *f, const property *given, size_t size)
{
    property *copy = memcpy(case_alloc(size), given, size);
    cl_semaphore_khr semaphore = make_semaphore(f, copy);
    memset(copy, 0, size);
    expect_list(SEMAPHORE_LIST(f, semaphore, CL_SEMAPHORE_PROPERTIES_KHR), given,
                size - sizeof *given, sizeof *given, "CL_SEMAPHORE_PROPERTIES_KHR");
}

static void properties(struct fixture *f)
{
    EXPECT_PROPERTIES(f, BINARY);
    EXPECT_PROPERTIES(f, BINARY, ON_DEVICE(f));
    EXPECT_PROPERTIES(f, ON_DEVICE(f), BINARY);
}

static void properties_with_handles(struct fixture *f)
{
    handle_kind kind = kind_of_case(f);
    EXPECT_PROPERTIES(f, EXPORTED_AS(kind), BINARY);
    EXPECT_PROPERTIES(f, BINARY, ON_DEVICE(f), EXPORTED_AS(kind));
    struct handle *handle = signaled_handle(f, kind);
    property fd = handle->fd;
    handle->fd = -1;
    EXPECT_PROPERTIES(f, kind, fd, ON_DEVICE(f), BINARY);
}

static void payload(struct fixture *f)
{
    cl_semaphore_khr semaphores[] = {plain_semaphore(f), plain_semaphore(f), plain_semaphore(f)};
    struct operands all = {COUNT_OF(semaphores), semaphores};
    for (int round = 0; round < ROUNDS; round++) {
        cl_semaphore_khr bystander = plain_semaphore(f);
        await(enqueue_signal(f, all));
        CHECK_EQ(payload_of(f, bystander), 0);
        for (size_t i = 0; i < all.count; i++)
            CHECK_EQ(payload_of(f, semaphores[i]), 1);
        await(enqueue_wait(f, all));
        for (size_t i = 0; i < all.count; i++)
            expect_consumed(f, semaphores[i], "a completed wait");
        /* It dies signaled, so a driver that recycles it must reset it. */
        await(enqueue_signal(f, ONE(bystander)));
        release_now(bystander);
    }
}

static cl_uint references(const struct fixture *f, cl_semaphore_khr semaphore)
{
    return SEMAPHORE_INFO(f, cl_uint, semaphore, CL_SEMAPHORE_REFERENCE_COUNT_KHR);
}

static void reference_count(struct fixture *f)
{
    cl_semaphore_khr semaphore = plain_semaphore(f);
    cl_uint initial = references(f, semaphore);
    CHECK(initial >= 1);
    for (cl_uint extra = 1; extra <= ROUNDS; extra++) {
        CL_OK(f->khr->clRetainSemaphoreKHR(semaphore));
        CHECK_EQ(references(f, own_semaphore(f, semaphore)), initial + extra);
    }
    for (cl_uint extra = ROUNDS; extra-- > 0;) {
        release_now(semaphore);
        CHECK_EQ(references(f, semaphore), initial + extra);
    }
    signal_and_wait(f, semaphore, semaphore);
}

static void expect_event(const struct fixture *f, cl_event event, cl_command_type type)
{
    expect_command_type(event, type);
    await(event);
    expect_command_type(event, type);
    CHECK_EQ(INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
    CHECK(INFO(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) == f->queue);
    CHECK(INFO(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT) == f->context);
}

static void events(struct fixture *f)
{
    const struct fixture *waiter = another_queue(f, 0);
    cl_semaphore_khr semaphores[] = {plain_semaphore(f), plain_semaphore(f)};
    for (cl_uint round = 0; round < ROUNDS; round++) {
        struct operands operands = {1 + round % 2, semaphores};
        cl_event signaled = enqueue_signal(f, operands);
        cl_event waited = enqueue_wait(waiter, operands);
        expect_event(f, signaled, CL_COMMAND_SEMAPHORE_SIGNAL_KHR);
        expect_event(waiter, waited, CL_COMMAND_SEMAPHORE_WAIT_KHR);
        release_now(waited);
        release_now(signaled);
        /* A new event may take the address of one of those. */
        expect_command_type(enqueue_marker(f, NULL), CL_COMMAND_MARKER);
    }
}

/* `kind` is 0 for a semaphore that cannot be exported. */
static void expect_exports(const struct fixture *f, cl_semaphore_khr semaphore, handle_kind kind)
{
    expect_list(SEMAPHORE_LIST(f, semaphore, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR), &kind,
                kind ? sizeof kind : 0, sizeof kind, "CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR");
    if (!opencl_predates(f->device, "CL-XSEM-24"))
        CHECK_EQ(SEMAPHORE_INFO(f, cl_bool, semaphore, CL_SEMAPHORE_EXPORTABLE_KHR), kind != 0);
}

static void plain_is_not_exportable(struct fixture *f)
{
    expect_exports(f, plain_semaphore(f), 0);
}

static void exportable(struct fixture *f)
{
    handle_kind kind = kind_of_case(f);
    cl_semaphore_khr source = exportable_semaphore(f, kind);
    expect_exports(f, source, kind);
    await(enqueue_signal(f, ONE(source)));
    cl_semaphore_khr imported = import_handle(f, export_handle(f, source, kind));
    expect_exports(f, imported, 0);
    expect_exports(f, source, kind);
    CHECK(SEMAPHORE_INFO(f, cl_context, imported, CL_SEMAPHORE_CONTEXT_KHR) == f->context);
    CHECK_EQ(SEMAPHORE_INFO(f, cl_semaphore_type_khr, imported, CL_SEMAPHORE_TYPE_KHR),
             CL_SEMAPHORE_TYPE_BINARY_KHR);
}

#define NAME(name) "semaphore.query." name
#define PLATFORM_LIST(name, rule, need, list, ...)                                                 \
    {                                                                                              \
        NAME("platform_" name), "The platform lists exactly what all its devices list.", rule,     \
            need, platform_list,                                                                   \
            .argument = &(const struct shared_list){"cl_khr_" need,                                \
                                                    CL_PLATFORM_SEMAPHORE_##list##_KHR,            \
                                                    CL_DEVICE_SEMAPHORE_##list##_KHR,              \
                                                    {__VA_ARGS__}},                                \
    }

static const struct single_process_case cases[] = {
    {NAME("entry_points"), "A platform that advertises semaphores has their functions.",
     "CL-SEM-01", "semaphore", entry_points},
    {NAME("device_types"), "The device lists the binary type.", "CL-SEM-01", "semaphore",
     device_types},
    {NAME("device_handle_types"), "The device imports or exports at least one handle type.",
     "CL-XSEM-01", "", device_handle_types},
    PLATFORM_LIST("types", "CL-SEM-02", "semaphore", TYPES, CL_SEMAPHORE_TYPE_BINARY_KHR),
    PLATFORM_LIST("imports", "CL-XSEM-01", "external_semaphore", IMPORT_HANDLE_TYPES, OPAQUE_FD,
                  SYNC_FD),
    PLATFORM_LIST("exports", "CL-XSEM-01", "external_semaphore", EXPORT_HANDLE_TYPES, OPAQUE_FD,
                  SYNC_FD),
    {NAME("uuids"), "The device and driver UUIDs are the same each time and in a later process.",
     "CL-ID-01", "device_uuid", save_identity, compare_identity},
    {NAME("context_and_type"), "A semaphore reports its own context and its type.", "CL-SEM-14",
     "semaphore", context_and_type},
    {NAME("device_list"), "A semaphore made with a device list works and reports it.",
     "CL-SEM-04 CL-SEM-14 CL-SEM-24", "semaphore", device_list},
    {NAME("default_device_list"), "With no list, a semaphore reports the context's only device.",
     "CL-SEM-04 CL-SEM-14", "semaphore", default_device_list},
    {"semaphore.two_devices.device_list",
     "A semaphore reports its one device, not the context's two.", "CL-SEM-04 CL-SEM-14",
     "semaphore two_devices", device_list_of_two},
    {NAME("properties"), "The creation list comes back in its order, with nothing added.",
     "CL-SEM-15", "semaphore", properties},
    {NAME("payload"), "The payload is 0 when new, and 1 for each semaphore of a completed signal.",
     "CL-SEM-16 CL-SEM-03 CL-SEM-06 CL-SEM-10", "semaphore", payload},
    {NAME("reference_count"), "Each retain and release moves the count by one.", "CL-SEM-17",
     "semaphore", reference_count},
    {NAME("events"), "The events of a signal and a wait report their command and queue.",
     "CL-SEM-13", "semaphore", events},
    {NAME("plain_is_not_exportable"), "A semaphore made with no export type reports none.",
     "CL-XSEM-03 CL-XSEM-24 CL-XSEM-23", "semaphore external_semaphore", plain_is_not_exportable},
    FOR_BOTH_KINDS("exportable", "An exporter reports its handle type, and its importer none.",
                   "CL-XSEM-03 CL-XSEM-24 CL-SEM-14", exportable),
    FOR_BOTH_KINDS("properties", "Export types and handles come back in the creation list.",
                   "CL-SEM-15", properties_with_handles),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
