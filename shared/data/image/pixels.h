/*
 * The pixels of a shared image. Packed row after row, they are the bytes of a pattern, with a few
 * bits forced so that every value survives conversion to a kernel's type and back.
 */
#pragma once

#include "shared/data/image/modifier.h"
#include "shared/data/pattern.h"

enum image_shape {
    NOT_AN_IMAGE,
    IMAGE_1D,
    IMAGE_1D_ARRAY,
    IMAGE_2D,
    IMAGE_2D_ARRAY,
    IMAGE_3D,
    IMAGE_MULTISAMPLED, /* 2D, with a slice for each sample */
    IMAGE_SHAPE_COUNT
};

enum channel_type {
    CHANNEL_UINT,
    CHANNEL_SINT,
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_FLOAT,
    CHANNEL_TYPE_COUNT
};

enum {
    SAMPLE_COUNT = 4,
    DEEPEST_LEVEL = 4,
};

/* Kernels receive it as a uint4. */
struct pixel_format {
    uint32_t channels; /* 1, 2 or 4 */
    uint32_t bits;     /* of one channel: 8, 16 or 32; or 10, with 2 for the fourth */
    uint32_t type;     /* a channel_type */
    uint8_t blue_first;
    uint8_t srgb_views; /* Vulkan's image is mutable, and is drawn to and sampled as sRGB */
    uint8_t depth;
    uint8_t planar; /* the last third of the rows is a plane of Cb and Cr, as in NV12 */
};

struct image_spec {
    enum image_shape shape;
    struct pixel_format format;
    uint32_t width, height, slices; /* 1 where the shape has no such side; a layer is a slice */
    bool linear;
    bool disjoint;   /* each plane is bound by itself */
    uint32_t level;  /* Vulkan has larger mip levels before it, which are not used */
    uint32_t margin; /* unused columns and rows of the Vulkan image, which widen its pitches */
    /* If there is one, it is MODIFIER_LINEAR just when the image is `linear`. */
    struct modifier_spec modifier;
};

/* In bytes. Zero where only the driver knows. */
struct pitches {
    uint64_t row, slice;
};

/* word -> word & keep | set. Kernels receive it as a uint2. */
struct word_mask {
    uint32_t keep, set;
};
#define WHOLE_WORDS ((struct word_mask){UINT32_MAX, 0})

/* What a kernel reads from an image: red, green, blue and alpha. */
union texel {
    uint32_t as_uint[4];
    int32_t as_int[4];
    float as_float[4];
};

static inline bool is_packed(struct pixel_format format)
{
    return format.bits == 10;
}

/* In a script. Vulkan allows more. */
static inline bool can_have_modifier(const struct image_spec *image)
{
    return image->shape == IMAGE_2D && !image->level && !image->disjoint &&
           !image->format.srgb_views && !image->format.depth;
}

static inline uint32_t luma_rows(const struct image_spec *planar)
{
    return planar->height / 3 * 2;
}

/* The channel as a format of its own. */
struct pixel_format channel_format(struct pixel_format format, size_t channel);
uint32_t channel_code_in(const uint8_t *pixel, struct pixel_format format, size_t channel);

size_t pixel_size(struct pixel_format format);
size_t pixel_count(const struct image_spec *image);
size_t packed_size(const struct image_spec *image);

/* Rules out NaNs, infinities, denormals and the snorm code that equals its neighbour. */
struct word_mask format_mask(struct pixel_format format);
/* The image's packed pixels, until the case ends. */
uint8_t *pattern_pixels(const struct image_spec *image, struct pattern pattern);
/* The same from one texel for each pixel. A value beyond the format's range is clamped. */
uint8_t *texel_pixels(const struct image_spec *image, const union texel *texels);

/* No precision is promised for sRGB, so this undoes an error of up to two codes. */
const uint8_t *without_srgb_error(const struct image_spec *image, const uint8_t *pixels);

/* Copies the image's pixels between two layouts. */
void copy_pixels(const struct image_spec *image, void *target, struct pitches target_pitches,
                 const void *source, struct pitches source_pitches);
struct pitches packed_pitches(const struct image_spec *image);

enum {
    FORMAT_NAME_SIZE = 32
};
/* Those whose channels are alike, which every route of both APIs can take. */
const struct pixel_format *all_pixel_formats(size_t *count);
/* The rest: packed, with sRGB views, depth and planar. */
const struct pixel_format *special_pixel_formats(size_t *count);
bool is_special(struct pixel_format format);
/* Such as "rgba8_unorm". Returns `name`. */
const char *format_name(struct pixel_format format, char name[FORMAT_NAME_SIZE]);
/* Such as "37x21x1 linear 2D rgba8_unorm". */
void image_describe(const struct image_spec *image, char *text, size_t size);
const char *image_title(const struct image_spec *image);
