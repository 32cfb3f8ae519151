#include "shared/vulkan/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "shared/vulkan/image.h"
#include "shared/vulkan/modifiers.h"
#include "shared/vulkan/recording.h"

/* Enough for most cases, so that staging rarely has to grow in the middle of a race. */
#define SMALLEST_STAGING MiB(1)

void vulkan_destroy_memory(void *memory)
{
    struct vulkan_memory *doomed = memory;
    for (enum scratch_role role = 0; role < SCRATCH_ROLE_COUNT; role++) {
        if (doomed->scratch[role])
            vulkan_destroy_memory(doomed->scratch[role]);
        free(doomed->scratch[role]);
    }
    note_call("vkFreeMemory");
    vkDestroyImageView(doomed->session->device, doomed->view, NULL);
    vkDestroyImageView(doomed->session->device, doomed->storage_view, NULL);
    vkDestroyImage(doomed->session->device, doomed->image, NULL);
    vkDestroyBuffer(doomed->session->device, doomed->buffer, NULL);
    if (doomed->holds_fd)
        close(doomed->fd);
    if (doomed->tenancy && --doomed->tenancy->resources > 0)
        return;
    free(doomed->tenancy);
    vkFreeMemory(doomed->session->device, doomed->allocation, NULL);
}

struct vulkan_memory *vulkan_new_memory(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_memory *memory =
        object_create(step, memory_kind(&step->memory), sizeof *memory, vulkan_destroy_memory);
    memory->session = session;
    memory->spec = step->memory;
    vulkan_settle_tiling(session->physical, &memory->spec);
    return memory;
}

struct vulkan_memory *vulkan_memory_of(const struct step *step, uint32_t index, unsigned kinds)
{
    return object_get(step, step->objects[index], kinds);
}

struct vulkan_memory *vulkan_memory(const struct step *step)
{
    return vulkan_memory_of(step, 0, ANY_MEMORY);
}

struct memory_description vulkan_describe_memory(const struct step *step)
{
    const struct vulkan_memory *memory = vulkan_memory(step);
    return (struct memory_description){memory->spec, memory->layout};
}

VkExternalMemoryHandleTypeFlags vulkan_handle_types_of(const struct memory_spec *spec)
{
    return vulkan_memory_handle(spec->handle) |
           (spec->two_types ? vulkan_memory_handle(HANDLE_OPAQUE_FD) : 0);
}

bool vulkan_is_concurrent(const struct vulkan_memory *memory)
{
    return memory->spec.concurrent && memory->session->family_count > 1;
}

static void create_buffer(struct vulkan_memory *memory, bool external)
{
    const VkExternalMemoryBufferCreateInfo sharing = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = vulkan_handle_types_of(&memory->spec),
    };
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = external ? &sharing : NULL,
                                     .size = memory->spec.size,
                                     .usage = vulkan_buffer_usage(memory->spec.usage),
                                     SHARING_MODE(memory)};
    VK_OK(vkCreateBuffer(memory->session->device, &info, NULL, &memory->buffer));
}

/* `plane` is 0 unless the image is disjoint. */
static void ask_needs(const struct vulkan_memory *memory, VkImageAspectFlagBits plane,
                      VkMemoryRequirements2 *needs)
{
    const VkImagePlaneMemoryRequirementsInfo part = {
        VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL, plane};
    const VkImageMemoryRequirementsInfo2 image = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, plane ? &part : NULL, memory->image};
    const VkBufferMemoryRequirementsInfo2 buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, .buffer = memory->buffer};
    if (memory->image)
        vkGetImageMemoryRequirements2(memory->session->device, &image, needs);
    else
        vkGetBufferMemoryRequirements2(memory->session->device, &buffer, needs);
}

/* Some types need a feature or a kind of resource that the session does not have. */
static uint32_t usable_types(const struct vulkan_memory *memory)
{
    const VkMemoryPropertyFlags special =
        VK_MEMORY_PROPERTY_PROTECTED_BIT | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
    const VkPhysicalDeviceMemoryProperties *all = &memory->session->memory;
    uint32_t types = 0;
    for (uint32_t type = 0; type < all->memoryTypeCount; type++) {
        VkMemoryPropertyFlags flags = all->memoryTypes[type].propertyFlags;
        if (!(flags & special) &&
            (!memory->spec.mapped || flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
            types |= BIT(type);
    }
    return types;
}

uint32_t vulkan_create_resource(struct vulkan_memory *memory, bool external)
{
    if (is_image(&memory->spec))
        vulkan_create_image(memory);
    else
        create_buffer(memory, external);
    return vulkan_note_needs(memory);
}

/* The chroma goes first, where no driver would have put it by itself. */
static uint32_t note_needs_of_planes(struct vulkan_memory *memory)
{
    VkMemoryRequirements2 luma = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2}, chroma = luma;
    ask_needs(memory, VK_IMAGE_ASPECT_PLANE_0_BIT, &luma);
    ask_needs(memory, VK_IMAGE_ASPECT_PLANE_1_BIT, &chroma);
    memory->layout.bind_offset =
        roundup(chroma.memoryRequirements.size, luma.memoryRequirements.alignment);
    memory->layout.allocation_size = memory->layout.bind_offset + luma.memoryRequirements.size;
    return luma.memoryRequirements.memoryTypeBits & chroma.memoryRequirements.memoryTypeBits &
           usable_types(memory);
}

uint32_t vulkan_note_needs(struct vulkan_memory *memory)
{
    if (memory->spec.image.disjoint)
        return note_needs_of_planes(memory);
    VkMemoryDedicatedRequirements dedication = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedication};
    ask_needs(memory, 0, &needs);
    memory->alignment = needs.memoryRequirements.alignment;
    memory->layout.allocation_size = needs.memoryRequirements.size;
    memory->layout.dedicated = memory->spec.dedicated || dedication.requiresDedicatedAllocation;
    return needs.memoryRequirements.memoryTypeBits & usable_types(memory);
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
        .image = memory->image,
        .buffer = memory->buffer,
    };
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = memory->layout.dedicated ? &dedication : chain,
        .allocationSize = memory->layout.allocation_size,
        .memoryTypeIndex = memory->layout.memory_type,
    };
    note_call("vkAllocateMemory");
    VkResult result = vkAllocateMemory(memory->session->device, &info, NULL, &memory->allocation);
    if (result != VK_SUCCESS)
        memory->allocation = VK_NULL_HANDLE;
    return result;
}

