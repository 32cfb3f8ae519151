/* Calls with one thing wrong. */
#include "cases/semaphore/semaphores.h"

#define UNKNOWN_NAME 0x7ffe

static void create_invalid_context(struct fixture *f)
{
    struct fixture nowhere = *f;
    nowhere.context = NULL;
    expect_creation_refused(&nowhere, PROPERTIES(BINARY), CODES(CL_INVALID_CONTEXT));
}

static void create_null_properties(struct fixture *f)
{
    expect_creation_refused(f, NULL, CODES(CL_INVALID_VALUE));
}

static void create_no_type(struct fixture *f)
{
    expect_creation_refused(f, (const property[]){0}, CODES(CL_INVALID_VALUE));
    expect_creation_refused(f, PROPERTIES(ON_DEVICE(f)), CODES(CL_INVALID_VALUE));
}

static void expect_bad_property(const struct fixture *f, const property *properties)
{
    expect_creation_refused(f, properties,
                            opencl_predates(f->device, "CL-SEM-23")
                                ? CODES(CL_INVALID_PROPERTY, CL_INVALID_VALUE)
                                : CODES(CL_INVALID_PROPERTY));
}

static void create_unknown_property(struct fixture *f)
{
    expect_bad_property(f, PROPERTIES(BINARY, UNKNOWN_NAME, 1));
    expect_bad_property(f, PROPERTIES(UNKNOWN_NAME, 1, BINARY));
}

static void create_unknown_type(struct fixture *f)
{
    expect_bad_property(f, PROPERTIES(CL_SEMAPHORE_TYPE_KHR, UNKNOWN_NAME));
}

static void create_repeated_property(struct fixture *f)
{
    expect_bad_property(f, PROPERTIES(BINARY, BINARY));
    expect_bad_property(f, PROPERTIES(ON_DEVICE(f), BINARY, ON_DEVICE(f)));
}

static void create_empty_device_list(struct fixture *f)
{
    expect_creation_refused(f, PROPERTIES(BINARY, device_list_name(f), 0),
                            CODES(CL_INVALID_DEVICE, CL_INVALID_PROPERTY));
}

static void create_no_device_list(struct fixture *f)
{
    expect_creation_refused(two_devices(f).first, PROPERTIES(BINARY), CODES(CL_INVALID_PROPERTY));
}

static void create_two_listed(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    property first = (uintptr_t)pair.first->device, second = (uintptr_t)pair.second->device;
    expect_creation_refused(pair.first, PROPERTIES(BINARY, device_list_name(f), first, second, 0),
                            CODES(CL_INVALID_DEVICE));
}

static void create_foreign_device(struct fixture *f)
{
    property foreign = (uintptr_t)two_devices(f).second->device;
    expect_creation_refused(f, PROPERTIES(BINARY, device_list_name(f), foreign, 0),
                            CODES(CL_INVALID_DEVICE));
}

struct mistake {
    void (*make)(struct fixture *);
};

/* A driver that may refuse every plain semaphore (CL-XSEM-23) can give any code for a bad one. */
static void refused_creation(struct fixture *f)
{
    plain_semaphore(f);
    ((const struct mistake *)f->argument)->make(f);
}

/* A semaphore on which the case's operation would be valid. */
static cl_semaphore_khr ready_semaphore(const struct fixture *f, const property *properties)
{
    cl_semaphore_khr semaphore = make_semaphore(f, properties);
    if (*(const enum operation *)f->argument == WAIT)
        await(enqueue_signal(f, ONE(semaphore)));
    return semaphore;
}

/* A valid operation to break one thing in. */
struct trial {
    const struct fixture *home; /* where the semaphore can be used */
    struct fixture caller;
    cl_semaphore_khr semaphores[2];
    struct operands operands;
};

static struct trial *trial_with(const struct fixture *f, const property *properties)
{
    struct trial *trial = case_alloc(sizeof *trial);
    *trial = (struct trial){f, *f, {ready_semaphore(f, properties)}, {1, trial->semaphores}};
    return trial;
}

static struct trial *valid_trial(const struct fixture *f)
{
    return trial_with(f, PROPERTIES(BINARY));
}

/* The refused call must leave the semaphore ready for the same operation. */
static void expect_refused(const struct trial *trial, cl_int code)
{
    const struct fixture *f = trial->home;
    enum operation operation = *(const enum operation *)f->argument;
    for (int i = 0; i < REFUSALS; i++)
        opencl_check(try_operation(&trial->caller, operation, trial->operands, NULL), code,
                     operation_calls[operation]);
    if (operation == SIGNAL)
        enqueue_signal(f, ONE(trial->semaphores[0]));
    await(enqueue_wait(f, ONE(trial->semaphores[0])));
}

