#include "shared/vulkan/image_task.h"

#include <sys/param.h>

#include "shared/vulkan/image.h"
#include "shared/vulkan/recording.h"

enum {
    GROUP_SIZE = 128
};

/* The push constants of kernels/interop/image.glsl. */
struct image_job {
    uint32_t size[4];
    struct pixel_format format;
    struct pattern pattern;
    struct word_mask mask;
    uint32_t sampled;
};

static void create_layouts(struct vulkan_session *session, struct vulkan_image_tools *tools,
                           const VkDescriptorSetLayoutBinding *bindings, uint32_t count)
{
    tools->set_layout = vulkan_create_set_layout(session, bindings, count);
    tools->layout = vulkan_create_layout(session, tools->set_layout);
}

static VkPipeline find_pipeline(const struct vulkan_memory *memory,
                                struct vulkan_image_tools *tools, const char *shader)
{
    static const char *const views[] = {"VIEW_1D", "VIEW_2D", "VIEW_3D"};
    static const char *const types[] = {"UINT", "SINT", "FLOAT"};
    size_t view = (memory->spec.image.shape - IMAGE_1D) / 2;
    size_t type = MIN(memory->spec.image.format.type, CHANNEL_UNORM);
    VkPipeline *pipeline = &tools->pipelines[view][type];
    if (!*pipeline)
        *pipeline = vulkan_create_pipeline(
            memory->session, case_printf("%s %s %s", shader, views[view], types[type]),
            tools->layout);
    return *pipeline;
}

/* A descriptor set with the image at binding 0. */
static VkDescriptorSet describe_image(struct vulkan_memory *memory,
                                      const struct vulkan_image_tools *tools, VkDescriptorType type)
{
    vulkan_record(memory->session);
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = vulkan_descriptor_set(memory->session, tools->set_layout),
        .descriptorCount = 1,
        .descriptorType = type,
        .pImageInfo = &(VkDescriptorImageInfo){tools->sampler, vulkan_image_view(memory),
                                               VK_IMAGE_LAYOUT_GENERAL},
    };
    vkUpdateDescriptorSets(memory->session->device, 1, &write, 0, NULL);
    return write.dstSet;
}

static void run(const struct vulkan_memory *memory, struct vulkan_image_tools *tools,
                const char *shader, VkDescriptorSet set, struct image_job job)
{
    const struct image_spec *image = &memory->spec.image;
    job.size[0] = image->width;
    job.size[1] = image->height;
    job.size[2] = image->slices;
    job.format = image->format;

    VkCommandBuffer commands = memory->session->recording.commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      find_pipeline(memory, tools, shader));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, tools->layout, 0, 1, &set, 0,
                            NULL);
    vkCmdPushConstants(commands, tools->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job, &job);
    vkCmdDispatch(commands, howmany(pixel_count(image), GROUP_SIZE), 1, 1);
    vulkan_barrier(commands);
}

void vulkan_store_texels(struct vulkan_memory *target, struct pattern pattern)
{
    static const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1,
                                                         VK_SHADER_STAGE_COMPUTE_BIT};
    struct vulkan_image_tools *tools = &target->session->image_writing;
    if (!tools->layout)
        create_layouts(target->session, tools, &binding, 1);
    run(target, tools, "interop/image_write.comp",
        describe_image(target, tools, binding.descriptorType),
        (struct image_job){.pattern = pattern, .mask = format_mask(target->spec.image.format)});
}

void vulkan_load_texels(struct vulkan_memory *source, enum route route,
                        const struct vulkan_memory *staging)
{
    static const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    static const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    struct vulkan_session *session = source->session;
    struct vulkan_image_tools *tools = &session->image_reading;
    if (!tools->layout) {
        VK_OK(vkCreateSampler(session->device, &nearest, NULL, &tools->sampler));
        create_layouts(session, tools, bindings, COUNT_OF(bindings));
    }
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = describe_image(source, tools, bindings[0].descriptorType),
        .dstBinding = 1,
        .descriptorCount = 1,
        .descriptorType = bindings[1].descriptorType,
        .pBufferInfo = &(VkDescriptorBufferInfo){staging->buffer, 0, VK_WHOLE_SIZE},
    };
    vkUpdateDescriptorSets(session->device, 1, &write, 0, NULL);
    run(source, tools, "interop/image_read.comp", write.dstSet,
        (struct image_job){.sampled = route == BY_SAMPLER});
}
