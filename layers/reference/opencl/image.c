#include "layers/reference/opencl/image.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "layers/reference/opencl/context.h"
#include "layers/reference/opencl/layer.h"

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

    *layout = (struct image_layout){*desc, row_pitch};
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

static bool is_old_pocl(cl_context context)
{
    struct device_set devices;
    char device[256] = "", driver[256] = "";
    if (context_devices(context, &devices) != CL_SUCCESS)
        return false;
    next.clGetDeviceInfo(devices.ids[0], CL_DEVICE_VERSION, sizeof(device), device, NULL);
    next.clGetDeviceInfo(devices.ids[0], CL_DRIVER_VERSION, sizeof(driver), driver, NULL);
    return strstr(device, "PoCL") && strtol(driver, NULL, 10) < 7;
}

/* PoCL 3.1 lists one-channel half floats, but its kernels read a constant from them; 7.1 is right.
 */
static bool pocl_misreads(cl_image_format format)
{
    return format.image_channel_data_type == CL_HALF_FLOAT &&
           (format.image_channel_order == CL_R || format.image_channel_order == CL_A);
}

static cl_int get_supported_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                    cl_uint capacity, cl_image_format *formats, cl_uint *count_ret)
{
    cl_uint count = 0, kept = 0;
    if ((formats && !capacity) ||
        next.clGetSupportedImageFormats(context, flags, type, 0, NULL, &count) || !count ||
        !is_old_pocl(context))
        return next.clGetSupportedImageFormats(context, flags, type, capacity, formats, count_ret);

    cl_image_format *all = calloc(count, sizeof(*all));
    cl_int error = all ? next.clGetSupportedImageFormats(context, flags, type, count, all, NULL)
                       : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; !error && i < count; i++) {
        if (pocl_misreads(all[i]))
            continue;
        if (formats && kept < capacity)
            formats[kept] = all[i];
        kept++;
    }
    if (!error && count_ret)
        *count_ret = kept;
    free(all);
    return error;
}

void install_image_hooks(cl_icd_dispatch *table)
{
    table->clGetSupportedImageFormats = get_supported_formats;
}
