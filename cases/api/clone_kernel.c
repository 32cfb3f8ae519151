#include "cases/api/images.h"

#define KERNELS "api/clone.cl"
enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(cl_uint),
    ROUNDS = 256,
};

/* The arguments of the kernel `apply`. */
struct job {
    struct buffer *in, *out;
    struct transform transform;
};

static cl_kernel clone_of(cl_kernel source)
{
    cl_kernel clone = MAKE(clCloneKernel, source);
    CHECK(clone != source);
    return clone;
}

static struct job set_job(const struct fixture *f, cl_kernel kernel)
{
    struct job job = {patterned_buffer(f, BYTES), poisoned_buffer(f, BYTES), next_transform(f)};
    SET_ARG(kernel, 0, job.in->mem);
    SET_ARG(kernel, 1, job.out->mem);
    SET_ARG(kernel, 2, job.transform);
    return job;
}

/* The input is renewed first, so that the output of an earlier run cannot pass for this one. */
static void expect_job(const struct fixture *f, cl_kernel kernel, struct job job, const char *whose)
{
    enqueue_transform(f, job.in, NULL);
    launch(f, kernel, WORDS);
    will_hold(job.out, pattern_transformed(job.in->expected.current, job.transform));
    expect_buffer(f, job.out, case_printf("the output of %s", whose));
}

static void buffers(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    for (int round = 0; round < ROUNDS; round++) {
        struct job job = set_job(f, source);
        expect_job(f, clone_of(source), job, case_printf("clone %d", round));
    }
}

static void values(struct fixture *f)
{
    static const size_t sizes[] = {64, 52, 8, 4, 4, 2, 1, 1};
    enum {
        ECHOED_BYTES = 136
    };
    cl_kernel source = make_kernel(f, KERNELS, "echo");
    struct buffer *out = poisoned_buffer(f, ECHOED_BYTES);
    SET_ARG(source, 0, out->mem);
    for (int round = 0; round < ROUNDS; round++) {
        will_hold(out, next_pattern(f));
        char *bytes = host_pattern(out->expected.current, ECHOED_BYTES);
        for (size_t i = 0, at = 0; i < COUNT_OF(sizes); at += sizes[i++])
            CL_OK(clSetKernelArg(source, i + 1, sizes[i], bytes + at));
        memset(bytes, 0, ECHOED_BYTES);
        launch(f, clone_of(source), 1);
        expect_buffer(f, out, "the clone's echo of its arguments");
    }
}

static cl_ulong local_size(const struct fixture *f, cl_kernel kernel)
{
    return INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, f->device, CL_KERNEL_LOCAL_MEM_SIZE);
}

static void local_sizes(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "through_local");
    for (cl_uint count = 1; count <= 1024; count *= 4) {
        struct buffer *words = patterned_buffer(f, count * sizeof(cl_uint));
        struct transform transform = next_transform(f);
        SET_ARG(source, 0, words->mem);
        SET_ARG(source, 1, count);
        CL_OK(clSetKernelArg(source, 2, words->size, NULL));
        CL_OK(clSetKernelArg(source, 3, words->size * 2, NULL));
        SET_ARG(source, 4, transform);

        cl_kernel clone = clone_of(source);
        CHECK_EQ(local_size(f, clone), local_size(f, source));
        launch(f, clone, 1);
        will_transform(words, transform);
        expect_buffer(f, words, "what the clone passed through local memory");
    }
}

static void images_and_sampler(struct fixture *f)
{
    static const cl_addressing_mode modes[] = {CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT};
    cl_kernel source = make_kernel(f, IMAGE_KERNELS, "copy_wrapped");
    struct pattern pattern;
    cl_mem out;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        pattern = next_pattern(f);
        out = make_image_2d(f, CL_MEM_WRITE_ONLY, pattern_poison());
        SET_ARG(source, 0, make_image_2d(f, CL_MEM_READ_ONLY, pattern));
        SET_ARG(source, 1, MAKE(clCreateSampler, f->context, CL_TRUE, modes[i], CL_FILTER_NEAREST));
        SET_ARG(source, 2, out);
    }
    launch_over_image(f, clone_of(source));
    expect_image(f, out, pattern, "the image that the clone wrote");
}

