// What the image shaders share. A 1D or 2D image is seen through an array view.
#include "pattern.glsl"

#if defined(VIEW_1D)
#define OF_VIEW(kind) kind##1DArray
#define AXES xz
#elif defined(VIEW_3D)
#define OF_VIEW(kind) kind##3D
#define AXES xyz
#else
#define OF_VIEW(kind) kind##2DArray
#define AXES xyz
#endif

#if defined(UINT)
#define OF_TYPE(kind) u##kind
#define FROM_BITS uvec4
#define TO_BITS uvec4
#elif defined(SINT)
#define OF_TYPE(kind) i##kind
#define FROM_BITS ivec4
#define TO_BITS uvec4
#else
#define OF_TYPE(kind) kind
#define FROM_BITS uintBitsToFloat
#define TO_BITS floatBitsToUint
#endif
#define EXPANDED(macro, argument) macro(argument)
#define OPAQUE(kind) EXPANDED(OF_VIEW, OF_TYPE(kind))

// struct image_job in shared/vulkan/image_task.h
layout(push_constant) uniform Job
{
    uvec4 size;
    uvec4 format;
    uvec4 pattern;
    uvec4 area;
    uvec4 tile;
    uvec2 mask;
    bool sampled;
};

// The nth pixel of the area. Those of the last group may lie beyond the last slice.
ivec3 place(uint n)
{
    return ivec3(area.x + n % area.z, area.y + n / area.z % area.w, n / area.z / area.w);
}

// The code that the write gives to a channel: shared/data/image/painting.h.
uint channel_code(ivec3 at, uint channel)
{
    uvec3 first = uvec3(at) / tile.xyz * tile.xyz;
    uint pixel = (first.z * size.y + first.y) * size.x + first.x;
    uint bit = (pixel * format.x + channel % format.x) * format.y;
    uint word = masked(pattern_word(pattern, bit / 32), mask);
    return bitfieldExtract(word, int(bit % 32), int(format.y));
}

const uint CHANNEL_SINT = 1, CHANNEL_UNORM = 2, CHANNEL_SNORM = 3, CHANNEL_FLOAT = 4;

// The bits of the value that a channel's code stands for.
uint channel_value(ivec3 at, uint channel)
{
    int bits = int(format.y);
    uint code = channel_code(at, channel);
    int signed_code = bitfieldExtract(int(code), 0, bits);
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

uvec4 texel_bits(ivec3 at)
{
    uvec4 texel = uvec4(channel_value(at, 0), channel_value(at, 1), channel_value(at, 2),
                        channel_value(at, 3));
    return format.w != 0 ? texel.zyxw : texel;
}
