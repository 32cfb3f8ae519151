#include "shared/vulkan/teardown.h"

#include <stdlib.h>

#include "shared/vulkan/memory.h"

/* Every one of these functions ignores a null handle. */
#define DESTROY(function, handle) (note_call(#function), function(session->device, handle, NULL))

static void destroy_image_tools(struct vulkan_session *session, struct vulkan_image_tools *tools)
{
    for (size_t view = 0; view < COUNT_OF(tools->pipelines); view++)
        for (size_t kind = 0; kind < COUNT_OF(tools->pipelines[view]); kind++)
            DESTROY(vkDestroyPipeline, tools->pipelines[view][kind]);
    DESTROY(vkDestroyPipelineLayout, tools->layout);
    DESTROY(vkDestroyDescriptorSetLayout, tools->set_layout);
    DESTROY(vkDestroySampler, tools->sampler);
}

static void close_session(struct vulkan_session *session)
{
    DESTROY(vkDestroyCommandPool, session->recording.command_pool);
    DESTROY(vkDestroyDescriptorPool, session->recording.descriptor_pool);
    DESTROY(vkDestroyFence, session->stall_end);
    struct vulkan_memory *buffers[] = {session->upload, session->download, session->stall_state};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        if (buffers[i])
            vulkan_destroy_memory(buffers[i]);
        free(buffers[i]);
    }
    destroy_image_tools(session, &session->image_writing);
    destroy_image_tools(session, &session->image_reading);
    DESTROY(vkDestroyPipeline, session->buffer_pipeline);
    DESTROY(vkDestroyPipeline, session->spin_pipeline);
    DESTROY(vkDestroyPipelineLayout, session->buffer_layout);
    DESTROY(vkDestroyDescriptorSetLayout, session->buffer_set_layout);

    note_call("vkDestroyDevice");
    vkDestroyDevice(session->device, NULL);
    *session = (struct vulkan_session){0};
}

void vulkan_tear_down(const struct step *step)
{
    for (struct step each = {step->op}; each.context < CONTEXT_COUNT; each.context++)
        if (vulkan_session_is_open(&each))
            close_session(vulkan_session(&each));
    vulkan_destroy_instance();
}
