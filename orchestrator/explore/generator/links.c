/* Every way to order one queue after another. */
#include "orchestrator/explore/generator/moves.h"

static enum object_kind pick_kind(struct draft *d, struct party from, struct party to)
{
    static const enum object_kind kinds[] = {OBJECT_SEMAPHORE, OBJECT_TIMELINE, OBJECT_FENCE};
    enum object_kind kind = ONE_OF(d, kinds);
    bool known =
        api_traits[api_in(d, from)].objects & api_traits[api_in(d, to)].objects & BIT(kind);
    return known ? kind : OBJECT_SEMAPHORE;
}

struct place declare_sync(struct draft *d, struct party party, enum object_kind kind,
                          struct choice exports)
{
    struct instruction line =
        line_on(DO_CREATE, party, new_name(d, exports.made ? "ready" : "own"));
    line.kind = chosen(kind);
    line.exports = exports;
    say_varied(d, line);
    return (struct place){party, line.names[0]};
}

struct instruction prepare_reimport(struct draft *d, struct place target, name_id descriptor,
                                    bool temporary)
{
    struct instruction line = line_on(DO_REIMPORT, target.party, descriptor);
    line.target = target.name;
    line.temporary = temporary;
    if (needs_own_finish(d, target))
        say_on(d, DO_FINISH, target.party, 0);
    return line;
}

struct place take_sync(struct draft *d, struct party to, name_id descriptor)
{
    enum object_kind kind = object_at(d, (struct place){to, descriptor})->kind;
    if (!sometimes(d, "reimport"))
        return import_as_new(d, to, descriptor);
    struct place target = find_object(d, (struct wanted){SORT_SYNC, BIT(kind), to.process});
    if (api_in(d, to) == API_VULKAN && (!target.name || chance(d, 25)))
        target = declare_sync(d, to, kind, (struct choice){0});
    target.party = to;
    if (target.name && try_varied(d, prepare_reimport(d, target, descriptor, false)))
        return target;
    return import_as_new(d, to, descriptor);
}

static struct place share_of(struct draft *d, struct place source, struct party party)
{
    if (party.process == source.party.process)
        return (struct place){party, source.name};
    return take_sync(d, party, deliver(d, source, party));
}

struct leg share_sync(struct draft *d, struct party from, struct party to)
{
    static const enum verb verbs[OBJECT_KIND_COUNT] = {[OBJECT_SEMAPHORE] = DO_SEMAPHORE,
                                                       [OBJECT_TIMELINE] = DO_TIMELINE,
                                                       [OBJECT_FENCE] = DO_FENCE};
    enum object_kind kind = pick_kind(d, from, to);
    struct exporter exporter = pick_exporter(d, 0, kind, REFERENCE_TRANSFERENCE);
    if (allows(d, "step by step", 60) && chance(d, 70)) {
        struct place source = declare_sync(d, exporter.party, kind, chosen(exporter.handle));
        struct place near = share_of(d, source, from);
        return (struct leg){near, share_of(d, source, to)};
    }
    struct instruction line = line_on(verbs[kind], exporter.party, new_name(d, "ready"));
    line.memory.handle = exporter.handle;
    line.between[0].process = from.process;
    line.between[1].process = to.process;
    say_varied(d, line);
    return (struct leg){{from, line.names[0]}, {to, line.names[0]}};
}

/* A sync_fd has no far side until its signal has been exported. */
static bool is_copied(const struct leg *leg)
{
    return leg->near.name && !leg->far.name;
}

