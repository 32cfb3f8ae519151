/* Faults from shortcuts with kernel arguments: caches, borrowed storage and arrays of one size. */
#include <string.h>

#include "layers/faults/opencl/kernels.h"
#include "layers/faults/opencl/svm.h"

enum {
    TRACKED_POINTERS = 256
};

/* What the driver remembers of a kernel besides its arguments. It is never freed. */
struct cache {
    struct record record;
    const void *last_pointer[MAX_ARGUMENTS]; /* The latest that was not null. */
    const cl_mem *variable[MAX_ARGUMENTS];   /* The caller's, of a buffer argument. */
};

static struct records caches;
static cl_icd_dispatch inner;

static struct cache *cache_of(cl_kernel handle)
{
    struct cache *cache = record_find(&caches, handle);
    return cache ? cache : record_add(&caches, handle, sizeof(*cache));
}

static const struct argument *argument_of(cl_kernel handle, cl_uint index)
{
    const struct kernel *kernel = find_kernel(handle);
    return kernel && index < MAX_ARGUMENTS ? &kernel->arguments[index] : NULL;
}

static cl_int set_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    const struct argument *former = argument_of(handle, index);
    if (!former || !pointer)
        return inner.clSetKernelArgSVMPointer(handle, index, pointer);
    if (former->kind == ARGUMENT_SVM && former->value != pointer &&
        SELECTED(cl_svm_argument_stays_in_allocation) && find_allocation(pointer) &&
        find_allocation(pointer) == find_allocation(former->value) && mark_reached())
        return CL_SUCCESS;
    if (SELECTED(cl_svm_argument_stays_null)) {
        const void **last = &cache_of(handle)->last_pointer[index];
        if (former->kind == ARGUMENT_SVM && !former->value && *last == pointer && mark_reached())
            return CL_SUCCESS;
        *last = pointer;
    }
    return inner.clSetKernelArgSVMPointer(handle, index, pointer);
}

static cl_int set_bytes(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    if (value && size && size % 3 == 0 && INJECT(cl_argument_size_of_three))
        return CL_INVALID_ARG_SIZE;
    if (SELECTED(cl_clone_rereads_variable) && argument_of(handle, index))
        cache_of(handle)->variable[index] =
            value && size == sizeof(cl_mem) && is_plain_buffer(*(const cl_mem *)value) ? value
                                                                                       : NULL;
    return inner.clSetKernelArg(handle, index, size, value);
}

/* The variable may be dead, which is the fault. */
__attribute__((no_sanitize("address"))) static cl_mem read_variable(const cl_mem *variable)
{
    return *(const volatile cl_mem *)variable;
}

static cl_kernel clone_kernel(cl_kernel handle, cl_int *error_ret)
{
    cl_kernel clone = inner.clCloneKernel(handle, error_ret);
    for (cl_uint i = 0; clone && SELECTED(cl_clone_rereads_variable) && i < MAX_ARGUMENTS; i++) {
        const struct argument *argument = argument_of(handle, i);
        const cl_mem *variable = cache_of(handle)->variable[i];
        cache_of(clone)->variable[i] = NULL;
        if (!variable || !argument || argument->size != sizeof(cl_mem) || !argument->value)
            continue;
        cl_mem now = read_variable(variable);
        if (now != *(cl_mem *)argument->value && mark_reached())
            next.clSetKernelArg(clone, i, sizeof(now), is_plain_buffer(now) ? &now : NULL);
    }
    return clone;
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                            const void *value)
{
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size / sizeof(void *) > TRACKED_POINTERS &&
        INJECT(cl_svm_long_declaration_crashes))
        crash();
    return inner.clSetKernelExecInfo(handle, name, size, value);
}

static bool has_null_svm_argument(const struct kernel *kernel)
{
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        if (kernel->arguments[i].kind == ARGUMENT_SVM && !kernel->arguments[i].value)
            return true;
    return false;
}

static bool reaches_more_than_arguments(const struct kernel *kernel)
{
    size_t others = 0;
    for (const struct argument *a = kernel->arguments; a < kernel->arguments + MAX_ARGUMENTS; a++)
        others += a->kind == ARGUMENT_BYTES &&
                  !(a->size == sizeof(cl_mem) && a->value && is_plain_buffer(*(cl_mem *)a->value));
    return kernel->declared.count > others;
}

static bool needs_private_memory(cl_kernel handle)
{
    char name[256] = "";
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, sizeof(name), name, NULL);
    char *source = program_text(program_of(handle), CL_PROGRAM_SOURCE);
    char *body = source ? strstr(source, name) : NULL;
    char *end = body ? strstr(body, "\n}") : NULL;
    if (end)
        *end = '\0';
    bool needs = body && declares_large_private_array(body);
    free(source);
    return needs;
}

static cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     EVENTS_PARAMETERS)
{
    const struct kernel *kernel = find_kernel(handle);
    if (kernel && has_null_svm_argument(kernel) && INJECT(cl_svm_null_argument_crashes))
        crash();
    if (kernel && SELECTED(cl_svm_more_pointers_than_arguments) &&
        reaches_more_than_arguments(kernel) && mark_reached())
        crash();
    if (kernel && SELECTED(cl_clone_borrows_private_memory) && kernel->is_clone &&
        !find_kernel(kernel->source) && needs_private_memory(handle) && mark_reached())
        crash();
    return inner.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local,
                                        EVENTS_ARGUMENTS(EVENTS_GIVEN));
}

void install_argument_shortcuts(cl_icd_dispatch *table)
{
    inner = *table;
    table->clSetKernelArg = set_bytes;
    table->clSetKernelArgSVMPointer = set_svm_pointer;
    table->clSetKernelExecInfo = set_exec_info;
    table->clCloneKernel = clone_kernel;
    table->clEnqueueNDRangeKernel = launch;
}
