#include "shared/vulkan/memory.h"

#include <sys/param.h>

#include "shared/vulkan/recording.h"

/* Enough for most cases, so that staging rarely has to grow in the middle of a race. */
#define SMALLEST_STAGING MiB(1)

void vulkan_destroy_memory(void *memory)
{
    struct vulkan_memory *doomed = memory;
    note_call("vkFreeMemory");
    vkDestroyBuffer(doomed->session->device, doomed->buffer, NULL);
    vkFreeMemory(doomed->session->device, doomed->allocation, NULL);
}

struct vulkan_memory *vulkan_new_memory(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_memory *memory =
        object_create(step, step->objects[0], sizeof *memory, vulkan_destroy_memory);
    memory->session = session;
    memory->spec = step->memory;
    return memory;
}

struct vulkan_memory *vulkan_memory(const struct step *step)
{
    return object_get(step, step->objects[0]);
}

uint32_t vulkan_create_resource(struct vulkan_memory *memory, bool external)
{
    VkDevice device = memory->session->device;
    const VkExternalMemoryBufferCreateInfo sharing = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = vulkan_memory_handle(memory->spec.handle),
    };
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = external ? &sharing : NULL,
                                     .size = memory->spec.size,
                                     .usage = BUFFER_USAGE};
    VK_OK(vkCreateBuffer(device, &info, NULL, &memory->buffer));

    VkMemoryDedicatedRequirements dedication = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedication};
    const VkBufferMemoryRequirementsInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, .buffer = memory->buffer};
    vkGetBufferMemoryRequirements2(device, &query, &needs);
    memory->layout.allocation_size = needs.memoryRequirements.size;
    memory->layout.dedicated = memory->spec.dedicated || dedication.requiresDedicatedAllocation;
    return needs.memoryRequirements.memoryTypeBits;
}

uint32_t vulkan_pick_type(const struct vulkan_session *session, uint32_t types,
                          VkMemoryPropertyFlags wanted)
{
    if (types == 0)
        fail_case("offers no memory type for the resource");
    for (uint32_t type = 0; type < session->memory.memoryTypeCount; type++)
        if (types & BIT(type) &&
            (session->memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            return type;
    return __builtin_ctz(types);
}

VkResult vulkan_allocate(struct vulkan_memory *memory, const void *chain)
{
    const VkMemoryDedicatedAllocateInfo dedication = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .pNext = chain,
        .buffer = memory->buffer,
    };
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = memory->layout.dedicated ? &dedication : chain,
        .allocationSize = memory->layout.allocation_size,
        .memoryTypeIndex = memory->layout.memory_type,
    };
    note_call("vkAllocateMemory");
    return vkAllocateMemory(memory->session->device, &info, NULL, &memory->allocation);
}

void vulkan_bind(struct vulkan_memory *memory)
{
    VK_OK(vkBindBufferMemory(memory->session->device, memory->buffer, memory->allocation, 0));
}

void vulkan_create_private(const struct step *step)
{
    struct vulkan_memory *memory = vulkan_new_memory(step);
    uint32_t types = vulkan_create_resource(memory, false);
    memory->layout.memory_type =
        vulkan_pick_type(memory->session, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    vulkan_check(vulkan_allocate(memory, NULL), "vkAllocateMemory");
    vulkan_bind(memory);
}

/* Every buffer can have coherent host memory. Cached is many times quicker for the host to read. */
static uint32_t pick_staging_type(const struct vulkan_session *session, uint32_t types)
{
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (uint32_t type = 0; type < session->memory.memoryTypeCount; type++)
        if ((session->memory.memoryTypes[type].propertyFlags & coherent) != coherent)
            types &= ~BIT(type);
    return vulkan_pick_type(session, types, VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

struct vulkan_memory *vulkan_stage(struct vulkan_session *session, struct vulkan_memory **staging,
                                   uint64_t size)
{
    if (!*staging)
        *staging = must_alloc(sizeof **staging);
    struct vulkan_memory *memory = *staging;
    if (memory->spec.size >= size)
        return memory;
    if (memory->buffer) {
        vulkan_drain(session);
        vulkan_destroy_memory(memory);
    }

    *memory = (struct vulkan_memory){session, {.size = MAX(size, SMALLEST_STAGING)}};
    memory->layout.memory_type = pick_staging_type(session, vulkan_create_resource(memory, false));
    vulkan_check(vulkan_allocate(memory, NULL), "vkAllocateMemory");
    vulkan_bind(memory);
    VK_OK(vkMapMemory(session->device, memory->allocation, 0, VK_WHOLE_SIZE, 0, &memory->mapped));
    return memory;
}

/* A dma_buf may go to another driver, which only the foreign family covers. */
static uint32_t outside_family(const struct vulkan_memory *memory)
{
    return memory->spec.handle == HANDLE_DMA_BUF && memory->session->has_foreign_family
               ? VK_QUEUE_FAMILY_FOREIGN_EXT
               : VK_QUEUE_FAMILY_EXTERNAL;
}

void vulkan_transfer_ownership(const struct step *step, bool acquiring)
{
    struct vulkan_session *session = vulkan_session(step);
    VkBufferMemoryBarrier barriers[STEP_OBJECTS];
    for (uint32_t i = 0; i < step->count; i++) {
        const struct vulkan_memory *memory = object_get(step, step->objects[i]);
        barriers[i] = (VkBufferMemoryBarrier){
            .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
            .srcAccessMask = acquiring ? 0 : VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = acquiring ? VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT : 0,
            .srcQueueFamilyIndex = acquiring ? outside_family(memory) : session->family,
            .dstQueueFamilyIndex = acquiring ? session->family : outside_family(memory),
            .buffer = memory->buffer,
            .size = VK_WHOLE_SIZE,
        };
    }
    vkCmdPipelineBarrier(vulkan_record(session), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, step->count, barriers, 0,
                         NULL);
}
