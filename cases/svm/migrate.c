/* clEnqueueSVMMigrateMem, back and forth between two queues, with a kernel after each move. */
#include "cases/svm/region.h"

enum {
    ALLOCATIONS = 3,
    MAX_RANGES = 6,
    MOVES = 64,
};

struct span {
    size_t allocation, offset, size;
};

struct move {
    cl_mem_migration_flags flags;
    cl_uint count;
    struct span ranges[MAX_RANGES];
    bool null_sizes;
    const struct grain *grain; /* NULL means coarse */
};

static cl_event migrate(const struct fixture *f, const struct move *move, struct region **regions,
                        cl_event after)
{
    const void *pointers[MAX_RANGES];
    size_t sizes[MAX_RANGES];
    for (cl_uint i = 0; i < move->count; i++) {
        pointers[i] = regions[move->ranges[i].allocation]->bytes + move->ranges[i].offset;
        sizes[i] = move->ranges[i].size;
    }
    cl_event *event = event_slot();
    CL_OK(clEnqueueSVMMigrateMem(f->queue, move->count, pointers, move->null_sizes ? NULL : sizes,
                                 move->flags, AFTER(after), event));
    return *event;
}

/* Allocations whose contents were given up are written anew. The others must have kept theirs. */
static void rewrite_undefined(const struct fixture *f, const struct move *move,
                              struct region **regions)
{
    if (move->flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)
        for (cl_uint i = 0; i < move->count; i++)
            host_writes(f, regions[move->ranges[i].allocation]);
}

static void shuttle(const struct fixture *first, const struct fixture *second)
{
    const struct move *move = first->argument;
    struct region *regions[ALLOCATIONS];
    for (size_t i = 0; i < ALLOCATIONS; i++)
        regions[i] = make_region_of(first, move->grain ? move->grain : &coarse_grain, REGION_SIZE);

    cl_event latest = NULL;
    for (int round = 1; round <= MOVES; round++) {
        const struct fixture *here = round % 2 ? first : second;
        migrate(here, move, regions, latest);
        rewrite_undefined(here, move, regions);
        for (size_t i = 0; i < ALLOCATIONS; i++)
            latest = kernel_transforms(here, regions[i], whole(regions[i]), NULL);
        /* Unchecked rounds leave the order to events. Transforms carry their errors forward. */
        for (size_t i = 0; i < ALLOCATIONS && round % 4 == 0; i++)
            expect_region(here, regions[i],
                          case_printf("in allocation %zu, after %d moves and kernels", i, round));
    }
}

static void between_queues(struct fixture *f)
{
    shuttle(f, another_queue(f, 0));
}

static void between_devices(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    shuttle(pair.first, pair.second);
}

static void seeded_ranges(struct fixture *f)
{
    struct region *regions[ALLOCATIONS];
    for (size_t i = 0; i < ALLOCATIONS; i++)
        regions[i] = make_region_of(f, &coarse_grain, REGION_SIZE);
    for (int round = 0; round < ROUNDS; round++) {
        struct move move = {round % 2 ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 1 + pick(f, MAX_RANGES)};
        for (cl_uint i = 0; i < move.count; i++) {
            struct range range = pick_range(f, REGION_SIZE, 1);
            move.ranges[i] = (struct span){pick(f, ALLOCATIONS), range.offset, range.size};
        }
        for (size_t i = 0; i < ALLOCATIONS; i++)
            kernel_transforms(f, regions[i], whole(regions[i]), NULL);
        migrate(f, &move, regions, NULL);
        for (size_t i = 0; i < ALLOCATIONS; i++)
            expect_region(f, regions[i], case_printf("after a kernel and seeded move %d", round));
    }
}

static void large(struct fixture *f)
{
    struct region *region = make_region_of(f, &coarse_grain, LARGE_SIZE);
    migrate(f, &(struct move){0, 1, {{0, 0, LARGE_SIZE}}}, &region, NULL);
    kernel_transforms(f, region, whole(region), NULL);
    migrate(f, &(struct move){CL_MIGRATE_MEM_OBJECT_HOST, 1, {{0, 1, LARGE_SIZE - 2}}}, &region,
            NULL);
    expect_region(f, region, "after a move to the device, a kernel and a move to the host");
}

