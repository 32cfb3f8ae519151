#include "producers/vulkan/scratch.h"
#include "producers/vulkan/steps.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "shared/vulkan/image.h"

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

static void create_exportable(struct vulkan_memory *memory)
{
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = vulkan_memory_handle(memory->spec.handle),
    };
    VkExternalMemoryProperties sharing =
        is_image(&memory->spec)
            ? vulkan_image_sharing(memory->session->physical, &memory->spec)
            : vulkan_buffer_sharing(memory->session->physical, memory->spec.handle);
    if (!(sharing.compatibleHandleTypes & export.handleTypes))
        fail_case("offers %s, but leaves it out of its own compatibleHandleTypes (VK-XMEM-01)",
                  handle_type_names[memory->spec.handle]);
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
    allocate_if_it_fits(memory, &export);
    vulkan_bind(memory);
}

static int export_fd(const struct vulkan_memory *memory)
{
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory->allocation,
        .handleType = vulkan_memory_handle(memory->spec.handle),
    };
    int fd = INT_MIN;
    VK_OK(memory->session->khr.vkGetMemoryFdKHR(memory->session->device, &info, &fd));
    return fd;
}

struct answer vulkan_query_types(const struct step *step)
{
    struct vulkan_memory sample = {vulkan_session(step), step->memory};
    uint32_t types = vulkan_create_resource(&sample, true);
    vulkan_destroy_memory(&sample);
    return (struct answer){ANSWER_MEMORY_TYPES, .memory_types = types};
}

void vulkan_create_memory(const struct step *step)
{
    struct vulkan_memory *memory = vulkan_new_memory(step);
    create_exportable(memory);
    if (memory->image)
        vulkan_prepare_image(memory);
}

void vulkan_export_memory(const struct step *step)
{
    const struct vulkan_memory *memory = vulkan_memory(step);
    handle_hold(step, export_fd(memory), memory->spec.handle)->note.layout = memory->layout;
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
            vulkan_buffer_sharing(devices[i], handle).externalMemoryFeatures &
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
    return export_fd(memory);
}
