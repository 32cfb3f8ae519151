#include "shared/opencl/image.h"

static const struct {
    cl_mem_object_type type;
    const char *name; /* in kernels/interop/image.cl */
} shapes[IMAGE_SHAPE_COUNT] = {
    [IMAGE_1D] = {CL_MEM_OBJECT_IMAGE1D, "1d"},
    [IMAGE_1D_ARRAY] = {CL_MEM_OBJECT_IMAGE1D_ARRAY, "1d_array"},
    [IMAGE_2D] = {CL_MEM_OBJECT_IMAGE2D, "2d"},
    [IMAGE_2D_ARRAY] = {CL_MEM_OBJECT_IMAGE2D_ARRAY, "2d_array"},
    [IMAGE_3D] = {CL_MEM_OBJECT_IMAGE3D, "3d"},
};

cl_image_format opencl_image_format(struct pixel_format format)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    static const cl_channel_type types[CHANNEL_TYPE_COUNT][3] = {
        [CHANNEL_UINT] = {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
        [CHANNEL_SINT] = {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32},
        [CHANNEL_UNORM] = {CL_UNORM_INT8, CL_UNORM_INT16},
        [CHANNEL_SNORM] = {CL_SNORM_INT8, CL_SNORM_INT16},
        [CHANNEL_FLOAT] = {0, CL_HALF_FLOAT, CL_FLOAT},
    };
    /* OpenCL packs ten-bit channels the other way round, so programs take whole words. */
    if (is_packed(format))
        return (cl_image_format){CL_R, CL_UNSIGNED_INT32};
    if (format.depth)
        return (cl_image_format){CL_DEPTH, types[format.type][format.bits / 16]};
    return (cl_image_format){format.blue_first ? CL_BGRA : orders[format.channels],
                             types[format.type][format.bits / 16]};
}

cl_image_desc opencl_image_desc(const struct image_spec *image, struct pitches pitches)
{
    bool layered = image->shape == IMAGE_1D_ARRAY || image->shape == IMAGE_2D_ARRAY;
    return (cl_image_desc){
        .image_type = shapes[image->shape].type,
        .image_width = image->width,
        .image_height = image->height,
        .image_depth = layered ? 1 : image->slices,
        .image_array_size = layered ? image->slices : 0,
        .image_row_pitch = pitches.row,
        .image_slice_pitch = pitches.slice,
    };
}

struct opencl_box opencl_image_box(const struct image_spec *image)
{
    if (image->shape == IMAGE_1D_ARRAY)
        return (struct opencl_box){.region = {image->width, image->slices, 1}};
    return (struct opencl_box){.region = {image->width, image->height, image->slices}};
}

static bool has_format(cl_context context, const struct image_spec *image)
{
    cl_mem_object_type type = shapes[image->shape].type;
    cl_uint count = 0;
    CL_OK(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, type, 0, NULL, &count));
    if (count == 0)
        return false;
    cl_image_format *formats = case_alloc(count * sizeof *formats);
    CL_OK(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, type, count, formats, NULL));

    cl_image_format wanted = opencl_image_format(image->format);
    for (cl_uint i = 0; i < count; i++)
        if (formats[i].image_channel_order == wanted.image_channel_order &&
            formats[i].image_channel_data_type == wanted.image_channel_data_type)
            return true;
    return false;
}

static bool writes_3d(const struct opencl_session *session)
{
    return opencl_has_extension(session->device.id, "cl_khr_3d_image_writes");
}