/* The specification speaks of whole objects here, so losing more than the range is only advice. */
static void undefined_range(struct fixture *f)
{
    struct region *region = make_region_of(f, &coarse_grain, REGION_SIZE);
    await(kernel_transforms(f, region, whole(region), NULL));
    expect_region(f, region, "after a kernel");
    migrate(f, &(struct move){CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 1, {{0, PAGE, PAGE}}},
            &region, NULL);
    begin_access(f, region, CL_MAP_WRITE);
    scribble(f, region, (struct range){PAGE, PAGE});
    if (memcmp(region->bytes, region->model, region->size) != 0)
        advise("giving up the contents of one page of an allocation changed its other pages");
    end_access(f, region);
}

#define NEEDS "svm_coarse opencl_2_1"
#define MOVE_CASES(name, why, needs, ...)                                                          \
    {"svm.migrate." name ".queues",                                                                \
     why,                                                                                          \
     "CL-SVM-16 CL-SVM-17",                                                                        \
     needs,                                                                                        \
     between_queues,                                                                               \
     .argument = &(const struct move){__VA_ARGS__}},                                               \
    {                                                                                              \
        "svm.migrate." name ".devices", why, "CL-SVM-16 CL-SVM-17", needs " two_devices",          \
            between_devices, .argument = &(const struct move)                                      \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const struct single_process_case cases[] = {
    MOVE_CASES("whole", "Whole allocations keep their contents as they move.", NEEDS, 0, 3,
               {{0, 0, REGION_SIZE}, {1, 0, REGION_SIZE}, {2, 0, REGION_SIZE}}),
    MOVE_CASES("partial", "Moving some pages keeps both them and the rest.", NEEDS, 0, 3,
               {{0, 0, PAGE}, {1, PAGE, PAGE}, {2, 2 * PAGE, REGION_SIZE - 2 * PAGE}}),
    MOVE_CASES("unaligned", "A range may start and end at any byte.", NEEDS, 0, 3,
               {{0, 1, 1}, {1, PAGE - 3, PAGE + 7}, {2, REGION_SIZE - 1, 1}}),
    MOVE_CASES(
        "overlapping", "Ranges may overlap, nest and repeat.", NEEDS, 0, 5,
        {{0, 0, 2 * PAGE}, {0, PAGE, 2 * PAGE}, {0, PAGE + 9, 9}, {1, 5, PAGE}, {1, 5, PAGE}}),
    MOVE_CASES("zero_size", "Size 0 means the allocation around the pointer.", NEEDS, 0, 4,
               {{0, 0, 0}, {1, PAGE, WORD}, {1, PAGE + 1, 0}, {2, REGION_SIZE - 1, 0}}),
    MOVE_CASES("null_sizes", "Without sizes each pointer stands for its allocation.", NEEDS, 0, 3,
               {{0, 0}, {1, PAGE + 1}, {2, REGION_SIZE - 1}}, .null_sizes = true),
    MOVE_CASES("to_host", "Moving to the host keeps the contents.", NEEDS,
               CL_MIGRATE_MEM_OBJECT_HOST, 3, {{0, 0, REGION_SIZE}, {1, 3, PAGE}, {2, PAGE, 0}}),
    MOVE_CASES("content_undefined", "Memory whose contents are given up stays usable.", NEEDS,
               CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 2, {{0, 0, REGION_SIZE}, {2, PAGE, 0}}),
    MOVE_CASES("content_undefined_to_host", "The two flags combine.", NEEDS,
               CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED | CL_MIGRATE_MEM_OBJECT_HOST, 1,
               {{1, 0, REGION_SIZE}}),
    MOVE_CASES("fine_grain", "Fine-grain allocations migrate too.", "svm_fine opencl_2_1", 0, 3,
               {{0, 0, REGION_SIZE}, {1, 7, PAGE}, {2, PAGE, 0}}, .grain = &fine_grain),
    {"svm.migrate.seeded_ranges", "The host sees a kernel's writes after any list of moves.",
     "CL-SVM-16 CL-SVM-17", NEEDS, seeded_ranges},
    {"svm.migrate.large", "Many MiB move with nothing lost.", "CL-SVM-16", NEEDS, large},
    {"svm.migrate.undefined_range", "Giving up a range keeps the rest of its allocation.",
     "CL-SVM-16", NEEDS, undefined_range},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
