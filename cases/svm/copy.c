/* clEnqueueSVMMemcpy. */
#include "cases/svm/region.h"
#include "shared/embedded.h"

static cl_event copy(const struct fixture *f, cl_bool blocking, struct region *target,
                     struct range range, const struct region *source, size_t from, cl_event after)
{
    cl_event *event = event_slot();
    CL_OK(clEnqueueSVMMemcpy(f->queue, blocking, target->bytes + range.offset, source->bytes + from,
                             range.size, AFTER(after), event));
    memcpy(target->model + range.offset, source->model + from, range.size);
    return *event;
}

static struct region *host_region(const struct fixture *f)
{
    return make_region_of(f, &host_memory, REGION_SIZE);
}

static void copy_ranges(const struct fixture *f, struct region *target, struct region *source)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct range range = pick_range(f, target->size, 1);
        cl_bool blocking = round % 2;
        host_writes(f, source);
        size_t from = pick(f, source->size - range.size + 1);
        cl_event event = copy(f, blocking, target, range, source, from, NULL);
        if (!blocking)
            await(event);
        if (target->grain->from_malloc)
            expect_range(target, whole(target), after_range("a copy", range));
        expect_region(f, target, after_range("a copy", range));
        expect_region(f, source, "after it was the source of a copy");
    }
}

static void between_allocations(struct fixture *f)
{
    struct region *target = make_region(f);
    copy_ranges(f, target, make_region_of(f, &coarse_grain, REGION_SIZE));
    expect_shared(f, target, "after copies");
}

static void from_heap(struct fixture *f)
{
    struct region *target = make_region(f);
    copy_ranges(f, target, host_region(f));
    expect_shared(f, target, "after copies");
}

static void to_heap(struct fixture *f)
{
    struct region *target = host_region(f);
    copy_ranges(f, target, make_region(f));
}

static void heap_to_heap(struct fixture *f)
{
    struct region *target = host_region(f);
    copy_ranges(f, target, host_region(f));
}

static void through_stack(struct fixture *f)
{
    _Alignas(cl_uint) uint8_t bytes[REGION_SIZE];
    struct region *stack = region_over(f, &host_memory, bytes, sizeof bytes), *svm = make_region(f);
    copy(f, CL_TRUE, svm, (struct range){3, PAGE + 1}, stack, 1, NULL);
    scribble(f, stack, whole(stack)); /* a blocking copy has finished with its source */
    expect_shared(f, svm, "after a copy from the stack");
    copy(f, CL_TRUE, stack, (struct range){5, 2 * PAGE + 1}, svm, 2, NULL);
    expect_range(stack, whole(stack), "after a copy to the stack");
}

/* A driver that pins its source for writing faults on this memory. */
static void from_read_only_data(struct fixture *f)
{
    const struct embedded_file *file = embedded_file(WORDS_FILE);
    struct region constant = {&host_memory, (uint8_t *)file->bytes, (uint8_t *)file->bytes};
    struct region *target = make_region(f);
    copy(f, CL_FALSE, target, (struct range){1, file->size}, &constant, 0, NULL);
    expect_shared(f, target, "after a copy from read-only data");
}

static void adjacent(struct fixture *f)
{
    struct region *region = make_region(f);
    for (int round = 0; round < ROUNDS; round++) {
        struct range low = pick_range(f, region->size / 2, 1);
        struct range high = {low.offset + low.size, low.size};
        struct range to = round % 2 ? low : high, from = round % 2 ? high : low;
        copy(f, CL_FALSE, region, to, region, from.offset, NULL);
        expect_shared(f, region, after_range("a copy from next door", to));
    }
}

static void large(struct fixture *f)
{
    struct region *host = make_region_of(f, &host_memory, LARGE_SIZE);
    struct region *first = make_region_of(f, f->argument, LARGE_SIZE);
    struct region *second = make_region_of(f, f->argument, LARGE_SIZE);
    copy(f, CL_FALSE, first, (struct range){1, LARGE_SIZE - 3}, host, 2, NULL);
    kernel_transforms(f, first, whole(first), NULL);
    copy(f, CL_FALSE, second, (struct range){2, LARGE_SIZE - 5}, first, 0, NULL);
    copy(f, CL_TRUE, host, whole(host), second, 0, NULL);
    expect_range(host, whole(host), "after large copies into, between and out of SVM");
}

/* The kernel is ahead in the same queue, or in another and named in the wait list, by turns. */
static void follows_kernel(const struct fixture *f, cl_bool blocking)
{
    const struct fixture *writers[] = {f, another_queue(f, 0)};
    struct region *source = make_region(f), *target = host_region(f);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        struct gate *gate = brief_gate(f, round);
        cl_event written =
            kernel_transforms(writers[round % 2], source, whole(source), gate_event(gate));
        cl_event event =
            copy(f, blocking, target, whole(target), source, 0, round % 2 ? written : NULL);
        if (!blocking)
            await(event);
        if (gate_is_shut(gate))
            fail_as(FAILURE_ORDER,
                    "the copy was over before the kernel that it follows could start");
        expect_range(target, whole(target), "after a copy of what a kernel wrote");
        open_gate(gate);
    }
}

static void blocks(struct fixture *f)
{
    follows_kernel(f, CL_TRUE);
}

static void reads_when_it_runs(struct fixture *f)
{
    follows_kernel(f, CL_FALSE);
}

static const struct single_process_case cases[] = {
    BUFFER_GRAIN_CASES("svm.copy.between_allocations",
                       "A copy from SVM to SVM moves exactly its range, at any offsets.",
                       "CL-SVM-13", between_allocations),
    BUFFER_GRAIN_CASES("svm.copy.from_heap", "A copy from host memory moves exactly its range.",
                       "CL-SVM-13", from_heap),
    BUFFER_GRAIN_CASES("svm.copy.to_heap",
                       "A copy to host memory is in place once the call or its event ends.",
                       "CL-SVM-13", to_heap),
    {"svm.copy.heap_to_heap", "Neither end of a copy need be SVM.", "CL-SVM-13", "svm_coarse",
     heap_to_heap},
    {"svm.copy.through_stack", "The stack serves as the source and the target of a copy.",
     "CL-SVM-13", "svm_coarse", through_stack, .argument = &coarse_grain},
    {"svm.copy.from_read_only_data", "The source of a copy need not be writable.", "CL-SVM-13",
     "svm_coarse", from_read_only_data, .argument = &coarse_grain},
    EVERY_GRAIN_CASES("svm.copy.adjacent", "Ranges of one allocation that touch do not overlap.",
                      "CL-SVM-13 CL-SVM-23", adjacent),
    {"svm.copy.large", "Unaligned copies of many MiB lose nothing.", "CL-SVM-13", "svm_coarse",
     large, .argument = &coarse_grain},
    BUFFER_GRAIN_CASES("svm.copy.blocks", "A blocking copy returns only with its data in place.",
                       "CL-SVM-13", blocks),
    BUFFER_GRAIN_CASES("svm.copy.reads_when_it_runs",
                       "A copy moves what the commands ahead of it wrote.", "CL-SVM-13",
                       reads_when_it_runs),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