static void invalid_queue(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->caller.queue = NULL;
    expect_refused(trial, CL_INVALID_COMMAND_QUEUE);
}

static void no_semaphores(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->operands.count = 0;
    expect_refused(trial, CL_INVALID_VALUE);
}

static void invalid_semaphore(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->operands.semaphores = &trial->semaphores[1];
    expect_refused(trial, CL_INVALID_SEMAPHORE_KHR);
}

static void invalid_second_semaphore(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->operands.count = 2;
    expect_refused(trial, CL_INVALID_SEMAPHORE_KHR);
}

static void foreign_semaphore(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->caller = *another_context(f);
    expect_refused(trial, CL_INVALID_CONTEXT);
}

static void foreign_second_semaphore(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->semaphores[1] = ready_semaphore(another_context(f), PROPERTIES(BINARY));
    trial->operands.count = 2;
    expect_refused(trial, CL_INVALID_CONTEXT);
}

static cl_event completed_event(const struct fixture *f)
{
    cl_event event = enqueue_marker(f, NULL);
    await(event);
    return event;
}

/* The bad event comes alone, and then after a good one. */
static void expect_event_refused(const struct fixture *f, cl_event bad, cl_int code)
{
    const cl_event events[] = {completed_event(f), bad};
    for (cl_uint count = 1; count <= COUNT_OF(events); count++) {
        struct trial *trial = valid_trial(f);
        trial->operands.event_count = count;
        trial->operands.events = events + COUNT_OF(events) - count;
        expect_refused(trial, code);
    }
}

static void foreign_event(struct fixture *f)
{
    expect_event_refused(f, completed_event(another_context(f)), CL_INVALID_CONTEXT);
}

static void invalid_event(struct fixture *f)
{
    expect_event_refused(f, NULL, CL_INVALID_EVENT_WAIT_LIST);
}

/* Nothing else is asked of a context once an event has failed, so each list gets its own. */
static void event_has_failed(struct fixture *f)
{
    enum operation operation = *(const enum operation *)f->argument;
    for (cl_uint count = 1; count <= 2; count++) {
        const struct fixture *doomed = expendable_context(f);
        struct operands operands = valid_trial(doomed)->operands;
        cl_event events[2] = {completed_event(doomed)};
        events[count - 1] = failed_event(doomed);
        operands.event_count = count;
        operands.events = events;
        opencl_check(try_operation(doomed, operation, operands, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, operation_calls[operation]);
    }
}

static void count_without_events(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->operands.event_count = 1;
    expect_refused(trial, CL_INVALID_EVENT_WAIT_LIST);
}

static void events_without_count(struct fixture *f)
{
    struct trial *trial = valid_trial(f);
    trial->operands.events = (cl_event[]){completed_event(f)};
    expect_refused(trial, CL_INVALID_EVENT_WAIT_LIST);
}

static void unlisted_device(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    struct trial *trial = trial_with(pair.first, PROPERTIES(BINARY, ON_DEVICE(pair.first)));
    trial->caller = *pair.second;
    expect_refused(trial, CL_INVALID_COMMAND_QUEUE);
}

static void null_semaphore(struct fixture *f)
{
    CL_FAILS_WITH(f->khr->clRetainSemaphoreKHR(NULL), CL_INVALID_SEMAPHORE_KHR);
    CL_FAILS_WITH(f->khr->clReleaseSemaphoreKHR(NULL), CL_INVALID_SEMAPHORE_KHR);
    CL_FAILS_WITH(f->khr->clGetSemaphoreInfoKHR(NULL, CL_SEMAPHORE_TYPE_KHR, 0, NULL, &(size_t){0}),
                  CL_INVALID_SEMAPHORE_KHR);
}

static void query_unknown_name(struct fixture *f)
{
    cl_semaphore_khr semaphore = plain_semaphore(f);
    cl_ulong value;
    CL_FAILS_WITH(
        f->khr->clGetSemaphoreInfoKHR(semaphore, UNKNOWN_NAME, sizeof value, &value, NULL),
        CL_INVALID_VALUE);
}

static void query_buffer_sizes(struct fixture *f)
{
    enum {
        ROOM = 256
    };
    static const cl_semaphore_info_khr names[] = {
        CL_SEMAPHORE_CONTEXT_KHR, CL_SEMAPHORE_REFERENCE_COUNT_KHR, CL_SEMAPHORE_PROPERTIES_KHR,
        CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_PAYLOAD_KHR};
    clGetSemaphoreInfoKHR_fn query = f->khr->clGetSemaphoreInfoKHR;
    cl_semaphore_khr semaphore = plain_semaphore(f);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *call = case_printf("clGetSemaphoreInfoKHR for 0x%x", names[i]);
        void *room = case_alloc(ROOM);
        size_t size = 0, size_with_room = 0;
        note_call("clGetSemaphoreInfoKHR");
        check_open_code(query(semaphore, names[i], 1, NULL, &size), CODES(CL_SUCCESS),
                        CODES(CL_INVALID_VALUE), "A-11", case_printf("%s with no buffer", call));
        if (size == 0)
            check_code_among(query(semaphore, names[i], ROOM, NULL, &size), CODES(CL_SUCCESS),
                             call);
        CHECK(size > 0 && size < ROOM);
        check_code_among(query(semaphore, names[i], size - 1, room, NULL), CODES(CL_INVALID_VALUE),
                         case_printf("%s with one byte too few", call));
        check_code_among(query(semaphore, names[i], ROOM, room, &size_with_room), CODES(CL_SUCCESS),
                         call);
        check_info_size(size_with_room, size, call);
    }
}

