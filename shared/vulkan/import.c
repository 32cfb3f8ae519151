#include "shared/vulkan/import.h"

#include <inttypes.h>
#include <sys/param.h>

#include "shared/dma_buf.h"

VkResult vulkan_import_fd(struct vulkan_memory *memory, enum handle_type handle, int fd)
{
    const VkImportMemoryFdInfoKHR import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                            .handleType = vulkan_memory_handle(handle),
                                            .fd = fd};
    return vulkan_allocate(memory, &import);
}

static void check_taken(const struct vulkan_memory *memory, VkResult result, const char *call)
{
    if (result != VK_SUCCESS && memory->spec.udmabuf)
        end_case(STATUS_WARN, "%s refuses a dma_buf from udmabuf with %s (A-12)", call,
                 vulkan_result_name(result));
    vulkan_check(result, call);
}

static uint32_t importable_types(const struct vulkan_memory *memory, int fd)
{
    const struct vulkan_session *session = memory->session;
    VkMemoryFdPropertiesKHR properties = {VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
    note_call("vkGetMemoryFdPropertiesKHR");
    check_taken(memory,
                session->khr.vkGetMemoryFdPropertiesKHR(
                    session->device, vulkan_memory_handle(HANDLE_DMA_BUF), fd, &properties),
                "vkGetMemoryFdPropertiesKHR");
    return properties.memoryTypeBits;
}

void vulkan_import_dma_buf(struct vulkan_memory *memory, int fd, uint32_t types, uint64_t size)
{
    types &= importable_types(memory, fd);
    if (types == 0 && memory->spec.mapped)
        skip_case("the Vulkan device advertises no host-visible memory type for the dma_buf");
    if (types == 0 && memory->spec.udmabuf)
        end_case(STATUS_WARN, "has no memory type for a dma_buf from udmabuf (A-12)");
    if (size > memory->layout.allocation_size && size > dma_buf_size(fd))
        end_case(STATUS_WARN,
                 "needs %" PRIu64 " bytes for what fills a dma_buf of %" PRIu64
                 ", and so cannot use one without its own padding (A-21)",
                 size, dma_buf_size(fd));
    /* A dedicated allocation has the size of its resource (VUID 02964). */
    memory->layout.allocation_size =
        memory->layout.dedicated ? size : MAX(size, memory->layout.allocation_size);
    memory->layout.memory_type =
        vulkan_pick_type(memory->session, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_taken(memory, vulkan_import_fd(memory, HANDLE_DMA_BUF, fd), "vkAllocateMemory");
}
