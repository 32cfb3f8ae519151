/* Attachments count as used where their pass begins, between its dependencies. */
#include <stdlib.h>

#include "layers/check/vulkan/recording.h"

#define COLOR VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT
#define DEPTH (VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT)
#define INPUT VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT

struct pass {
    struct object object;
    uint32_t attachment_count, dependency_count;
    struct attachment {
        VkPipelineStageFlags2 stages;
        bool discards;
    } *attachments;
    struct subpass_dependency {
        VkPipelineStageFlags2 source, destination;
        bool at_start, at_end;
    } *dependencies;
};

struct framebuffer {
    struct object object;
    uint32_t count;
    struct target targets[];
};

static void finish(struct object *object)
{
    free(((struct pass *)object)->attachments);
    free(((struct pass *)object)->dependencies);
}

static struct pass *add_pass(VkDevice device, VkRenderPass handle, uint32_t attachment_count,
                             uint32_t dependency_count)
{
    struct pass *pass = REMEMBER(device, RENDER_PASS, handle, sizeof *pass, finish);
    pass->attachment_count = attachment_count;
    pass->dependency_count = dependency_count;
    pass->attachments = handoff_allocate(NULL, attachment_count * sizeof *pass->attachments);
    pass->dependencies = handoff_allocate(NULL, dependency_count * sizeof *pass->dependencies);
    return pass;
}

/* The two forms have the same members. */
#define REFER(pass, count, references, stage) \
    for (uint32_t j = 0; (references) && j < (count); j++) \
        if ((references)[j].attachment < (pass)->attachment_count) \
    (pass)->attachments[(references)[j].attachment].stages |= (stage)
#define READ_PASS(pass, info) \
    for (uint32_t i = 0; i < (info)->attachmentCount; i++) \
        (pass)->attachments[i].discards = \
            (info)->pAttachments[i].initialLayout == VK_IMAGE_LAYOUT_UNDEFINED; \
    for (uint32_t i = 0; i < (info)->subpassCount; i++) { \
        __auto_type subpass = &(info)->pSubpasses[i]; \
        REFER(pass, subpass->inputAttachmentCount, subpass->pInputAttachments, INPUT); \
        REFER(pass, subpass->colorAttachmentCount, subpass->pColorAttachments, COLOR); \
        REFER(pass, subpass->colorAttachmentCount, subpass->pResolveAttachments, COLOR); \
        REFER(pass, 1, subpass->pDepthStencilAttachment, DEPTH); \
    } \
    for (uint32_t i = 0; i < (info)->dependencyCount; i++) { \
        __auto_type given = &(info)->pDependencies[i]; \
        (pass)->dependencies[i] = (struct subpass_dependency){ \
            given->srcStageMask, given->dstStageMask, given->dstSubpass != VK_SUBPASS_EXTERNAL, \
            given->srcSubpass != VK_SUBPASS_EXTERNAL}; \
    }

static VkResult create_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    VkResult result = NEXT(device).CreateRenderPass(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct pass *pass = add_pass(device, *handle, info->attachmentCount, info->dependencyCount);
    READ_PASS(pass, info)
    return VK_SUCCESS;
}

static VkResult create_pass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    VkResult result = NEXT(device).CreateRenderPass2(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct pass *pass = add_pass(device, *handle, info->attachmentCount, info->dependencyCount);
    READ_PASS(pass, info)
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkMemoryBarrier2 *masks = FIND_STRUCT(&info->pDependencies[i], MEMORY_BARRIER_2);
        if (masks) {
            pass->dependencies[i].source = masks->srcStageMask;
            pass->dependencies[i].destination = masks->dstStageMask;
        }
    }
    return VK_SUCCESS;
}

static VkResult create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
    VkResult result = NEXT(device).CreateFramebuffer(device, info, allocator, handle);
    if (result != VK_SUCCESS || info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)
        return result;
    struct framebuffer *framebuffer =
        REMEMBER(device, FRAMEBUFFER, *handle,
                 sizeof *framebuffer + info->attachmentCount * sizeof(struct target), NULL);
    for (; framebuffer->count < info->attachmentCount; framebuffer->count++)
        framebuffer->targets[framebuffer->count] =
            image_view_target(device, info->pAttachments[framebuffer->count]);
    return VK_SUCCESS;
}

