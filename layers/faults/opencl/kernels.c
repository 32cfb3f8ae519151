/* Faults in creating kernels, setting their arguments and launching them. */
#include "layers/faults/opencl/kernels.h"

#include <string.h>

#include "layers/faults/opencl/imports.h"
#include "layers/faults/opencl/svm.h"

static struct records kernels;

static void forget_argument(const struct argument *argument)
{
    if (argument->kind == ARGUMENT_BYTES)
        free(argument->value);
}

static void destroy_kernel(struct kernel *kernel)
{
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        forget_argument(&kernel->arguments[i]);
    free(kernel);
}

COUNT_REFERENCES(Kernel, cl_kernel, &kernels, destroy_kernel)

struct kernel *find_kernel(cl_kernel handle)
{
    return record_find(&kernels, handle);
}

cl_program program_of(cl_kernel handle)
{
    cl_program program = NULL;
    next.clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof(program), &program, NULL);
    return program;
}

struct kernel *remember_kernel(cl_kernel handle, enum origin origin)
{
    struct kernel *kernel = record_add(&kernels, handle, sizeof(*kernel));
    kernel->origin = origin;
    return kernel;
}

/* Another of the semicolon-separated `names` that begins like `wanted` does, or else `wanted`. */
static const char *similar_name(char *names, const char *wanted)
{
    for (const char *name; (name = strsep(&names, ";"));)
        if (strcmp(name, wanted) != 0 && strncmp(name, wanted, strlen(wanted)) == 0 &&
            mark_reached())
            return name;
    return wanted;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error_ret)
{
    char *names =
        name && origin_of(program) == ORIGIN_BINARY && SELECTED(cl_binary_confuses_kernels)
            ? program_text(program, CL_PROGRAM_KERNEL_NAMES)
            : NULL;
    cl_kernel handle = next.clCreateKernel(program, similar_name(names, name), error_ret);
    free(names);
    if (handle)
        remember_kernel(handle, origin_of(program));
    return handle;
}

static cl_int create_kernels(cl_program program, cl_uint capacity, cl_kernel *handles,
                             cl_uint *count_ret)
{
    cl_uint count = 0;
    cl_int status = next.clCreateKernelsInProgram(program, capacity, handles, &count);
    for (cl_uint i = 0; status == CL_SUCCESS && handles && i < count; i++)
        remember_kernel(handles[i], origin_of(program));
    if (status == CL_SUCCESS && count_ret)
        *count_ret = count;
    return status;
}

void remember_argument(struct kernel *kernel, cl_uint index, struct argument argument)
{
    if (index >= MAX_ARGUMENTS)
        return;
    struct argument *known = &kernel->arguments[index];
    if (known->kind != ARGUMENT_UNSET && SELECTED(cl_clone_stale_arguments)) {
        known->is_outdated = true;
        return;
    }
    forget_argument(known);
    *known = argument;
    if (argument.kind == ARGUMENT_BYTES && argument.value)
        known->value = memcpy(allocated(malloc(argument.size)), argument.value, argument.size);
}

cl_int pass_argument(cl_kernel handle, cl_uint index, struct argument argument)
{
    return argument.kind == ARGUMENT_SVM
               ? next.clSetKernelArgSVMPointer(handle, index, argument.value)
               : next.clSetKernelArg(handle, index, argument.size, argument.value);
}

static cl_int set_argument(cl_kernel handle, cl_uint index, struct argument argument)
{
    cl_int status = pass_argument(handle, index, argument);
    struct kernel *kernel = find_kernel(handle);
    if (status != CL_SUCCESS || !kernel)
        return status;
    remember_argument(kernel, index, argument);
    if (find_kernel(kernel->latest_clone) && INJECT(cl_clone_follows_source))
        pass_argument(kernel->latest_clone, index, argument);
    if (find_kernel(kernel->source) && INJECT(cl_clone_changes_source))
        pass_argument(kernel->source, index, argument);
    return CL_SUCCESS;
}

static cl_int set_bytes(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    return set_argument(handle, index, (struct argument){ARGUMENT_BYTES, size, (void *)value});
}

static cl_int set_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    if (is_inside_allocation(pointer) && INJECT(cl_svm_argument_loses_offset))
        pointer = find_allocation(pointer)->start;
    cl_int status =
        set_argument(handle, index, (struct argument){ARGUMENT_SVM, 0, (void *)pointer});
    return MISCODE(cl_svm_argument_code, status, CL_INVALID_ARG_INDEX, CL_INVALID_VALUE);
}

