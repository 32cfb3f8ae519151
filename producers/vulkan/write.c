#include "producers/vulkan/steps.h"

#include <sys/param.h>

#include "shared/vulkan/buffer.h"

static void write_by_copy(const struct vulkan_memory *target, const struct access *access)
{
    struct vulkan_session *session = target->session;
    struct vulkan_memory *upload =
        vulkan_stage(session, &session->upload, roundup(access->size, 4));
    struct access staged = *access;
    staged.offset = 0;
    vulkan_run_task(TASK_FILL, upload, &staged, NULL);
    vulkan_copy(upload, target, (VkBufferCopy){0, access->offset, access->size});
}

void vulkan_write(const struct step *step)
{
    if (step->access.route == BY_KERNEL)
        vulkan_run_task(TASK_FILL, vulkan_memory(step), &step->access, NULL);
    else
        write_by_copy(vulkan_memory(step), &step->access);
}

void vulkan_transform(const struct step *step)
{
    vulkan_run_task(TASK_TRANSFORM, vulkan_memory(step), &step->access, NULL);
}

void vulkan_release(const struct step *step)
{
    vulkan_transfer_ownership(step, false);
}
