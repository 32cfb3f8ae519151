#include "layers/reference/opencl/image.h"

#include <stdbool.h>
#include <sys/param.h>

/* Pitches that are left to us get lavapipe's padding, as if one driver served both APIs. */
enum {
    ROW_ALIGNMENT = 64,
    HEIGHT_ALIGNMENT = 4,
};

struct shape {
    size_t rows, slices;
    bool has_rows, has_slices;
};

/* All zero for a type that cannot be imported. */
static struct shape shape_of(const cl_image_desc *desc)
{
    switch (desc->image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return (struct shape){1, 1};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return (struct shape){1, desc->image_array_size, .has_slices = true};
    case CL_MEM_OBJECT_IMAGE2D:
        return (struct shape){desc->image_height, 1, .has_rows = true};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return (struct shape){desc->image_height, desc->image_array_size, true, true};
    case CL_MEM_OBJECT_IMAGE3D:
        return (struct shape){desc->image_height, desc->image_depth, true, true};
    default:
        return (struct shape){0};
    }
}

/* PoCL does not tell a format that it lacks from one that does not exist. */
static bool is_format(const cl_image_format *format)
{
    return format && format->image_channel_order >= CL_R &&
           format->image_channel_order <= CL_ABGR &&
           format->image_channel_data_type >= CL_SNORM_INT8 &&
           format->image_channel_data_type <= CL_UNORM_INT_101010_2;
}

/* An image of one pixel makes the driver judge the format and tell its size. */
static cl_int measure_pixel(cl_context context, const cl_image_format *format, size_t *size)
{
    cl_int error;
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image = next.clCreateImage(context, CL_MEM_READ_ONLY, format, &desc, NULL, &error);
    if (error)
        return error == CL_INVALID_OPERATION ? CL_IMAGE_FORMAT_NOT_SUPPORTED : error;
    error = next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof(*size), size, NULL);
    next.clReleaseMemObject(image);
    return error;
}

static cl_int fit(const cl_image_desc *desc, size_t pixel, bool padded, size_t capacity,
                  struct image_layout *layout)
{
    struct shape shape = shape_of(desc);
    if (desc->image_width > capacity / pixel || shape.rows > capacity)
        return CL_INVALID_IMAGE_SIZE;

    size_t row = desc->image_width * pixel;
    size_t row_pitch = desc->image_row_pitch;
    if (!row_pitch)
        row_pitch = padded ? roundup(row, ROW_ALIGNMENT) : row;
    if (row_pitch < row || row_pitch % pixel)
        return CL_INVALID_IMAGE_DESCRIPTOR;

    size_t slice_pitch = shape.has_slices ? desc->image_slice_pitch : 0;
    if (slice_pitch && (slice_pitch / row_pitch < shape.rows || slice_pitch % row_pitch))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    bool pad_rows = padded && shape.has_rows && shape.has_slices;
    size_t rows = pad_rows ? roundup(shape.rows, HEIGHT_ALIGNMENT) : shape.rows;
    if ((!slice_pitch && __builtin_mul_overflow(row_pitch, rows, &slice_pitch)) ||
        shape.slices > capacity / slice_pitch)
        return CL_INVALID_IMAGE_SIZE;

    *layout = (struct image_layout){*desc, slice_pitch * shape.slices, row_pitch};
    /* PoCL steps through a 1D array by its row pitch. */
    layout->desc.image_row_pitch = shape.has_rows ? row_pitch : slice_pitch;
    layout->desc.image_slice_pitch = shape.has_slices ? slice_pitch : 0;
    return CL_SUCCESS;
}

cl_int image_lay_out(cl_context context, const cl_image_format *format, const cl_image_desc *desc,
                     size_t capacity, struct image_layout *layout)
{
    if (!is_format(format))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (!desc || !desc->image_width || !shape_of(desc).rows || !shape_of(desc).slices ||
        desc->num_mip_levels || desc->num_samples || desc->buffer)
        return CL_INVALID_IMAGE_DESCRIPTOR;

    size_t pixel;
    cl_int error = measure_pixel(context, format, &pixel);
    if (error)
        return error;
    if (!desc->image_row_pitch && fit(desc, pixel, true, capacity, layout) == CL_SUCCESS)
        return CL_SUCCESS;
    return fit(desc, pixel, false, capacity, layout);
}