static bool reaches(const struct pointers *pointers, const void *pointer)
{
    for (size_t i = 0; i < pointers->count; i++)
        if (find_allocation(pointers->list[i]) == find_allocation(pointer))
            return true;
    return false;
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                            const void *value)
{
    cl_int status = next.clSetKernelExecInfo(handle, name, size, value);
    struct kernel *kernel = find_kernel(handle);
    if (status != CL_SUCCESS || !kernel || name != CL_KERNEL_EXEC_INFO_SVM_PTRS)
        return status;
    bool keeps_old_set = kernel->declared.count && SELECTED(cl_svm_exec_info_not_replaced);
    if (!keeps_old_set)
        kernel->declared.count = 0;
    kernel->forgotten.count = 0;
    void *const *given = value;
    for (size_t i = 0; i < size / sizeof(*given) && i < MAX_DECLARED; i++) {
        bool ignored = keeps_old_set || (i > 0 && SELECTED(cl_svm_exec_info_first_only));
        struct pointers *set = ignored ? &kernel->forgotten : &kernel->declared;
        if (!reaches(&kernel->declared, given[i]) && !reaches(set, given[i]))
            set->list[set->count++] = given[i];
    }
    return CL_SUCCESS;
}

static struct pointers svm_arguments(const struct kernel *kernel)
{
    struct pointers pointers = {0};
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        if (kernel->arguments[i].kind == ARGUMENT_SVM)
            pointers.list[pointers.count++] = kernel->arguments[i].value;
    return pointers;
}

static bool has_imported_argument(const struct kernel *kernel)
{
    for (const struct argument *a = kernel->arguments; a < kernel->arguments + MAX_ARGUMENTS; a++)
        if (a->size == sizeof(cl_mem) && a->value && find_import(*(cl_mem *)a->value))
            return true;
    return false;
}

static bool is_skipped(struct kernel *kernel)
{
    return (SELECTED(cl_kernel_skipped_on_import) && has_imported_argument(kernel) &&
            mark_reached()) ||
           (svm_arguments(kernel).count && kernel->launches++ > 0 &&
            INJECT(cl_kernel_skipped_on_svm)) ||
           (kernel->origin == ORIGIN_BINARY && INJECT(cl_kernel_skipped_from_binary)) ||
           (kernel->origin == ORIGIN_LINK && INJECT(cl_kernel_skipped_from_link)) ||
           (kernel->is_clone && !find_kernel(kernel->source) && INJECT(cl_clone_dies_with_source));
}

static cl_int launch_beneath(cl_command_queue queue, cl_kernel handle, struct range range,
                             struct events events)
{
    return next.clEnqueueNDRangeKernel(queue, handle, range.dimensions, range.offset, range.global,
                                       range.local, EVENTS_ARGUMENTS(events));
}

/* A CPU reaches all memory, declared or not, so what is forgotten is blanked during the launch. */
static cl_int launch_without_forgotten(cl_command_queue queue, const struct kernel *kernel,
                                       struct range range, struct events events)
{
    struct pointers direct = svm_arguments(kernel);
    void *saved[MAX_DECLARED] = {0};
    for (size_t i = 0; i < kernel->forgotten.count; i++)
        if (!reaches(&direct, kernel->forgotten.list[i]))
            saved[i] = blank_allocation(queue, kernel->forgotten.list[i]);
    cl_int status = launch_beneath(queue, record_pointer(&kernel->record), range, events);
    for (size_t i = 0; i < kernel->forgotten.count; i++)
        if (saved[i] && mark_reached())
            restore_allocation(queue, kernel->forgotten.list[i], saved[i]);
    return status;
}

cl_int launch_kernel(cl_command_queue queue, cl_kernel handle, struct range range,
                     struct events events)
{
    struct kernel *kernel = find_kernel(handle);
    if (!kernel || !range.global)
        return launch_beneath(queue, handle, range, events);
    if (is_skipped(kernel))
        return stand_in(queue, CL_COMMAND_NDRANGE_KERNEL, events);
    size_t step = range.local ? range.local[0] : 1;
    size_t fewer = range.global[0] - step;
    if (range.dimensions == 1 && range.global[0] > step && INJECT(cl_kernel_loses_last_item))
        range.global = &fewer;
    if (kernel->origin == ORIGIN_PARENT_SOURCE && INJECT(cl_devq_host_overtakes)) {
        cl_command_queue side = side_queue(queue);
        follow_queue(side, queue);
        cl_int status = launch_beneath(side, handle, range, events);
        next.clFlush(side);
        return status;
    }
    return launch_without_forgotten(queue, kernel, range, events);
}

void install_kernels(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clRetainKernel = retain_Kernel;
    table->clReleaseKernel = release_Kernel;
    table->clSetKernelArg = set_bytes;
    table->clSetKernelArgSVMPointer = set_svm_pointer;
    table->clSetKernelExecInfo = set_exec_info;
}
