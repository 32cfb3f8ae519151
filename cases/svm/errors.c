/* One wrong argument for each SVM call. A refused command must leave the memory alone. */
#include "cases/svm/region.h"

#define INVALID(call) CL_GIVES(CL_INVALID_VALUE, #call, call)

/* The same, where the call's source text does not show what was wrong. */
#define INVALID_AS(call, ...) CL_GIVES(CL_INVALID_VALUE, case_printf(__VA_ARGS__), call)

/* The record's argument: a call, given a queue and an allocation of REGION_SIZE bytes. */
struct misuse {
    void (*call)(cl_command_queue queue, uint8_t *svm);
};

static void leaves_memory_alone(struct fixture *f)
{
    const struct misuse *misuse = f->argument;
    struct region *region = make_region_of(f, &coarse_grain, REGION_SIZE);
    misuse->call(f->queue, region->bytes);
    expect_region(f, region, "after a command that should do nothing");
}

static const cl_long16 pattern[2] = {{{1}}, {{2}}};

static void copy_null_target(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMemcpy(queue, CL_TRUE, NULL, svm, PAGE, NO_EVENTS));
}

static void copy_null_source(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMemcpy(queue, CL_TRUE, svm, NULL, PAGE, NO_EVENTS));
}

static void copy_overlap(cl_command_queue queue, uint8_t *svm)
{
    static const int shifts[] = {1, -1, PAGE - 1, 1 - PAGE, PAGE / 2, 0};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        opencl_check(
            clEnqueueSVMMemcpy(queue, CL_TRUE, svm + PAGE + shifts[i], svm + PAGE, PAGE, NO_EVENTS),
            CL_MEM_COPY_OVERLAP,
            case_printf("clEnqueueSVMMemcpy of %d bytes by %+d", PAGE, shifts[i]));
}

static void copy_nothing(cl_command_queue queue, uint8_t *svm)
{
    CL_FAILS_WITH_ANY(clEnqueueSVMMemcpy(queue, CL_TRUE, svm, svm + PAGE, 0, NO_EVENTS), CL_SUCCESS,
                      CL_INVALID_VALUE);
}

static void fill_null_target(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    INVALID(clEnqueueSVMMemFill(queue, NULL, pattern, WORD, PAGE, NO_EVENTS));
}

static void fill_misaligned(cl_command_queue queue, uint8_t *svm)
{
    for (size_t size = 2; size <= LARGEST_TYPE; size *= 2)
        INVALID_AS(clEnqueueSVMMemFill(queue, svm + size / 2, pattern, size, PAGE, NO_EVENTS),
                   "clEnqueueSVMMemFill(svm + %zu, pattern_size=%zu)", size / 2, size);
}

static void fill_null_pattern(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMemFill(queue, svm, NULL, WORD, PAGE, NO_EVENTS));
}

static void fill_empty_pattern(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMemFill(queue, svm, pattern, 0, PAGE, NO_EVENTS));
}

static void fill_aligned(cl_command_queue queue, uint8_t *svm, size_t pattern_size)
{
    uint8_t *aligned = svm + (pattern_size - (uintptr_t)svm % pattern_size);
    opencl_check(
        clEnqueueSVMMemFill(queue, aligned, pattern, pattern_size, 8 * pattern_size, NO_EVENTS),
        CL_INVALID_VALUE, case_printf("clEnqueueSVMMemFill with a %zu-byte pattern", pattern_size));
}

static void fill_odd_pattern(cl_command_queue queue, uint8_t *svm)
{
    for (size_t size = 3; size < LARGEST_TYPE; size++)
        if (size & (size - 1))
            fill_aligned(queue, svm, size);
}

static void fill_long_pattern(cl_command_queue queue, uint8_t *svm)
{
    fill_aligned(queue, svm, sizeof pattern);
}