static void unset_argument(struct fixture *f)
{
    struct job job = {patterned_buffer(f, BYTES), poisoned_buffer(f, BYTES), next_transform(f)};
    const void *arguments[] = {&job.in->mem, &job.out->mem, &job.transform};
    const size_t sizes[] = {sizeof(cl_mem), sizeof(cl_mem), sizeof job.transform}, items = WORDS;
    for (cl_uint unset = 0; unset < COUNT_OF(arguments); unset++) {
        cl_kernel source = make_kernel(f, KERNELS, "apply");
        for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
            if (i != unset)
                CL_OK(clSetKernelArg(source, i, sizes[i], arguments[i]));
        cl_kernel clone = clone_of(source);
        CL_FAILS_WITH(clEnqueueNDRangeKernel(f->queue, clone, 1, NULL, &items, NULL, 0, NULL, NULL),
                      CL_INVALID_KERNEL_ARGS);
        CL_OK(clSetKernelArg(clone, unset, sizes[unset], arguments[unset]));
        expect_job(f, clone, job, "the completed clone");
        CL_FAILS_WITH(
            clEnqueueNDRangeKernel(f->queue, source, 1, NULL, &items, NULL, 0, NULL, NULL),
            CL_INVALID_KERNEL_ARGS);
    }
}

static void independent_arguments(struct fixture *f)
{
    static const char *const names[] = {"the source", "the first clone", "the second clone"};
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    struct job inherited = set_job(f, source), jobs[] = {inherited, inherited, inherited};
    cl_kernel kernels[] = {source, clone_of(source), clone_of(source)};
    for (size_t turn = 0; turn < 2 * COUNT_OF(kernels); turn++) {
        size_t changed = (turn + 1) % COUNT_OF(kernels);
        jobs[changed] = set_job(f, kernels[changed]);
        for (size_t i = 0; i < COUNT_OF(kernels); i++)
            expect_job(f, kernels[i], jobs[i],
                       case_printf("%s, after a change to %s,", names[i], names[changed]));
    }
}

static void source_changes_first(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    struct job inherited = set_job(f, source);
    cl_kernel clone = clone_of(source);
    struct job replaced = set_job(f, source);
    expect_job(f, clone, inherited, "the clone");
    expect_buffer(f, replaced.out, "the buffer given only to the source");
    expect_job(f, source, replaced, "the source");
}

static void shallow(struct fixture *f)
{
    struct buffer *words = patterned_buffer(f, BYTES);
    struct transform transform = next_transform(f);
    cl_kernel source = make_kernel(f, "fixture/basics.cl", "transform_words");
    SET_ARG(source, 0, words->mem);
    SET_ARG(source, 1, transform);
    cl_kernel kernels[] = {source, clone_of(source)};
    for (int turn = 0; turn < ROUNDS; turn++) {
        launch(f, kernels[turn % 2], WORDS);
        will_transform(words, transform);
    }
    expect_buffer(f, words, "the buffer that both kernels transformed in turn");
}

static cl_uint references(cl_kernel kernel)
{
    return INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT);
}

static void reference_counts(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    cl_uint of_new_kernel = references(source);
    struct job job = set_job(f, source);
    CL_OK(clRetainKernel(source));
    OWN(source);
    cl_kernel clone = clone_of(source);
    CHECK_EQ(references(clone), of_new_kernel);
    CHECK_EQ(references(source), of_new_kernel + 1);
    release_now(clone_of(source));
    CHECK_EQ(references(source), of_new_kernel + 1);
    release_now(source);
    CHECK_EQ(references(clone), of_new_kernel);
    expect_job(f, clone, job, "the clone");
}

static void queries(struct fixture *f)
{
    cl_kernel source = make_kernel(f, KERNELS, "apply");
    struct job job = set_job(f, source);
    cl_kernel clone = clone_of(source);
    CHECK_TEXT(INFO_TEXT(clGetKernelInfo, clone, CL_KERNEL_FUNCTION_NAME), "apply");
    CHECK_EQ(INFO(cl_uint, clGetKernelInfo, clone, CL_KERNEL_NUM_ARGS), 3);
    CHECK(INFO(cl_context, clGetKernelInfo, clone, CL_KERNEL_CONTEXT) == f->context);
    CHECK(INFO(cl_program, clGetKernelInfo, clone, CL_KERNEL_PROGRAM) ==
          shared_program(f, KERNELS, NULL));
    expect_job(f, clone, job, "the clone");
}

