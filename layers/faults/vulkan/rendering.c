/* Faults in rendering to a shared image. They look at a pass's first colour attachment. */
#include <stdlib.h>

#include "layers/faults/vulkan/faults.h"

struct pass {
    struct record record;
    uint32_t colour, resolve; /* attachments, or VK_ATTACHMENT_UNUSED */
    VkAttachmentLoadOp load;
};

struct framebuffer {
    struct record record;
    uint64_t shared; /* a bit for each attachment */
};

static struct records passes, framebuffers;
/* A thread records one command buffer at a time, or near enough for a fault. */
static _Thread_local struct target {
    bool dynamic, shared, resolves_to_shared;
} target;

static VkResult create_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    const VkSubpassDescription *first = info->pSubpasses;
    VkResult result = NEXT(device).CreateRenderPass(device, info, allocator, handle);
    if (result != VK_SUCCESS || first->colorAttachmentCount == 0 ||
        first->pColorAttachments->attachment == VK_ATTACHMENT_UNUSED)
        return result;
    struct pass *pass = record_add(&passes, *handle, sizeof *pass);
    pass->colour = first->pColorAttachments->attachment;
    pass->resolve =
        first->pResolveAttachments ? first->pResolveAttachments->attachment : VK_ATTACHMENT_UNUSED;
    pass->load = info->pAttachments[pass->colour].loadOp;
    return result;
}

static void destroy_pass(VkDevice device, VkRenderPass handle,
                         const VkAllocationCallbacks *allocator)
{
    free(record_release(&passes, handle));
    NEXT(device).DestroyRenderPass(device, handle, allocator);
}

static VkResult create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
    VkResult result = NEXT(device).CreateFramebuffer(device, info, allocator, handle);
    if (result != VK_SUCCESS || info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)
        return result;
    struct framebuffer *framebuffer = record_add(&framebuffers, *handle, sizeof *framebuffer);
    for (uint32_t i = 0; i < info->attachmentCount && i < 64; i++)
        framebuffer->shared |= (uint64_t)is_shared_view(info->pAttachments[i]) << i;
    return result;
}

static void destroy_framebuffer(VkDevice device, VkFramebuffer handle,
                                const VkAllocationCallbacks *allocator)
{
    free(record_release(&framebuffers, handle));
    NEXT(device).DestroyFramebuffer(device, handle, allocator);
}

static bool is_shared_attachment(const struct framebuffer *framebuffer, uint32_t attachment)
{
    return framebuffer && attachment < 64 && framebuffer->shared >> attachment & 1;
}

static void spoil_load(VkCommandBuffer commands, VkAttachmentLoadOp load, VkRect2D area)
{
    if (target.shared && ((load == VK_ATTACHMENT_LOAD_OP_LOAD && INJECT(vk_load_discards)) ||
                          (load == VK_ATTACHMENT_LOAD_OP_CLEAR && INJECT(vk_load_op_clear_lost))))
        NEXT(commands).CmdClearAttachments(commands, 1,
                                           &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                                           &(VkClearRect){area, 0, 1});
}

static void begin_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                       VkSubpassContents contents)
{
    const struct pass *pass = record_find(&passes, info->renderPass);
    const struct framebuffer *framebuffer = record_find(&framebuffers, info->framebuffer);
    NEXT(commands).CmdBeginRenderPass(commands, info, contents);
    target = (struct target){0};
    if (!pass || contents != VK_SUBPASS_CONTENTS_INLINE)
        return;
    target.shared = is_shared_attachment(framebuffer, pass->colour);
    target.resolves_to_shared = is_shared_attachment(framebuffer, pass->resolve);
    spoil_load(commands, pass->load, info->renderArea);
}

static void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo *info)
{
    const VkRenderingAttachmentInfo *colour = info->pColorAttachments;
    NEXT(commands).CmdBeginRendering(commands, info);
    target = (struct target){.dynamic = true};
    if (info->colorAttachmentCount == 0 || info->flags)
        return;
    target.shared = is_shared_view(colour->imageView);
    target.resolves_to_shared = colour->resolveMode && is_shared_view(colour->resolveImageView);
    spoil_load(commands, colour->loadOp, info->renderArea);
}

static bool loses_draw(bool indexed)
{
    return loses_input_of_draw(indexed) ||
           (target.resolves_to_shared && INJECT(vk_pass_resolve_lost)) ||
           (target.shared &&
            (target.dynamic ? INJECT(vk_dynamic_draw_lost) : INJECT(vk_pass_draw_lost)));
}

static void draw(VkCommandBuffer commands, uint32_t count, uint32_t instances, uint32_t first,
                 uint32_t first_instance)
{
    if (!loses_draw(false))
        NEXT(commands).CmdDraw(commands, count, instances, first, first_instance);
}

static void draw_indexed(VkCommandBuffer commands, uint32_t count, uint32_t instances,
                         uint32_t first, int32_t offset, uint32_t first_instance)
{
    if (!loses_draw(true))
        NEXT(commands).CmdDrawIndexed(commands, count, instances, first, offset, first_instance);
}

static void clear_attachments(VkCommandBuffer commands, uint32_t count,
                              const VkClearAttachment *clears, uint32_t area_count,
                              const VkClearRect *areas)
{
    if (!(target.shared && INJECT(vk_pass_clear_lost)))
        NEXT(commands).CmdClearAttachments(commands, count, clears, area_count, areas);
}

const struct layer_hook rendering_hooks[] = {
    LAYER_HOOK(CreateRenderPass, create_pass),
    LAYER_HOOK(DestroyRenderPass, destroy_pass),
    LAYER_HOOK(CreateFramebuffer, create_framebuffer),
    LAYER_HOOK(DestroyFramebuffer, destroy_framebuffer),
    LAYER_HOOK(CmdBeginRenderPass, begin_pass),
    LAYER_HOOK(CmdBeginRendering, begin_rendering),
    LAYER_HOOK(CmdDraw, draw),
    LAYER_HOOK(CmdDrawIndexed, draw_indexed),
    LAYER_HOOK(CmdClearAttachments, clear_attachments),
    {0},
};
