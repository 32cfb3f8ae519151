/* Compares an image with a pattern, and says what kind of wrong it is. */
#pragma once

#include "shared/data/image/picture.h"
#include "shared/data/image/pixels.h"
#include "shared/data/mismatch.h"

/* Of the packed `pixels`. `pitches` are the exporter's. */
struct mismatch find_image_mismatch(const struct image_spec *image, struct pitches pitches,
                                    const struct expectation *expectation, const uint8_t *pixels);

/* Draws the first slice that differs, if any, reduced so that no wrong pixel is lost. */
void draw_image_mismatch(const struct image_spec *image, const struct expectation *expectation,
                         const uint8_t *pixels, struct picture *picture);
