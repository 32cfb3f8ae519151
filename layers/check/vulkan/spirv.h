/* Which descriptors a shader uses. A set may hold others, which it then leaves alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

struct shader_use {
    uint32_t set, binding;
    bool is_array, reads_only;
    VkPipelineStageFlags2 stage;
};

struct shader_uses {
    struct shader_use *items; /* from malloc() */
    size_t count;
};

/* Adds those of one entry point, and of the functions that it calls. */
void add_shader_uses(struct shader_uses *uses, const uint32_t *code, size_t size, const char *entry,
                     VkShaderStageFlagBits shader);