static void fill_partial_pattern(cl_command_queue queue, uint8_t *svm)
{
    for (size_t size = 2; size <= LARGEST_TYPE; size *= 2)
        INVALID_AS(clEnqueueSVMMemFill(queue, svm, pattern, size, PAGE + size / 2, NO_EVENTS),
                   "clEnqueueSVMMemFill(pattern_size=%zu, size=%zu)", size, PAGE + size / 2);
}

static void fill_nothing(cl_command_queue queue, uint8_t *svm)
{
    CL_FAILS_WITH_ANY(clEnqueueSVMMemFill(queue, svm, pattern, WORD, 0, NO_EVENTS), CL_SUCCESS,
                      CL_INVALID_VALUE);
}

static void map_null(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    INVALID(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, NULL, PAGE, NO_EVENTS));
}

static void map_nothing(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, svm, 0, NO_EVENTS));
}

static void map_unknown_flag(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | 0x100000, svm, PAGE, NO_EVENTS));
}

static void map_conflicting_flags(cl_command_queue queue, uint8_t *svm)
{
    for (cl_map_flags access = CL_MAP_READ; access <= CL_MAP_WRITE; access++)
        INVALID_AS(clEnqueueSVMMap(queue, CL_TRUE, access | CL_MAP_WRITE_INVALIDATE_REGION, svm,
                                   PAGE, NO_EVENTS),
                   "clEnqueueSVMMap(flags=%s | CL_MAP_WRITE_INVALIDATE_REGION)",
                   access == CL_MAP_READ ? "CL_MAP_READ" : "CL_MAP_WRITE");
}

static void unmap_null(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    INVALID(clEnqueueSVMUnmap(queue, NULL, NO_EVENTS));
}

static void free_uncounted_list(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMFree(queue, 0, (void *[]){svm}, NULL, NULL, NO_EVENTS));
}

static void free_null_list(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    INVALID(clEnqueueSVMFree(queue, 1, NULL, NULL, NULL, NO_EVENTS));
}

static void free_nothing(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    CL_FAILS_WITH_ANY(clEnqueueSVMFree(queue, 0, NULL, NULL, NULL, NO_EVENTS), CL_SUCCESS,
                      CL_INVALID_VALUE);
}

static void migrate_nothing(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMigrateMem(queue, 0, (const void *[]){svm}, NULL, 0, NO_EVENTS));
}

static void migrate_null_list(cl_command_queue queue, uint8_t *svm)
{
    (void)svm;
    INVALID(clEnqueueSVMMigrateMem(queue, 1, NULL, NULL, 0, NO_EVENTS));
}

static void migrate_unknown_flag(cl_command_queue queue, uint8_t *svm)
{
    INVALID(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){svm}, NULL, 0x100000, NO_EVENTS));
}

static void migrate_bad_range(cl_command_queue queue, uint8_t *svm, void *start, size_t size,
                              const char *place)
{
    for (size_t position = 0; position < 3; position++) {
        const void *pointers[] = {svm, svm, svm};
        size_t sizes[] = {PAGE, PAGE, PAGE};
        pointers[position] = start;
        sizes[position] = size;
        INVALID_AS(clEnqueueSVMMigrateMem(queue, 3, pointers, sizes, 0, NO_EVENTS),
                   "clEnqueueSVMMigrateMem(pointers[%zu]=%s, sizes[%zu]=%zu)", position, place,
                   position, size);
    }
}

static void migrate_past_the_end(cl_command_queue queue, uint8_t *svm)
{
    migrate_bad_range(queue, svm, svm, REGION_SIZE + 1, "an allocation a byte shorter");
    migrate_bad_range(queue, svm, svm + PAGE, REGION_SIZE - PAGE + 1,
                      "a tail that is a byte shorter");
}

static void migrate_heap(cl_command_queue queue, uint8_t *svm)
{
    migrate_bad_range(queue, svm, case_alloc(PAGE), PAGE, "heap memory");
}

