#include "layers/reference/opencl/access.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "layers/reference/opencl/imported.h"
#include "layers/reference/opencl/layer.h"

/* An imported object that is a kernel's argument. Drivers do not say when a kernel dies, so its
 * bindings go with the object, or when a new kernel gets the same handle. */
struct binding {
    LIST_ENTRY(binding) link;
    cl_kernel kernel;
    cl_uint index;
    cl_mem object;
};

#define EVERY_INDEX CL_UINT_MAX

static LIST_HEAD(, binding) bindings;
static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_binding(cl_kernel kernel, cl_uint index, cl_mem object)
{
    struct binding *binding = malloc(sizeof(*binding));
    if (binding) {
        *binding = (struct binding){.kernel = kernel, .index = index, .object = object};
        LIST_INSERT_HEAD(&bindings, binding, link);
    }
}

/* Removes the bindings of an argument, and those of an object. Either handle may be NULL. */
static void unbind(cl_kernel kernel, cl_uint index, cl_mem object)
{
    pthread_mutex_lock(&bindings_lock);
    for (struct binding *binding = LIST_FIRST(&bindings), *after; binding; binding = after) {
        after = LIST_NEXT(binding, link);
        if (binding->object == object ||
            (binding->kernel == kernel && (index == EVERY_INDEX || index == binding->index))) {
            LIST_REMOVE(binding, link);
            free(binding);
        }
    }
    pthread_mutex_unlock(&bindings_lock);
}

void access_forget(cl_mem object)
{
    unbind(NULL, 0, object);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error_ret)
{
    cl_kernel kernel = next.clCreateKernel(program, name, error_ret);
    unbind(kernel, EVERY_INDEX, NULL);
    return kernel;
}

static cl_int create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels,
                             cl_uint *count_ret)
{
    cl_uint count = 0;
    count_ret = count_ret ? count_ret : &count;
    cl_int error = next.clCreateKernelsInProgram(program, capacity, kernels, count_ret);
    for (cl_uint i = 0; !error && kernels && i < *count_ret; i++)
        unbind(kernels[i], EVERY_INDEX, NULL);
    return error;
}

static cl_kernel clone_kernel(cl_kernel source, cl_int *error_ret)
{
    cl_kernel clone = next.clCloneKernel(source, error_ret);
    if (!clone)
        return NULL;
    unbind(clone, EVERY_INDEX, NULL);
    struct binding *binding;
    pthread_mutex_lock(&bindings_lock);
    LIST_FOREACH (binding, &bindings, link) {
        if (binding->kernel == source)
            add_binding(clone, binding->index, binding->object);
    }
    pthread_mutex_unlock(&bindings_lock);
    return clone;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int error = next.clSetKernelArg(kernel, index, size, value);
    if (error)
        return error;
    unbind(kernel, index, NULL);

    cl_mem object = NULL;
    if (value && size == sizeof(object))
        memcpy(&object, value, size);
    if (is_imported(object)) {
        pthread_mutex_lock(&bindings_lock);
        add_binding(kernel, index, object);
        pthread_mutex_unlock(&bindings_lock);
    }
    return CL_SUCCESS;
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int error = next.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (!error)
        unbind(kernel, index, NULL);
    return error;
}

/* These two pass on the driver's answer. A command that it refused has touched nothing. */
static cl_int ran(cl_int error, const char *function, cl_kernel kernel)
{
    struct binding *binding;
    pthread_mutex_lock(&bindings_lock);
    LIST_FOREACH (binding, &bindings, link) {
        if (!error && binding->kernel == kernel)
            imported_check_access(binding->object, function);
    }
    pthread_mutex_unlock(&bindings_lock);
    return error;
}

static cl_int touched(cl_int error, const char *function, cl_mem first, cl_mem second)
{
    if (!error) {
        imported_check_access(first, function);
        imported_check_access(second, function);
    }
    return error;
}

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENTS wait_count, wait_list, event
#define RECT_PARAMETERS                                                                            \
    const size_t *origin, const size_t *other_origin, const size_t *region, size_t row_pitch,      \
        size_t slice_pitch, size_t other_row_pitch, size_t other_slice_pitch
