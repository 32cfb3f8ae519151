/* Kernels, and the shared objects among their arguments. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "layers/check/opencl/memory.h"

/* An imported object that is a kernel's argument. Drivers do not say when a kernel dies, so its
 * bindings go with the object, or when a new kernel gets the same handle. */
struct binding {
    LIST_ENTRY(binding) link;
    cl_kernel kernel;
    cl_uint index;
    cl_mem object;
    bool reads;
};

#define EVERY_INDEX CL_UINT_MAX

static LIST_HEAD(, binding) bindings;
static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

/* A driver may keep this only for programs built with -cl-kernel-arg-info. */
static bool only_reads(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_type_qualifier type = 0;
    cl_kernel_arg_access_qualifier access = 0;
    if (next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof type, &type,
                                NULL))
        return false;
    next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                            NULL);
    return type & CL_KERNEL_ARG_TYPE_CONST || access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

static void add_binding(cl_kernel kernel, cl_uint index, cl_mem object, bool reads)
{
    struct binding *binding = handoff_allocate(NULL, sizeof(*binding));
    *binding = (struct binding){.kernel = kernel, .index = index, .object = object, .reads = reads};
    LIST_INSERT_HEAD(&bindings, binding, link);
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

void kernels_forget(cl_mem handle)
{
    unbind(NULL, 0, handle);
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
            add_binding(clone, binding->index, binding->object, binding->reads);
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
    if (is_shared(object)) {
        bool reads = only_reads(kernel, index);
        pthread_mutex_lock(&bindings_lock);
        add_binding(kernel, index, object, reads);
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

static void use_arguments(struct command *command, cl_kernel kernel)
{
    struct binding *binding;
    pthread_mutex_lock(&bindings_lock);
    LIST_FOREACH (binding, &bindings, link)
        if (binding->kernel == kernel)
            command_use(command, binding->object, WHOLE_OBJECT,
                        binding->reads || is_read_only(binding->object));
    pthread_mutex_unlock(&bindings_lock);
}

static cl_int run_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, const size_t *local,
                        EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueNDRangeKernel, false);
    use_arguments(&command, kernel);
    return ENQUEUE(&command, clEnqueueNDRangeKernel, kernel, dimensions, offset, global, local,
                   EVENTS);
}

static cl_int run_task(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueTask, false);
    use_arguments(&command, kernel);
    return ENQUEUE(&command, clEnqueueTask, kernel, EVENTS);
}

static cl_int run_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                         void *arguments, size_t size, cl_uint count, const cl_mem *objects,
                         const void **places, EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueNativeKernel, false);
    for (cl_uint i = 0; objects && i < count; i++)
        command_use(&command, objects[i], WHOLE_OBJECT, is_read_only(objects[i]));
    return ENQUEUE(&command, clEnqueueNativeKernel, function, arguments, size, count, objects,
                   places, EVENTS);
}

void install_kernel_hooks(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clEnqueueNDRangeKernel = run_range;
    table->clEnqueueTask = run_task;
    table->clEnqueueNativeKernel = run_native;
}