#define CREATE(name, rules, needs, why)                                                            \
    {                                                                                              \
        "semaphore.errors.create." #name, why, rules, "semaphore " needs, refused_creation,        \
            .argument = &(const struct mistake)                                                    \
        {                                                                                          \
            create_##name                                                                          \
        }                                                                                          \
    }
#define OPERATION(word, which, run, rules, needs, why)                                             \
    {                                                                                              \
        "semaphore.errors." word "." #run, why, rules, "semaphore " needs, run,                    \
            .argument = &(const enum operation){which},                                            \
    }
#define BOTH_WITH(...)                                                                             \
    OPERATION("signal", SIGNAL, __VA_ARGS__), OPERATION("wait", WAIT, __VA_ARGS__)
#define BOTH(run, why) BOTH_WITH(run, "CL-SEM-20", "", why)

static const struct single_process_case cases[] = {
    CREATE(invalid_context, "CL-SEM-19", "", "A NULL context is refused."),
    CREATE(null_properties, "CL-SEM-19", "", "A NULL property list is refused."),
    CREATE(no_type, "CL-SEM-19", "", "A property list with no type is refused."),
    CREATE(unknown_property, "CL-SEM-19 CL-SEM-23", "",
           "An unknown property is refused, first or last."),
    CREATE(unknown_type, "CL-SEM-19 CL-SEM-23", "", "An unknown semaphore type is refused."),
    CREATE(repeated_property, "CL-SEM-19 CL-SEM-23", "",
           "A property that is given twice is refused."),
    CREATE(empty_device_list, "CL-SEM-25", "", "A device list with no device is refused."),
    CREATE(no_device_list, "CL-SEM-25", "two_devices",
           "A context of two devices needs a device list."),
    CREATE(two_listed, "CL-SEM-25", "two_devices", "A device list of two is refused."),
    CREATE(foreign_device, "CL-SEM-19", "two_devices",
           "A device from outside the context is refused."),
    BOTH(invalid_queue, "A NULL queue is refused."),
    BOTH(no_semaphores, "A count of 0 is refused."),
    BOTH(invalid_semaphore, "A NULL semaphore is refused."),
    BOTH(invalid_second_semaphore, "A NULL semaphore after a good one is refused."),
    BOTH(foreign_semaphore, "A semaphore of another context is refused."),
    BOTH(foreign_second_semaphore, "A semaphore of another context after a good one is refused."),
    BOTH(foreign_event, "An event of another context is refused."),
    BOTH(invalid_event, "A NULL event is refused."),
    BOTH(count_without_events, "An event count with no list is refused."),
    BOTH(events_without_count, "An event list with a count of 0 is refused."),
    BOTH_WITH(event_has_failed, "CL-SEM-21", "", "An event that has already failed is reported."),
    BOTH_WITH(unlisted_device, "CL-SEM-20 CL-SEM-04", "two_devices",
              "A queue of the context's other device is refused."),
    {"semaphore.errors.null_semaphore", "Retain, release and query refuse NULL.", "CL-SEM-22",
     "semaphore", null_semaphore},
    {"semaphore.errors.query.unknown_name", "An unknown query is refused.", "CL-SEM-22",
     "semaphore", query_unknown_name},
    {"semaphore.errors.query.buffer_sizes",
     "Each query refuses a short buffer, and gives its size with none or a large one.", "CL-SEM-22",
     "semaphore", query_buffer_sizes},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
