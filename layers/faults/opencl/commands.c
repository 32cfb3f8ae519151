/* Faults in single kinds of command, such as a wait that forgets one of the driver's engines. */
#include "layers/faults/opencl/imports.h"
#include "layers/faults/opencl/kernels.h"

/* The queue on which the command runs: the side queue, if `fault` lets it overtake a wait. */
static cl_command_queue route(cl_command_queue queue, enum fault_id fault)
{
    return set_behind_wait(queue, false) && selected_fault() == fault && mark_reached()
               ? side_queue(queue)
               : queue;
}

/* Returns `call`, which enqueues on `routed`. Later commands of `queue` still follow it. */
#define RETURN_ROUTED(fault, call)                                                                 \
    cl_command_queue routed = route(queue, FAULT_ID_##fault);                                      \
    __typeof__(call) result = call;                                                                \
    follow_queue(queue, routed);                                                                   \
    return result

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_kernels,
                  launch_kernel(routed, kernel, (struct range){dimensions, offset, global, local},
                                EVENTS_GIVEN));
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_reads,
                  next.clEnqueueReadBuffer(routed, buffer, blocking, offset, size, host,
                                           EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row, size_t slice,
                         void *host, EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_reads,
                  next.clEnqueueReadImage(routed, image, blocking, origin, region, row, slice, host,
                                          EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_writes,
                  next.clEnqueueWriteBuffer(routed, buffer, blocking, offset, size, host,
                                            EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, EVENTS_PARAMETERS)
{
    if (size > pattern_size && find_import(buffer) && INJECT(cl_import_fill_short))
        size -= pattern_size;
    RETURN_ROUTED(cl_wait_misses_writes,
                  next.clEnqueueFillBuffer(routed, buffer, pattern, pattern_size, offset, size,
                                           EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_copies,
                  next.clEnqueueCopyBuffer(routed, from, to, from_offset, to_offset, size,
                                           EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static cl_int copy_image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                   const size_t *origin, const size_t *region, size_t offset,
                                   EVENTS_PARAMETERS)
{
    RETURN_ROUTED(cl_wait_misses_copies,
                  next.clEnqueueCopyImageToBuffer(routed, from, to, origin, region, offset,
                                                  EVENTS_ARGUMENTS(EVENTS_GIVEN)));
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, EVENTS_PARAMETERS, cl_int *error_ret)
{
    RETURN_ROUTED(cl_wait_misses_maps,
                  next.clEnqueueMapBuffer(routed, buffer, blocking, flags, offset, size,
                                          EVENTS_ARGUMENTS(EVENTS_GIVEN), error_ret));
}

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                              const size_t *origin, const size_t *host_origin, const size_t *region,
                              size_t row, size_t slice, size_t host_row, size_t host_slice,
                              const void *host, EVENTS_PARAMETERS)
{
    size_t top[3] = {origin ? origin[0] : 0};
    if (origin && origin[1] && find_import(buffer) && INJECT(cl_import_rectangle_misplaced))
        origin = top;
    return next.clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin, region, row,
                                         slice, host_row, host_slice, host,
                                         EVENTS_ARGUMENTS(EVENTS_GIVEN));
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *colour,
                         const size_t *origin, const size_t *region, EVENTS_PARAMETERS)
{
    static const size_t corner[3];
    if (origin && (origin[0] || origin[1]) && find_import(image) &&
        INJECT(cl_image_fill_ignores_origin))
        origin = corner;
    return next.clEnqueueFillImage(queue, image, colour, origin, region,
                                   EVENTS_ARGUMENTS(EVENTS_GIVEN));
}

void install_commands(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueCopyImageToBuffer = copy_image_to_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clEnqueueFillImage = fill_image;
}
