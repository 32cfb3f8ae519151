/* Images and samplers, each seen through a kernel. */
#include <math.h>
#include <sys/param.h>

#include "cases/api/images.h"

struct shape {
    cl_mem_object_type type;
    const char *reader;
    size_t rows, slices; /* the layers of a 1D array count as rows */
};

static void read_pitched(struct fixture *f)
{
    const struct shape *shape = f->argument;
    const size_t row_size = IMAGE_WIDTH * sizeof(cl_uint), row_pitch = row_size + 12;
    const size_t slice_pitch = row_pitch * (shape->rows + 1);
    struct buffer *out = poisoned_buffer(f, row_size * shape->rows * shape->slices);
    will_hold(out, next_pattern(f));
    char *host = host_pattern(pattern_poison(), slice_pitch * shape->slices);
    for (size_t row = 0; row < shape->rows * shape->slices; row++)
        pattern_fill(out->expected.current,
                     host + row / shape->rows * slice_pitch + row % shape->rows * row_pitch,
                     row * row_size, row_size);

    cl_image_desc description = {shape->type,
                                 IMAGE_WIDTH,
                                 shape->rows,
                                 shape->slices,
                                 shape->slices,
                                 row_pitch,
                                 shape->slices > 1 ? slice_pitch : 0};
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        description.image_height = 1;
        description.image_array_size = shape->rows;
        description.image_slice_pitch = row_pitch;
    }
    cl_mem image = MAKE(clCreateImage, f->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                        &word_format, &description, host);
    CHECK_EQ(INFO(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), shape->type);
    CHECK_EQ(INFO(size_t, clGetImageInfo, image, CL_IMAGE_WIDTH), IMAGE_WIDTH);

    cl_kernel kernel = make_kernel(f, IMAGE_KERNELS, shape->reader);
    const size_t range[] = {IMAGE_WIDTH, shape->rows, shape->slices};
    SET_ARG(kernel, 0, image);
    SET_ARG(kernel, 1, out->mem);
    CL_OK(clEnqueueNDRangeKernel(f->queue, kernel, 3, NULL, range, NULL, 0, NULL, NULL));
    expect_buffer(f, out, "the kernel's copy of the pixels");
}

static void write_image(struct fixture *f)
{
    cl_mem image = make_image_2d(f, CL_MEM_WRITE_ONLY, pattern_poison());
    cl_kernel kernel = make_kernel(f, IMAGE_KERNELS, "write_2d");
    SET_ARG(kernel, 0, image);
    for (int round = 0; round < 3; round++) {
        struct pattern pattern = next_pattern(f);
        SET_ARG(kernel, 1, pattern);
        launch_over_image(f, kernel);
        expect_image(f, image, pattern, "the image that the kernel wrote");
    }
}

struct sampling {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

/* Sides that are powers of two, and positions at quarters of a texel, make all arithmetic exact. */
enum {
    TEXELS_WIDE = 8,
    TEXELS_HIGH = 4,
    CHANNELS = 4,
    SAMPLES = 256,
};
/* The precision of filtering is left open. A wrong texel or weight is off by far more. */
#define FILTER_TOLERANCE 0.01F

/* The texel that an index stands for, or -1 for the border. */
static int address(int index, int size, cl_addressing_mode mode)
{
    int phase = (index % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case CL_ADDRESS_REPEAT:
        return phase % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return phase < size ? phase : 2 * size - 1 - phase;
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return MAX(0, MIN(index, size - 1));
    default:
        return index >= 0 && index < size ? index : -1;
    }
}

static float texel(const float *channel, int x, int y, cl_addressing_mode mode)
{
    x = address(x, TEXELS_WIDE, mode);
    y = address(y, TEXELS_HIGH, mode);
    return x < 0 || y < 0 ? 0 : channel[(y * TEXELS_WIDE + x) * CHANNELS];
}

static float sample(const float *channel, float u, float v, const struct sampling *how)
{
    if (how->filter == CL_FILTER_NEAREST)
        return texel(channel, floorf(u), floorf(v), how->addressing);
    int left = floorf(u - 0.5F), top = floorf(v - 0.5F);
    float sum = 0;
    for (int y = top; y <= top + 1; y++)
        for (int x = left; x <= left + 1; x++)
            sum += (1 - fabsf(u - 0.5F - x)) * (1 - fabsf(v - 0.5F - y)) *
                   texel(channel, x, y, how->addressing);
    return sum;
}

static cl_sampler make_sampler(const struct fixture *f, const struct sampling *how)
{
    cl_sampler sampler =
        MAKE(clCreateSampler, f->context, how->normalized, how->addressing, how->filter);
    CHECK(INFO(cl_context, clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT) == f->context);
    CHECK_EQ(INFO(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS),
             how->normalized);
    CHECK_EQ(INFO(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), how->addressing);
    CHECK_EQ(INFO(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), how->filter);
    return sampler;
}

/* A quarter or three quarters into a texel, from one image before the first to one after the last.
 */
static float position_in(int size, uint32_t word)
{
    return (float)((word >> 8) % (6 * size)) / 2 + 0.25F - size;
}

static void sampling(struct fixture *f)
{
    const struct sampling *how = f->argument;
    const float sides[] = {TEXELS_WIDE, TEXELS_HIGH};
    float texels[TEXELS_WIDE * TEXELS_HIGH * CHANNELS], at[SAMPLES][2], given[SAMPLES][2];
    struct pattern colours = next_pattern(f), places = next_pattern(f);
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = (float)((pattern_word(colours, i) >> 24) + 1) / 256;
    for (size_t i = 0; i < SAMPLES; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            at[i][axis] = position_in(sides[axis], pattern_word(places, 2 * i + axis));
            given[i][axis] = at[i][axis] / (how->normalized ? sides[axis] : 1);
        }
    }

