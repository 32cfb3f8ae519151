/* One Vulkan device of a worker that serves steps. */
#pragma once

#include <sys/queue.h>

#include "shared/steps/objects.h"
#include "shared/vulkan/device.h"

/* Extension functions. Those of an extension that the device lacks are NULL. */
struct vulkan_extensions {
    PFN_vkGetMemoryFdKHR vkGetMemoryFdKHR;
    PFN_vkGetMemoryFdPropertiesKHR vkGetMemoryFdPropertiesKHR;
    PFN_vkGetImageDrmFormatModifierPropertiesEXT vkGetImageDrmFormatModifierPropertiesEXT;
    PFN_vkGetSemaphoreFdKHR vkGetSemaphoreFdKHR;
    PFN_vkImportSemaphoreFdKHR vkImportSemaphoreFdKHR;
    PFN_vkGetFenceFdKHR vkGetFenceFdKHR;
    PFN_vkImportFenceFdKHR vkImportFenceFdKHR;
    PFN_vkSignalSemaphoreKHR vkSignalSemaphoreKHR;
    PFN_vkWaitSemaphoresKHR vkWaitSemaphoresKHR;
    PFN_vkGetSemaphoreCounterValueKHR vkGetSemaphoreCounterValueKHR;
    PFN_vkQueueSubmit2KHR vkQueueSubmit2KHR;
    PFN_vkCmdPipelineBarrier2KHR vkCmdPipelineBarrier2KHR;
    PFN_vkCmdBeginRenderingKHR vkCmdBeginRenderingKHR;
    PFN_vkCmdEndRenderingKHR vkCmdEndRenderingKHR;
};

/* The waits or the signals of one submission. */
struct vulkan_semaphores {
    uint32_t count;
    VkSemaphore objects[STEP_OBJECTS];
    uint64_t values[STEP_OBJECTS];
    bool any_timeline;
};

enum {
    COMMAND_BUFFER_LIMIT = 1024,
    COMMAND_BUFFERS_PER_CALL = 16,
    PASS_LIMIT = 256,
};

/* The one queue of a family. Its handle is null if the device lacks the family. */
struct vulkan_queue {
    VkQueue handle;
    struct vulkan_family family;
    bool busy; /* it has had a submission since it was last idle */
    VkCommandPool command_pool;
    VkCommandBuffer spare[COMMAND_BUFFER_LIMIT];
};

/* What goes into the next submission, and what lives until the device is next idle. */
struct vulkan_recording {
    struct vulkan_queue *queue;
    struct vulkan_semaphores waits;
    VkCommandBuffer commands[COMMAND_BUFFERS_PER_CALL]; /* the last is open */
    uint32_t command_count;

    VkDescriptorPool descriptor_pool;
    uint32_t spare_used, sets_used, passes_used;
    struct {
        VkRenderPass pass;
        VkFramebuffer framebuffer;
    } passes[PASS_LIMIT];
    VkSemaphore to_shaders, from_shaders; /* between the transfer queue and the graphics queue */
};

/* What all shaders share, and the pipelines, which are made at first use. */
struct vulkan_shaders {
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    SLIST_HEAD(, vulkan_pipeline) pipelines;
};

struct vulkan_memory;

struct vulkan_session {
    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    VkDevice device;
    struct vulkan_extensions khr;
    bool has_foreign_family, has_format_features_2;
    bool writes_any_format; /* shaders need not name a storage image's format */
    bool open;              /* it can record */
    struct vulkan_queue queues[FAMILY_COUNT];
    uint32_t family_count, family_indexes[FAMILY_COUNT]; /* of the queues that it has */
    struct habits habits;
    struct vulkan_recording recording;
    struct vulkan_shaders shaders;

    struct vulkan_memory *upload, *download, *stall_state;
    uint64_t read_size; /* of what the latest read left in `download` */
    VkFence stall_end;
};

/* Every function that destroys ignores a null handle. */
#define VK_DESTROY(session, function, handle)                                                      \
    (note_call(#function), function((session)->device, handle, NULL))

/* Creates the device and its queues: enough to allocate and export, but not to record. */
void vulkan_create_device(struct vulkan_session *session, VkPhysicalDevice physical);

struct vulkan_session *vulkan_session(const struct step *step);
bool vulkan_session_is_open(const struct step *step);
void vulkan_open(const struct step *step);
struct answer vulkan_identify(const struct step *step);
