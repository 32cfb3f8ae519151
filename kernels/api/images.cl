/* The images are RGBA with eight bits a channel, so a pixel is one word of a pattern. */
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define Z ((int)get_global_id(2))
#define PIXEL ((Z * get_global_size(1) + Y) * get_global_size(0) + X)

#define READER(name, type, position)                                                               \
    kernel void name(read_only type image, global uint *out)                                       \
    {                                                                                              \
        out[PIXEL] = as_uint(convert_uchar4(read_imageui(image, position)));                       \
    }

READER(read_1d, image1d_t, X)
READER(read_1d_array, image1d_array_t, (int2)(X, Y))
READER(read_2d, image2d_t, (int2)(X, Y))
READER(read_2d_array, image2d_array_t, (int4)(X, Y, Z, 0))
READER(read_3d, image3d_t, (int4)(X, Y, Z, 0))

kernel void write_2d(write_only image2d_t image, uint4 pattern)
{
    write_imageui(image, (int2)(X, Y), convert_uint4(as_uchar4(pattern_word(pattern, PIXEL))));
}

/* Reads one whole image to the right of each pixel: a copy only if the sampler repeats. */
kernel void copy_wrapped(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    float2 centre = ((float2)(X, Y) + 0.5f) / convert_float2(get_image_dim(in));
    write_imageui(out, (int2)(X, Y), read_imageui(in, sampler, centre + (float2)(1, 0)));
}

kernel void sample_at(read_only image2d_t image, sampler_t sampler, global const float2 *positions,
                      global float4 *out)
{
    out[X] = read_imagef(image, sampler, positions[X]);
}
