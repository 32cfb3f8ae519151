#version 450
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) buffer Staging
{
    uint words[];
};

// The packed pixels of the area, for a copy to take into the image.
void main()
{
    uint per_word = PACKED ? 4 : 32 / format.y, count = area.z * area.w * size.z * format.x;
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i * per_word < count; i += stride) {
        uint word = 0;
        for (uint j = 0; j < per_word; j++) {
            uint channel = i * per_word + j;
            word |= channel_code(place(channel / format.x), channel % format.x) << j * format.y;
        }
        words[i] = word;
    }
}
