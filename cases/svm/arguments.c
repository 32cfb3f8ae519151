/* SVM as a kernel argument, and as the storage of a buffer. */
#include "cases/svm/region.h"

static void run_job(const struct fixture *f, struct job job, struct region *region,
                    struct range range, cl_event after)
{
    launch_after(f, job.kernel, WORK_ITEMS, after);
    transform_bytes(region->model, range, job.step);
}

static void persists(struct fixture *f)
{
    struct region *region = make_region(f);
    struct range range = {3 * WORD, 2 * PAGE};
    struct job job = transform_job(f, region, range);
    for (int round = 0; round < ROUNDS; round++) {
        host_writes(f, region);
        run_job(f, job, region, range, NULL);
        expect_region(f, region, case_printf("after launch %d with the same arguments", round));
    }
}

static void taken_at_enqueue(struct fixture *f)
{
    struct region *regions[] = {make_region(f), make_region(f)};
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform");
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    for (int round = 0; round < ROUNDS; round++) {
        struct region *region = regions[pick(f, COUNT_OF(regions))];
        struct range range = pick_range(f, region->size, WORD);
        struct job job = make_job(f, kernel, region->bytes + range.offset, range.size);
        run_job(f, job, region, range, gate_event(gate));
    }
    open_gate(gate);
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        expect_region(f, regions[i], "after held launches of one kernel with changing pointers");
}

/* The specification does not say that one setter may replace the other's value. */
static void swapped_with_buffer(struct fixture *f)
{
    struct region *region = make_region(f);
    struct buffer *buffer = patterned_buffer(f, PAGE);
    struct range range = {WORD, PAGE};
    struct job job = transform_job(f, region, range);
    for (int round = 0; round < 3; round++) {
        run_job(f, job, region, range, NULL);
        SET_ARG(job.kernel, 0, buffer->mem);
        note_call("clEnqueueNDRangeKernel");
        cl_int code = clEnqueueNDRangeKernel(f->queue, job.kernel, 1, NULL, &(size_t){WORK_ITEMS},
                                             NULL, NO_EVENTS);
        if (code == CL_SUCCESS)
            will_transform(buffer, job.step);
        else
            advise("after a buffer replaced an SVM argument, the launch gave %s",
                   opencl_error_name(code));
        CL_OK(clSetKernelArgSVMPointer(job.kernel, 0, region->bytes + range.offset));
    }
    expect_buffer(f, buffer, "the buffer that took turns with SVM");
    expect_region(f, region, "after it took turns with a buffer as an argument");
}

static void constant_interior(struct fixture *f)
{
    struct region *source = make_region(f), *target = make_region(f);
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform_from");
    for (int round = 0; round < ROUNDS; round++) {
        struct range range = pick_range(f, target->size, WORD);
        size_t from = WORD * pick(f, (source->size - range.size) / WORD + 1);
        struct job job = make_job(f, kernel, target->bytes + range.offset, range.size);
        CL_OK(clSetKernelArgSVMPointer(kernel, 3, source->bytes + from));
        memcpy(target->model + range.offset, source->model + from, range.size);
        run_job(f, job, target, range, NULL);
        expect_region(f, target, after_range("a kernel's copy", range));
    }
}

static cl_mem buffer_over(const struct fixture *f, const struct region *region, size_t size)
{
    return MAKE(clCreateBuffer, f->context, CL_MEM_USE_HOST_PTR, size, region->bytes);
}

static cl_mem sub_buffer(cl_mem parent, struct range range)
{
    cl_buffer_region part = {range.offset, range.size};
    return MAKE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
}

static bool uses_svm(cl_mem mem)
{
    return INFO(cl_bool, clGetMemObjectInfo, mem, CL_MEM_USES_SVM_POINTER);
}

/* Kernels reach the storage through the object and through the pointer, in turn. */
static void expect_same_storage(const struct fixture *f, struct region *region, cl_mem mem,
                                struct range range)
{
    for (int round = 0; round < 64; round++) {
        struct job job = {make_kernel(f, WORDS_FILE, "transform"), next_transform(f)};
        SET_ARG(job.kernel, 0, mem);
        SET_ARG(job.kernel, 1, job.step);
        SET_ARG(job.kernel, 2, (cl_uint)(range.size / WORD));
        run_job(f, job, region, range, NULL);
        expect_shared(f, region, "after a kernel wrote through the buffer");
        struct region seen = {&host_memory, read_buffer(f, mem, range.size),
                              region->model + range.offset, range.size};
        expect_range(&seen, whole(&seen), "read through the buffer after a kernel wrote the SVM");
        host_writes(f, region);
    }
}

