/*
 * Writes and reads the pixels of shared/data/image/pixels.h, one work-item for each. `format` is a
 * `struct pixel_format`, and `size` is the width, the height and the number of slices. `area`
 * and `tile` are a `struct brush`.
 */
enum {
    CHANNEL_UINT,
    CHANNEL_SINT,
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_FLOAT
};

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* The bits of the value that a channel's code stands for. */
uint channel_value(uint4 pattern, uint2 mask, uint4 format, uint pixel, uint channel)
{
    uint bits = format.y, spare = 32 - bits;
    uint bit = (pixel * format.x + channel) * bits;
    uint raised = masked(pattern_word(pattern, bit / 32), mask) >> bit % 32 << spare;
    uint code = raised >> spare;
    int signed_code = as_int(raised) >> spare;
    ushort half_code = code;
    switch (format.z) {
    case CHANNEL_SINT:
        return as_uint(signed_code);
    case CHANNEL_UNORM:
        return as_uint(code / (float)(UINT_MAX >> spare));
    case CHANNEL_SNORM:
        return as_uint(signed_code / (float)(INT_MAX >> spare));
    case CHANNEL_FLOAT:
        return bits == 16 ? as_uint(vload_half(0, (const half *)&half_code)) : code;
    default:
        return code;
    }
}

uint4 texel_value(uint4 pattern, uint2 mask, uint4 format, uint pixel)
{
    uint4 texel = (uint4)(channel_value(pattern, mask, format, pixel, 0),
                          channel_value(pattern, mask, format, pixel, 1),
                          channel_value(pattern, mask, format, pixel, 2),
                          channel_value(pattern, mask, format, pixel, 3));
    return format.w & 0xff ? texel.zyxw : texel;
}

int4 place(uint4 size)
{
    uint i = get_global_id(0);
    return (int4)(i % size.x, i / size.x % size.y, i / size.x / size.y, 0);
}

int4 place_in(uint4 area)
{
    return place(area.zwzw) + (int4)(area.x, area.y, 0, 0);
}

uint first_of_tile(int4 at, uint4 size, uint4 tile)
{
    uint3 first = convert_uint3(at.xyz) / tile.xyz * tile.xyz;
    return (first.z * size.y + first.y) * size.x + first.x;
}

/* Well inside the pixel, and still nearest to the same layer. */
float4 within(uint4 size)
{
    return convert_float4(place(size)) + 0.25f;
}

#define WRITER(name, image_type, axes)                                                             \
    kernel void name(uint count, write_only image_type image, uint4 size, uint4 format,            \
                     uint4 pattern, uint2 mask, uint4 area, uint4 tile)                            \
    {                                                                                              \
        if (get_global_id(0) >= count)                                                             \
            return;                                                                                \
        int4 at = place_in(area);                                                                  \
        uint4 texel = texel_value(pattern, mask, format, first_of_tile(at, size, tile));           \
        if (format.z == CHANNEL_UINT)                                                              \
            write_imageui(image, at.axes, texel);                                                  \
        else if (format.z == CHANNEL_SINT)                                                         \
            write_imagei(image, at.axes, as_int4(texel));                                          \
        else                                                                                       \
            write_imagef(image, at.axes, as_float4(texel));                                        \
    }

#define READ(function, axes)                                                                       \
    as_uint4(sampled ? function(image, nearest, within(size).axes)                                 \
                     : function(image, place(size).axes))

#define READER(name, image_type, axes)                                                             \
    kernel void name(uint count, read_only image_type image, uint4 size, uint4 format,             \
                     uint sampled, global uint4 *texels)                                           \
    {                                                                                              \
        uint i = get_global_id(0);                                                                 \
        if (i >= count)                                                                            \
            return;                                                                                \
        if (format.z == CHANNEL_UINT)                                                              \
            texels[i] = READ(read_imageui, axes);                                                  \
        else if (format.z == CHANNEL_SINT)                                                         \
            texels[i] = READ(read_imagei, axes);                                                   \
        else                                                                                       \
            texels[i] = READ(read_imagef, axes);                                                   \
    }

WRITER(write_1d, image1d_t, x)
WRITER(write_1d_array, image1d_array_t, xz)
WRITER(write_2d, image2d_t, xy)
WRITER(write_2d_array, image2d_array_t, xyzw)
#ifdef WRITES_3D
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
WRITER(write_3d, image3d_t, xyzw)
#endif

READER(read_1d, image1d_t, x)
READER(read_1d_array, image1d_array_t, xz)
READER(read_2d, image2d_t, xy)
READER(read_2d_array, image2d_array_t, xyzw)
READER(read_3d, image3d_t, xyzw)
