/* What each pipeline will read and write. */
#include "layers/check/vulkan/pipelines.h"

#include <stdlib.h>
#include <string.h>

#include "layers/check/vulkan/recording.h"

struct shader_module {
    struct object object;
    size_t size;
    uint32_t code[];
};

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    VkResult result = NEXT(device).CreateShaderModule(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct shader_module *module =
        REMEMBER(device, SHADER_MODULE, *handle, sizeof *module + info->codeSize, NULL);
    module->size = info->codeSize;
    memcpy(module->code, info->pCode, info->codeSize);
    return VK_SUCCESS;
}

static void finish(struct object *object)
{
    free(((struct pipeline *)object)->uses.items);
}

static struct pipeline *add_pipeline(VkDevice device, VkPipeline handle, uint32_t count,
                                     const VkPipelineShaderStageCreateInfo *stages)
{
    struct pipeline *pipeline = REMEMBER(device, PIPELINE, handle, sizeof *pipeline, finish);
    for (const VkPipelineShaderStageCreateInfo *stage = stages; count-- > 0; stage++) {
        const struct shader_module *module = RECALL(device, SHADER_MODULE, stage->module);
        const VkShaderModuleCreateInfo *inline_module =
            FIND_STRUCT(stage, SHADER_MODULE_CREATE_INFO);
        if (module)
            add_shader_uses(&pipeline->uses, module->code, module->size, stage->pName,
                            stage->stage);
        else if (inline_module)
            add_shader_uses(&pipeline->uses, inline_module->pCode, inline_module->codeSize,
                            stage->pName, stage->stage);
    }
    return pipeline;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    VkResult result =
        NEXT(device).CreateComputePipelines(device, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++)
        if (handles[i])
            add_pipeline(device, handles[i], 1, &infos[i].stage);
    return result;
}

/* Where Vulkan ignores the vertex input state, the pointer may be anything. */
static uint32_t vertex_bindings_of(const VkGraphicsPipelineCreateInfo *info)
{
    bool applies = false;
    for (uint32_t i = 0; i < info->stageCount; i++)
        applies |= info->pStages[i].stage == VK_SHADER_STAGE_VERTEX_BIT;
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        applies &= info->pDynamicState->pDynamicStates[i] != VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
    const VkPipelineVertexInputStateCreateInfo *input = applies ? info->pVertexInputState : NULL;
    uint32_t bindings = 0;
    for (uint32_t i = 0; input && i < input->vertexAttributeDescriptionCount; i++)
        if (input->pVertexAttributeDescriptions[i].binding < MOST_VERTEX_BUFFERS)
            bindings |= BIT(input->pVertexAttributeDescriptions[i].binding);
    return bindings;
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    VkResult result =
        NEXT(device).CreateGraphicsPipelines(device, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++)
        if (handles[i] && !FIND_STRUCT(&infos[i], GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT) &&
            !FIND_STRUCT(&infos[i], PIPELINE_LIBRARY_CREATE_INFO_KHR))
            add_pipeline(device, handles[i], infos[i].stageCount, infos[i].pStages)
                ->vertex_bindings = vertex_bindings_of(&infos[i]);
    return result;
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    struct bound *bound = bound_at(commands, point);
    if (bound)
        bound->pipeline = pipeline;
    NEXT(commands).CmdBindPipeline(commands, point, pipeline);
}

DESTROYER(ShaderModule, SHADER_MODULE)
DESTROYER(Pipeline, PIPELINE)

const struct layer_hook pipeline_hooks[] = {
    LAYER_HOOK(CreateShaderModule, create_module),
    LAYER_HOOK(DestroyShaderModule, destroy_ShaderModule),
    LAYER_HOOK(CreateComputePipelines, create_compute),
    LAYER_HOOK(CreateGraphicsPipelines, create_graphics),
    LAYER_HOOK(DestroyPipeline, destroy_Pipeline),
    LAYER_HOOK(CmdBindPipeline, bind),
    {0},
};
