#include "consumers/vulkan/steps.h"

#include "shared/vulkan/memory.h"

static uint32_t dma_buf_types(const struct vulkan_session *session, int fd)
{
    VkMemoryFdPropertiesKHR properties = {VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
    VK_OK(session->khr.vkGetMemoryFdPropertiesKHR(
        session->device, VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT, fd, &properties));
    return properties.memoryTypeBits;
}

void vulkan_import_memory(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    struct vulkan_memory *memory = vulkan_new_memory(step);
    uint32_t types = vulkan_create_resource(memory, true);

    /* An opaque_fd import repeats the exporter's choices (VK-XMEM-12, VK-XMEM-13). */
    memory->layout = handle->note.layout;
    if (handle->note.type == HANDLE_DMA_BUF)
        memory->layout.memory_type =
            vulkan_pick_type(memory->session, types & dma_buf_types(memory->session, handle->fd),
                             VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);

    const VkImportMemoryFdInfoKHR import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                            .handleType = vulkan_memory_handle(handle->note.type),
                                            .fd = handle->fd};
    vulkan_check(vulkan_allocate(memory, &import), "vkAllocateMemory");
    handle_surrender(step);
    vulkan_bind(memory);
    this_worker.answer = true;
}

void vulkan_acquire(const struct step *step)
{
    vulkan_transfer_ownership(step, true);
}
