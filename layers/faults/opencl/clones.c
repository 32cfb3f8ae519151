/* Faults in what clCloneKernel copies. */
#include <string.h>

#include "layers/faults/opencl/kernels.h"
#include "layers/faults/opencl/svm.h"

enum {
    KEPT_BYTES = 16,
    MAX_NAME = 1024
};

static cl_uint argument_count(cl_kernel handle)
{
    cl_uint count = 0;
    next.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof(count), &count, NULL);
    return count < MAX_ARGUMENTS ? count : MAX_ARGUMENTS;
}

static bool is_lost(const struct kernel *source, cl_uint index, cl_uint count)
{
    const struct argument *argument = &source->arguments[index];
    bool is_local =
        argument->kind == ARGUMENT_BYTES && !argument->value && argument->size != sizeof(cl_mem);
    return argument->kind != ARGUMENT_UNSET &&
           ((index + 1 == count && INJECT(cl_clone_loses_last_argument)) ||
            (is_local && INJECT(cl_clone_loses_local_sizes)) ||
            (source->is_clone && INJECT(cl_clone_of_clone_is_blank)));
}

/* An argument cannot be unset, so a clone that loses one is a new kernel that is given the rest. */
static cl_kernel clone_beneath(const struct kernel *source, cl_int *error_ret)
{
    cl_kernel handle = record_pointer(&source->record);
    cl_uint count = argument_count(handle);
    bool loses_any = false;
    for (cl_uint i = 0; i < count; i++)
        loses_any |= is_lost(source, i, count);
    if (!loses_any)
        return next.clCloneKernel(handle, error_ret);

    char name[MAX_NAME] = "";
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, sizeof(name), name, NULL);
    cl_kernel clone = next.clCreateKernel(program_of(handle), name, error_ret);
    for (cl_uint i = 0; clone && i < count; i++)
        if (source->arguments[i].kind != ARGUMENT_UNSET && !is_lost(source, i, count))
            pass_argument(clone, i, source->arguments[i]);
    return clone;
}

static void set_to_zero(cl_kernel clone, cl_uint index)
{
    const cl_ulong zero = 0;
    if (next.clSetKernelArg(clone, index, sizeof(cl_ulong), &zero) == CL_SUCCESS ||
        next.clSetKernelArg(clone, index, sizeof(cl_uint), &zero) == CL_SUCCESS)
        mark_reached();
}

static void spoil_argument(cl_kernel clone, cl_uint index, struct argument argument)
{
    if (argument.kind == ARGUMENT_UNSET && SELECTED(cl_clone_fills_unset_arguments)) {
        set_to_zero(clone, index);
        return;
    }
    if (argument.kind == ARGUMENT_SVM && is_inside_allocation(argument.value) &&
        INJECT(cl_clone_loses_svm_offset))
        argument.value = find_allocation(argument.value)->start;
    else if (argument.value && argument.size > KEPT_BYTES && INJECT(cl_clone_truncates_arguments))
        memset((char *)argument.value + KEPT_BYTES, 0, argument.size - KEPT_BYTES);
    else if (!(argument.is_outdated && INJECT(cl_clone_stale_arguments)))
        return;
    pass_argument(clone, index, argument);
}

static cl_kernel clone_kernel(cl_kernel handle, cl_int *error_ret)
{
    struct kernel *source = find_kernel(handle);
    if (!source)
        return INJECT(cl_clone_code) ? created(NULL, CL_INVALID_VALUE, error_ret)
                                     : next.clCloneKernel(handle, error_ret);
    cl_kernel copy = clone_beneath(source, error_ret);
    if (!copy)
        return NULL;
    struct kernel *clone = remember_kernel(copy, source->origin);
    clone->is_clone = true;
    clone->source = handle;
    source->latest_clone = copy;
    clone->declared = source->declared;
    clone->forgotten = SELECTED(cl_clone_loses_exec_info) ? source->declared : source->forgotten;
    for (cl_uint i = 0, count = argument_count(handle); i < count; i++) {
        remember_argument(clone, i, source->arguments[i]);
        spoil_argument(copy, i, clone->arguments[i]);
    }
    for (unsigned i = 1; i < source->record.references && INJECT(cl_clone_copies_count); i++)
        next.clRetainKernel(copy);
    return copy;
}

void install_clones(cl_icd_dispatch *table)
{
    table->clCloneKernel = clone_kernel;
}
