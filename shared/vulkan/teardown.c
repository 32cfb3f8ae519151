#include "shared/vulkan/teardown.h"

#include <stdlib.h>

#include "shared/vulkan/memory.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/shaders.h"

static void close_session(struct vulkan_session *session)
{
    vulkan_destroy_pools(session);
    VK_DESTROY(session, vkDestroyFence, session->stall_end);
    struct vulkan_memory *buffers[] = {session->upload, session->download, session->stall_state};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        if (buffers[i])
            vulkan_destroy_memory(buffers[i]);
        free(buffers[i]);
    }
    vulkan_destroy_shaders(session);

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