static void clone_of_clone(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, KERNELS, "apply");
    struct job job = set_job(f, kernel);
    for (int depth = 1; depth <= ROUNDS; depth++) {
        cl_kernel parent = kernel;
        kernel = clone_of(parent);
        release_now(parent);
        expect_job(f, kernel, job, case_printf("the clone at depth %d", depth));
        if (depth % 3 == 0) {
            job.transform = next_transform(f);
            SET_ARG(kernel, 2, job.transform);
        }
    }
}

static void outlives_source(struct fixture *f)
{
    cl_program program = OWN(opencl_build(f->context, KERNELS, NULL));
    cl_kernel source = MAKE(clCreateKernel, program, "apply");
    struct job job = set_job(f, source);
    cl_kernel clone = clone_of(source);
    release_now(source);
    release_now(program);
    expect_job(f, clone, job, "a clone whose source and program are released");
}

static void blocks_rebuild(struct fixture *f)
{
    cl_program program = OWN(opencl_build(f->context, KERNELS, NULL));
    cl_kernel source = MAKE(clCreateKernel, program, "apply");
    struct job job = set_job(f, source);
    cl_kernel clone = clone_of(source);
    release_now(source);
    CL_FAILS_WITH(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    expect_job(f, clone, job, "the clone");
}

static void invalid_source(struct fixture *f)
{
    (void)f;
    CL_REFUSES(CODES(CL_INVALID_KERNEL), clCloneKernel, NULL);
}

#define NAME(name) "api.clone_kernel." name
#define NEEDS "opencl_2_1 compiler"

static const struct single_process_case cases[] = {
    {NAME("buffers"), "A clone runs on the latest buffers of its source, with nothing set again.",
     "CL-CLONE-01 CL-CLONE-04 CL-CLONE-06", NEEDS, buffers},
    {NAME("values"), "A clone has every byte of the latest scalars, vectors and structs.",
     "CL-CLONE-01 CL-CLONE-04", NEEDS, values},
    {NAME("local_sizes"), "A clone has the latest sizes of local-memory arguments.", "CL-CLONE-01",
     NEEDS, local_sizes},
    {NAME("images_and_sampler"), "A clone has the latest images and sampler.", "CL-CLONE-01",
     NEEDS " images", images_and_sampler},
    {NAME("unset_argument"), "An argument unset on the source is unset on the clone.",
     "CL-CLONE-04 CL-CLONE-05", NEEDS, unset_argument},
    {NAME("independent_arguments"), "Setting arguments leaves the source and siblings alone.",
     "CL-CLONE-05", NEEDS, independent_arguments},
    {NAME("source_changes_first"), "The copy is made when cloning, not at the clone's first use.",
     "CL-CLONE-05", NEEDS, source_changes_first},
    {NAME("shallow"), "Source and clone work on the same buffer.", "CL-CLONE-06", NEEDS, shallow},
    {NAME("reference_counts"), "A clone counts as a new kernel, and leaves its source's count.",
     "CL-CLONE-07", NEEDS, reference_counts},
    {NAME("queries"), "A clone has its source's name, argument count, program and context.",
     "CL-CLONE-08", NEEDS, queries},
    {NAME("clone_of_clone"), "Arguments pass down a line of clones, each outliving its parent.",
     "CL-CLONE-09 CL-CLONE-01", NEEDS, clone_of_clone},
    {NAME("outlives_source"), "A clone runs after its source and its program are released.",
     "CL-CLONE-09", NEEDS, outlives_source},
    {NAME("blocks_rebuild"), "A clone alone keeps its program from being rebuilt.",
     "CL-CLONE-09 CL-PROG-20", NEEDS, blocks_rebuild},
    {NAME("invalid_source"), "Cloning NULL is refused.", "CL-CLONE-10", "opencl_2_1",
     invalid_source},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
