/* What kernels enqueue: blocks, ranges, wait flags, nesting, events, profiling and refusals. */
#include <inttypes.h>

#include "cases/device_enqueue/family.h"
#include "shared/trace/notes.h"

static void family_does_its_work(struct fixture *f)
{
    make_device_queue(f, DEFAULT_QUEUE);
    run_parent(f, f->argument, make_parent(f, f->argument));
}

static void unoptimized(struct fixture *f)
{
    static const struct parent parents[] = {{"block_literal", 1},
                                            {"captures", 1},
                                            {"local_arguments_without_events", 1},
                                            {"nested_chain", 4}};
    cl_program program =
        shared_program(f, FAMILIES_FILE, case_printf("-cl-opt-disable %s", modern_language(f)));
    make_device_queue(f, DEFAULT_QUEUE);
    struct family *family = make_family(f);
    for (const struct parent *parent = parents; parent < parents + COUNT_OF(parents); parent++) {
        launch_parent(f, family, parent, MAKE(clCreateKernel, program, parent->kernel), NULL);
        expect_work_done(f, family);
    }
}

/* As in families.cl. */
struct shape {
    cl_uint dimensions;
    cl_uint has_local, has_offset;
    cl_uint global_size[3], local_size[3], offset[3];
};

static void covers_range(struct fixture *f)
{
    static const struct parent parent = {"range", 1};
    make_device_queue(f, DEFAULT_QUEUE);
    cl_kernel kernel = make_parent(f, &parent);
    SET_ARG(kernel, FIRST_EXTRA_ARGUMENT,
            MAKE(clCreateBuffer, f->context, CL_MEM_COPY_HOST_PTR, sizeof(struct shape),
                 (void *)f->argument));
    run_parent(f, &parent, kernel);
}

