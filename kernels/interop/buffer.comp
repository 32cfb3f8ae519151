#version 450
// one of: FILL TRANSFORM GATHER
#extension GL_GOOGLE_include_directive : require
#include "pattern.glsl"

layout(local_size_x = 128) in;
#ifdef GATHER
#define SUBJECT_ACCESS readonly
#else
#define SUBJECT_ACCESS
#endif
layout(binding = 0) SUBJECT_ACCESS buffer Subject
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
    uint first;
    uint count;
    uint position;
};

void main()
{
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) {
#if defined(FILL)
        words[first + i] = masked(pattern_word(pattern, position + i), mask);
#elif defined(TRANSFORM)
        words[first + i] = transformed(words[first + i], transform);
#else
        staging[i] = words[first + i];
#endif
    }
}
