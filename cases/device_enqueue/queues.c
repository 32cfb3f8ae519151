/* Device queues as the host sees them: limits, creation, queries and the default. */
#include "cases/device_enqueue/family.h"

#include "shared/trace/notes.h"

#define DEVICE_INFO(type, name) INFO(type, clGetDeviceInfo, f->device, CL_DEVICE_##name)
#define QUEUE_INFO(type, queue, name) INFO(type, clGetCommandQueueInfo, queue, CL_QUEUE_##name)

static void limits(struct fixture *f)
{
    bool embedded =
        strcmp(INFO_TEXT(clGetDeviceInfo, f->device, CL_DEVICE_PROFILE), "FULL_PROFILE") != 0;
    cl_uint preferred = DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_PREFERRED_SIZE);
    cl_uint largest = DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_MAX_SIZE);
    cl_bitfield properties = DEVICE_INFO(cl_bitfield, QUEUE_ON_DEVICE_PROPERTIES);
    CHECK(preferred >= KiB(16) && preferred <= largest);
    CHECK(largest >= (embedded ? KiB(64) : KiB(256)));
    CHECK(DEVICE_INFO(cl_uint, MAX_ON_DEVICE_QUEUES) >= 1);
    CHECK(DEVICE_INFO(cl_uint, MAX_ON_DEVICE_EVENTS) >= 1024);
    CHECK(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    CHECK(properties & CL_QUEUE_PROFILING_ENABLE);
}

static void capabilities(struct fixture *f)
{
    cl_bitfield offered = DEVICE_INFO(cl_bitfield, DEVICE_ENQUEUE_CAPABILITIES);
    if (offered & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)
        CHECK(offered & CL_DEVICE_QUEUE_SUPPORTED);
    if (offered & CL_DEVICE_QUEUE_SUPPORTED)
        CHECK(DEVICE_INFO(cl_bool, GENERIC_ADDRESS_SPACE_SUPPORT));
}

static void no_limits(struct fixture *f)
{
    CHECK_EQ(DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_PREFERRED_SIZE), 0);
    CHECK_EQ(DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_MAX_SIZE), 0);
    CHECK_EQ(DEVICE_INFO(cl_uint, MAX_ON_DEVICE_QUEUES), 0);
    CHECK_EQ(DEVICE_INFO(cl_uint, MAX_ON_DEVICE_EVENTS), 0);
    CHECK_EQ(DEVICE_INFO(cl_bitfield, QUEUE_ON_DEVICE_PROPERTIES), 0);
}

static void expect_default(const struct fixture *f, cl_command_queue expected)
{
    CHECK(QUEUE_INFO(cl_command_queue, f->queue, DEVICE_DEFAULT) == expected);
    if (expected)
        CHECK(QUEUE_INFO(cl_command_queue, expected, DEVICE_DEFAULT) == expected);
}

static void no_default(struct fixture *f)
{
    expect_default(f, NULL);
}

static void queries(struct fixture *f)
{
    static const cl_command_queue_properties kinds[] = {
        DEVICE_QUEUE, DEVICE_QUEUE | CL_QUEUE_PROFILING_ENABLE, DEFAULT_QUEUE,
        DEFAULT_QUEUE | CL_QUEUE_PROFILING_ENABLE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct fixture *fresh = fresh_context(f);
        cl_command_queue queue = make_device_queue(fresh, kinds[i]);
        CHECK_EQ(QUEUE_INFO(cl_bitfield, queue, PROPERTIES), kinds[i]);
        CHECK(QUEUE_INFO(cl_context, queue, CONTEXT) == fresh->context);
        CHECK(QUEUE_INFO(cl_device_id, queue, DEVICE) == f->device);
        release_now(queue);
    }
}

static void default_size(struct fixture *f)
{
    CHECK_EQ(QUEUE_INFO(cl_uint, make_device_queue(f, DEVICE_QUEUE), SIZE),
             DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_PREFERRED_SIZE));
}