/* Its names are 0 if there is nothing to use again. */
static struct leg reuse_sync(struct draft *d, struct party from, struct party to)
{
    struct place near = find_object(d, (struct wanted){SORT_SYNC, .process = from.process});
    const struct object *sync = object_at(d, near);
    struct leg leg = {{from}, {to}};
    if (!near.name)
        return leg;
    leg.far.name =
        find_object(d, (struct wanted){SORT_SYNC, 0, to.process, payload_at(d, near)}).name;
    bool spent = d->model->syncs[payload_at(d, near)].signalled;
    if (!leg.far.name && !(sync->exportable && handle_is_copy(sync->handle) && !spent))
        return leg;
    leg.near.name = near.name;
    if (sync->kind == OBJECT_FENCE && spent) {
        struct place resetter = chance(d, 50) ? leg.near : leg.far;
        say_on(d, DO_HOST_WAIT, resetter.party, resetter.name);
        say_on(d, DO_RESET, resetter.party, resetter.name);
    } else if (spent) {
        say_on(d, DO_WAIT, from, near.name);
    }
    if (leg.far.name && payload_at(d, leg.near) != payload_at(d, leg.far))
        abandon(d);
    return leg;
}

static struct leg prepare_leg(struct draft *d, struct party from, struct party to)
{
    if (from.process == to.process || allows(d, "only the host", 15) || chance(d, 10))
        return (struct leg){{from}, {to}};
    struct leg leg = chance(d, 60) ? reuse_sync(d, from, to) : (struct leg){0};
    if (leg.near.name)
        return leg;
    if (!sometimes(d, "sync_fd"))
        return share_sync(d, from, to);
    bool fence = api_in(d, from) == API_VULKAN && chance(d, 40);
    enum object_kind kind = fence ? OBJECT_FENCE : OBJECT_SEMAPHORE;
    enum handle_type handle = pick_exporter(d, from.process, kind, COPY_TRANSFERENCE).handle;
    return (struct leg){declare_sync(d, from, kind, chosen(handle)), {to}};
}

static uint64_t next_value(struct draft *d, struct place timeline)
{
    uint64_t stride = sometimes(d, "strides") ? 2 + below(d, 1000) : 1;
    return d->model->syncs[payload_at(d, timeline)].signals[0].value + stride;
}

static bool is_timeline(const struct draft *d, struct place place)
{
    return place.name && object_at(d, place)->kind == OBJECT_TIMELINE;
}

static void add_name_to(struct draft *d, struct instruction *line, name_id name)
{
    size_t index = below(d, line->count + 1);
    line->names[line->count] = line->names[index];
    line->values[line->count++] = line->values[index];
    line->names[index] = name;
    line->values[index] = 0;
}

struct link prepare_link(struct draft *d, struct party from, struct party to)
{
    struct link link = {0};
    struct party relay = sometimes(d, "relay") ? pick_party(d, from.process) : to;
    if (relay.process == to.process)
        relay = to;
    link.legs[0] = prepare_leg(d, from, relay);
    if (relay.process != to.process)
        link.legs[1] = prepare_leg(d, relay, to);
    if (link.legs[0].near.name && sometimes(d, "lists")) {
        link.decoy = share_sync(d, from, relay);
        if (chance(d, 60)) {
            say_on(d, DO_SIGNAL, from, link.decoy.near.name);
            link.decoy.near.name = 0;
        }
    }
    return link;
}

bool is_host_link(const struct link *link)
{
    return !link->legs[0].near.name;
}

void wait_ahead(struct draft *d, struct link *link)
{
    struct leg *leg = &link->legs[0];
    if (!is_timeline(d, leg->far) || link->decoy.far.name || !sometimes(d, "wait ahead"))
        return;
    struct instruction wait = line_on(DO_WAIT, leg->far.party, leg->far.name);
    wait.values[0] = leg->awaited = next_value(d, leg->far);
    say(d, wait);
}

static void signal_leg(struct draft *d, const struct leg *leg, name_id also)
{
    struct instruction signal = line_on(DO_SIGNAL, leg->near.party, leg->near.name);
    if (is_timeline(d, leg->near))
        signal.values[0] = leg->awaited ? leg->awaited + below(d, 2) : next_value(d, leg->near);
    if (is_timeline(d, leg->near) && !d->model->race.open && sometimes(d, "host signal")) {
        say_on(d, DO_FINISH, leg->near.party, 0);
        signal.verb = DO_HOST_SIGNAL;
    }
    if (also && signal.verb == DO_HOST_SIGNAL)
        say_on(d, DO_SIGNAL, leg->near.party, also);
    else if (also)
        add_name_to(d, &signal, also);
    say(d, signal);
}

