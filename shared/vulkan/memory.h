/* A Vulkan resource with the allocation behind it. */
#pragma once

#include "shared/vulkan/session.h"

struct vulkan_memory {
    struct vulkan_session *session;
    struct memory_spec spec;
    struct memory_layout layout;
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkDeviceMemory allocation;
    void *mapped;
    bool holds_udmabuf; /* which it imported in place of allocating, and exports */
    int udmabuf;
};

/* The step's object, with no resource yet. */
struct vulkan_memory *vulkan_new_memory(const struct step *step);
/* The step's object at `index`, which must be one of the set of `kinds`. */
struct vulkan_memory *vulkan_memory_of(const struct step *step, uint32_t index, unsigned kinds);
struct vulkan_memory *vulkan_memory(const struct step *step);
struct memory_description vulkan_describe_memory(const struct step *step);
void vulkan_destroy_memory(void *memory);

VkExternalMemoryHandleTypeFlags vulkan_handle_types_of(const struct memory_spec *spec);
/* Creates the resource of `memory->spec`, and returns the memory types that suit it. */
uint32_t vulkan_create_resource(struct vulkan_memory *memory, bool external);
/* The first of `types` that has the properties `wanted`, or else just the first. */
uint32_t vulkan_pick_type(const struct vulkan_session *session, uint32_t types,
                          VkMemoryPropertyFlags wanted);
/* Allocates what `memory->layout` says. `chain` is the export or import structure, or NULL. */
VkResult vulkan_allocate(struct vulkan_memory *memory, const void *chain);
void vulkan_bind(struct vulkan_memory *memory);
/* The whole allocation, which stays mapped. */
char *vulkan_map(struct vulkan_memory *memory);
#define WHOLE_MAPPING(of)                                                                          \
    ((VkMappedMemoryRange){VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, (of)->allocation, 0,       \
                           VK_WHOLE_SIZE})

/* Makes `*staging` a mapped private buffer of at least `size` bytes. May wait for the device. */
struct vulkan_memory *vulkan_staging_buffer(struct vulkan_session *session,
                                            struct vulkan_memory **staging, uint64_t size);

/* Records the queue family transfer of the step's objects, from or to the outside (U-10). */
void vulkan_transfer_ownership(const struct step *step, bool acquiring);

void vulkan_create_private(const struct step *step);
void vulkan_create_part(const struct step *step);
struct answer vulkan_heap_usage(const struct step *step);