static void chosen_size(struct fixture *f)
{
    cl_uint sizes[] = {KiB(16), KiB(48), DEVICE_INFO(cl_uint, QUEUE_ON_DEVICE_MAX_SIZE)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cl_queue_properties list[] = {CL_QUEUE_SIZE, sizes[i], CL_QUEUE_PROPERTIES, DEVICE_QUEUE,
                                      0};
        cl_command_queue queue =
            MAKE(clCreateCommandQueueWithProperties, f->context, f->device, list);
        CHECK_EQ(QUEUE_INFO(cl_uint, queue, SIZE), sizes[i]);
        release_now(queue);
    }
}

static void size_of_host_queue(struct fixture *f)
{
    CL_FAILS_WITH(
        clGetCommandQueueInfo(f->queue, CL_QUEUE_SIZE, sizeof(cl_uint), &(cl_uint){0}, NULL),
        CL_INVALID_COMMAND_QUEUE);
}

static void one_default(struct fixture *f)
{
    f = fresh_context(f);
    cl_command_queue queue = make_device_queue(f, DEFAULT_QUEUE);
    cl_uint references = QUEUE_INFO(cl_uint, queue, REFERENCE_COUNT);
    for (cl_uint more = 1; more <= 3; more++) {
        CHECK(make_device_queue(f, DEFAULT_QUEUE) == queue);
        CHECK_EQ(QUEUE_INFO(cl_uint, queue, REFERENCE_COUNT), references + more);
    }
}

static void default_of_each_context(struct fixture *f)
{
    struct fixture *first = fresh_context(f), *second = fresh_context(f);
    cl_command_queue queue = make_device_queue(first, DEFAULT_QUEUE);
    if (make_device_queue(second, DEFAULT_QUEUE) != queue)
        return;
    NOTE(expected, "%P != %p", queue, queue);
    fail_case("two contexts were given the same default device queue");
}

static void default_query(struct fixture *f)
{
    f = fresh_context(f);
    cl_command_queue queue = make_device_queue(f, DEFAULT_QUEUE);
    expect_default(f, queue);
    expect_default(another_queue(f, 0), queue);
}

static void require_two_queues(const struct fixture *f)
{
    if (DEVICE_INFO(cl_uint, MAX_ON_DEVICE_QUEUES) < 2)
        skip_case("the device has only one device queue");
}

/* The API asks the application for a default queue, so the outcome is only advice. */
static void missing_in_kernel(struct fixture *f)
{
    static const struct parent parent = {"no_default_queue", 1, WORDS};
    f = fresh_context(f);
    struct family *family = make_family(f);
    launch_parent(f, family, &parent, make_parent(f, &parent), NULL);
    if (expect_work_done(f, family).answers[0])
        advise("with no default queue, get_default_queue() gave one that took a child");
}

static void replace_default(struct fixture *f)
{
    require_two_queues(f);
    f = fresh_context(f);
    cl_command_queue queues[] = {make_device_queue(f, DEFAULT_QUEUE),
                                 make_device_queue(f, DEVICE_QUEUE)};
    for (int round = 1; round <= LAUNCHES; round++) {
        CL_OK(clSetDefaultDeviceCommandQueue(f->context, f->device, queues[round % 2]));
        expect_default(f, queues[round % 2]);
    }
}

static void replaceable_as_reported(struct fixture *f)
{
    f = fresh_context(f);
    cl_command_queue queue = make_device_queue(f, DEFAULT_QUEUE);
    CL_GIVES(has(f, "replaceable_default_queue") ? CL_SUCCESS : CL_INVALID_OPERATION,
             "clSetDefaultDeviceCommandQueue, given the capabilities that the device reports,",
             clSetDefaultDeviceCommandQueue(f->context, f->device, queue));
}

