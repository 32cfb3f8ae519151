#version 450
// one of: VIEW_1D VIEW_2D VIEW_3D
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"
#include "pattern.glsl"

#if defined(UINT)
#define IMAGE OF_VIEW(uimage)
#define FROM_BITS uvec4
#elif defined(SINT)
#define IMAGE OF_VIEW(iimage)
#define FROM_BITS ivec4
#else
#define IMAGE OF_VIEW(image)
#define FROM_BITS uintBitsToFloat
#endif
layout(binding = 0) uniform writeonly IMAGE subject;

const uint CHANNEL_SINT = 1, CHANNEL_UNORM = 2, CHANNEL_SNORM = 3, CHANNEL_FLOAT = 4;

// The bits of the value that a channel's code stands for.
uint channel_value(uint channel)
{
    int bits = int(format.y);
    uint bit = (gl_GlobalInvocationID.x * format.x + channel % format.x) * bits;
    uint word = masked(pattern_word(pattern, bit / 32), mask);
    uint code = bitfieldExtract(word, int(bit % 32), bits);
    int signed_code = bitfieldExtract(int(word), int(bit % 32), bits);
    switch (format.z) {
    case CHANNEL_SINT:
        return uint(signed_code);
    case CHANNEL_UNORM:
        return floatBitsToUint(code / float((1 << bits) - 1));
    case CHANNEL_SNORM:
        return floatBitsToUint(signed_code / float((1 << bits - 1) - 1));
    case CHANNEL_FLOAT:
        return bits == 16 ? floatBitsToUint(unpackHalf2x16(code).x) : code;
    default:
        return code;
    }
}

void main()
{
    uvec4 texel = uvec4(channel_value(0), channel_value(1), channel_value(2), channel_value(3));
    if (place().z < size.z)
        imageStore(subject, place().AXES, FROM_BITS(format.w != 0 ? texel.zyxw : texel));
}
