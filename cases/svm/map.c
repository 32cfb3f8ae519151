/* clEnqueueSVMMap and clEnqueueSVMUnmap. */
#include "cases/svm/region.h"

/* Either way, the range is the host's on return. */
static void map(const struct fixture *f, cl_bool blocking, cl_map_flags flags,
                const struct region *region, struct range range, cl_event after)
{
    cl_event *event = event_slot();
    CL_OK(clEnqueueSVMMap(f->queue, blocking, flags, region->bytes + range.offset, range.size,
                          AFTER(after), event));
    if (!blocking)
        await(*event);
}

static cl_event unmap(const struct fixture *f, const struct region *region, struct range range)
{
    cl_event *event = event_slot();
    CL_OK(clEnqueueSVMUnmap(f->queue, region->bytes + range.offset, 0, NULL, event));
    CL_OK(clFlush(f->queue));
    return *event;
}

static void map_ranges(const struct fixture *f, cl_map_flags flags)
{
    struct region *region = make_region(f);
    for (int round = 0; round < ROUNDS; round++) {
        struct range range = pick_range(f, region->size, 1);
        kernel_transforms(f, region, whole(region), NULL);
        map(f, round % 2, flags, region, range, NULL);
        if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
            expect_range(region, range, after_range("a kernel and a map", range));
        if (flags != CL_MAP_READ)
            scribble(f, region, range);
        unmap(f, region, range);
        expect_shared(f, region, after_range("an unmap", range));
    }
}

static void for_reading(struct fixture *f)
{
    map_ranges(f, CL_MAP_READ);
}

static void for_writing(struct fixture *f)
{
    map_ranges(f, CL_MAP_WRITE);
}

static void for_both(struct fixture *f)
{
    map_ranges(f, CL_MAP_READ | CL_MAP_WRITE);
}

static void invalidating(struct fixture *f)
{
    map_ranges(f, CL_MAP_WRITE_INVALIDATE_REGION);
}

static void several_at_once(struct fixture *f)
{
    static const struct range ranges[] = {{0, 7}, {7, PAGE}, {PAGE + 9, 1}, {3 * PAGE, 5 * WORD}};
    struct region *region = make_region(f);
    kernel_transforms(f, region, whole(region), NULL);
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        map(f, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, region, ranges[i], NULL);
        expect_range(region, ranges[i], after_range("one more map", ranges[i]));
        scribble(f, region, ranges[i]);
    }
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        unmap(f, region, ranges[(i + 2) % COUNT_OF(ranges)]);
    expect_shared(f, region, "after writes through four maps at once");
}

static void overlapping_reads(struct fixture *f)
{
    struct range outer = {WORD, 3 * PAGE}, inner = {PAGE - 1, PAGE};
    struct region *region = make_region(f);
    kernel_transforms(f, region, whole(region), NULL);
    map(f, CL_TRUE, CL_MAP_READ, region, inner, NULL);
    map(f, CL_TRUE, CL_MAP_READ, region, outer, NULL);
    await(unmap(f, region, inner));
    expect_range(region, outer, "after a map inside this one was undone");
    unmap(f, region, outer);
    expect_shared(f, region, "after two overlapping maps");
}

static void across_queues(struct fixture *f)
{
    struct fixture *other = another_queue(f, 0);
    struct region *region = make_region(f);
    for (cl_bool blocking = CL_FALSE; blocking <= CL_TRUE; blocking++) {
        struct gate *gate = brief_gate(f, 0);
        cl_event written = kernel_transforms(other, region, whole(region), gate_event(gate));
        map(f, blocking, CL_MAP_READ | CL_MAP_WRITE, region, whole(region), written);
        if (gate_is_shut(gate))
            fail_as(FAILURE_ORDER,
                    "the map was over before the kernel that it waits for could start");
        expect_range(region, whole(region), "after a map that waits for a kernel");
        scribble(f, region, whole(region));
        kernel_transforms(f, region, whole(region), unmap(other, region, whole(region)));
        expect_region(f, region, "after an unmap on one queue and a kernel on another");
    }
}

static void blocks(struct fixture *f)
{
    static const cl_map_flags ways[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                        CL_MAP_WRITE_INVALIDATE_REGION};
    struct region *region = make_region(f);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        cl_map_flags flags = ways[round % COUNT_OF(ways)];
        struct gate *gate = brief_gate(f, round);
        kernel_transforms(f, region, whole(region), gate_event(gate));
        map(f, CL_TRUE, flags, region, (struct range){0, PAGE}, NULL);
        if (gate_is_shut(gate))
            fail_as(FAILURE_ORDER,
                    "a blocking map with flags 0x%x returned ahead of an earlier kernel",
                    (unsigned)flags);
        if (flags != CL_MAP_READ)
            scribble(f, region, (struct range){0, PAGE});
        unmap(f, region, (struct range){0, PAGE});
        expect_region(f, region, "after a kernel and a blocking map");
    }
}

#define COARSE(run) "CL-SVM-15 CL-SVM-03", "svm_coarse", run, .argument = &coarse_grain

static const struct single_process_case cases[] = {
    {"svm.map.read", "Any range mapped for reading is current.", COARSE(for_reading)},
    {"svm.map.write", "A range mapped for writing is current, and its unmap publishes it.",
     COARSE(for_writing)},
    {"svm.map.invalidate", "An invalidating map leaves the bytes around its range alone.",
     COARSE(invalidating)},
    EVERY_GRAIN_CASES("svm.map.read_write", "Mapping works even where it is not needed.",
                      "CL-SVM-15", for_both),
    {"svm.map.several_at_once", "Ranges of one allocation are mapped and unmapped independently.",
     COARSE(several_at_once)},
    {"svm.map.overlapping_reads", "A range stays mapped when one inside it is unmapped.",
     COARSE(overlapping_reads)},
    {"svm.map.across_queues", "Events order a map and an unmap against kernels on other queues.",
     COARSE(across_queues)},
    BUFFER_GRAIN_CASES("svm.map.blocks", "A blocking map waits for earlier commands.", "CL-SVM-15",
                       blocks),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