static void children_on_replacement(struct fixture *f)
{
    static const struct parent parent = {"nested_chain", 4};
    require_two_queues(f);
    f = fresh_context(f);
    make_device_queue(f, DEFAULT_QUEUE);
    CL_OK(
        clSetDefaultDeviceCommandQueue(f->context, f->device, make_device_queue(f, DEVICE_QUEUE)));
    run_parent(f, &parent, make_parent(f, &parent));
}

static void as_argument(struct fixture *f)
{
    static const struct parent parent = {"queue_argument", 1};
    cl_kernel kernel = make_parent(f, &parent);
    SET_ARG(kernel, FIRST_EXTRA_ARGUMENT, make_device_queue(f, DEVICE_QUEUE));
    run_parent(f, &parent, kernel);
}

static void events_across_queues(struct fixture *f)
{
    static const struct parent parent = {"two_queues", 4};
    require_two_queues(f);
    cl_kernel kernel = make_parent(f, &parent);
    SET_ARG(kernel, FIRST_EXTRA_ARGUMENT, make_device_queue(f, DEFAULT_QUEUE));
    SET_ARG(kernel, FIRST_EXTRA_ARGUMENT + 1, make_device_queue(f, DEVICE_QUEUE));
    run_parent(f, &parent, kernel);
}

#define CASE(name, why, rules, run)                                                                \
    {                                                                                              \
        "device_enqueue." name, why, rules, "device_enqueue", run                                  \
    }
#define REPLACING(name, why, run)                                                                  \
    {                                                                                              \
        "device_enqueue.default." name, why, "CL-DEVQ-06 CL-DEVQ-10", "replaceable_default_queue", \
            run                                                                                    \
    }

static const struct single_process_case cases[] = {
    {"device_enqueue.capabilities", "Each capability comes with those it implies.", "CL-DEVQ-01",
     "opencl_3_0", capabilities},
    {"device_enqueue.unsupported.limits", "Without support every limit is 0.", "CL-DEVQ-02",
     "no_device_enqueue", no_limits},
    {"device_enqueue.unsupported.default", "Without support there is no default queue.",
     "CL-DEVQ-05", "no_device_enqueue", no_default},
    CASE("limits", "The limits are at least the minimums.", "CL-DEVQ-02", limits),
    CASE("queue.queries", "A device queue reports what it was created with.",
         "CL-DEVQ-03 CL-DEVQ-05", queries),
    CASE("queue.default_size", "The size defaults to the preferred one.", "CL-DEVQ-03",
         default_size),
    CASE("queue.chosen_size", "A queue has the size asked for, up to the maximum.",
         "CL-DEVQ-03 CL-DEVQ-05", chosen_size),
    {"device_enqueue.queue.errors.size_of_host_queue", "Only device queues have a size.",
     "CL-DEVQ-24", "opencl_2_0", size_of_host_queue},
    CASE("queue.as_argument", "Children and grandchildren go to a queue passed as an argument.",
         "CL-DEVQ-09", as_argument),
    CASE("queue.events_across_queues", "Events order children across two device queues.",
         "CL-DEVQ-09 CL-DEVQ-19", events_across_queues),
    CASE("default.own_per_context", "Each context has a default queue of its own.", "CL-DEVQ-04",
         default_of_each_context),
    CASE("default.asked_again", "Asking again gives the same queue and one more reference.",
         "CL-DEVQ-04", one_default),
    {"device_enqueue.default.query", "Every queue of the context reports its current default.",
     "CL-DEVQ-05", "device_enqueue opencl_2_1", default_query},
    CASE("default.missing", "With no default queue, get_default_queue returns the null queue.",
         "CL-DEVQ-10", missing_in_kernel),
    {"device_enqueue.default.replaceable_as_reported",
     "The default can be set if the capabilities say so, and only then.", "CL-DEVQ-06",
     "device_enqueue opencl_3_0", replaceable_as_reported},
    REPLACING("replaced", "The query follows each replacement.", replace_default),
    REPLACING("children_on_replacement", "Children run on a replaced default queue.",
              children_on_replacement),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
