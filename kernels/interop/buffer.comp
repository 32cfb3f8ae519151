#version 450
#extension GL_GOOGLE_include_directive : require
#include "pattern.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) buffer Subject
{
    uint words[];
};
layout(binding = 1) buffer Staging
{
    uint staging[];
};

// struct buffer_job in shared/vulkan/buffer.c
layout(push_constant) uniform Job
{
    uvec4 pattern;
    uvec2 transform;
    uvec2 mask;
    uint task;
    uint first;
    uint count;
    uint position;
};
const uint FILL = 0, TRANSFORM = 1, GATHER = 2;

void main()
{
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) {
        if (task == FILL)
            words[first + i] = masked(pattern_word(pattern, position + i), mask);
        else if (task == TRANSFORM)
            words[first + i] = transformed(words[first + i], transform);
        else
            staging[i] = words[first + i];
    }
}