/* As a compositor passes a signal: in a dma_buf, of which each side has a descriptor. */
static name_id deliver_implicitly(struct draft *d, const struct leg *leg)
{
    struct place memory = pick_object(d, (struct wanted){SORT_MEMORY, .exportable = true});
    struct instruction attach = line_on(DO_ATTACH_SYNC_FILE, leg->near.party, 0);
    attach.target = deliver(d, memory, leg->near.party);
    attach.names[attach.count++] = deliver(d, leg->near, leg->near.party);
    say(d, attach);
    struct instruction extract =
        line_on(DO_EXTRACT_SYNC_FILE, leg->far.party, deliver(d, memory, leg->far.party));
    extract.target = new_name(d, "fd");
    say(d, extract);
    return extract.target;
}

/* Through a semaphore that imports it and exports it again, and can then serve a later link. */
static name_id export_again(struct draft *d, struct party party, name_id descriptor)
{
    enum handle_type handle = object_at(d, (struct place){party, descriptor})->handle;
    struct place relay = declare_sync(d, party, OBJECT_SEMAPHORE, chosen(handle));
    say(d, prepare_reimport(d, relay, descriptor, true));
    return deliver(d, relay, party);
}

static void await_leg(struct draft *d, const struct leg *leg, name_id also)
{
    struct place far = leg->far;
    if (is_copied(leg)) {
        name_id descriptor = allows(d, "implicit sync", 15) ? deliver_implicitly(d, leg)
                                                            : deliver(d, leg->near, far.party);
        if (api_in(d, far.party) == API_VULKAN && sometimes(d, "export again"))
            descriptor = export_again(d, far.party, descriptor);
        if (sometimes(d, "poll")) {
            say_on(d, DO_POLL, far.party, descriptor);
            say_on(d, DO_CLOSE, far.party, descriptor);
            return;
        }
        far = take_sync(d, far.party, descriptor);
    }
    struct instruction wait = line_on(DO_WAIT, far.party, far.name);
    /* The least value that only the latest signal meets. */
    if (is_timeline(d, far) && chance(d, 50))
        wait.values[0] = d->model->syncs[payload_at(d, far)].signals[1].value + 1;
    bool apart = also && chance(d, 40);
    if (also && !apart)
        add_name_to(d, &wait, also);
    else if (object_at(d, far)->kind != OBJECT_SEMAPHORE && chance(d, 30))
        wait.verb = DO_HOST_WAIT;
    if (wait.verb == DO_HOST_WAIT && sometimes(d, "wait-any")) {
        wait.verb = DO_WAIT_ANY;
        name_id idle = declare_sync(d, far.party, object_at(d, far)->kind, (struct choice){0}).name;
        add_name_to(d, &wait, idle);
        wait.values[wait.names[1] == idle] = is_timeline(d, far);
    }
    say_varied(d, wait);
    /* In an out-of-order queue, later commands then follow the first wait only through this. */
    if (apart)
        say_on(d, DO_WAIT, far.party, also);
}

void cross_link(struct draft *d, const struct link *link)
{
    for (size_t i = 0; i < LINK_LEGS && link->legs[i].near.party.process; i++) {
        const struct leg *leg = &link->legs[i], *decoy = i == 0 ? &link->decoy : &(struct leg){0};
        if (!leg->near.name) {
            say_on(d, chance(d, 70) ? DO_FINISH : DO_FINISH_QUEUE, leg->near.party, 0);
            continue;
        }
        signal_leg(d, leg, decoy->near.name);
        if (!leg->awaited)
            await_leg(d, leg, decoy->far.name);
    }
}