#define RECT                                                                                       \
    origin, other_origin, region, row_pitch, slice_pitch, other_row_pitch, other_slice_pitch

/* Calls the driver's `function`, which touches `first` and `second`. */
#define TOUCH(first, second, function, ...)                                                        \
    touched(next.function(queue, __VA_ARGS__, EVENTS), #function, first, second)

static cl_int run_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, const size_t *local,
                        EVENT_PARAMETERS)
{
    return ran(
        next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, EVENTS),
        "clEnqueueNDRangeKernel", kernel);
}

static cl_int run_task(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    return ran(next.clEnqueueTask(queue, kernel, EVENTS), "clEnqueueTask", kernel);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *data, EVENT_PARAMETERS)
{
    return TOUCH(buffer, NULL, clEnqueueReadBuffer, buffer, blocking, offset, size, data);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *data, EVENT_PARAMETERS)
{
    return TOUCH(buffer, NULL, clEnqueueWriteBuffer, buffer, blocking, offset, size, data);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    return TOUCH(buffer, NULL, clEnqueueFillBuffer, buffer, pattern, pattern_size, offset, size);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    return TOUCH(from, to, clEnqueueCopyBuffer, from, to, from_offset, to_offset, size);
}

static cl_int read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                        void *data, EVENT_PARAMETERS)
{
    return TOUCH(buffer, NULL, clEnqueueReadBufferRect, buffer, blocking, RECT, data);
}

static cl_int write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                         const void *data, EVENT_PARAMETERS)
{
    return TOUCH(buffer, NULL, clEnqueueWriteBufferRect, buffer, blocking, RECT, data);
}

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, RECT_PARAMETERS,
                        EVENT_PARAMETERS)
{
    return TOUCH(from, to, clEnqueueCopyBufferRect, from, to, RECT);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row_pitch,
                         size_t slice_pitch, void *data, EVENT_PARAMETERS)
{
    return TOUCH(image, NULL, clEnqueueReadImage, image, blocking, origin, region, row_pitch,
                 slice_pitch, data);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, const void *data, EVENT_PARAMETERS)
{
    return TOUCH(image, NULL, clEnqueueWriteImage, image, blocking, origin, region, row_pitch,
                 slice_pitch, data);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *color,
                         const size_t origin[3], const size_t region[3], EVENT_PARAMETERS)
{
    return TOUCH(image, NULL, clEnqueueFillImage, image, color, origin, region);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, EVENT_PARAMETERS)
{
    return TOUCH(from, to, clEnqueueCopyImage, from, to, from_origin, to_origin, region);
}

static cl_int copy_image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                   const size_t *origin, const size_t *region, size_t offset,
                                   EVENT_PARAMETERS)
{
    return TOUCH(from, to, clEnqueueCopyImageToBuffer, from, to, origin, region, offset);
}

static cl_int copy_buffer_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                   const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    return TOUCH(from, to, clEnqueueCopyBufferToImage, from, to, offset, origin, region);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, EVENT_PARAMETERS, cl_int *error_ret)
{
    void *mapping =
        next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, EVENTS, error_ret);
    if (mapping)
        imported_check_access(buffer, "clEnqueueMapBuffer");
    return mapping;
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row_pitch,
                       size_t *slice_pitch, EVENT_PARAMETERS, cl_int *error_ret)
{
    void *mapping = next.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch,
                                           slice_pitch, EVENTS, error_ret);
    if (mapping)
        imported_check_access(image, "clEnqueueMapImage");
    return mapping;
}

static cl_int unmap(cl_command_queue queue, cl_mem object, void *mapping, EVENT_PARAMETERS)
{
    return TOUCH(object, NULL, clEnqueueUnmapMemObject, object, mapping);
}

void install_access_hooks(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clEnqueueNDRangeKernel = run_range;
    table->clEnqueueTask = run_task;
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
}
