/* Who takes part in a script, and what their drivers offer. */
#include <string.h>

#include "orchestrator/crew/exchange.h"
#include "orchestrator/stage/backstage.h"

static bool lists(enum api api, const char *capability)
{
    size_t i;
    const json_t *listed;
    json_array_foreach (json_object_get(crew_setup()->devices[api], "capabilities"), i, listed)
        if (json_is_string(listed) && strcmp(json_string_value(listed), capability) == 0)
            return true;
    return false;
}

bool offers(enum api api, enum object_kind object, enum handle_type handle, const char *ability)
{
    /* A fence reaches OpenCL as the sync_fd of a semaphore. */
    if (api == API_OPENCL && object == OBJECT_FENCE && handle == HANDLE_SYNC_FD)
        object = OBJECT_SEMAPHORE;
    return lists(api, case_printf("%s.%s.%s", object_kind_names[object], handle_type_names[handle],
                                  ability));
}

/*
 * An opaque_fd needs matching UUIDs. A dma_buf from another device may be refused, so it
 * is tried only when the devices are the same or the user has forced the pairing.
 */
bool crosses_apis(enum handle_type handle)
{
    const struct crew_setup *setup = crew_setup();
    const json_t *uuid = json_object_get(setup->devices[API_OPENCL], "device_uuid");
    return handle == HANDLE_SYNC_FD || !setup->mismatch ||
           (handle == HANDLE_DMA_BUF &&
            json_equal(uuid, json_object_get(setup->devices[API_VULKAN], "device_uuid")));
}

static void require_device(enum api api)
{
    if (!crew_setup()->devices[api])
        skip_case("%s", crew_setup()->absence[api]);
}

void require_offer(enum api api, enum object_kind object, enum handle_type handle,
                   const char *ability)
{
    require_device(api);
    if (!offers(api, object, handle, ability))
        skip_case("the %s device does not advertise %s of %s by %s", api_titles[api], ability,
                  object_kind_names[object], handle_type_names[handle]);
}

struct actor *add_actor(struct stage *stage, enum api api, const char *role)
{
    struct backstage *backstage = stage->backstage;
    require_device(api);
    if (backstage->cast_size == CAST_LIMIT)
        suite_error("a script may have at most %d actors", CAST_LIMIT);
    struct actor *actor = case_alloc(sizeof *actor);
    *actor = (struct actor){stage, case_alloc(sizeof *actor->seat), api};
    actor->seat->role = role;
    return backstage->cast[backstage->cast_size++] = actor;
}

struct actor *second_context(struct actor *actor, const char *role)
{
    struct actor *second = add_actor(actor->stage, actor->api, role);
    second->seat->host = actor->seat->host ? actor->seat->host : actor->seat;
    second->seat->context = 1;
    return second;
}

struct actor *on_queue(struct actor *actor, enum queue queue)
{
    if (actor->api == API_OPENCL && queue == QUEUE_OUT_OF_ORDER &&
        !lists(actor->api, "queue.out_of_order"))
        skip_case("the OpenCL device does not advertise out-of-order queues");
    struct actor *twin = case_alloc(sizeof *twin);
    *twin = *actor;
    twin->queue = actor->api == API_OPENCL ? queue : QUEUE_MAIN;
    return twin;
}

bool same_context(const struct actor *one, const struct actor *other)
{
    return one->seat == other->seat;
}

void cast_principals(struct stage *stage)
{
    const struct test_case *test = stage->test;
    stage->producer = add_actor(stage, test->producer, "producer");
    stage->consumer = test->arrangement == CROSS_CONTEXT
                          ? second_context(stage->producer, "consumer")
                          : add_actor(stage, test->consumer, "consumer");
}

static struct actor *third_exporter(struct stage *stage, enum object_kind object,
                                    enum handle_type handle)
{
    struct backstage *backstage = stage->backstage;
    enum api api = !offers(API_VULKAN, object, handle, "export") &&
                           offers(API_OPENCL, object, handle, "export")
                       ? API_OPENCL
                       : API_VULKAN;
    if (!backstage->third || backstage->third->api != api || backstage->third->seat->gone)
        backstage->third = add_actor(stage, api, "exporter");
    return backstage->third;
}

static struct actor *cast_exporter(struct actor *producer, struct actor *consumer,
                                   enum object_kind object, enum handle_type handle)
{
    const struct test_case *test = producer->stage->test;
    enum arrangement wish = object == test->scenario->object ? test->arrangement : ANY_EXPORTER;
    if (handle == HANDLE_SYNC_FD || wish == PRODUCER_EXPORTS)
        return producer;
    if (wish == CONSUMER_EXPORTS)
        return consumer;
    if (wish != THIRD_EXPORTS && offers(producer->api, object, handle, "export"))
        return producer;
    if (wish != THIRD_EXPORTS && offers(consumer->api, object, handle, "export"))
        return consumer;
    return third_exporter(producer->stage, object, handle);
}

struct actor *choose_exporter(struct actor *producer, struct actor *consumer,
                              enum object_kind object, enum handle_type handle)
{
    struct actor *exporter = cast_exporter(producer, consumer, object, handle);
    require_offer(exporter->api, object, handle, "export");
    struct actor *sides[] = {producer, consumer};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (!same_context(sides[i], exporter))
            require_offer(sides[i]->api, object, handle, "import");
        if (sides[i]->api != exporter->api && !crosses_apis(handle))
            skip_case("%s", crew_setup()->mismatch);
    }
    /* Drivers take long to load, so all of them start at once. */
    enlist(producer);
    enlist(consumer);
    enlist(exporter);
    return exporter;
}
