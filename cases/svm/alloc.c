/* What a device offers, and clSVMAlloc. */
#include "cases/svm/region.h"

#include "shared/trace/notes.h"

static void capabilities(struct fixture *f)
{
    cl_device_svm_capabilities offered =
        INFO(cl_device_svm_capabilities, clGetDeviceInfo, f->device, CL_DEVICE_SVM_CAPABILITIES);
    if (!has(f, "opencl_3_0"))
        CHECK(offered & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    if (offered && !(offered & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        advise("CL_DEVICE_SVM_CAPABILITIES is 0x%x: SVM, but no coarse grain", (unsigned)offered);

    const struct grain *grains[] = {&coarse_grain, &fine_grain, &atomic_grain};
    bool fine = has(f, "svm_fine");
    bool expected[] = {offered != 0, fine, fine && has(f, "svm_atomics")};
    for (size_t i = 0; i < COUNT_OF(grains); i++) {
        note_call("clSVMAlloc");
        bool given = own_svm(f, clSVMAlloc(f->context, grains[i]->flags, PAGE, 0));
        if (given != expected[i])
            fail_case("clSVMAlloc %s flags 0x%x, though CL_DEVICE_SVM_CAPABILITIES is 0x%x",
                      given ? "accepted" : "refused", (unsigned)grains[i]->flags,
                      (unsigned)offered);
    }
}

static cl_uint largest_type(const struct fixture *f)
{
    const char *profile = INFO_TEXT(clGetDeviceInfo, f->device, CL_DEVICE_PROFILE);
    bool has_long =
        !strcmp(profile, "FULL_PROFILE") || opencl_has_extension(f->device, "cles_khr_int64");
    return has_long ? sizeof(cl_long16) : sizeof(cl_int16);
}

/* Many are alive at once, with odd sizes, so that none is aligned by luck. */
static void alignment(struct fixture *f)
{
    const struct grain *grain = f->argument;
    cl_uint largest = largest_type(f);
    for (cl_uint asked = 0; asked <= 2 * PAGE; asked = asked ? 2 * asked : 1) {
        for (int i = 0; i < (asked ? 8 : 56); i++) {
            size_t size = pick_range(f, REGION_SIZE, 1).size;
            note_call("clSVMAlloc");
            void *pointer = own_svm(f, clSVMAlloc(f->context, grain->flags, size, asked));
            if (pointer ? (uintptr_t)pointer % (asked ? asked : largest) : asked <= largest)
                fail_case("clSVMAlloc gave %p for %zu bytes with alignment %u", pointer, size,
                          asked);
        }
    }
}

static void distinct(struct fixture *f)
{
    struct region *regions[64];
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        regions[i] = make_region_of(f, f->argument, pick_range(f, REGION_SIZE, 1).size);
    for (size_t i = 0; i < COUNT_OF(regions); i += 2) {
        release_now(regions[i]->bytes);
        regions[i] = make_region_of(f, f->argument, WORD + pick(f, PAGE));
    }
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        expect_shared(f, regions[i], "after others were allocated, written and freed");
}

static void access_flags(struct fixture *f)
{
    static const struct grain read_only = {CL_MEM_READ_ONLY}, write_only = {CL_MEM_WRITE_ONLY},
                              no_flags = {0};
    struct region *source = make_region_of(f, &read_only, PAGE);
    struct region *target = make_region_of(f, &write_only, REGION_SIZE);
    struct job job = make_job(f, make_kernel(f, WORDS_FILE, "transform_from"), target->bytes, PAGE);
    CL_OK(clSetKernelArgSVMPointer(job.kernel, 3, source->bytes));
    launch(f, job.kernel, WORK_ITEMS);

    memcpy(target->model, source->model, PAGE);
    transform_bytes(target->model, whole(source), job.step);
    expect_region(f, target, "after a kernel wrote to write-only SVM");
    expect_region(f, source, "after a kernel read from read-only SVM");
    expect_shared(f, make_region_of(f, &no_flags, PAGE), "after an allocation with no flags");
}

static void free_null(struct fixture *f)
{
    struct region *region = make_region_of(f, &coarse_grain, PAGE);
    note_call("clSVMFree");
    clSVMFree(f->context, NULL);
    expect_shared(f, region, "after clSVMFree(NULL)");
}

static void expect_refused(const struct fixture *f, cl_context context, cl_svm_mem_flags flags,
                           size_t size, cl_uint align)
{
    note_call("clSVMAlloc");
    void *pointer = own_svm(f, clSVMAlloc(context, flags, size, align));
    if (!pointer)
        return;
    NOTE(expected, "%p == NULL", pointer);
    fail_case("clSVMAlloc accepted context %p, flags 0x%llx, size %zu and alignment %u",
              (void *)context, (unsigned long long)flags, size, align);
}

static void null_context(struct fixture *f)
{
    expect_refused(f, NULL, CL_MEM_READ_WRITE, PAGE, 0);
}

static void zero_size(struct fixture *f)
{
    expect_refused(f, f->context, CL_MEM_READ_WRITE, 0, 0);
}

static void too_large(struct fixture *f)
{
    cl_ulong limit = INFO(cl_ulong, clGetDeviceInfo, f->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    expect_refused(f, f->context, CL_MEM_READ_WRITE, limit + 1, 0);
    expect_refused(f, f->context, CL_MEM_READ_WRITE, SIZE_MAX, 0);
}

static void odd_alignment(struct fixture *f)
{
    for (cl_uint align = 3; align < 2 * LARGEST_TYPE; align++)
        if (align & (align - 1))
            expect_refused(f, f->context, CL_MEM_READ_WRITE, PAGE, align);
}

static void bad_flags(struct fixture *f)
{
    for (const cl_svm_mem_flags *flags = f->argument; *flags; flags++)
        expect_refused(f, f->context, *flags, PAGE, 0);
}

#define FLAGS(...)                                                                                 \
    bad_flags, .argument = (const cl_svm_mem_flags[])                                              \
    {                                                                                              \
        __VA_ARGS__, 0                                                                             \
    }

static const struct single_process_case cases[] = {
    {"svm.capabilities", "Exactly the kinds of SVM that the device reports can be allocated.",
     "CL-SVM-01 CL-SVM-09", "opencl_2_0", capabilities},
    BUFFER_GRAIN_CASES("svm.alloc.alignment",
                       "An allocation is aligned as asked, by default for the largest type.",
                       "CL-SVM-08", alignment),
    BUFFER_GRAIN_CASES("svm.alloc.distinct",
                       "Live allocations keep their contents while others come and go.",
                       "CL-SVM-02", distinct),
    {"svm.alloc.access_flags", "Kernels use read-only, write-only and default allocations.",
     "CL-SVM-03 CL-SVM-19", "svm_coarse", access_flags},
    {"svm.free.null", "Freeing NULL does nothing.", "CL-SVM-10", "svm_coarse", free_null},
    {"svm.alloc.errors.null_context", "An allocation needs a context.", "CL-SVM-09", "svm_coarse",
     null_context},
    {"svm.alloc.errors.zero_size", "An allocation cannot be empty.", "CL-SVM-09", "svm_coarse",
     zero_size},
    {"svm.alloc.errors.too_large", "One byte over the device's limit is refused.", "CL-SVM-09",
     "svm_coarse", too_large},
    {"svm.alloc.errors.odd_alignment", "An alignment must be a power of two.", "CL-SVM-09",
     "svm_coarse", odd_alignment},
    {"svm.alloc.errors.conflicting_flags", "The kinds of kernel access exclude each other.",
     "CL-SVM-09", "svm_coarse",
     FLAGS(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY,
           CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)},
    {"svm.alloc.errors.buffer_flags", "Flags that only memory objects take are refused.",
     "CL-SVM-09", "svm_coarse",
     FLAGS(CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_HOST_READ_ONLY,
           CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS)},
    {"svm.alloc.errors.unknown_flag", "A flag that nothing defines is refused.", "CL-SVM-09",
     "svm_coarse", FLAGS(CL_MEM_READ_WRITE | 1ULL << 15, CL_MEM_READ_WRITE | 1ULL << 62)},
    {"svm.alloc.errors.coarse_atomics", "SVM atomics need fine grain.", "CL-SVM-09", "svm_coarse",
     FLAGS(CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS)},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
