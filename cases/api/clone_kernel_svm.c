#include <inttypes.h>

#include "cases/fixture/fixture.h"

#define KERNELS "api/clone.cl"
enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(cl_uint),
    ROUNDS = 200,
};

/* Two allocations that a kernel reaches only through a third. */
struct chase {
    void *root, *links[2];
    struct transform transform;
};

static void copy(const struct fixture *f, void *to, const void *from, size_t size)
{
    CL_OK(clEnqueueSVMMemcpy(f->queue, CL_TRUE, to, from, size, 0, NULL, NULL));
}

static struct pattern renew(const struct fixture *f, void *svm)
{
    struct pattern pattern = next_pattern(f);
    copy(f, svm, host_pattern(pattern, BYTES), BYTES);
    return pattern;
}

/* Runs a kernel that should write `out` from `in`. */
static void expect_run(const struct fixture *f, cl_kernel kernel, void *in, void *out,
                       struct transform transform, const char *whose)
{
    copy(f, out, host_pattern(pattern_poison(), BYTES), BYTES);
    struct pattern input = renew(f, in);
    launch(f, kernel, WORDS);
    void *result = case_alloc(BYTES);
    copy(f, result, out, BYTES);
    expect_pattern(pattern_transformed(input, transform), result, BYTES,
                   case_printf("the SVM output of %s", whose));
}

static void svm_pointers(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    cl_uint *areas[] = {make_svm(f, CL_MEM_READ_WRITE, 2 * BYTES),
                        make_svm(f, CL_MEM_READ_WRITE, 2 * BYTES)};
    for (size_t round = 0; round < ROUNDS; round++) {
        cl_uint *in = areas[round % 2], *out = areas[1 - round % 2];
        struct transform transform = next_transform(f);
        CL_OK(clSetKernelArgSVMPointer(source, 0, in + round));
        CL_OK(clSetKernelArgSVMPointer(source, 1, out + WORDS - round));
        SET_ARG(source, 2, transform);
        cl_kernel clone = MAKE(clCloneKernel, source);
        CL_OK(clSetKernelArgSVMPointer(source, 1, in));
        expect_run(f, clone, in + round, out + WORDS - round, transform, "the clone");
    }
}

static void svm_replaces_buffer(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    struct buffer *out = poisoned_buffer(f, BYTES);
    void *in = make_svm(f, CL_MEM_READ_WRITE, BYTES);
    struct transform transform = next_transform(f);
    SET_ARG(source, 0, out->mem);
    CL_OK(clSetKernelArgSVMPointer(source, 0, in));
    CL_OK(clSetKernelArgSVMPointer(source, 1, in));
    SET_ARG(source, 1, out->mem);
    SET_ARG(source, 2, transform);

    /* Nothing says outright that a buffer may replace a pointer, so the source goes first. */
    const size_t items = WORDS;
    note_call("clEnqueueNDRangeKernel");
    if (clEnqueueNDRangeKernel(f->queue, source, 1, NULL, &items, NULL, 0, NULL, NULL) ==
        CL_INVALID_KERNEL_ARGS) {
        advise("a kernel does not launch once an argument has changed between buffer and SVM");
        return;
    }
    will_hold(out, pattern_transformed(renew(f, in), transform));
    launch(f, MAKE(clCloneKernel, source), WORDS);
    expect_buffer(f, out, "the output of the clone");
}

static struct chase set_links(const struct fixture *f, cl_kernel kernel, void *in, void *out)
{
    struct chase chase = {
        make_svm(f, CL_MEM_READ_WRITE, sizeof chase.links), {in, out}, next_transform(f)};
    copy(f, chase.root, chase.links, sizeof chase.links);
    CL_OK(clSetKernelArgSVMPointer(kernel, 0, chase.root));
    SET_ARG(kernel, 1, chase.transform);
    return chase;
}

static struct chase set_chase(const struct fixture *f, cl_kernel kernel)
{
    void *in = make_svm(f, CL_MEM_READ_WRITE, BYTES), *out = make_svm(f, CL_MEM_READ_WRITE, BYTES);
    struct chase chase = set_links(f, kernel, in, out);
    CL_OK(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof chase.links, chase.links));
    return chase;
}