/* No script's image is larger than every device must allow. */
struct answer opencl_query_image(const struct step *step)
{
    const struct opencl_session *session = opencl_session(step);
    const struct image_spec *image = &step->memory.image;
    if (image->format.planar)
        return (struct answer){ANSWER_ROUTES, .routes = image->linear ? BIT(BY_COPY) : 0};
    bool has_kernels = !is_packed(image->format) && !image->format.depth;
    unsigned routes =
        BIT(BY_COPY) | BIT(BY_TRANSFER) | BIT(BY_MAP) | (has_kernels ? BIT(BY_SAMPLER) : 0);
    if (image->level || image->shape == IMAGE_MULTISAMPLED)
        return (struct answer){ANSWER_ROUTES, .routes = 0};
    if (has_kernels && (image->shape != IMAGE_3D || writes_3d(session)))
        routes |= BIT(BY_KERNEL);
    return (struct answer){ANSWER_ROUTES,
                           .routes = has_format(session->context, image) ? routes : 0};
}

static cl_kernel find_kernel(struct opencl_session *session, enum image_shape shape, bool writes)
{
    if (!session->image_program)
        session->image_program = opencl_build(session->context, "interop/image.cl",
                                              writes_3d(session) ? "-DWRITES_3D" : NULL);
    cl_kernel *kernel = &session->image_kernels[shape][writes];
    if (!*kernel)
        *kernel = CL_MAKE(clCreateKernel, session->image_program,
                          case_printf("%s_%s", writes ? "write" : "read", shapes[shape].name));
    return *kernel;
}

cl_kernel opencl_image_kernel(const struct step *step, bool writes)
{
    const struct opencl_memory *memory = opencl_memory(step);
    const struct image_spec *image = &memory->spec.image;
    cl_kernel kernel = find_kernel(opencl_session(step), image->shape, writes);
    cl_uint4 size = {{image->width, image->height, image->slices, 1}};
    CL_ARGUMENT(kernel, 1, memory->object);
    CL_ARGUMENT(kernel, 2, size);
    CL_ARGUMENT(kernel, 3, image->format);
    return kernel;
}

void *opencl_map_image(const struct step *step, struct opencl_box box, cl_bool blocking,
                       cl_map_flags flags, struct pitches *pitches)
{
    const struct opencl_memory *memory = opencl_memory(step);
    struct opencl_queue *queue = opencl_queue(step);
    size_t row = 0, slice = 0;
    void *pixels = CL_MAKE(clEnqueueMapImage, queue->queue, memory->object, blocking, flags,
                           box.origin, box.region, &row, &slice, OPENCL_CHAIN(queue));
    opencl_enqueued(queue);
    *pitches = (struct pitches){row, slice};
    return pixels;
}

struct plane {
    size_t origin[3], pitch;
};

static void copy_plane(const struct step *step, cl_mem source, struct plane from, cl_mem target,
                       struct plane to, size_t rows)
{
    const size_t region[] = {packed_pitches(&opencl_memory(step)->spec.image).row, rows, 1};
    CL_ENQUEUE(opencl_queue(step), clEnqueueCopyBufferRect, source, target, from.origin, to.origin,
               region, from.pitch, 0, to.pitch, 0);
}

static struct plane plane_at(uint64_t offset, uint64_t pitch)
{
    return (struct plane){{offset % pitch, offset / pitch}, pitch};
}

void opencl_copy_planes(const struct step *step, cl_mem packed, bool writes)
{
    const struct opencl_memory *memory = opencl_memory(step);
    const struct memory_layout *layout = &memory->layout;
    const size_t rows = luma_rows(&memory->spec.image),
                 row = packed_pitches(&memory->spec.image).row;
    if (layout->pitches.row < row || layout->chroma_pitch < row)
        fail_case("was given a plane whose pitch, as Vulkan reports it, is shorter than a row");
    const struct plane planes[] = {
        plane_at(layout->bind_offset + layout->first_pixel, layout->pitches.row),
        plane_at(layout->first_chroma, layout->chroma_pitch)};
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        const struct plane staged = {{0, i * rows}, row};
        if (writes)
            copy_plane(step, packed, staged, memory->object, planes[i], rows >> i);
        else
            copy_plane(step, memory->object, planes[i], packed, staged, rows >> i);
    }
}
