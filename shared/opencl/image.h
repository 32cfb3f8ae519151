/* Images in OpenCL's terms, and the kernels that write and read them. */
#pragma once

#include "shared/opencl/objects.h"

/* The arguments of commands that cover a whole image. */
struct opencl_box {
    size_t origin[3], region[3];
};

cl_image_format opencl_image_format(struct pixel_format format);
cl_image_desc opencl_image_desc(const struct image_spec *image, struct pitches pitches);
struct opencl_box opencl_image_box(const struct image_spec *image);

/* Answers the routes that the device has for the step's image, or 0 if it lacks the image. */
struct answer opencl_query_image(const struct step *step);

/* The kernel for the step's image. The caller sets the arguments from IMAGE_ARGUMENTS on. */
cl_kernel opencl_image_kernel(const struct step *step, bool writes);
enum {
    IMAGE_ARGUMENTS = 4
};

/* Enqueues a mapping of the step's image. `pitches` receives those of the mapping. */
void *opencl_map_image(const struct step *step, struct opencl_box box, cl_bool blocking,
                       cl_map_flags flags, struct pitches *pitches);

/* A planar image is imported as a buffer. This copies between it and its packed pixels. */
void opencl_copy_planes(const struct step *step, cl_mem packed, bool writes);