static void expect_chase(const struct fixture *f, cl_kernel kernel, struct chase chase,
                         const char *whose)
{
    expect_run(f, kernel, chase.links[0], chase.links[1], chase.transform, whose);
}

static void exec_info(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, KERNELS, "follow");
    struct chase chase;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % (ROUNDS / 4) == 0)
            chase = set_chase(f, kernel);
        cl_kernel source = kernel;
        kernel = MAKE(clCloneKernel, source);
        release_now(source);
        expect_chase(f, kernel, chase, case_printf("the clone at depth %d", round + 1));
    }
}

static void independent_exec_info(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "follow");
    struct chase inherited = set_chase(f, source);
    cl_kernel changed = MAKE(clCloneKernel, source);
    cl_kernel sibling = MAKE(clCloneKernel, source);
    struct chase of_changed = set_chase(f, changed);
    expect_chase(f, source, inherited, "the source, after a change to a clone,");
    struct chase of_source = set_chase(f, source);
    expect_chase(f, sibling, inherited, "the untouched clone");
    expect_chase(f, changed, of_changed, "the changed clone");
    expect_chase(f, source, of_source, "the changed source");
}

static void allow_system_svm(cl_kernel kernel, cl_bool allowed)
{
    CL_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof allowed,
                              &allowed));
}

static void exec_info_of_each_name(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "follow");
    struct chase declared = set_chase(f, source);
    allow_system_svm(source, CL_FALSE);
    expect_chase(f, MAKE(clCloneKernel, source), declared, "the clone without system SVM");

    struct chase mixed = set_links(f, source, case_alloc(BYTES), declared.links[1]);
    allow_system_svm(source, CL_TRUE);
    cl_kernel clone = MAKE(clCloneKernel, source);
    allow_system_svm(source, CL_FALSE);
    expect_chase(f, clone, mixed, "the clone with system SVM");
}

static void no_arguments(struct fixture *f)
{
    void *words = make_svm(f, CL_MEM_READ_WRITE, BYTES);
    struct transform transform = next_transform(f);
    const char *options = case_printf("-DADDRESS=%#" PRIxPTR " -DMULTIPLIER=%uu -DADDEND=%uu",
                                      (uintptr_t)words, transform.multiplier, transform.addend);
    cl_program program = OWN(opencl_build(f->context, "api/no_arguments.cl", options));
    cl_kernel source = MAKE(clCreateKernel, program, "no_arguments");
    CL_OK(clSetKernelExecInfo(source, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof words, &words));
    cl_kernel clone = MAKE(clCloneKernel, source);
    CHECK_EQ(INFO(cl_uint, clGetKernelInfo, clone, CL_KERNEL_NUM_ARGS), 0);
    expect_run(f, clone, words, words, transform, "the clone");
}

#define NAME(name) "api.clone_kernel." name
#define NEEDS "opencl_2_1 compiler svm_coarse"

static const struct single_process_case cases[] = {
    {NAME("svm_pointers"), "A clone has its source's SVM arguments, interior pointers too.",
     "CL-CLONE-02 CL-CLONE-05 CL-CLONE-06", NEEDS, svm_pointers},
    {NAME("svm_replaces_buffer"), "A clone has whichever of a buffer and a pointer was set last.",
     "CL-CLONE-01 CL-CLONE-02", NEEDS, svm_replaces_buffer},
    {NAME("exec_info"), "A clone reaches the SVM last declared on its released source.",
     "CL-CLONE-03 CL-CLONE-09", NEEDS, exec_info},
    {NAME("independent_exec_info"), "Declaring SVM leaves the source and siblings alone.",
     "CL-CLONE-03 CL-CLONE-05", NEEDS, independent_exec_info},
    {NAME("exec_info_of_each_name"), "A clone has both the declared SVM and the system switch.",
     "CL-CLONE-03", NEEDS " svm_system", exec_info_of_each_name},
    {NAME("no_arguments"), "A kernel with no arguments can be cloned, and the clone runs.",
     "CL-CLONE-04 CL-CLONE-03", NEEDS, no_arguments},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
