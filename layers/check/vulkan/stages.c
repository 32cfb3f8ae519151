#include "layers/check/vulkan/stages.h"

#include "ipc/check_events.h"
#include "shared/util.h"

/* Bit numbers. Those from INDIRECT to COLOR are in the graphics pipeline's order. */
enum {
    INDIRECT = 2,
    VERTEX_INPUT,
    VERTEX,
    CONTROL,
    EVALUATION,
    GEOMETRY,
    EARLY_TESTS,
    FRAGMENT,
    LATE_TESTS,
    COLOR,
    COMPUTE,
    COPY,
    BLIT,
    RESOLVE,
    CLEAR,
    OTHER,
};
_Static_assert(OTHER + 1 == (int)STAGE_COUNT, "the judge knows every stage");

#define RANGE(first, last) (BIT((last) + 1) - BIT(first))
#define STAGE(name) VK_PIPELINE_STAGE_2_##name##_BIT

uint32_t stages_of(VkPipelineStageFlags2 mask)
{
    const struct {
        VkPipelineStageFlags2 mask;
        uint32_t stages;
    } table[] = {
        {STAGE(TOP_OF_PIPE) | STAGE(BOTTOM_OF_PIPE) | STAGE(HOST), 0},
        {STAGE(DRAW_INDIRECT), BIT(INDIRECT)},
        {STAGE(VERTEX_INPUT) | STAGE(INDEX_INPUT) | STAGE(VERTEX_ATTRIBUTE_INPUT),
         BIT(VERTEX_INPUT)},
        {STAGE(VERTEX_SHADER), BIT(VERTEX)},
        {STAGE(TESSELLATION_CONTROL_SHADER), BIT(CONTROL)},
        {STAGE(TESSELLATION_EVALUATION_SHADER), BIT(EVALUATION)},
        {STAGE(GEOMETRY_SHADER), BIT(GEOMETRY)},
        {STAGE(PRE_RASTERIZATION_SHADERS), RANGE(VERTEX, GEOMETRY)},
        {STAGE(EARLY_FRAGMENT_TESTS), BIT(EARLY_TESTS)},
        {STAGE(FRAGMENT_SHADER), BIT(FRAGMENT)},
        {STAGE(LATE_FRAGMENT_TESTS), BIT(LATE_TESTS)},
        {STAGE(COLOR_ATTACHMENT_OUTPUT), BIT(COLOR)},
        {STAGE(COMPUTE_SHADER), BIT(COMPUTE)},
        {STAGE(COPY), BIT(COPY)},
        {STAGE(BLIT), BIT(BLIT)},
        {STAGE(RESOLVE), BIT(RESOLVE)},
        {STAGE(CLEAR), BIT(CLEAR)},
        {STAGE(ALL_TRANSFER), RANGE(COPY, CLEAR)},
        {STAGE(ALL_GRAPHICS), RANGE(INDIRECT, COLOR)},
        {STAGE(ALL_COMMANDS), EVERY_STAGE},
    };
    uint32_t stages = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (mask & table[i].mask)
            stages |= table[i].stages;
        mask &= ~table[i].mask;
    }
    return mask ? stages | BIT(OTHER) : stages;
}

uint32_t stages_up_to(VkPipelineStageFlags2 mask)
{
    uint32_t stages = mask & STAGE(BOTTOM_OF_PIPE) ? EVERY_STAGE : stages_of(mask);
    for (int stage = COLOR; stage > INDIRECT; stage--)
        if (stages & BIT(stage))
            stages |= BIT(stage - 1);
    return stages | (stages & BIT(COMPUTE) ? BIT(INDIRECT) : 0) | STAGE_FIRST;
}

uint32_t stages_from(VkPipelineStageFlags2 mask)
{
    uint32_t stages = mask & STAGE(TOP_OF_PIPE) ? EVERY_STAGE : stages_of(mask);
    for (int stage = INDIRECT; stage < COLOR; stage++)
        if (stages & BIT(stage))
            stages |= BIT(stage + 1);
    return stages | (stages & BIT(INDIRECT) ? BIT(COMPUTE) : 0) | STAGE_LAST;
}

VkPipelineStageFlags2 stage_of_shader(VkShaderStageFlagBits shader)
{
    switch (shader) {
    case VK_SHADER_STAGE_VERTEX_BIT:
        return STAGE(VERTEX_SHADER);
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT:
        return STAGE(TESSELLATION_CONTROL_SHADER);
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT:
        return STAGE(TESSELLATION_EVALUATION_SHADER);
    case VK_SHADER_STAGE_GEOMETRY_BIT:
        return STAGE(GEOMETRY_SHADER);
    case VK_SHADER_STAGE_FRAGMENT_BIT:
        return STAGE(FRAGMENT_SHADER);
    case VK_SHADER_STAGE_COMPUTE_BIT:
        return STAGE(COMPUTE_SHADER);
    default:
        return 0;
    }
}
