/* Vulkan's stage masks as the judge's. The first form's bits are the second's lowest. */
#pragma once

#include <vulkan/vulkan.h>

/* Where a command runs. */
uint32_t stages_of(VkPipelineStageFlags2 mask);
/* A first and a second synchronization scope, with the logically earlier or later stages. */
uint32_t stages_up_to(VkPipelineStageFlags2 mask);
uint32_t stages_from(VkPipelineStageFlags2 mask);

VkPipelineStageFlags2 stage_of_shader(VkShaderStageFlagBits shader);
