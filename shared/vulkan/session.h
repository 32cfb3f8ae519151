/* One Vulkan device of a worker that serves steps. */
#pragma once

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
};

/* The waits or the signals of one submission. */
struct vulkan_semaphores {
    uint32_t count;
    VkSemaphore objects[STEP_OBJECTS];
    uint64_t values[STEP_OBJECTS];
    bool any_timeline;
};

/* What goes into the next submission, and the pools it draws on. */
struct vulkan_recording {
    VkCommandPool command_pool;
    VkDescriptorPool descriptor_pool;
    VkCommandBuffer commands;
    struct vulkan_semaphores waits;
    VkCommandBuffer spare[1024];
    uint32_t spare_used;
    uint32_t sets_used;
};

/* Made at first use. */
struct vulkan_image_tools {
    VkSampler sampler; /* only for reading */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipelines[3][3]; /* by view, and by kind of number */
};

struct vulkan_memory;

struct vulkan_session {
    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    VkDevice device;
    struct vulkan_extensions khr;
    bool has_foreign_family;
    bool writes_any_format; /* shaders need not name a storage image's format */
    uint32_t family;
    VkQueue queue;
    struct vulkan_recording recording;

    VkDescriptorSetLayout buffer_set_layout;
    VkPipelineLayout buffer_layout;
    VkPipeline buffer_pipeline, spin_pipeline;
    struct vulkan_image_tools image_writing, image_reading;
    struct vulkan_memory *upload, *download, *stall_state;
    uint64_t read_size; /* of what the latest read left in `download` */
    VkFence stall_end;
};

/* Creates the device and its queue: enough to allocate and export, but not to record. */
void vulkan_create_device(struct vulkan_session *session, VkPhysicalDevice physical);

struct vulkan_session *vulkan_session(const struct step *step);
bool vulkan_session_is_open(const struct step *step);
void vulkan_open(const struct step *step);
struct answer vulkan_identify(const struct step *step);

VkDescriptorSetLayout vulkan_create_set_layout(struct vulkan_session *session,
                                               const VkDescriptorSetLayoutBinding *bindings,
                                               uint32_t count);
/* The layout has one descriptor set and up to 128 bytes of push constants. */
VkPipelineLayout vulkan_create_layout(struct vulkan_session *session, VkDescriptorSetLayout set);
/* `shader` names an embedded file. */
VkPipeline vulkan_create_pipeline(struct vulkan_session *session, const char *shader,
                                  VkPipelineLayout layout);
