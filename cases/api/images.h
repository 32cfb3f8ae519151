/* Images whose pixels are the words of a pattern. */
#pragma once

#include "cases/fixture/fixture.h"

#define IMAGE_KERNELS "api/images.cl"

/* Both sides are odd, so that a driver has to pad. */
enum {
    IMAGE_WIDTH = 13,
    IMAGE_HEIGHT = 5,
    IMAGE_BYTES = IMAGE_WIDTH * IMAGE_HEIGHT * sizeof(cl_uint),
};

extern const cl_image_format word_format;

cl_mem make_image_2d(const struct fixture *f, cl_mem_flags access, struct pattern pattern);
/* One work-item for each pixel of such an image. */
void launch_over_image(const struct fixture *f, cl_kernel kernel);
void expect_image(const struct fixture *f, cl_mem image, struct pattern pattern, const char *what);