static void record_dependencies(VkCommandBuffer commands, bool at_start)
{
    const struct pass *pass = RECALL(commands, RENDER_PASS, recording_of(commands)->pass);
    for (uint32_t i = 0; pass && i < pass->dependency_count; i++)
        if (at_start ? pass->dependencies[i].at_start : pass->dependencies[i].at_end)
            record_barrier(commands, pass->dependencies[i].source,
                           pass->dependencies[i].destination);
}

static void record_pass(VkCommandBuffer commands, const char *call,
                        const VkRenderPassBeginInfo *info)
{
    const struct pass *pass = RECALL(commands, RENDER_PASS, info->renderPass);
    const struct framebuffer *framebuffer = RECALL(commands, FRAMEBUFFER, info->framebuffer);
    const VkRenderPassAttachmentBeginInfo *views =
        FIND_STRUCT(info, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    recording_of(commands)->pass = info->renderPass;
    record_dependencies(commands, true);
    for (uint32_t i = 0; pass && i < pass->attachment_count; i++) {
        struct target target = {0};
        if (framebuffer && i < framebuffer->count)
            target = framebuffer->targets[i];
        else if (views && i < views->attachmentCount)
            target = image_view_target(commands, views->pAttachments[i]);
        const struct attachment *attachment = &pass->attachments[i];
        if (attachment->stages)
            record_use(commands, call, attachment->stages,
                       (attachment->discards ? USE_DISCARDS : 0) |
                           (attachment->stages == INPUT ? USE_READS : 0),
                       target);
    }
}

static void begin_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                       VkSubpassContents contents)
{
    record_pass(commands, "vkCmdBeginRenderPass", info);
    NEXT(commands).CmdBeginRenderPass(commands, info, contents);
}

static void begin_pass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                        const VkSubpassBeginInfo *subpass)
{
    record_pass(commands, "vkCmdBeginRenderPass2", info);
    NEXT(commands).CmdBeginRenderPass2(commands, info, subpass);
}

static void end_pass(VkCommandBuffer commands)
{
    record_dependencies(commands, false);
    NEXT(commands).CmdEndRenderPass(commands);
}

static void end_pass2(VkCommandBuffer commands, const VkSubpassEndInfo *info)
{
    record_dependencies(commands, false);
    NEXT(commands).CmdEndRenderPass2(commands, info);
}

static void record_attachment(VkCommandBuffer commands, const VkRenderingAttachmentInfo *attachment,
                              VkPipelineStageFlags2 stages)
{
    if (!attachment || !attachment->imageView)
        return;
    record_use(commands, "vkCmdBeginRendering", stages, 0,
               image_view_target(commands, attachment->imageView));
    if (attachment->resolveMode != VK_RESOLVE_MODE_NONE)
        record_use(commands, "vkCmdBeginRendering", COLOR, 0,
                   image_view_target(commands, attachment->resolveImageView));
}

static void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo *info)
{
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        record_attachment(commands, &info->pColorAttachments[i], COLOR);
    record_attachment(commands, info->pDepthAttachment, DEPTH);
    record_attachment(commands, info->pStencilAttachment, DEPTH);
    NEXT(commands).CmdBeginRendering(commands, info);
}

DESTROYER(RenderPass, RENDER_PASS)
DESTROYER(Framebuffer, FRAMEBUFFER)

const struct layer_hook pass_hooks[] = {
    LAYER_HOOK(CreateRenderPass, create_pass),
    LAYER_HOOK(CreateRenderPass2, create_pass2),
    LAYER_HOOK(DestroyRenderPass, destroy_RenderPass),
    LAYER_HOOK(CreateFramebuffer, create_framebuffer),
    LAYER_HOOK(DestroyFramebuffer, destroy_Framebuffer),
    LAYER_HOOK(CmdBeginRenderPass, begin_pass),
    LAYER_HOOK(CmdBeginRenderPass2, begin_pass2),
    LAYER_HOOK(CmdEndRenderPass, end_pass),
    LAYER_HOOK(CmdEndRenderPass2, end_pass2),
    LAYER_HOOK(CmdBeginRendering, begin_rendering),
    {0},
};
