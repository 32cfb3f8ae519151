/* Acquire and release as commands: their events, their order and their refusals. */
#include "cases/external_memory/import.h"

enum {
    OBJECTS = 3
};

struct objects {
    cl_uint count;
    const cl_mem *list;
};

static void *no_objects(const struct fixture *f)
{
    (void)f;
    return case_alloc(sizeof(struct objects));
}

/* The last one is restricted to the fixture's device. */
static void *three_imports(const struct fixture *f)
{
    struct objects *objects = no_objects(f);
    cl_mem *list = case_alloc(OBJECTS * sizeof *list);
    for (size_t i = 0; i < OBJECTS; i++) {
        struct request *request = buffer_request(f, make_payload(f));
        if (i == OBJECTS - 1)
            add_device_list(request, f->device, NULL);
        list[i] = import(request);
    }
    *objects = (struct objects){OBJECTS, list};
    return objects;
}

static cl_int enqueue_acquire(const struct call *call)
{
    const struct objects *objects = call->subject;
    return call->f->khr->clEnqueueAcquireExternalMemObjectsKHR(
        call->queue, objects->count, objects->list, WAITS_AND_EVENT(call));
}

static cl_int enqueue_release(const struct call *call)
{
    const struct objects *objects = call->subject;
    return call->f->khr->clEnqueueReleaseExternalMemObjectsKHR(
        call->queue, objects->count, objects->list, WAITS_AND_EVENT(call));
}

#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR", CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR
#define RELEASE "clEnqueueReleaseExternalMemObjectsKHR", CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR

static const struct command acquire_some = {ACQUIRE, three_imports, enqueue_acquire,
                                            .after = enqueue_release};
static const struct command release_some = {RELEASE, three_imports, enqueue_release,
                                            .before = enqueue_acquire};
static const struct command acquire_none = {ACQUIRE, no_objects, enqueue_acquire};
static const struct command release_none = {RELEASE, no_objects, enqueue_release};

static void expect_list_refused(const struct fixture *f, struct objects *valid,
                                struct objects wrong, cl_int code)
{
    expect_refusal((struct call){f, valid, f->queue}, (struct call){f, &wrong, f->queue}, code);
}

static void uncounted_list(struct fixture *f)
{
    struct objects *valid = three_imports(f);
    expect_list_refused(f, valid, (struct objects){0, valid->list}, CL_INVALID_VALUE);
}

static void null_list(struct fixture *f)
{
    expect_list_refused(f, three_imports(f), (struct objects){OBJECTS, NULL}, CL_INVALID_VALUE);
}

static void expect_object_refused(const struct fixture *f, cl_mem wrong)
{
    struct objects *valid = three_imports(f);
    for (size_t position = 0; position < OBJECTS; position++) {
        cl_mem list[OBJECTS];
        memcpy(list, valid->list, sizeof list);
        list[position] = wrong;
        expect_list_refused(f, valid, (struct objects){OBJECTS, list}, CL_INVALID_MEM_OBJECT);
    }
}

static void null_object(struct fixture *f)
{
    expect_object_refused(f, NULL);
}

static void plain_object(struct fixture *f)
{
    expect_object_refused(f, poisoned_buffer(f, PAYLOAD_SIZE)->mem);
}

static void expect_queue_refused(const struct fixture *f, const struct fixture *stranger)
{
    struct objects *valid = three_imports(f);
    expect_refusal((struct call){f, valid, f->queue}, (struct call){f, valid, stranger->queue},
                   CL_INVALID_COMMAND_QUEUE);
}

static void unlisted_device(struct fixture *f)
{
    struct device_pair pair = two_sub_devices(f);
    expect_queue_refused(pair.first, pair.second);
}

static void device_outside_context(struct fixture *f)
{
    struct device_pair pair = two_sub_devices(f);
    expect_queue_refused(context_of_its_own(pair.first), context_of_its_own(pair.second));
}

#define CASE(verb, name, why, rule, needs, run, objects)                                           \
    {                                                                                              \
        "external_memory." #verb "." name, why, rule, needs, run, .argument = &verb##_##objects    \
    }
#define REFUSAL(verb, name, why, needs, run)                                                       \
    CASE(verb, "errors." name, why, "CL-XMEM-25", IMPORTS needs, run, some)
#define CASES_OF(verb)                                                                             \
    CASE(verb, "event", "The event reports its command, queue and context.", "CL-XMEM-14",         \
         IMPORTS, command_reports_type, some),                                                     \
        CASE(verb, "wait_list", "The command waits for every event of its list.", "CL-XMEM-12",    \
             IMPORTS, command_waits_for_list, some),                                               \
        CASE(verb, "queue_order", "The command waits for earlier ones in its queue.",              \
             "CL-XMEM-12", IMPORTS, command_keeps_queue_order, some),                              \
        CASE(verb, "nothing.event", "With no objects there is still an event of the right type.",  \
             "CL-XMEM-13 CL-XMEM-14", "external_memory", command_reports_type, none),              \
        CASE(verb, "nothing.wait_list", "With no objects the command still waits for its events.", \
             "CL-XMEM-13", "external_memory", command_waits_for_list, none),                       \
        COMMAND_ERROR_CASES("external_memory." #verb ".errors", "CL-XMEM-25", IMPORTS,             \
                            &verb##_some),                                                         \
        REFUSAL(verb, "failed_event", "An event that has already failed is reported.", "",         \
                command_refuses_failed_event),                                                     \
        REFUSAL(verb, "uncounted_list", "A list of objects needs a count.", "", uncounted_list),   \
        REFUSAL(verb, "null_list", "A count of objects needs a list.", "", null_list),             \
        REFUSAL(verb, "null_object", "An invalid object is refused wherever it is in the list.",   \
                "", null_object),                                                                  \
        REFUSAL(verb, "plain_object", "Every object of the list must be an import.", "",           \
                plain_object),                                                                     \
        REFUSAL(verb, "unlisted_device", "The queue's device must be in every object's list.",     \
                " two_devices", unlisted_device),                                                  \
        REFUSAL(verb, "device_outside_context",                                                    \
                "The queue's device must be in the objects' context.", " two_devices",             \
                device_outside_context)

static const struct single_process_case cases[] = {CASES_OF(acquire), CASES_OF(release)};
REGISTER_IMPORT_CASES(cases);
