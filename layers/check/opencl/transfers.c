/* Reads, writes, copies and maps. Those of SVM touch nothing shared, but their events order. */
#include "layers/check/opencl/memory.h"

/* Of an image or a rectangle, the whole object counts as used. */
struct use {
    cl_mem object;
    size_t offset, size;
};

#define NONE ((struct use){0})
#define ALL(object) ((struct use){object, WHOLE_OBJECT})
#define PART(object, offset) ((struct use){object, offset, size})

static void add_uses(struct command *command, struct use read, struct use written)
{
    command_use(command, read.object, read.offset, read.size, true);
    command_use(command, written.object, written.offset, written.size, false);
}

#define TRANSFER(blocks, read, written, function, ...)                                             \
    ({                                                                                             \
        struct command command = COMMAND(function, blocks);                                        \
        add_uses(&command, read, written);                                                         \
        ENQUEUE(&command, function, __VA_ARGS__, EVENTS);                                          \
    })

#define RECT_PARAMETERS                                                                            \
    const size_t *origin, const size_t *other_origin, const size_t *region, size_t row_pitch,      \
        size_t slice_pitch, size_t other_row_pitch, size_t other_slice_pitch
#define RECT                                                                                       \
    origin, other_origin, region, row_pitch, slice_pitch, other_row_pitch, other_slice_pitch

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, PART(buffer, offset), NONE, clEnqueueReadBuffer, buffer, blocking,
                    offset, size, data);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, NONE, PART(buffer, offset), clEnqueueWriteBuffer, buffer, blocking,
                    offset, size, data);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, PART(buffer, offset), clEnqueueFillBuffer, buffer, pattern,
                    pattern_size, offset, size);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    return TRANSFER(false, PART(from, from_offset), PART(to, to_offset), clEnqueueCopyBuffer, from,
                    to, from_offset, to_offset, size);
}

static cl_int read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                        void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, ALL(buffer), NONE, clEnqueueReadBufferRect, buffer, blocking, RECT,
                    data);
}

static cl_int write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                         const void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, NONE, ALL(buffer), clEnqueueWriteBufferRect, buffer, blocking, RECT,
                    data);
}

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, RECT_PARAMETERS,
                        EVENT_PARAMETERS)
{
    return TRANSFER(false, ALL(from), ALL(to), clEnqueueCopyBufferRect, from, to, RECT);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row_pitch,
                         size_t slice_pitch, void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, ALL(image), NONE, clEnqueueReadImage, image, blocking, origin, region,
                    row_pitch, slice_pitch, data);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, const void *data, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, NONE, ALL(image), clEnqueueWriteImage, image, blocking, origin,
                    region, row_pitch, slice_pitch, data);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *color,
                         const size_t origin[3], const size_t region[3], EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, ALL(image), clEnqueueFillImage, image, color, origin, region);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, EVENT_PARAMETERS)
{
    return TRANSFER(false, ALL(from), ALL(to), clEnqueueCopyImage, from, to, from_origin, to_origin,
                    region);
}

static cl_int copy_image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                   const size_t *origin, const size_t *region, size_t offset,
                                   EVENT_PARAMETERS)
{
    return TRANSFER(false, ALL(from), ALL(to), clEnqueueCopyImageToBuffer, from, to, origin, region,
                    offset);
}

static cl_int copy_buffer_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                   const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    return TRANSFER(false, ALL(from), ALL(to), clEnqueueCopyBufferToImage, from, to, offset, origin,
                    region);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, EVENT_PARAMETERS, cl_int *error_ret)
{
    struct command command = COMMAND(clEnqueueMapBuffer, blocking);
    command_use(&command, buffer, offset, size, flags == CL_MAP_READ);
    command_start(&command);
    void *mapping =
        next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, EVENTS, error_ret);
    command_finish(&command, mapping ? CL_SUCCESS : CL_MAP_FAILURE);
    return mapping;
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row_pitch,
                       size_t *slice_pitch, EVENT_PARAMETERS, cl_int *error_ret)
{
    struct command command = COMMAND(clEnqueueMapImage, blocking);
    command_use(&command, image, WHOLE_OBJECT, flags == CL_MAP_READ);
    command_start(&command);
    void *mapping = next.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch,
                                           slice_pitch, EVENTS, error_ret);
    command_finish(&command, mapping ? CL_SUCCESS : CL_MAP_FAILURE);
    return mapping;
}

static cl_int unmap(cl_command_queue queue, cl_mem object, void *mapping, EVENT_PARAMETERS)
{
    return TRANSFER(false, ALL(object), NONE, clEnqueueUnmapMemObject, object, mapping);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, NONE, clEnqueueMigrateMemObjects, count, objects, flags);
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                       size_t size, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, NONE, NONE, clEnqueueSVMMemcpy, blocking, to, from, size);
}

static cl_int fill_svm(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                       size_t size, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, NONE, clEnqueueSVMMemFill, to, pattern, pattern_size, size);
}

static cl_int map_svm(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                      size_t size, EVENT_PARAMETERS)
{
    return TRANSFER(blocking, NONE, NONE, clEnqueueSVMMap, blocking, flags, pointer, size);
}

static cl_int unmap_svm(cl_command_queue queue, void *pointer, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, NONE, clEnqueueSVMUnmap, pointer);
}

static cl_int migrate_svm(cl_command_queue queue, cl_uint count, const void **pointers,
                          const size_t *sizes, cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, NONE, clEnqueueSVMMigrateMem, count, pointers, sizes, flags);
}

static cl_int free_svm(cl_command_queue queue, cl_uint count, void **pointers,
                       void(CL_CALLBACK *callback)(cl_command_queue, cl_uint, void **, void *),
                       void *data, EVENT_PARAMETERS)
{
    return TRANSFER(false, NONE, NONE, clEnqueueSVMFree, count, pointers, callback, data);
}

void install_transfer_hooks(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueReadBufferRect = read_rect;
    table->clEnqueueWriteBufferRect = write_rect;
    table->clEnqueueCopyBufferRect = copy_rect;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueCopyImageToBuffer = copy_image_to_buffer;
    table->clEnqueueCopyBufferToImage = copy_buffer_to_image;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueMigrateMemObjects = migrate;
    table->clEnqueueSVMMemcpy = copy_svm;
    table->clEnqueueSVMMemFill = fill_svm;
    table->clEnqueueSVMMap = map_svm;
    table->clEnqueueSVMUnmap = unmap_svm;
    table->clEnqueueSVMMigrateMem = migrate_svm;
    table->clEnqueueSVMFree = free_svm;
}
