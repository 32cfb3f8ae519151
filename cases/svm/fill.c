/* clEnqueueSVMMemFill. */
#include "cases/svm/region.h"

/* The pattern is overwritten as soon as the call returns. */
static void fill(const struct fixture *f, struct region *region, struct range range,
                 size_t pattern_size, cl_event after)
{
    uint8_t *pattern = host_pattern(next_pattern(f), pattern_size);
    CL_OK(clEnqueueSVMMemFill(f->queue, region->bytes + range.offset, pattern, pattern_size,
                              range.size, AFTER(after), NULL));
    for (size_t at = 0; at < range.size; at += pattern_size)
        memcpy(region->model + range.offset + at, pattern, pattern_size);
    memfrob(pattern, pattern_size);
}

static char *after_fill(struct range range, size_t pattern_size)
{
    return case_printf("%s with a %zu-byte pattern", after_range("a fill", range), pattern_size);
}

static void ranges(struct fixture *f)
{
    struct region *region = make_region(f);
    for (size_t pattern_size = 1; pattern_size <= LARGEST_TYPE; pattern_size *= 2) {
        for (int round = 0; round < 64; round++) {
            struct range range = pick_range(f, region->size, pattern_size);
            fill(f, region, range, pattern_size, NULL);
            expect_region(f, region, after_fill(range, pattern_size));
        }
        expect_shared(f, region, "after fills");
    }
}

static void pattern_reused(struct fixture *f)
{
    struct region *region = make_region(f);
    for (size_t pattern_size = 1; pattern_size <= LARGEST_TYPE; pattern_size *= 2) {
        struct range range = {pattern_size, 2 * PAGE};
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        fill(f, region, range, pattern_size, gate_event(gate));
        open_gate(gate);
        expect_region(f, region, after_fill(range, pattern_size));
    }
}

static void between_kernels(struct fixture *f)
{
    struct region *region = make_region(f);
    struct gate *gate = brief_gate(f, 0);
    cl_event first =
        kernel_transforms(another_queue(f, 0), region, whole(region), gate_event(gate));
    fill(f, region, (struct range){PAGE, PAGE}, sizeof(cl_uint4), first);
    expect_shared(f, region, "after a kernel, a fill that waits for it");
}

static void large(struct fixture *f)
{
    struct region *region = make_region_of(f, f->argument, LARGE_SIZE);
    for (size_t pattern_size = 2; pattern_size <= LARGEST_TYPE; pattern_size *= 8) {
        struct range range = {pattern_size, (LARGE_SIZE / pattern_size - 2) * pattern_size};
        fill(f, region, range, pattern_size, NULL);
        expect_region(f, region, after_fill(range, pattern_size));
    }
}

static const struct single_process_case cases[] = {
    EVERY_GRAIN_CASES("svm.fill.ranges", "A pattern of each size fills exactly its range.",
                      "CL-SVM-14", ranges),
    {"svm.fill.pattern_reused", "A held fill uses the pattern as it was at the call.", "CL-SVM-14",
     "svm_coarse", pattern_reused, .argument = &coarse_grain},
    {"svm.fill.between_kernels", "A fill writes after the kernel it waits for, before the next.",
     "CL-SVM-14", "svm_coarse", between_kernels, .argument = &coarse_grain},
    {"svm.fill.large", "A fill of many MiB reaches its end and stops there.", "CL-SVM-14",
     "svm_coarse", large, .argument = &coarse_grain},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
