#include "consumers/vulkan/steps.h"

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/recording.h"

void vulkan_read(const struct step *step)
{
    const struct access *access = &step->access;
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_memory *download = vulkan_stage(session, &session->download, access->size);
    if (access->route == BY_KERNEL)
        vulkan_run_task(TASK_GATHER, vulkan_memory(step), access, download);
    else
        vulkan_copy(vulkan_memory(step), download, (VkBufferCopy){access->offset, 0, access->size});
}

void *vulkan_collect(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    if (session->recording.spare_used > 0)
        vulkan_drain(session);
    return session->download->mapped;
}
