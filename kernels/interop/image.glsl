// What the image shaders share. A 1D or 2D image is seen through an array view.
#include "pattern.glsl"

#if defined(VIEW_1D)
#define OF_VIEW(kind) kind##1DArray
#define AXES xz
#elif defined(VIEW_3D)
#define OF_VIEW(kind) kind##3D
#define AXES xyz
#elif defined(VIEW_SAMPLES)
#define OF_VIEW(kind) kind##2DMSArray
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

#define BLUE_FIRST ((format.w & 0xff) != 0)
#define SRGB_VIEWS ((format.w & 0xff00) != 0)
#define PACKED (format.y == 10)

int channel_bits(uint channel)
{
    return PACKED && channel == 3 ? 2 : int(format.y);
}

// The code that the write gives to a channel: shared/data/image/painting.h.
uint channel_code(ivec3 at, uint channel)
{
    uvec3 first = uvec3(at) / tile.xyz * tile.xyz;
    uint pixel = (first.z * size.y + first.y) * size.x + first.x;
    uint bit = pixel * (PACKED ? 32 : format.x * format.y) + channel % format.x * format.y;
    uint word = masked(pattern_word(pattern, bit / 32), mask);
    return bitfieldExtract(word, int(bit % 32), channel_bits(channel));
}

const uint CHANNEL_SINT = 1, CHANNEL_UNORM = 2, CHANNEL_SNORM = 3, CHANNEL_FLOAT = 4;

// The bits of the value that a channel's code stands for.
uint channel_value(ivec3 at, uint channel)
{
    int bits = channel_bits(channel);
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
    return BLUE_FIRST ? texel.zyxw : texel;
}

// What an sRGB view turns into these bits, and back.
uvec4 to_view(uvec4 stored)
{
    vec3 x = uintBitsToFloat(stored.rgb);
    x = mix(pow((x + 0.055) / 1.055, vec3(2.4)), x / 12.92, lessThanEqual(x, vec3(0.04045)));
    return SRGB_VIEWS ? uvec4(floatBitsToUint(x), stored.a) : stored;
}

uvec4 from_view(uvec4 seen)
{
    vec3 x = uintBitsToFloat(seen.rgb);
    x = mix(1.055 * pow(x, vec3(1 / 2.4)) - 0.055, x * 12.92, lessThanEqual(x, vec3(0.0031308)));
    return SRGB_VIEWS ? uvec4(floatBitsToUint(x), seen.a) : seen;
}
