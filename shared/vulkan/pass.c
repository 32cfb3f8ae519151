#include "shared/vulkan/pass.h"

#include "shared/data/image/painting.h"
#include "shared/vulkan/image.h"

VkRect2D vulkan_area(const struct image_spec *image, struct stroke stroke)
{
    const struct brush brush = brush_of(image, stroke);
    return (VkRect2D){{(int32_t)brush.x, (int32_t)brush.y}, {brush.width, brush.height}};
}

static bool is_depth(const struct vulkan_pass *pass)
{
    return pass->target->spec.image.format.depth;
}

static VkAttachmentDescription describe_attachment(const struct vulkan_memory *image,
                                                   VkAttachmentLoadOp load)
{
    return (VkAttachmentDescription){
        .format = vulkan_view_format(image->spec.image.format),
        .samples = vulkan_samples(image),
        .loadOp = load,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = image->latest.layout,
        .finalLayout = image->latest.layout,
    };
}

/* The recording keeps the pass and its framebuffer until the device is idle. */
static void begin_render_pass(struct vulkan_pass *pass)
{
    struct vulkan_session *session = pass->target->session;
    struct vulkan_memory *last = pass->resolved ? pass->resolved : pass->target;
    const VkAttachmentDescription attachments[] = {
        describe_attachment(pass->target, pass->load),
        describe_attachment(last, VK_ATTACHMENT_LOAD_OP_DONT_CARE)};
    const VkAttachmentReference target = {0, pass->target->latest.layout};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = !is_depth(pass),
        .pColorAttachments = &target,
        .pDepthStencilAttachment = is_depth(pass) ? &target : NULL,
        .pResolveAttachments =
            pass->resolved ? &(VkAttachmentReference){1, last->latest.layout} : NULL,
    };
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = pass->resolved ? 2 : 1,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    VK_OK(vkCreateRenderPass(session->device, &info, NULL, &pass->handle));

    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pass->handle,
        .attachmentCount = info.attachmentCount,
        .pAttachments = (VkImageView[]){vulkan_image_view(pass->target), vulkan_image_view(last)},
        .width = pass->target->spec.image.width,
        .height = pass->target->spec.image.height,
        .layers = 1,
    };
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->handle,
                                   .renderArea = pass->area,
                                   .clearValueCount = 1,
                                   .pClearValues = &pass->clear};
    VK_OK(vkCreateFramebuffer(session->device, &framebuffer, NULL, &begin.framebuffer));
    struct vulkan_recording *recording = &session->recording;
    recording->passes[recording->passes_used].pass = pass->handle;
    recording->passes[recording->passes_used++].framebuffer = begin.framebuffer;
    vkCmdBeginRenderPass(pass->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
}

static void begin_rendering(const struct vulkan_pass *pass)
{
    VkRenderingAttachmentInfo target = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = vulkan_image_view(pass->target),
        .imageLayout = pass->target->latest.layout,
        .loadOp = pass->load,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = pass->clear,
    };
    if (pass->resolved) {
        uint32_t type = pass->target->spec.image.format.type;
        bool integers = type == CHANNEL_UINT || type == CHANNEL_SINT;
        target.resolveMode =
            integers ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT;
        target.resolveImageView = vulkan_image_view(pass->resolved);
        target.resolveImageLayout = pass->resolved->latest.layout;
    }
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = pass->area,
                                  .layerCount = 1,
                                  .colorAttachmentCount = !is_depth(pass),
                                  .pColorAttachments = &target,
                                  .pDepthAttachment = is_depth(pass) ? &target : NULL};
    pass->target->session->khr.vkCmdBeginRenderingKHR(pass->commands, &info);
}

void vulkan_begin_pass(struct vulkan_pass *pass)
{
    if (pass->target->session->habits.rendering == RENDERING_DYNAMIC)
        begin_rendering(pass);
    else
        begin_render_pass(pass);
}

void vulkan_bind_drawing(const struct vulkan_pass *pass, struct vulkan_drawing drawing,
                         VkRect2D scissor, const struct vulkan_arguments *arguments)
{
    struct vulkan_session *session = pass->target->session;
    const struct image_spec *image = &pass->target->spec.image;
    drawing.format = vulkan_view_format(image->format);
    drawing.depth = is_depth(pass);
    drawing.samples = vulkan_samples(pass->target);
    drawing.resolves = pass->resolved != NULL;
    drawing.pass = pass->handle;
    vulkan_bind_shaders(session, pass->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                        vulkan_graphics_pipeline(session, &drawing), arguments);
    vkCmdSetViewport(pass->commands, 0, 1,
                     &(VkViewport){0, 0, (float)image->width, (float)image->height, 0, 1});
    vkCmdSetScissor(pass->commands, 0, 1, &scissor);
}

void vulkan_end_pass(const struct vulkan_pass *pass)
{
    if (pass->handle)
        vkCmdEndRenderPass(pass->commands);
    else
        pass->target->session->khr.vkCmdEndRenderingKHR(pass->commands);
}
