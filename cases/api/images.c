#include "cases/api/images.h"

const cl_image_format word_format = {CL_RGBA, CL_UNSIGNED_INT8};
static const size_t origin[3], whole_image[3] = {IMAGE_WIDTH, IMAGE_HEIGHT, 1};

cl_mem make_image_2d(const struct fixture *f, cl_mem_flags access, struct pattern pattern)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, IMAGE_WIDTH, IMAGE_HEIGHT};
    return MAKE(clCreateImage, f->context, access | CL_MEM_COPY_HOST_PTR, &word_format, &shape,
                host_pattern(pattern, IMAGE_BYTES));
}

void launch_over_image(const struct fixture *f, cl_kernel kernel)
{
    CL_OK(clEnqueueNDRangeKernel(f->queue, kernel, 2, NULL, whole_image, NULL, 0, NULL, NULL));
}

void expect_image(const struct fixture *f, cl_mem image, struct pattern pattern, const char *what)
{
    void *pixels = host_pattern(pattern_poison(), IMAGE_BYTES);
    CL_OK(clEnqueueReadImage(f->queue, image, CL_TRUE, origin, whole_image, 0, 0, pixels, 0, NULL,
                             NULL));
    expect_pattern(pattern, pixels, IMAGE_BYTES, what);
}