    const cl_mem_flags input = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, TEXELS_WIDE, TEXELS_HIGH};
    struct buffer *out = poisoned_buffer(f, SAMPLES * sizeof(cl_float4));
    cl_kernel kernel = make_kernel(f, IMAGE_KERNELS, "sample_at");
    SET_ARG(kernel, 0, MAKE(clCreateImage, f->context, input, &format, &shape, texels));
    SET_ARG(kernel, 1, make_sampler(f, how));
    SET_ARG(kernel, 2, MAKE(clCreateBuffer, f->context, input, sizeof given, given));
    SET_ARG(kernel, 3, out->mem);
    launch(f, kernel, SAMPLES);

    const float *seen = read_buffer(f, out->mem, out->size);
    float tolerance = how->filter == CL_FILTER_LINEAR ? FILTER_TOLERANCE : 0;
    for (size_t i = 0; i < SAMPLES * CHANNELS; i++) {
        const float *where = at[i / CHANNELS];
        float expected = sample(texels + i % CHANNELS, where[0], where[1], how);
        if (!(fabsf(seen[i] - expected) <= tolerance))
            fail_as(FAILURE_DATA,
                    "channel %zu at texel position (%g, %g) of a %dx%d image is %g, expected %g",
                    i % CHANNELS, where[0], where[1], TEXELS_WIDE, TEXELS_HIGH, seen[i], expected);
    }
}

#define READ(name, type, rows, slices)                                                             \
    {                                                                                              \
        "api.objects.image.read_" name,                                                            \
            "A kernel sees every pixel of an image made from padded rows.", "CL-OBJ-09",           \
            "compiler images", read_pitched,                                                       \
            .argument = &(const struct shape){CL_MEM_OBJECT_##type, "read_" name, rows, slices},   \
    }
#define SAMPLER(name, why, rules, ...)                                                             \
    {                                                                                              \
        "api.objects.sampler." name, why, rules, "compiler images", sampling,                      \
            .argument = &(const struct sampling){__VA_ARGS__},                                     \
    }
#define BOTH_FILTERS(name, normalized, addressing)                                                 \
    SAMPLER(name ".nearest", "The addressing mode picks the texel, inside the image and beyond.",  \
            "CL-OBJ-10", normalized, addressing, CL_FILTER_NEAREST),                               \
        SAMPLER(name ".linear", "Four texels are weighed, across the image's edges too.",          \
                "CL-OBJ-10 CL-OBJ-11", normalized, addressing, CL_FILTER_LINEAR)

static const struct single_process_case cases[] = {
    READ("1d", IMAGE1D, 1, 1),
    READ("1d_array", IMAGE1D_ARRAY, IMAGE_HEIGHT, 1),
    READ("2d", IMAGE2D, IMAGE_HEIGHT, 1),
    READ("2d_array", IMAGE2D_ARRAY, IMAGE_HEIGHT, 3),
    READ("3d", IMAGE3D, IMAGE_HEIGHT, 3),
    {"api.objects.image.write_2d", "The host reads every pixel that a kernel wrote.", "CL-OBJ-09",
     "compiler images", write_image},
    BOTH_FILTERS("repeat", CL_TRUE, CL_ADDRESS_REPEAT),
    BOTH_FILTERS("mirrored_repeat", CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT),
    BOTH_FILTERS("clamp_to_edge", CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE),
    BOTH_FILTERS("clamp", CL_FALSE, CL_ADDRESS_CLAMP),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
