/* Where the pixels of an imported image lie. */
#pragma once

#include "layers/loader/opencl_layer.h"

struct image_layout {
    cl_image_desc desc; /* for the driver, with its pitches filled in */
    size_t row_pitch;   /* for the application */
};

/* Checks the format and the description, and lays the image out within `capacity` bytes. */
cl_int image_lay_out(cl_context context, const cl_image_format *format, const cl_image_desc *desc,
                     size_t capacity, struct image_layout *layout);
