#include "producers/vulkan/scratch.h"
#include "producers/vulkan/steps.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "shared/dma_buf.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/import.h"
#include "shared/vulkan/modifiers.h"

static void require_room(const struct vulkan_memory *memory)
{
    VkPhysicalDeviceMaintenance3Properties limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    vkGetPhysicalDeviceProperties2(memory->session->physical, &all);
    if (memory->spec.size > limits.maxMemoryAllocationSize)
        skip_case("the Vulkan device's maxMemoryAllocationSize is %" PRIu64 " bytes",
                  limits.maxMemoryAllocationSize);
}

/* Running out is the driver's fault only for a modest size. */
static void allocate_if_it_fits(struct vulkan_memory *memory, const void *export)
{
    const VkPhysicalDeviceMemoryProperties *all = &memory->session->memory;
    uint64_t size = memory->layout.allocation_size;
    uint32_t heap = all->memoryTypes[memory->layout.memory_type].heapIndex;
    VkResult result = size > all->memoryHeaps[heap].size ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                         : vulkan_allocate(memory, export);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && size > LONGEST_ACCESS)
        skip_case("the Vulkan device has no room for %" PRIu64 " bytes", size);
    vulkan_check(result, "vkAllocateMemory");
}

static void remark_on_substitutes(const struct vulkan_memory *memory,
                                  const struct memory_spec *asked)
{
    const VkMemoryType *type = &memory->session->memory.memoryTypes[memory->layout.memory_type];
    if (memory->layout.dedicated && !asked->dedicated)
        remark("used a dedicated allocation, which the Vulkan device requires");
    if (asked->prefers_host && !(type->propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        remark("used memory that is not host-visible, since the Vulkan device exports no other");
}

static VkExternalMemoryProperties sharing_as(const struct vulkan_memory *memory,
                                             enum handle_type handle)
{
    struct memory_spec spec = memory->spec;
    spec.handle = handle;
    return is_image(&spec)
               ? vulkan_image_sharing(memory->session->physical, &spec)
               : vulkan_buffer_sharing(memory->session->physical, handle, memory->spec.usage);
}

/* The features that the opaque_fd adds to those of the dma_buf. */
static VkExternalMemoryFeatureFlags require_second_type(const struct vulkan_memory *memory,
                                                        VkExternalMemoryProperties first)
{
    const VkExternalMemoryFeatureFlags both_ways =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
    VkExternalMemoryProperties second = sharing_as(memory, HANDLE_OPAQUE_FD);
    VkExternalMemoryHandleTypeFlags types = vulkan_handle_types_of(&memory->spec);
    if ((second.externalMemoryFeatures & both_ways) != both_ways ||
        (first.compatibleHandleTypes & second.compatibleHandleTypes & types) != types)
        skip_case("the Vulkan device does not advertise one %s as both dma_buf and opaque_fd",
                  object_kind_names[memory_kind(&memory->spec)]);
    return second.externalMemoryFeatures;
}

static void close_unless_taken(void *fd)
{
    if (*(int *)fd != -1)
        close(*(int *)fd);
}

static void import_udmabuf(struct vulkan_memory *memory, uint32_t types)
{
    const struct memory_spec *spec = &memory->spec;
    uint64_t needed = memory->layout.allocation_size;
    memory->layout.allocation_size =
        is_image(spec)
            ? memory->layout.first_pixel + memory->layout.pitches.row * spec->image.height
            : spec->size;
    memory->fd =
        udmabuf_create(memory->layout.allocation_size,
                       vulkan_has_extension(memory->session->physical, "VK_HANDOFF_reference"));
    memory->holds_fd = true;
    int *copy = case_alloc(sizeof *copy);
    *copy = (int)SYSTEM_OK(fcntl(memory->fd, F_DUPFD_CLOEXEC, 0));
    defer(close_unless_taken, copy);
    vulkan_import_dma_buf(memory, *copy, types, needed);
    *copy = -1;
}

static int export_fd(const struct vulkan_memory *memory, enum handle_type handle)
{
    if (memory->holds_fd && handle == memory->spec.handle)
        return (int)SYSTEM_OK(fcntl(memory->fd, F_DUPFD_CLOEXEC, 0));
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory->allocation,
        .handleType = vulkan_memory_handle(handle),
    };
    int fd = INT_MIN;
    VK_OK(memory->session->khr.vkGetMemoryFdKHR(memory->session->device, &info, &fd));
    return fd;
}

static void require_no_dedication(const struct vulkan_memory *memory)
{
    if (memory->layout.dedicated || sharing_as(memory, memory->spec.handle).externalMemoryFeatures &
                                        VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)
        skip_case("the Vulkan device shares this %s only in a dedicated allocation",
                  object_kind_names[memory_kind(&memory->spec)]);
}

static void make_room(struct vulkan_memory *memory)
{
    require_no_dedication(memory);
    memory->tenancy = must_alloc(sizeof *memory->tenancy);
    *memory->tenancy = (struct tenancy){1, memory->layout.allocation_size};
    memory->layout.allocation_size += memory->spec.room;
}

static void create_exportable(struct vulkan_memory *memory)
{
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = vulkan_handle_types_of(&memory->spec),
    };
    VkExternalMemoryProperties sharing = sharing_as(memory, memory->spec.handle);
    if (memory->spec.usage != USAGE_STORAGE &&
        !(sharing.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        skip_case("the Vulkan device does not advertise export of a buffer with graphics usage");
    if (!(sharing.compatibleHandleTypes & vulkan_memory_handle(memory->spec.handle)))
        fail_case("offers %s, but leaves it out of its own compatibleHandleTypes (VK-XMEM-01)",
                  handle_type_names[memory->spec.handle]);
    if (memory->spec.two_types)
        sharing.externalMemoryFeatures |= require_second_type(memory, sharing);
    const struct memory_spec asked = memory->spec;
    if (sharing.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)
        memory->spec.dedicated = true;

    require_room(memory);
    uint32_t types = vulkan_create_resource(memory, true) & ~memory->spec.barred_types;
    memory->layout.memory_type =
        vulkan_pick_type(memory->session, types,
                         memory->spec.prefers_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                                   : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    remark_on_substitutes(memory, &asked);
    if (memory->spec.room)
        make_room(memory);
    if (memory->spec.udmabuf)
        import_udmabuf(memory, types);
    else
        allocate_if_it_fits(memory, &export);
    if (memory->spec.early_export) {
        memory->fd = export_fd(memory, memory->spec.handle);
        memory->holds_fd = true;
    }
    vulkan_bind(memory);
}

struct answer vulkan_query_types(const struct step *step)
{
    struct vulkan_memory sample = {vulkan_session(step), step->memory};
    vulkan_settle_tiling(sample.session->physical, &sample.spec);
    if (sample.spec.two_types)
        require_second_type(&sample, sharing_as(&sample, sample.spec.handle));
    uint32_t types = vulkan_create_resource(&sample, true);
    vulkan_destroy_memory(&sample);
    return (struct answer){ANSWER_MEMORY_TYPES, .memory_types = types};
}

void vulkan_create_memory(const struct step *step)
{
    struct vulkan_memory *memory = vulkan_new_memory(step);
    create_exportable(memory);
    if (memory->spec.image.modifier.form != step->memory.image.modifier.form)
        remark("used DRM_FORMAT_MOD_LINEAR, since the Vulkan device shares no other linear image");
}

/* As near to the previous resource as is allowed, so that whatever strays hits a neighbour. */
void vulkan_create_within(const struct step *step)
{
    const struct vulkan_memory *first = vulkan_memory_of(step, 1, ANY_MEMORY);
    if (!first->tenancy)
        suite_error("the script bound a resource in an allocation that has no room");
    struct vulkan_memory *memory = vulkan_new_memory(step);
    uint32_t types = vulkan_create_resource(memory, true);
    require_no_dedication(memory);
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(memory->session->physical, &device);
    uint64_t offset =
        roundup(first->tenancy->end, MAX(memory->alignment, device.limits.bufferImageGranularity));
    uint64_t end = offset + memory->layout.allocation_size;
    if (!(types & BIT(first->layout.memory_type)) || end > first->layout.allocation_size)
        skip_case(
            "the Vulkan device wants another memory type for the %s, or more room than is left",
            object_kind_names[memory_kind(&memory->spec)]);

    memory->allocation = first->allocation;
    memory->tenancy = first->tenancy;
    *memory->tenancy = (struct tenancy){memory->tenancy->resources + 1, end};
    memory->layout.allocation_size = first->layout.allocation_size;
    memory->layout.memory_type = first->layout.memory_type;
    memory->layout.bind_offset = offset;
    vulkan_bind(memory);
}

void vulkan_export_memory(const struct step *step)
{
    const struct vulkan_memory *memory = vulkan_memory(step);
    if (step->as_opaque_fd && !memory->spec.two_types)
        suite_error("was told to export memory as a second type, which it lacks");
    enum handle_type handle = step->as_opaque_fd ? HANDLE_OPAQUE_FD : memory->spec.handle;
    handle_hold(step, export_fd(memory, handle), handle)->note.layout = memory->layout;
}

static VkPhysicalDevice find_exporter(enum handle_type handle, const uint8_t *device_uuid,
                                      const uint8_t *driver_uuid)
{
    /* Some OpenCL drivers repeat the device UUID, which names no driver. */
    bool any_driver =
        handle_crosses_drivers(handle) || memcmp(driver_uuid, device_uuid, VK_UUID_SIZE) == 0;
    uint32_t count;
    VkPhysicalDevice *devices = vulkan_devices(&count);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties identity = vulkan_identity(devices[i]);
        if (memcmp(identity.deviceUUID, device_uuid, VK_UUID_SIZE) == 0 &&
            (any_driver || memcmp(identity.driverUUID, driver_uuid, VK_UUID_SIZE) == 0) &&
            vulkan_has_extension(devices[i], vulkan_handle_types[handle].memory_extension) &&
            vulkan_buffer_sharing(devices[i], handle, USAGE_STORAGE).externalMemoryFeatures &
                VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT)
            return devices[i];
    }
    return VK_NULL_HANDLE;
}

int vulkan_export_scratch(enum handle_type handle, const uint8_t device_uuid[16],
                          const uint8_t driver_uuid[16], uint64_t size)
{
    /* A worker has one OpenCL device, so one exporter of each type serves all its cases. */
    static struct vulkan_session sessions[HANDLE_TYPE_COUNT];
    struct vulkan_session *session = &sessions[handle];
    if (!session->device) {
        VkPhysicalDevice exporter = find_exporter(handle, device_uuid, driver_uuid);
        if (!exporter)
            return -1;
        vulkan_create_device(session, exporter);
    }

    struct vulkan_memory *memory = case_alloc(sizeof *memory);
    *memory = (struct vulkan_memory){session, {.size = size, .handle = handle}};
    defer(vulkan_destroy_memory, memory);
    create_exportable(memory);
    return export_fd(memory, handle);
}
