/*
 * What an image holds after its writes. A write divides the image into tiles, and gives each pixel
 * of its area the pattern's value for the first pixel of its tile. The kernels do the same.
 */
#pragma once

#include "shared/data/image/pixels.h"
#include "shared/data/mismatch.h"

/* Kernels receive it as two uint4. */
struct brush {
    uint32_t x, y, width, height;
    uint32_t tile[4]; /* its width, height and slices */
};

struct brush brush_of(const struct image_spec *image, struct stroke stroke);
/* Whether the write is simply the packed pixels of its pattern. */
bool is_plain(struct stroke stroke);
bool area_lies_within(struct area area, const struct image_spec *image);
/* The part of the image that the stroke writes, as an image of its own. */
struct image_spec stroke_extent(const struct image_spec *image, struct stroke stroke);

/* These give packed pixels, until the case ends. */
/* Those of the stroke's area alone. */
uint8_t *stroke_pixels(const struct image_spec *image, struct pattern pattern,
                       struct stroke stroke);
/* The image as it was `age` writes ago. What is older than the expectation remembers is zero. */
uint8_t *expected_pixels(const struct image_spec *image, const struct expectation *expectation,
                         size_t age);

/* The value of a flat stroke, as a clear takes it. */
union texel flat_texel(struct pixel_format format, struct pattern pattern);
