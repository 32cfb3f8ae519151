#include "producers/vulkan/steps.h"

#include "shared/trace/notes.h"
#include "shared/vulkan/buffer.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/shaders.h"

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

/* Whatever the habits, its barriers are full, since it must hold back all that follows. */
void vulkan_stall(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_memory *state = vulkan_staging_buffer(session, &session->stall_state, 4);
    if (!step->stall.unwatched)
        prepare_fence(session);
    vulkan_begin_shader_work(session);
    VkCommandBuffer commands = vulkan_record(session);
    vulkan_bind_compute(
        session, commands, "interop/spin.comp",
        &(struct vulkan_arguments){.subject = {state->buffer, 0, 4}, JOB(step->stall.spins)});
    vulkan_full_barrier(session, commands);
    for (uint32_t i = 0; i < step->stall.dispatches; i++) {
        NOTE(round, i, step->stall.dispatches);
        vkCmdDispatch(commands, 1, 1, 1);
        vulkan_full_barrier(session, commands);
    }
    if (!step->stall.unwatched)
        vulkan_submit(session, NULL, session->stall_end);
    vulkan_end_shader_work(session);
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
    NOTE(started_clock);
    await_end(vulkan_session(step));
    return pending;
}
