/* Host and kernels working on the same memory: in turn, and side by side. */
#include <math.h>

#include "cases/svm/overlap.h"
#include "shared/trace/notes.h"

struct interval {
    double start, end;
};

static void alternate(const struct fixture *f, struct region *region)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct range range = pick_range(f, region->size, WORD);
        begin_access(f, region, CL_MAP_WRITE);
        scribble(f, region, pick_range(f, region->size, 1));
        end_access(f, region);
        kernel_transforms(f, region, range, NULL);
        expect_region(f, region, after_range("a host write and a kernel's transform", range));
    }
}

static void in_turn(struct fixture *f)
{
    alternate(f, make_region(f));
}

static void static_data(struct fixture *f)
{
    static cl_uint words[REGION_SIZE / WORD];
    alternate(f, region_over(f, &host_memory, words, sizeof words));
}

static void stack(struct fixture *f)
{
    cl_uint words[REGION_SIZE / WORD];
    expect_shared(f, region_over(f, &host_memory, words, sizeof words),
                  "after a write to the stack");
}

static double profiled_seconds(cl_event event, cl_profiling_info moment, cl_event origin)
{
    cl_ulong queued = INFO(cl_ulong, clGetEventProfilingInfo, origin, CL_PROFILING_COMMAND_QUEUED);
    return (double)(int64_t)(INFO(cl_ulong, clGetEventProfilingInfo, event, moment) - queued) / 1e9;
}

/* Waits for both commands. The times count from when `origin` was enqueued. */
static struct interval running_time(cl_event event, cl_event origin)
{
    await(origin);
    await(event);
    return (struct interval){profiled_seconds(event, CL_PROFILING_COMMAND_START, origin),
                             profiled_seconds(event, CL_PROFILING_COMMAND_END, origin)};
}

/* By half of the shorter at least, since a command's times may include some of its launch. */
static bool overlap(struct interval one, struct interval other)
{
    double shared = fmin(one.end, other.end) - fmax(one.start, other.start);
    return shared > 0 && shared > fmin(one.end - one.start, other.end - other.start) / 2;
}

static cl_event transform_repeatedly(const struct fixture *f, struct region *region,
                                     struct range range, cl_uint passes)
{
    struct job job = make_job(f, make_kernel(f, WORDS_FILE, "transform_repeatedly"),
                              region->bytes + range.offset, range.size);
    SET_ARG(job.kernel, 3, passes);
    transform_bytes(region->model, range, repeated(job.step, passes));
    return launch_one_group(f, job.kernel);
}

static void two_queues_side_by_side(struct fixture *f)
{
    struct fixture *first = another_queue(f, CL_QUEUE_PROFILING_ENABLE);
    struct fixture *second = another_queue(f, CL_QUEUE_PROFILING_ENABLE);
    struct region *region = make_region(f);
    for (struct overlaps overlaps = {"the two kernels"}; next_round(&overlaps);) {
        size_t split = WORD + WORD * pick(f, region->size / WORD - 1);
        cl_event low =
            transform_repeatedly(first, region, (struct range){0, split}, overlaps.passes);
        cl_event high = transform_repeatedly(
            second, region, (struct range){split, region->size - split}, overlaps.passes);
        overlaps.overlapped = overlap(running_time(low, low), running_time(high, low));
        expect_region(f, region, case_printf("after two kernels that meet at offset %zu", split));
    }
}

/* Each pass builds on the last, so a byte that was disturbed once stays wrong. */
static void count_up_odd_bytes(struct region *region, cl_uint passes)
{
    NOTE(obstacle, "the host computes in SVM while a kernel does");
    volatile uint8_t *bytes = region->bytes;
    for (cl_uint pass = 0; pass < passes; pass++)
        for (size_t at = 1; at < region->size; at += 2)
            bytes[at]++;
}

static void host_side_by_side(struct fixture *f)
{
    struct fixture *timed = another_queue(f, CL_QUEUE_PROFILING_ENABLE);
    struct region *region = make_region_of(f, f->argument, KiB(256));
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform_even_bytes");
    for (struct overlaps overlaps = {"the host and the kernel"}; next_round(&overlaps);) {
        struct job job = make_job(f, kernel, region->bytes, region->size);
        SET_ARG(kernel, 3, overlaps.passes);
        double launching = now();
        cl_event done = launch_one_group(timed, kernel);
        double launched = now();
        count_up_odd_bytes(region, overlaps.passes);
        /* The kernel was enqueued at some time during the launch: this holds whenever that was. */
        struct interval writing = {launched - launching, now() - launched};
        overlaps.overlapped = overlap(writing, running_time(done, done));

        struct transform all = repeated(job.step, overlaps.passes);
        for (size_t at = 0; at < region->size; at += 2) {
            region->model[at] = region->model[at] * all.multiplier + all.addend;
            region->model[at + 1] += overlaps.passes;
        }
        expect_range(region, whole(region),
                     "after a kernel wrote the even bytes and the host the odd");
    }
}

static const struct single_process_case cases[] = {
    {"svm.sharing.in_turn.coarse", "Host and kernels agree at every map and unmap.",
     "CL-SVM-03 CL-SVM-19", "svm_coarse", in_turn, .argument = &coarse_grain},
    {"svm.sharing.in_turn.fine", "Host and kernels agree with no mapping.", "CL-SVM-05 CL-SVM-19",
     "svm_fine", in_turn, .argument = &fine_grain},
    {"svm.sharing.in_turn.system", "Kernels work on memory from malloc.", "CL-SVM-07", "svm_system",
     in_turn, .argument = &host_memory},
    {"svm.sharing.static_data", "Kernels work on the program's own data.", "CL-SVM-07",
     "svm_system", static_data},
    {"svm.sharing.stack", "Kernels work on the host's stack.", "CL-SVM-07", "svm_system", stack},
    EVERY_GRAIN_CASES("svm.sharing.two_queues",
                      "Kernels on two queues write different parts of one allocation at once.",
                      "CL-SVM-04", two_queues_side_by_side),
    {"svm.sharing.alternate_bytes.fine", "Host and kernel write neighbouring bytes at once.",
     "CL-SVM-05", "svm_fine", host_side_by_side, .argument = &fine_grain},
    {"svm.sharing.alternate_bytes.system", "Host and kernel write neighbouring heap bytes at once.",
     "CL-SVM-05 CL-SVM-07", "svm_system", host_side_by_side, .argument = &host_memory},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
