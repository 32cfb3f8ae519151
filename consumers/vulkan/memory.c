#include "consumers/vulkan/steps.h"

#include "shared/vulkan/memory.h"

static uint32_t importable_types(const struct vulkan_session *session,
                                 const struct held_handle *handle)
{
    VkMemoryFdPropertiesKHR properties = {VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
    VK_OK(session->khr.vkGetMemoryFdPropertiesKHR(
        session->device, vulkan_memory_handle(handle->note.type), handle->fd, &properties));
    return properties.memoryTypeBits;
}

/* An opaque_fd import repeats the exporter's choices (VK-XMEM-12, VK-XMEM-13). */
static void adopt_layout(struct vulkan_memory *memory, const struct held_handle *handle,
                         uint32_t types)
{
    memory->layout = handle->note.layout;
    if (!handle_crosses_drivers(handle->note.type))
        return;
    types &= importable_types(memory->session, handle);
    if (types == 0 && memory->spec.mapped)
        skip_case("the Vulkan device advertises no host-visible memory type for the %s",
                  handle_type_names[handle->note.type]);
    memory->layout.memory_type =
        vulkan_pick_type(memory->session, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

static VkResult try_import(struct vulkan_memory *memory, const struct held_handle *handle)
{
    const VkImportMemoryFdInfoKHR import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                            .handleType = vulkan_memory_handle(handle->note.type),
                                            .fd = handle->fd};
    return vulkan_allocate(memory, &import);
}

static void import_bogus(struct vulkan_memory *memory, const struct held_handle *handle,
                         uint32_t types)
{
    memory->layout.memory_type = vulkan_pick_type(memory->session, types, 0);
    VkResult result = try_import(memory, handle);
    if (result != VK_ERROR_INVALID_EXTERNAL_HANDLE)
        fail_case("vkAllocateMemory returned %s for a descriptor of /dev/null, expected "
                  "VK_ERROR_INVALID_EXTERNAL_HANDLE",
                  vulkan_result_name(result));
}

struct answer vulkan_import_memory(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    struct vulkan_memory *memory = vulkan_new_memory(step);
    uint32_t types = vulkan_create_resource(memory, true);
    if (step->duty == MUST_REFUSE) {
        import_bogus(memory, handle, types);
        return (struct answer){ANSWER_TRUTH, .truth = false};
    }
    adopt_layout(memory, handle, types);
    vulkan_check(try_import(memory, handle), "vkAllocateMemory");
    handle_surrender(step);
    vulkan_bind(memory);
    return (struct answer){ANSWER_TRUTH, .truth = true};
}

void vulkan_acquire(const struct step *step)
{
    vulkan_transfer_ownership(step, true);
}
