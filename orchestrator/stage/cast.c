/* Who takes part in a script, and what their drivers offer. */
#include "orchestrator/ends/exchange.h"
#include "orchestrator/stage/backstage.h"

/* The ends of the producer and the consumer of the script that is running. */
static const struct end *principals[SIDE_COUNT];

bool has_ability(const struct end *end, enum object_kind object, enum handle_type handle,
                 const char *ability)
{
    /* A fence reaches OpenCL as the sync_fd of a semaphore. */
    if (end->api == API_OPENCL && object == OBJECT_FENCE && handle == HANDLE_SYNC_FD)
        object = OBJECT_SEMAPHORE;
    return end_offers(end, object, handle, ability);
}

static void require_device(const struct end *end)
{
    if (!end->device)
        skip_case("%s", end->absence);
}

void require_ability(const struct end *end, enum object_kind object, enum handle_type handle,
                     const char *ability)
{
    require_device(end);
    if (!has_ability(end, object, handle, ability))
        skip_case("%s does not advertise %s of %s by %s", end_title(end), ability,
                  object_kind_names[object], handle_type_names[handle]);
}

static const struct end *end_with_api(enum api api, enum side first_choice)
{
    for (size_t i = 0; i < SIDE_COUNT; i++)
        if (principals[(first_choice + i) % SIDE_COUNT]->api == api)
            return principals[(first_choice + i) % SIDE_COUNT];
    return end_of(SIDE_PRODUCER, api);
}

bool offers(enum api api, enum object_kind object, enum handle_type handle, const char *ability)
{
    return has_ability(end_with_api(api, SIDE_PRODUCER), object, handle, ability) &&
           has_ability(end_with_api(api, SIDE_CONSUMER), object, handle, ability);
}

void require_offer(enum api api, enum object_kind object, enum handle_type handle,
                   const char *ability)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        require_ability(end_with_api(api, side), object, handle, ability);
}

void require_sharing(const struct actor *one, const struct actor *other, enum handle_type handle)
{
    const char *why = why_ends_cannot_share(one->end, other->end, handle);
    if (why)
        skip_case("%s", why);
}

void require_one_driver(const struct actor *one, const struct actor *other)
{
    require_sharing(one, other, HANDLE_OPAQUE_FD);
}

static struct actor *add_actor_on(struct stage *stage, struct end *end, const char *role)
{
    struct backstage *backstage = stage->backstage;
    require_device(end);
    if (backstage->cast_size == CAST_LIMIT)
        suite_error("a script may have at most %d actors", CAST_LIMIT);
    struct actor *actor = case_alloc(sizeof *actor);
    *actor = (struct actor){stage, case_alloc(sizeof *actor->seat), end->api, end};
    actor->seat->role = role;
    return backstage->cast[backstage->cast_size++] = actor;
}

struct actor *add_actor(struct stage *stage, enum api api, const char *role)
{
    return add_actor_on(stage, end_of(SIDE_PRODUCER, api), role);
}

struct actor *second_context(struct actor *actor, const char *role)
{
    struct actor *second = add_actor_on(actor->stage, actor->end, role);
    second->seat->host = actor->seat->host ? actor->seat->host : actor->seat;
    second->seat->context = 1;
    return second;
}

struct actor *on_queue(struct actor *actor, enum queue queue)
{
    if (actor->api == API_OPENCL && queue == QUEUE_OUT_OF_ORDER &&
        !end_has(actor->end, "queue.out_of_order"))
        skip_case("%s does not advertise out-of-order queues", end_title(actor->end));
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
                          : add_actor_on(stage, end_of(SIDE_CONSUMER, test->consumer), "consumer");
    principals[SIDE_PRODUCER] = stage->producer->end;
    principals[SIDE_CONSUMER] = stage->consumer->end;
}

static struct actor *third_exporter(struct stage *stage, enum object_kind object,
                                    enum handle_type handle)
{
    struct backstage *backstage = stage->backstage;
    enum api api = !has_ability(end_of(SIDE_PRODUCER, API_VULKAN), object, handle, "export") &&
                           has_ability(end_of(SIDE_PRODUCER, API_OPENCL), object, handle, "export")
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
    if (wish != THIRD_EXPORTS && has_ability(producer->end, object, handle, "export"))
        return producer;
    if (wish != THIRD_EXPORTS && has_ability(consumer->end, object, handle, "export"))
        return consumer;
    return third_exporter(producer->stage, object, handle);
}

struct actor *choose_exporter(struct actor *producer, struct actor *consumer,
                              enum object_kind object, enum handle_type handle)
{
    struct actor *exporter = cast_exporter(producer, consumer, object, handle);
    require_ability(exporter->end, object, handle, "export");
    struct actor *sides[] = {producer, consumer};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (!same_context(sides[i], exporter))
            require_ability(sides[i]->end, object, handle, "import");
        require_sharing(exporter, sides[i], handle);
    }
    /* Drivers take long to load, so all of them start at once. */
    enlist(producer);
    enlist(consumer);
    enlist(exporter);
    return exporter;
}