static void block_queries(struct fixture *f)
{
    static const struct parent parent = {"block_queries", 1};
    const size_t *limits =
        INFO_LIST(clGetDeviceInfo, f->device, CL_DEVICE_MAX_WORK_ITEM_SIZES).data;
    struct family *family = make_family(f);
    CL_OK(clEnqueueWriteBuffer(f->queue, family->tally, CL_TRUE, 0, sizeof(struct tally),
                               &(struct tally){.answers[2] = limits[0]}, NO_EVENTS));
    make_device_queue(f, DEFAULT_QUEUE);
    launch_parent(f, family, &parent, make_parent(f, &parent), NULL);

    struct tally tally = expect_work_done(f, family);
    cl_uint largest = tally.answers[0], multiple = tally.answers[1];
    CHECK(largest <= INFO(size_t, clGetDeviceInfo, f->device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    if (multiple == 0 || multiple > largest)
        advise("the preferred multiple is %u, and the largest work-group %u", multiple, largest);
}

static void profiling_on_device(struct fixture *f)
{
    static const struct parent parent = {"profiled", 4};
    make_device_queue(f, DEFAULT_QUEUE | CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = make_parent(f, &parent);
    for (int round = 0; round < LAUNCHES; round++) {
        struct family *family = make_family(f);
        double start = now();
        launch_parent(f, family, &parent, kernel, NULL);
        struct tally tally = expect_work_done(f, family);
        cl_ulong to_end = tally.durations[0], to_complete = tally.durations[1];
        cl_ulong seen_by_host = (cl_ulong)((now() - start) * 1e9);
        /* The two clocks may differ in rate, though hardly by a factor of two. */
        if (to_end == 0 || to_complete <= to_end || to_complete > 2 * seen_by_host)
            fail_as(FAILURE_ORDER,
                    "a child with three slow descendants ended after %" PRIu64
                    " ns and completed after "
                    "%" PRIu64 " ns; on the host the launch took %" PRIu64 " ns",
                    to_end, to_complete, seen_by_host);
    }
}

static cl_ulong timestamp(cl_event event, cl_profiling_info name)
{
    return INFO(cl_ulong, clGetEventProfilingInfo, event, name);
}

static void profiling_on_host(struct fixture *f)
{
    static const struct parent parent = {"profiled", 4};
    make_device_queue(f, DEFAULT_QUEUE | CL_QUEUE_PROFILING_ENABLE);
    f = another_queue(f, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = make_parent(f, &parent);
    cl_ulong tick = INFO(size_t, clGetDeviceInfo, f->device, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    for (int round = 0; round < LAUNCHES; round++) {
        struct family *family = make_family(f);
        double launched = now();
        cl_event done = launch_parent(f, family, &parent, kernel, NULL);
        await(done);
        cl_ulong seen_by_host = (cl_ulong)((now() - launched) * 1e9);
        cl_ulong child_took = expect_work_done(f, family).durations[1];
        cl_ulong start = timestamp(done, CL_PROFILING_COMMAND_START);
        cl_ulong end = timestamp(done, CL_PROFILING_COMMAND_END);
        cl_ulong complete = timestamp(done, CL_PROFILING_COMMAND_COMPLETE);
        CHECK(start <= end && end <= complete);
        if (complete - start + 2 * tick < child_took)
            fail_as(FAILURE_ORDER,
                    "the parent completed after %" PRIu64 " ns, yet its child took %" PRIu64 " ns",
                    complete - start, child_took);
        if (complete - start > 2 * (seen_by_host + tick))
            fail_as(FAILURE_ORDER,
                    "the parent completed after %" PRIu64 " ns, yet on the host it took %" PRIu64
                    " ns",
                    complete - start, seen_by_host);
    }
}

/* The only way to make a child fail is a failed dependency, which a driver may ignore. */
static void failed_child(struct fixture *f)
{
    static const struct parent parent = {"failed_child", 1, WORDS};
    f = expendable_context(f);
    struct family *family = make_family(f);
    make_device_queue(f, DEFAULT_QUEUE);
    cl_event done =
        launch_parent(another_queue(f, 0), family, &parent, make_parent(f, &parent), NULL);
    note_call("clWaitForEvents");
    cl_int code = clWaitForEvents(1, &done);
    check_code_among(code, CODES(CL_SUCCESS, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                     "clWaitForEvents");
    if (code != CL_SUCCESS ||
        INFO(cl_int, clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0)
        return;
    if (expect_work_done(f, family).answers[0])
        inconclusive("the child ran although its dependency had failed");
    advise("a child never ran because its dependency failed, yet its parent reports CL_COMPLETE");
}

static void refused(struct fixture *f)
{
    static const struct parent parent = {"refused", 1};
    struct family *family = make_family(f);
    make_device_queue(f, DEFAULT_QUEUE);
    cl_kernel kernel = make_parent(f, &parent);
    SET_ARG(kernel, FIRST_EXTRA_ARGUMENT, *(const cl_uint *)f->argument);
    launch_parent(f, family, &parent, kernel, NULL);

    const struct tally *tally = read_buffer(f, family->tally, sizeof *tally);
    if (tally->answers[0]) {
        NOTE(expected, "*(cl_uint *)(%p) == 0", tally->answers);
        fail_case("the invalid enqueue returned CLK_SUCCESS");
    }
    expect_work_done(f, family);
    if (!tally->answers[1])
        fail_case("without -g the invalid enqueue returned %d, not CLK_ENQUEUE_FAILURE",
                  (int)tally->answers[2]);
}

#define PARENT(name, why, rules, ...)                                                              \
    {                                                                                              \
        "device_enqueue." name, why, rules, "device_enqueue", family_does_its_work,                \
            .argument = &(const struct parent)                                                     \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define RANGE(name, why, ...)                                                                      \
    {                                                                                              \
        "device_enqueue.range." name, why, "CL-DEVQ-11", "device_enqueue", covers_range,           \
            .argument = &(const struct shape)                                                      \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define REFUSAL(name, why, fault)                                                                  \
    {                                                                                              \
        "device_enqueue.refused." name, why, "CL-DEVQ-22", "device_enqueue", refused,              \
            .argument = &(const cl_uint)                                                           \
        {                                                                                          \
            fault                                                                                  \
        }                                                                                          \
    }
#define PLAIN "A child runs once for each work-item of its range."
#define WITH_LOCAL "A child has the work-group size it was given."
#define WITH_OFFSET "A child's ids start at the offset it was given."

static const struct single_process_case cases[] = {
    PARENT("block.literal",
           "A block runs on the default queue, in a program full of other kernels.",
           "CL-DEVQ-10 CL-DEVQ-11", "block_literal", 1),
    PARENT("block.variable", "A block can be enqueued through a variable.", "CL-DEVQ-11",
           "block_variable", 1),
    PARENT("block.no_captures", "A block that captures nothing sees the program's globals.",
           "CL-DEVQ-11 CL-DEVQ-13", "block_without_captures", 1),
    PARENT("block.calls_kernel", "A block can call a kernel.", "CL-DEVQ-11", "block_calls_kernel",
           1),
    PARENT("block.captures", "Scalars, vectors and structures of mixed alignment are captured.",
           "CL-DEVQ-11", "captures", 1),
    PARENT("block.captures_in_loop", "Each enqueue of one block keeps the values of its moment.",
           "CL-DEVQ-11", "captures_in_loop", 1),
    PARENT("block.per_work_item", "Each work-item's child has that work-item's values.",
           "CL-DEVQ-11", "child_per_item", 1, 5 * GROUP),
    PARENT("block.private_array", "A child has private memory that its parent does not need.",
           "CL-DEVQ-11", "private_array", 1),
    {"device_enqueue.block.unoptimized", "Families built with -cl-opt-disable do the same work.",
     "CL-DEVQ-11 CL-PROG-26", "device_enqueue", unoptimized},
    RANGE("1d.plain", PLAIN, 1, false, false, {WORDS, 1, 1}),
    RANGE("1d.local", WITH_LOCAL, 1, true, false, {WORDS, 1, 1}, {15, 1, 1}),
    RANGE("1d.offset", WITH_OFFSET, 1, true, true, {WORDS, 1, 1}, {12, 1, 1}, {1001}),
    RANGE("2d.plain", PLAIN, 2, false, false, {20, 12, 1}),
    RANGE("2d.local", WITH_LOCAL, 2, true, false, {20, 12, 1}, {5, 3, 1}),
    RANGE("2d.offset", WITH_OFFSET, 2, true, true, {12, 20, 1}, {2, 4, 1}, {7, 301}),
    RANGE("3d.plain", PLAIN, 3, false, false, {10, 6, 4}),
    RANGE("3d.local", WITH_LOCAL, 3, true, false, {10, 6, 4}, {5, 3, 2}),
    RANGE("3d.offset", WITH_OFFSET, 3, true, true, {4, 6, 10}, {2, 3, 5}, {9, 70, 501}),
    PARENT("local.two_areas", "Each local parameter gets an area of its own size.", "CL-DEVQ-12",
           "local_arguments_without_events", 1),
    PARENT("local.with_events", "Local sizes go with a wait list too, in either order.",
           "CL-DEVQ-12 CL-DEVQ-19", "local_arguments", 2),
    PARENT("flags.wait_kernel", "The child starts after the parent's last work-item.",
           "CL-DEVQ-13 CL-DEVQ-15", "wait_kernel", 2, WORDS),
    PARENT("flags.wait_work_group", "Each child starts after its own work-group.",
           "CL-DEVQ-14 CL-DEVQ-15", "wait_work_group", 2, WORDS),
    PARENT("flags.no_wait", "A child beside its parent has finished when the parent completes.",
           "CL-DEVQ-11 CL-DEVQ-17", "no_wait", 1, GROUP),
    PARENT("nesting.chain", "Four generations run, each after the one before.",
           "CL-DEVQ-13 CL-DEVQ-17", "nested_chain", 4),
    PARENT("nesting.tree", "Every grandchild of several children runs.", "CL-DEVQ-11 CL-DEVQ-17",
           "nested_tree", 1, 3),
    PARENT("events.chain", "Siblings run in the order of their events, though these are released.",
           "CL-DEVQ-19 CL-DEVQ-20", "event_chain", 4),
    PARENT("events.list", "A child waits for every event of its list.", "CL-DEVQ-19", "event_list",
           2),
    PARENT("events.marker", "A marker completes after every event of its list.", "CL-DEVQ-19",
           "marker", 2),
    PARENT("events.cover_descendants", "A child's event completes after its descendants.",
           "CL-DEVQ-16", "event_covers_descendants", 5),
    PARENT("events.user_event", "A user event holds a child until another child sets it.",
           "CL-DEVQ-20", "user_event", 2),
    PARENT("events.already_set",
           "An event that is already complete does not disturb the rest of a list.", "CL-DEVQ-20",
           "event_already_set", 2),
    PARENT("events.passed_down", "A child can use and release an event that its parent made.",
           "CL-DEVQ-19 CL-DEVQ-20", "event_passed_down", 2),
    PARENT("events.retained", "A retained event survives one release.", "CL-DEVQ-20",
           "event_retained", 2),
    {"device_enqueue.events.failed_child", "A child's failure becomes its parent's.", "CL-DEVQ-18",
     "device_enqueue", failed_child},
    {"device_enqueue.block.queries", "A block runs with the largest work-group it reports.",
     "CL-DEVQ-23", "device_enqueue", block_queries},
    {"device_enqueue.profiling.device", "A child's time to complete includes its descendants.",
     "CL-DEVQ-21", "device_enqueue", profiling_on_device},
    {"device_enqueue.profiling.host", "The parent's COMPLETE timestamp includes its children.",
     "CL-DEVQ-21", "device_enqueue", profiling_on_host},
    REFUSAL("null_wait_list", "A count of events needs a list.", 0),
    REFUSAL("empty_local_area", "A local area cannot be empty.", 1),
    REFUSAL("marker_without_events", "A marker needs a wait list.", 2),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
