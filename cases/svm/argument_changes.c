/* Drivers skip an argument that seems unchanged, so here it changes in every way and order. */
#include "cases/svm/region.h"

enum {
    POINTER_ARGUMENTS = 2
};

struct watcher {
    cl_kernel kernel;
    cl_mem seen;
};

/* A word of a region, or null without one. */
struct place {
    const struct region *region;
    size_t offset;
};

static struct watcher make_watcher(const struct fixture *f)
{
    struct watcher watcher = {make_kernel(f, "svm/arguments.cl", "look"),
                              poisoned_buffer(f, POINTER_ARGUMENTS * WORD)->mem};
    SET_ARG(watcher.kernel, POINTER_ARGUMENTS, watcher.seen);
    return watcher;
}

static void point_at(struct watcher watcher, cl_uint index, struct place place)
{
    CL_OK(clSetKernelArgSVMPointer(watcher.kernel, index,
                                   place.region ? place.region->bytes + place.offset : NULL));
}

static void expect_seen(const struct fixture *f, struct watcher watcher, const struct place *places,
                        const char *when)
{
    launch(f, watcher.kernel, 1);
    const cl_uint *seen = read_buffer(f, watcher.seen, POINTER_ARGUMENTS * WORD);
    for (size_t i = 0; i < POINTER_ARGUMENTS; i++) {
        cl_uint expected = 0;
        if (places[i].region)
            memcpy(&expected, places[i].region->model + places[i].offset, WORD);
        if (seen[i] != expected)
            fail_as(FAILURE_DATA, "%s, argument %zu led to 0x%x, expected 0x%x (0 stands for null)",
                    when, i, seen[i], expected);
    }
}

/* The specification does not say that null is a valid value, but one that is taken must be used. */
static bool takes_null(struct watcher watcher)
{
    note_call("clSetKernelArgSVMPointer");
    return check_open_code(clSetKernelArgSVMPointer(watcher.kernel, 0, NULL), CODES(CL_SUCCESS),
                           CODES(CL_INVALID_ARG_VALUE), "A-06",
                           "clSetKernelArgSVMPointer with NULL");
}

static void null_pointer(struct fixture *f)
{
    struct watcher watcher = make_watcher(f);
    if (!takes_null(watcher))
        return;
    struct place places[] = {{NULL}, {make_region(f), WORD}};
    point_at(watcher, 1, places[1]);
    expect_seen(f, watcher, places, "with a first value of null");
    point_at(watcher, 1, places[1] = places[0]);
    expect_seen(f, watcher, places, "with both null");
    if (!has(f, "opencl_2_1"))
        return;
    watcher.kernel = MAKE(clCloneKernel, watcher.kernel);
    expect_seen(f, watcher, places, "in a clone");
}

/* Every three values in a row, with and without launches between them. */
static void every_order(struct fixture *f)
{
    static const char *const names[] = {"A", "A + 4", "A + a page", "B", "null"};
    struct watcher watcher = make_watcher(f);
    const struct region *a = make_region(f), *b = make_region(f);
    const struct place values[] = {{a}, {a, WORD}, {a, PAGE}, {b}, {NULL}};
    size_t count = COUNT_OF(values) - !takes_null(watcher);
    struct place places[] = {{a}, {b}};
    point_at(watcher, 0, places[0]);
    point_at(watcher, 1, places[1]);
    for (size_t turn = 0; turn < 2 * count * count * count; turn++) {
        size_t order[] = {turn % count, turn / count % count, turn / count / count % count};
        bool launches_between = turn < count * count * count;
        cl_uint index = pick(f, POINTER_ARGUMENTS);
        const char *history = "";
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            point_at(watcher, index, places[index] = values[order[i]]);
            history = case_printf("%s%s%s", history, i ? ", then " : "", names[order[i]]);
            if (launches_between || i + 1 == COUNT_OF(order))
                expect_seen(f, watcher, places,
                            case_printf("after argument %u was set to %s", index, history));
        }
    }
}

/* A new allocation often has the address of the last, but need not have its size or storage. */
static void reallocated(struct fixture *f)
{
    struct watcher watcher = make_watcher(f);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        struct region *region = make_region_of(f, f->argument, PAGE * (1 + pick(f, 3)));
        const struct place places[] = {{region}, {region, region->size - WORD}};
        point_at(watcher, 0, places[0]);
        point_at(watcher, 1, places[1]);
        expect_seen(f, watcher, places, case_printf("in allocation %d of a series", round));
        if (round % 2) {
            release_now(region->bytes);
            continue;
        }
        CL_OK(clEnqueueSVMFree(f->queue, 1, (void *[]){region->bytes}, NULL, NULL, NO_EVENTS));
        disown(region->bytes);
        CL_OK(clFinish(f->queue));
    }
}

#define COARSE(run) "CL-SVM-32", "svm_coarse", run, .argument = &coarse_grain

static const struct single_process_case cases[] = {
    {"svm.argument.null", "A kernel and its clone see a null argument as null.",
     COARSE(null_pointer)},
    BUFFER_GRAIN_CASES("svm.argument.every_order",
                       "A launch uses the latest pointer, whatever came before it.", "CL-SVM-32",
                       every_order),
    {"svm.argument.reallocated", "An argument follows a new allocation at a freed one's address.",
     COARSE(reallocated)},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
