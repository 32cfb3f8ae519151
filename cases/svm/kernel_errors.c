/* One wrong argument for clSetKernelArgSVMPointer and clSetKernelExecInfo. */
#include "cases/svm/region.h"

/* The record's argument: a call, given a kernel that is ready to run and a valid pointer. */
struct misuse {
    void (*call)(cl_kernel kernel, void *svm);
};

static void leaves_kernel_alone(struct fixture *f)
{
    const struct misuse *misuse = f->argument;
    struct region *region = make_region_of(f, &coarse_grain, REGION_SIZE);
    struct job job = transform_job(f, region, whole(region));
    misuse->call(job.kernel, region->bytes + PAGE);
    /* Whether a refused value unsets its argument is left open, so all are set again. */
    job = make_job(f, job.kernel, region->bytes, region->size);
    launch(f, job.kernel, WORK_ITEMS);
    transform_bytes(region->model, whole(region), job.step);
    expect_region(f, region, "after a refused call and then a launch");
}

static void argument_null_kernel(cl_kernel kernel, void *svm)
{
    (void)kernel;
    CL_FAILS_WITH(clSetKernelArgSVMPointer(NULL, 0, svm), CL_INVALID_KERNEL);
}

static void argument_index(cl_kernel kernel, void *svm)
{
    cl_uint count = INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    CL_FAILS_WITH(clSetKernelArgSVMPointer(kernel, count, svm), CL_INVALID_ARG_INDEX);
}

static void argument_huge_index(cl_kernel kernel, void *svm)
{
    CL_FAILS_WITH(clSetKernelArgSVMPointer(kernel, CL_UINT_MAX, svm), CL_INVALID_ARG_INDEX);
}

/* The specification forbids this, but does not say which code it earns. */
static void argument_not_a_pointer(cl_kernel kernel, void *svm)
{
    note_call("clSetKernelArgSVMPointer");
    cl_int code = clSetKernelArgSVMPointer(kernel, 1, svm);
    if (!code_is_among(code, CODES(CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX)))
        advise("clSetKernelArgSVMPointer returned %s for a uint2 argument",
               opencl_error_name(code));
}

static void info_null_kernel(cl_kernel kernel, void *svm)
{
    (void)kernel;
    CL_FAILS_WITH(clSetKernelExecInfo(NULL, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof svm, &svm),
                  CL_INVALID_KERNEL);
}

static void info_name(cl_kernel kernel, void *svm)
{
    CL_FAILS_WITH(clSetKernelExecInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof svm, &svm),
                  CL_INVALID_VALUE);
}

static void info_null_value(cl_kernel kernel, void *svm)
{
    CL_FAILS_WITH(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof svm, NULL),
                  CL_INVALID_VALUE);
}

static void info_partial_pointer(cl_kernel kernel, void *svm)
{
    void *pointers[] = {svm, svm};
    CL_FAILS_WITH(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointers - 1, pointers),
        CL_INVALID_VALUE);
}

static void info_short_flag(cl_kernel kernel, void *svm)
{
    (void)svm;
    CL_FAILS_WITH(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 1,
                                      &(cl_bool){CL_FALSE}),
                  CL_INVALID_VALUE);
}

static void system_flag(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform");
    for (cl_bool on = CL_FALSE; on <= CL_TRUE; on++)
        CL_FAILS_WITH(
            clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof on, &on),
            on && !has(f, "svm_system") ? CL_INVALID_OPERATION : CL_SUCCESS);
}

static void argument_unsupported(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform");
    CL_FAILS_WITH(clSetKernelArgSVMPointer(kernel, 0, NULL), CL_INVALID_OPERATION);
}

static void info_unsupported(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform");
    void *heap = case_alloc(PAGE);
    CL_FAILS_WITH(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof heap, &heap),
                  CL_INVALID_OPERATION);
}

#define MISUSE(name, why, call)                                                                    \
    {                                                                                              \
        "svm." name, why, "CL-SVM-27", "svm_coarse", leaves_kernel_alone,                          \
            .argument = &(struct misuse)                                                           \
        {                                                                                          \
            call                                                                                   \
        }                                                                                          \
    }

static const struct single_process_case cases[] = {
    MISUSE("argument.errors.null_kernel", "An argument needs a kernel.", argument_null_kernel),
    MISUSE("argument.errors.index", "The index one past the last is refused.", argument_index),
    MISUSE("argument.errors.huge_index", "An index is unsigned.", argument_huge_index),
    MISUSE("argument.errors.not_a_pointer", "Only pointer arguments take SVM.",
           argument_not_a_pointer),
    {"svm.unsupported.argument", "A device without SVM takes no SVM argument.", "CL-SVM-28",
     "no_svm", argument_unsupported},
    MISUSE("exec_info.errors.null_kernel", "Exec info needs a kernel.", info_null_kernel),
    MISUSE("exec_info.errors.name", "A name that is not exec info is refused.", info_name),
    MISUSE("exec_info.errors.null_value", "A size needs a value.", info_null_value),
    MISUSE("exec_info.errors.partial_pointer", "The set holds whole pointers.",
           info_partial_pointer),
    MISUSE("exec_info.errors.short_flag", "The system flag is a whole cl_bool.", info_short_flag),
    {"svm.unsupported.exec_info", "A device without SVM takes no set of pointers.", "CL-SVM-28",
     "no_svm", info_unsupported},
    {"svm.exec_info.system_flag", "System SVM can be turned on only where it exists.", "CL-SVM-27",
     "svm_coarse", system_flag},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
