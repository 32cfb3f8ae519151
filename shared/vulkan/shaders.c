#include "shared/vulkan/shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/embedded.h"
#include "shared/vulkan/recording.h"

#define EVERY_STAGE                                                                                \
    (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)
#define READING_STAGES (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

enum {
    KEY_SIZE = 128
};

struct vulkan_pipeline {
    SLIST_ENTRY(vulkan_pipeline) link;
    char key[KEY_SIZE];
    VkPipeline handle;
};

static const VkDescriptorSetLayoutBinding bindings[] = {
    {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    {3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    {4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, READING_STAGES},
};

void vulkan_create_shader_layout(struct vulkan_session *session)
{
    struct vulkan_shaders *shaders = &session->shaders;
    const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    /* Lavapipe 22.3.6 crashes on binding a set with no sampler, even one that no shader uses. */
    VkDescriptorSetLayoutBinding with_sampler[COUNT_OF(bindings)];
    memcpy(with_sampler, bindings, sizeof bindings);
    with_sampler[COUNT_OF(bindings) - 1].pImmutableSamplers = &shaders->sampler;
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT_OF(bindings),
        .pBindings = with_sampler,
    };
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &shaders->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){EVERY_STAGE, 0, 128},
    };
    VK_OK(vkCreateSampler(session->device, &nearest, NULL, &shaders->sampler));
    VK_OK(vkCreateDescriptorSetLayout(session->device, &set, NULL, &shaders->set_layout));
    VK_OK(vkCreatePipelineLayout(session->device, &layout, NULL, &shaders->layout));
}

void vulkan_destroy_shaders(struct vulkan_session *session)
{
    struct vulkan_shaders *shaders = &session->shaders;
    while (!SLIST_EMPTY(&shaders->pipelines)) {
        struct vulkan_pipeline *pipeline = SLIST_FIRST(&shaders->pipelines);
        SLIST_REMOVE_HEAD(&shaders->pipelines, link);
        VK_DESTROY(session, vkDestroyPipeline, pipeline->handle);
        free(pipeline);
    }
    VK_DESTROY(session, vkDestroyPipelineLayout, shaders->layout);
    VK_DESTROY(session, vkDestroyDescriptorSetLayout, shaders->set_layout);
    VK_DESTROY(session, vkDestroySampler, shaders->sampler);
}

/* Null until the caller creates it. */
static VkPipeline *pipeline_named(struct vulkan_session *session, const char *key)
{
    struct vulkan_pipeline *pipeline;
    SLIST_FOREACH (pipeline, &session->shaders.pipelines, link)
        if (strcmp(pipeline->key, key) == 0)
            return &pipeline->handle;
    pipeline = must_alloc(sizeof *pipeline);
    snprintf(pipeline->key, sizeof pipeline->key, "%s", key);
    SLIST_INSERT_HEAD(&session->shaders.pipelines, pipeline, link);
    return &pipeline->handle;
}

static VkPipelineShaderStageCreateInfo load_stage(const struct vulkan_session *session,
                                                  VkShaderStageFlagBits stage, const char *shader)
{
    const struct embedded_file *code = embedded_file(shader);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = code->size,
                                             .pCode = (const uint32_t *)code->bytes};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    VK_OK(vkCreateShaderModule(session->device, &module, NULL, &info.module));
    return info;
}

VkPipeline vulkan_compute_pipeline(struct vulkan_session *session, const char *shader)
{
    VkPipeline *pipeline = pipeline_named(session, shader);
    if (*pipeline)
        return *pipeline;
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = load_stage(session, VK_SHADER_STAGE_COMPUTE_BIT, shader),
        .layout = session->shaders.layout,
    };
    VK_OK(vkCreateComputePipelines(session->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline));
    vkDestroyShaderModule(session->device, info.stage.module, NULL);
    return *pipeline;
}

static void create_graphics_pipeline(const struct vulkan_session *session,
                                     const struct vulkan_drawing *drawing, VkPipeline *pipeline)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(session, VK_SHADER_STAGE_VERTEX_BIT, drawing->vertex_shader),
        load_stage(session, VK_SHADER_STAGE_FRAGMENT_BIT, drawing->fragment_shader),
    };
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = drawing->reads_vertices,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 4},
        .vertexAttributeDescriptionCount = drawing->reads_vertices,
        .pVertexAttributeDescriptions =
            &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32_UINT},
    };
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = drawing->points ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                                    : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisampling = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = drawing->samples};
    const VkPipelineColorBlendStateCreateInfo blending = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = !drawing->depth,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = !drawing->depth,
        .pColorAttachmentFormats = &drawing->format,
        .depthAttachmentFormat = drawing->depth ? drawing->format : VK_FORMAT_UNDEFINED};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = drawing->depth, .depthWriteEnable = drawing->depth,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = drawing->pass ? NULL : &rendering,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisampling,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic,
        .layout = session->shaders.layout,
        .renderPass = drawing->pass,
    };
    VK_OK(vkCreateGraphicsPipelines(session->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline));
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(session->device, stages[i].module, NULL);
}

/* A pipeline serves every render pass with the same attachments. */
VkPipeline vulkan_graphics_pipeline(struct vulkan_session *session,
                                    const struct vulkan_drawing *drawing)
{
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s %s %d %d %d %d", drawing->vertex_shader, drawing->fragment_shader,
             drawing->format, drawing->samples, drawing->resolves, drawing->pass != VK_NULL_HANDLE);
    VkPipeline *pipeline = pipeline_named(session, key);
    if (!*pipeline)
        create_graphics_pipeline(session, drawing, pipeline);
    return *pipeline;
}

static VkDescriptorSet describe_arguments(struct vulkan_session *session,
                                          const struct vulkan_arguments *arguments)
{
    const VkWriteDescriptorSet each[COUNT_OF(bindings)] = {
        {.pBufferInfo = &arguments->subject}, {.pBufferInfo = &arguments->staging},
        {.pBufferInfo = &arguments->uniform}, {.pImageInfo = &arguments->stored},
        {.pImageInfo = &arguments->sampled},
    };
    VkDescriptorSet set = vulkan_descriptor_set(session);
    VkWriteDescriptorSet writes[COUNT_OF(bindings)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(bindings); i++) {
        if (!(each[i].pBufferInfo && each[i].pBufferInfo->buffer) &&
            !(each[i].pImageInfo && each[i].pImageInfo->imageView))
            continue;
        writes[count++] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                 .dstSet = set,
                                                 .dstBinding = i,
                                                 .descriptorCount = 1,
                                                 .descriptorType = bindings[i].descriptorType,
                                                 .pImageInfo = each[i].pImageInfo,
                                                 .pBufferInfo = each[i].pBufferInfo};
    }
    vkUpdateDescriptorSets(session->device, count, writes, 0, NULL);
    return set;
}

void vulkan_bind_shaders(struct vulkan_session *session, VkCommandBuffer commands,
                         VkPipelineBindPoint point, VkPipeline pipeline,
                         const struct vulkan_arguments *arguments)
{
    VkDescriptorSet set = describe_arguments(session, arguments);
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, session->shaders.layout, 0, 1, &set, 0, NULL);
    if (arguments->job)
        vkCmdPushConstants(commands, session->shaders.layout, EVERY_STAGE, 0, arguments->job_size,
                           arguments->job);
}

void vulkan_bind_compute(struct vulkan_session *session, VkCommandBuffer commands,
                         const char *shader, const struct vulkan_arguments *arguments)
{
    vulkan_bind_shaders(session, commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                        vulkan_compute_pipeline(session, shader), arguments);
}
