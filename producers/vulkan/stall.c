#include "producers/vulkan/steps.h"

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/recording.h"

static void await_end(struct vulkan_session *session)
{
    VK_OK(vkWaitForFences(session->device, 1, &session->stall_end, VK_TRUE, UINT64_MAX));
}

static void prepare_fence(struct vulkan_session *session)
{
    const VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!session->stall_end) {
        VK_OK(vkCreateFence(session->device, &info, NULL, &session->stall_end));
        return;
    }
    await_end(session);
    VK_OK(vkResetFences(session->device, 1, &session->stall_end));
}

void vulkan_stall(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    VkDescriptorBufferInfo state = {
        vulkan_staging_buffer(session, &session->stall_state, 4)->buffer, 0, 4};
    VkCommandBuffer commands = vulkan_bind_buffers(session, session->spin_pipeline, state, state);
    vkCmdPushConstants(commands, session->buffer_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       sizeof step->stall.spins, &step->stall.spins);
    for (uint32_t i = 0; i < step->stall.dispatches; i++) {
        vkCmdDispatch(commands, 1, 1, 1);
        vulkan_barrier(commands);
    }
    if (step->stall.unwatched)
        return;

    prepare_fence(session);
    vulkan_submit(session, NULL, session->stall_end);
}

struct answer vulkan_poll_stall(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    if (!session->stall_end)
        suite_error("the script asked about a stall before it began one");
    bool over = VK_READY(vkGetFenceStatus(session->device, session->stall_end));
    return (struct answer){ANSWER_TRUTH, .truth = !over};
}

struct answer vulkan_await_stall(const struct step *step)
{
    struct answer pending = vulkan_poll_stall(step);
    await_end(vulkan_session(step));
    return pending;
}
