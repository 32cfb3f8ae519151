/* Moves about the state of semaphores and fences, with no memory involved. */
#include "orchestrator/explore/generator/moves.h"

static void finish_users(struct draft *d, uint16_t payload)
{
    for (process_id id = 1; id <= d->script->process_count; id++)
        if (find_object(d, (struct wanted){SORT_SYNC, 0, id, payload}).name)
            say_on(d, DO_FINISH, (struct party){id}, 0);
}

/* A wait is for a value that has been signalled, and only a try-wait for one that has not. */
static uint64_t pick_value(struct draft *d, enum verb verb, uint64_t latest)
{
    if (verb == DO_SIGNAL || verb == DO_HOST_SIGNAL)
        return latest + (allows(d, "long strides", 30) ? INT32_MAX - below(d, 2) : 1 + below(d, 3));
    if (verb == DO_TRY_WAIT && chance(d, 50))
        return latest + 1;
    return latest > 1 && chance(d, 50) ? latest - 1 : latest;
}

static void poke(struct draft *d, struct place sync)
{
    static const enum verb verbs[] = {DO_SIGNAL,      DO_SIGNAL,       DO_WAIT,
                                      DO_HOST_SIGNAL, DO_HOST_WAIT,    DO_TRY_WAIT,
                                      DO_RESET,       DO_EXPECT_STATE, DO_EXPECT_STATE};
    struct instruction line = line_on(ONE_OF(d, verbs), sync.party, sync.name);
    uint16_t payload = payload_at(d, sync);
    if (object_at(d, sync)->kind == OBJECT_TIMELINE && line.verb != DO_RESET &&
        line.verb != DO_EXPECT_STATE)
        line.values[0] = pick_value(d, line.verb, d->model->syncs[payload].signals[0].value);
    if (line.verb == DO_TRY_WAIT && chance(d, 50))
        line.nanoseconds = 1000000;
    if (try_line(d, line) && line.verb != DO_EXPECT_STATE && chance(d, 60))
        finish_users(d, payload);
}

static void export_signal(struct draft *d, struct place sync)
{
    if (!d->model->syncs[payload_at(d, sync)].signalled &&
        handle_is_copy(object_at(d, sync)->handle))
        say_on(d, DO_SIGNAL, sync.party, sync.name);
    if (chance(d, 50))
        say_on(d, DO_FINISH, sync.party, 0);
    struct party to = pick_party(d, sync.party.process);
    struct place imported = take_sync(d, to, deliver(d, sync, to));
    try_line(d, line_on(DO_HOST_WAIT, to, imported.name));
    try_line(d, line_on(DO_EXPECT_STATE, to, imported.name));
    try_line(d, line_on(DO_EXPECT_STATE, sync.party, sync.name));
}

void play_with_sync(struct draft *d)
{
    struct place sync = find_object(d, (struct wanted){SORT_SYNC});
    if (!sync.name || chance(d, 20)) {
        struct party from = pick_party(d, 0);
        sync = share_sync(d, from, pick_party(d, from.process)).near;
    }
    const struct object *object = object_at(d, sync);
    if (object->exportable && chance(d, 30))
        export_signal(d, sync);
    else if (api_in(d, sync.party) == API_OPENCL && allows(d, "races", 15) && chance(d, 30))
        say_on(d, DO_RACE_EVENT, sync.party, sync.name);
    for (uint64_t pokes = 2 + below(d, 10); pokes > 0; pokes--) {
        uint16_t payload = chance(d, 70) ? payload_at(d, sync) : object_at(d, sync)->payload;
        struct place user = find_object(d, (struct wanted){SORT_SYNC, .payload = payload});
        poke(d, user.name ? user : sync);
    }
}

static struct place import_new_payload(struct draft *d, struct place target)
{
    enum object_kind kind = object_at(d, target)->kind;
    struct exporter exporter = pick_exporter(d, 0, kind, REFERENCE_TRANSFERENCE);
    struct place source = declare_sync(d, exporter.party, kind, chosen(exporter.handle));
    name_id descriptor = deliver(d, source, target.party);
    say(d, prepare_reimport(d, target, descriptor, chance(d, 60)));
    return source;
}

/* One object gets payload after payload, and must each time have the one that the model says. */
void stack_imports(struct draft *d)
{
    struct place target = declare_sync(
        d, pick_party(d, 0), chance(d, 50) ? OBJECT_FENCE : OBJECT_SEMAPHORE, (struct choice){0});
    for (uint64_t imports = 2 + below(d, 2); imports > 0; imports--) {
        struct place source = import_new_payload(d, target);
        if (imports > 1 && chance(d, 50))
            continue;
        say_on(d, DO_SIGNAL, source.party, source.name);
        say_on(d, DO_WAIT, target.party, target.name);
        finish_users(d, payload_at(d, source));
        try_line(d, line_on(DO_RESET, target.party, target.name));
        for (uint64_t pokes = below(d, 4); pokes > 0; pokes--)
            poke(d, chance(d, 50) ? target : source);
        try_line(d, line_on(DO_EXPECT_STATE, source.party, source.name));
    }
}

/* The same two queues again and again, so that objects are used or imported into anew. */
void signal_in_rounds(struct draft *d)
{
    struct party from = pick_party(d, 0), to = pick_party(d, from.process);
    for (uint64_t rounds = 2 + below(d, 3); rounds > 0; rounds--) {
        struct link link = prepare_link(d, from, to);
        if (is_host_link(&link))
            continue;
        cross_link(d, &link);
        say_on(d, DO_FINISH, to, 0);
    }
}

void use_minus_one(struct draft *d)
{
    struct party party = pick_party(d, 0);
    name_id descriptor = new_name(d, "fd");
    say_on(d, DO_MINUS_ONE, party, descriptor);
    say_on(d, DO_WAIT, party, take_sync(d, party, descriptor).name);
}