static void bind_planes(const struct vulkan_memory *memory)
{
    VkBindImagePlaneMemoryInfo planes[2];
    VkBindImageMemoryInfo binds[2];
    for (size_t i = 0; i < 2; i++) {
        planes[i] = (VkBindImagePlaneMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO,
                                                 NULL, VK_IMAGE_ASPECT_PLANE_0_BIT << i};
        binds[i] = (VkBindImageMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &planes[i],
                                           memory->image, memory->allocation,
                                           i == 0 ? memory->layout.bind_offset : 0};
    }
    VK_OK(vkBindImageMemory2(memory->session->device, 2, binds));
}

void vulkan_bind(struct vulkan_memory *memory)
{
    VkDevice device = memory->session->device;
    uint64_t offset = memory->layout.bind_offset;
    if (memory->spec.image.disjoint)
        bind_planes(memory);
    else if (memory->image)
        VK_OK(vkBindImageMemory(device, memory->image, memory->allocation, offset));
    else
        VK_OK(vkBindBufferMemory(device, memory->buffer, memory->allocation, offset));
}

char *vulkan_map(struct vulkan_memory *memory)
{
    const VkMemoryType *type = &memory->session->memory.memoryTypes[memory->layout.memory_type];
    if (!memory->allocation || !(type->propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        suite_error("the script mapped an object that has no host-visible allocation of its own");
    if (!memory->mapped)
        VK_OK(vkMapMemory(memory->session->device, memory->allocation, 0, VK_WHOLE_SIZE, 0,
                          &memory->mapped));
    return memory->mapped;
}

void vulkan_back_privately(struct vulkan_memory *memory, uint32_t types)
{
    memory->layout.memory_type =
        vulkan_pick_type(memory->session, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    vulkan_check(vulkan_allocate(memory, NULL), "vkAllocateMemory");
    vulkan_bind(memory);
}

void vulkan_create_private(const struct step *step)
{
    struct vulkan_memory *memory = vulkan_new_memory(step);
    vulkan_back_privately(memory, vulkan_create_resource(memory, false));
}

/* The part borrows the allocation, so it keeps none of its own. */
void vulkan_create_part(const struct step *step)
{
    struct vulkan_memory *whole = vulkan_memory_of(step, 1, BUFFERS);
    struct vulkan_memory *part = vulkan_new_memory(step);
    part->whole = whole;
    whole->has_part = true;
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    create_buffer(part, true);
    ask_needs(part, 0, &needs);
    if (whole->layout.dedicated || step->origin % needs.memoryRequirements.alignment != 0 ||
        step->origin + needs.memoryRequirements.size > whole->layout.allocation_size)
        skip_case("the Vulkan device's requirements allow no second buffer at offset %" PRIu64,
                  step->origin);
    VK_OK(vkBindBufferMemory(part->session->device, part->buffer, whole->allocation, step->origin));
}

struct answer vulkan_heap_usage(const struct step *step)
{
    VkPhysicalDevice device = vulkan_session(step)->physical;
    if (!vulkan_has_extension(device, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME))
        skip_case("the Vulkan device does not advertise " VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                             &budget};
    vkGetPhysicalDeviceMemoryProperties2(device, &all);
    int64_t used = 0;
    for (uint32_t heap = 0; heap < all.memoryProperties.memoryHeapCount; heap++)
        used += (int64_t)budget.heapUsage[heap];
    return (struct answer){ANSWER_BYTES, .bytes = used};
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

struct vulkan_memory *vulkan_staging_buffer(struct vulkan_session *session,
                                            struct vulkan_memory **staging, uint64_t size)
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

    *memory =
        (struct vulkan_memory){session, {.size = MAX(size, SMALLEST_STAGING), .concurrent = true}};
    memory->layout.memory_type = pick_staging_type(session, vulkan_create_resource(memory, false));
    vulkan_check(vulkan_allocate(memory, NULL), "vkAllocateMemory");
    vulkan_bind(memory);
    vulkan_map(memory);
    return memory;
}

void vulkan_require_route(const struct vulkan_memory *memory, enum route route)
{
    const struct vulkan_session *session = memory->session;
    enum queue_family needed = route_traits[route].family;
    if (session->habits.family > needed ||
        (needed == FAMILY_GRAPHICS && !session->queues[needed].family.draws) ||
        (route_has(route, NEEDS_GRAPHICS_USAGE) && memory->spec.usage == USAGE_STORAGE))
        suite_error("the script went by %s, which the queue family or the usage rules out",
                    route_names[route]);
}