static void buffer_shares_storage(struct fixture *f)
{
    struct region *region = make_region(f);
    cl_mem mem = buffer_over(f, region, region->size);
    expect_same_storage(f, region, mem, whole(region));
    release_now(mem);
    make_region(f);
    expect_shared(f, region, "after its buffer was released");
}

static void shorter_buffer(struct fixture *f)
{
    struct region *region = make_region(f);
    expect_same_storage(f, region, buffer_over(f, region, PAGE), (struct range){0, PAGE});
}

static void sub_buffer_shares_storage(struct fixture *f)
{
    size_t origin = INFO(cl_uint, clGetDeviceInfo, f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    struct region *region = make_region_of(f, f->argument, 3 * origin + REGION_SIZE);
    struct range range = {3 * origin, PAGE + WORD};
    expect_same_storage(f, region, sub_buffer(buffer_over(f, region, region->size), range), range);
}

static void buffer_reports_svm(struct fixture *f)
{
    CHECK(uses_svm(buffer_over(f, make_region(f), PAGE)));
}

static void sub_buffer_reports_svm(struct fixture *f)
{
    CHECK(uses_svm(sub_buffer(buffer_over(f, make_region(f), PAGE), (struct range){0, WORD})));
}

static void other_buffers(struct fixture *f)
{
    struct region *region = make_region_of(f, &fine_grain, PAGE);
    cl_mem plain = poisoned_buffer(f, PAGE)->mem;
    cl_mem copied = MAKE(clCreateBuffer, f->context, CL_MEM_COPY_HOST_PTR, PAGE, region->bytes);
    CHECK(!uses_svm(plain));
    CHECK(!uses_svm(sub_buffer(plain, (struct range){0, WORD})));
    CHECK(!uses_svm(copied));
}

static void buffer_too_large(struct fixture *f)
{
    struct region *region = make_region(f);
    CL_REFUSES(CODES(CL_INVALID_BUFFER_SIZE), clCreateBuffer, f->context, CL_MEM_USE_HOST_PTR,
               region->size + 1, region->bytes);
}

#define COARSE(run) "svm_coarse", run, .argument = &coarse_grain

static const struct single_process_case cases[] = {
    {"svm.argument.persists", "A pointer set once serves every later launch.",
     "CL-SVM-19 CL-SVM-03", COARSE(persists)},
    {"svm.argument.taken_at_enqueue", "A held launch keeps the pointer it was enqueued with.",
     "CL-SVM-19", COARSE(taken_at_enqueue)},
    {"svm.argument.swapped_with_buffer", "One argument takes SVM and buffers in turn.", "CL-SVM-19",
     COARSE(swapped_with_buffer)},
    {"svm.argument.constant", "A constant argument may point inside an allocation.", "CL-SVM-19",
     COARSE(constant_interior)},
    BUFFER_GRAIN_CASES("svm.buffer.shares_storage",
                       "A buffer over SVM is that SVM, which outlives it.", "CL-SVM-21",
                       buffer_shares_storage),
    {"svm.buffer.shorter", "A buffer may cover only the start of an allocation.", "CL-SVM-21",
     COARSE(shorter_buffer)},
    BUFFER_GRAIN_CASES("svm.buffer.sub_buffer", "A sub-buffer is the SVM at its origin.",
                       "CL-SVM-21", sub_buffer_shares_storage),
    BUFFER_GRAIN_CASES("svm.buffer.query", "A buffer over SVM says so.", "CL-SVM-21",
                       buffer_reports_svm),
    {"svm.buffer.query.sub_buffer", "A part of a buffer over SVM says so too.", "CL-SVM-21",
     COARSE(sub_buffer_reports_svm)},
    {"svm.buffer.query.not_over_svm", "Buffers with storage of their own do not claim to use SVM.",
     "CL-SVM-21", "svm_fine", other_buffers},
    {"svm.buffer.errors.too_large", "A buffer cannot be a byte longer than its allocation.",
     "CL-SVM-31", COARSE(buffer_too_large)},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
