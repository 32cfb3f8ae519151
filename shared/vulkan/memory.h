/* A Vulkan resource with the allocation behind it. */
#pragma once

#include "shared/vulkan/session.h"

/* How a command uses a resource, in the terms of synchronization2. */
struct vulkan_use {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
};

enum scratch_role {
    SCRATCH_BLITTED,
    SCRATCH_MULTISAMPLED,
    SCRATCH_READ, /* an image's texels, or a buffer's vertices */
    SCRATCH_INDICES,
    SCRATCH_ROLE_COUNT
};

struct tenancy {
    unsigned resources; /* the last one frees the allocation */
    uint64_t end;       /* of the latest */
};

struct vulkan_memory {
    struct vulkan_session *session;
    struct memory_spec spec;
    struct memory_layout layout;
    VkBuffer buffer;
    VkImage image;
    VkImageUsageFlags usage;
    VkImageView view, storage_view;
    VkDeviceMemory allocation;
    struct tenancy *tenancy; /* NULL unless the allocation has room for several resources */
    void *mapped;
    bool holds_fd; /* a udmabuf or an early export, of which each export is a duplicate */
    int fd;
    uint64_t alignment; /* that the resource needs */
    bool multisampled;
    struct vulkan_memory *scratch[SCRATCH_ROLE_COUNT];

    /* For shared/vulkan/hazards.c. The uses of a part count as those of its whole. */
    struct vulkan_memory *whole;
    bool has_part, acquire_is_due, follows_own_release;
    struct vulkan_use latest;
    const struct vulkan_queue *latest_queue;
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
/* The second half of that, for a resource that exists. */
uint32_t vulkan_note_needs(struct vulkan_memory *memory);
/* Concurrency takes two queue families. */
bool vulkan_is_concurrent(const struct vulkan_memory *memory);
/* For the create info of a buffer or an image. */
#define SHARING_MODE(memory)                                                                       \
    .sharingMode = vulkan_is_concurrent(memory) ? VK_SHARING_MODE_CONCURRENT                       \
                                                : VK_SHARING_MODE_EXCLUSIVE,                       \
    .queueFamilyIndexCount = (memory)->session->family_count,                                      \
    .pQueueFamilyIndices = (memory)->session->family_indexes
/* The first of `types` that has the properties `wanted`, or else just the first. */
uint32_t vulkan_pick_type(const struct vulkan_session *session, uint32_t types,
                          VkMemoryPropertyFlags wanted);
/* Allocates what `memory->layout` says. `chain` is the export or import structure, or NULL. */
VkResult vulkan_allocate(struct vulkan_memory *memory, const void *chain);
void vulkan_bind(struct vulkan_memory *memory);
/* Allocates and binds memory of one of `types` that nobody shares. */
void vulkan_back_privately(struct vulkan_memory *memory, uint32_t types);
/* The whole allocation, which stays mapped. */
char *vulkan_map(struct vulkan_memory *memory);
#define WHOLE_MAPPING(of)                                                                          \
    ((VkMappedMemoryRange){VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, (of)->allocation, 0,       \
                           VK_WHOLE_SIZE})

/* Makes `*staging` a mapped private buffer of at least `size` bytes. May wait for the device. */
struct vulkan_memory *vulkan_staging_buffer(struct vulkan_session *session,
                                            struct vulkan_memory **staging, uint64_t size);

/* It is a suite error if the queue's family or the resource's usage rules the route out. */
void vulkan_require_route(const struct vulkan_memory *memory, enum route route);

void vulkan_create_private(const struct step *step);
void vulkan_create_part(const struct step *step);
struct answer vulkan_heap_usage(const struct step *step);
