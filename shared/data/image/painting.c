#include "shared/data/image/painting.h"

#include <math.h>
#include <string.h>

#include "shared/catalogue/check.h"

/* No power of two, so that a driver's blocks lie both within tiles and across their edges. */
enum {
    TILE_WIDTH = 40,
    TILE_HEIGHT = 24
};

struct brush brush_of(const struct image_spec *image, struct stroke stroke)
{
    struct brush brush = {0, 0, image->width, image->height, {1, 1, 1}};
    if (stroke.area.width)
        brush = (struct brush){
            stroke.area.x, stroke.area.y, stroke.area.width, stroke.area.height, {1, 1, 1}};
    if (stroke.kind == CONTENT_TILES)
        memcpy(brush.tile, (uint32_t[]){TILE_WIDTH, TILE_HEIGHT}, 2 * sizeof(uint32_t));
    else if (stroke.kind == CONTENT_FLAT)
        memset(brush.tile, 0xff, sizeof brush.tile);
    /* Only a pixel whose samples are equal compresses. */
    if (stroke.kind == CONTENT_TILES && image->shape == IMAGE_MULTISAMPLED)
        brush.tile[2] = SAMPLE_COUNT;
    return brush;
}

bool is_plain(struct stroke stroke)
{
    return stroke.kind == CONTENT_NOISE && stroke.area.width == 0;
}

bool area_lies_within(struct area area, const struct image_spec *image)
{
    return area.width == 0 ||
           (image->shape == IMAGE_2D && !image->format.planar && area.height > 0 &&
            area.x + area.width <= (int)image->width && area.y + area.height <= (int)image->height);
}

struct image_spec stroke_extent(const struct image_spec *image, struct stroke stroke)
{
    const struct brush brush = brush_of(image, stroke);
    struct image_spec extent = *image;
    extent.width = brush.width;
    extent.height = brush.height;
    return extent;
}

uint8_t *stroke_pixels(const struct image_spec *image, struct pattern pattern, struct stroke stroke)
{
    uint8_t *noise = pattern_pixels(image, pattern);
    if (is_plain(stroke))
        return noise;
    const struct brush brush = brush_of(image, stroke);
    const struct pitches packed = packed_pitches(image);
    size_t pixel = pixel_size(image->format), row = brush.width * pixel;
    uint8_t *pixels = case_alloc(row * brush.height * image->slices), *next = pixels;
    for (uint32_t z = 0; z < image->slices; z++) {
        for (uint32_t y = brush.y; y < brush.y + brush.height; y++) {
            const uint8_t *source = noise + (z - z % brush.tile[2]) * packed.slice +
                                    (y - y % brush.tile[1]) * packed.row;
            if (y > brush.y && y % brush.tile[1] != 0) {
                next = mempcpy(next, next - row, row);
                continue;
            }
            for (uint32_t x = brush.x; x < brush.x + brush.width; x++)
                next = mempcpy(next, source + (x - x % brush.tile[0]) * pixel, pixel);
        }
    }
    return pixels;
}

uint8_t *expected_pixels(const struct image_spec *image, const struct expectation *expectation,
                         size_t age)
{
    if (age > EARLIER_PATTERNS)
        return case_alloc(packed_size(image));
    const struct stroke stroke = expectation->strokes[age];
    uint8_t *written =
        stroke_pixels(image, age ? expectation->earlier[age - 1] : expectation->current, stroke);
    if (stroke.area.width == 0)
        return written;

    uint8_t *pixels = expected_pixels(image, expectation, age + 1);
    const struct image_spec extent = stroke_extent(image, stroke);
    const struct pitches packed = packed_pitches(image);
    copy_pixels(&extent,
                pixels + stroke.area.y * packed.row + stroke.area.x * pixel_size(image->format),
                packed, written, packed_pitches(&extent));
    return pixels;
}

static void set_channel(union texel *texel, size_t component, struct pixel_format format,
                        uint32_t code)
{
    uint32_t spare = 32 - format.bits;
    int32_t signed_code = (int32_t)(code << spare) >> spare;
    if (format.type == CHANNEL_SINT)
        texel->as_int[component] = signed_code;
    else if (format.type == CHANNEL_UNORM)
        texel->as_float[component] = (float)code / (float)(UINT32_MAX >> spare);
    else if (format.type == CHANNEL_SNORM)
        texel->as_float[component] = (float)signed_code / (float)(INT32_MAX >> spare);
    else if (format.type == CHANNEL_FLOAT && format.bits == 16)
        texel->as_float[component] = copysignf(
            ldexpf((float)(0x400 | (code & 0x3ff)), (int)(code >> 10 & 0x1f) - 25), signed_code);
    else
        texel->as_uint[component] = code;
}

union texel flat_texel(struct pixel_format format, struct pattern pattern)
{
    const uint8_t *pixel = pattern_pixels(&(struct image_spec){IMAGE_1D, format, 1, 1, 1}, pattern);
    union texel texel = {0};
    for (size_t channel = 0; channel < format.channels; channel++) {
        set_channel(&texel, format.blue_first && channel < 3 ? 2 - channel : channel,
                    channel_format(format, channel), channel_code_in(pixel, format, channel));
    }
    return texel;
}