#define MISUSE(name, why, rule, call)                                                              \
    {                                                                                              \
        "svm." name, why, rule, "svm_coarse", leaves_memory_alone, .argument = &(struct misuse)    \
        {                                                                                          \
            call                                                                                   \
        }                                                                                          \
    }
#define BAD_MOVE(name, why, rule, call)                                                            \
    {                                                                                              \
        "svm.migrate.errors." name, why, rule, "svm_coarse opencl_2_1", leaves_memory_alone,       \
            .argument = &(struct misuse)                                                           \
        {                                                                                          \
            call                                                                                   \
        }                                                                                          \
    }

static const struct single_process_case cases[] = {
    MISUSE("copy.errors.null_target", "A copy needs a target.", "CL-SVM-23", copy_null_target),
    MISUSE("copy.errors.null_source", "A copy needs a source.", "CL-SVM-23", copy_null_source),
    MISUSE("copy.errors.overlap", "One shared byte, on either side, is an overlap.", "CL-SVM-23",
           copy_overlap),
    MISUSE("copy.zero_size", "A copy of nothing, taken or refused, writes nothing.", "CL-SVM-13",
           copy_nothing),
    MISUSE("fill.errors.null_target", "A fill needs a target.", "CL-SVM-24", fill_null_target),
    MISUSE("fill.errors.misaligned", "The target is aligned to the pattern's size.", "CL-SVM-24",
           fill_misaligned),
    MISUSE("fill.errors.null_pattern", "A fill needs a pattern.", "CL-SVM-24", fill_null_pattern),
    MISUSE("fill.errors.empty_pattern", "A pattern cannot be empty.", "CL-SVM-24",
           fill_empty_pattern),
    MISUSE("fill.errors.odd_pattern", "A pattern's size is a power of two.", "CL-SVM-24",
           fill_odd_pattern),
    MISUSE("fill.errors.long_pattern", "A pattern has at most 128 bytes.", "CL-SVM-24",
           fill_long_pattern),
    MISUSE("fill.errors.partial_pattern", "A range holds whole patterns.", "CL-SVM-24",
           fill_partial_pattern),
    MISUSE("fill.zero_size", "A fill of nothing, taken or refused, writes nothing.", "CL-SVM-14",
           fill_nothing),
    MISUSE("map.errors.null_pointer", "A map needs a pointer.", "CL-SVM-25", map_null),
    MISUSE("map.errors.zero_size", "A map cannot be empty.", "CL-SVM-25", map_nothing),
    MISUSE("map.errors.unknown_flag", "A flag that nothing defines is refused.", "CL-SVM-25",
           map_unknown_flag),
    MISUSE("map.errors.conflicting_flags", "An invalidating map takes no other flag.", "CL-SVM-25",
           map_conflicting_flags),
    MISUSE("unmap.errors.null_pointer", "An unmap needs a pointer.", "CL-SVM-25", unmap_null),
    MISUSE("free.errors.uncounted_list", "A list of pointers needs a count.", "CL-SVM-25",
           free_uncounted_list),
    MISUSE("free.errors.null_list", "A count of pointers needs a list.", "CL-SVM-25",
           free_null_list),
    MISUSE("free.empty_list", "A free of nothing, taken or refused, frees nothing.", "CL-SVM-11",
           free_nothing),
    BAD_MOVE("zero_count", "A migration needs at least one pointer.", "CL-SVM-26", migrate_nothing),
    BAD_MOVE("null_list", "A migration needs a list.", "CL-SVM-26", migrate_null_list),
    BAD_MOVE("unknown_flag", "A flag that nothing defines is refused.", "CL-SVM-29",
             migrate_unknown_flag),
    BAD_MOVE("past_the_end", "No range of the list may end a byte past its allocation.",
             "CL-SVM-26", migrate_past_the_end),
    BAD_MOVE("heap", "No range of the list may lie outside SVM allocations.", "CL-SVM-26",
             migrate_heap),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
