/* Moves that write memory, hand it over and read it. */
#include "orchestrator/explore/generator/moves.h"

enum {
    MOST_AT_ONCE = 3
};

static const struct memory_payload *memory_at(const struct draft *d, struct place place)
{
    return &d->model->memories[object_at(d, place)->payload];
}

/* Whoever has the memory. If nobody has, `place` acquires it. */
static struct place holder_of(struct draft *d, struct place place)
{
    const struct memory_payload *memory = memory_at(d, place);
    if (!memory->holder.process && !try_line(d, line_on(DO_ACQUIRE, place.party, place.name))) {
        say_on(d, DO_FINISH, (struct party){(process_id)(memory->latest.stream / QUEUE_COUNT)}, 0);
        say_on(d, DO_ACQUIRE, place.party, place.name);
    }
    return (struct place){memory->holder, memory->held_as};
}

static void check_read(struct draft *d, struct party party)
{
    name_id name = d->model->processes[party.process].reading;
    if (name)
        say_on(d, DO_CHECK, party, name);
}

void check_reads(struct draft *d)
{
    for (process_id id = 1; id <= d->script->process_count; id++)
        if (is_alive(d, id))
            check_read(d, (struct party){id});
}

static void expect(struct draft *d, struct place place)
{
    check_read(d, place.party);
    say_varied(d, line_on(DO_EXPECT, place.party, place.name));
}

static struct place part_or_whole(struct draft *d, struct place whole)
{
    for (name_id name = 1; name <= d->script->name_count; name++)
        if (object_at(d, (struct place){whole.party, name})->whole == whole.name && chance(d, 60))
            return (struct place){whole.party, name};
    return whole;
}

/* The host would sit out a race's stall, and the race then shows nothing. */
static void write_anew(struct draft *d, struct instruction line)
{
    say_varied(d, line);
    enum route route = d->script->instructions[d->script->length - 1].route;
    if (d->model->race.open && (route == BY_MAP || route == BY_TRANSFER))
        abandon(d);
}

/* What was there before still shows around it. */
static bool redraw_part(struct draft *d, struct place place)
{
    const struct image_spec *image = &memory_at(d, place)->spec.image;
    if (image->shape != IMAGE_2D || image->width < 2 || !sometimes(d, "area"))
        return false;
    struct instruction line = line_on(DO_WRITE, place.party, place.name);
    struct area *area = &line.stroke.area;
    area->x = (uint16_t)(1 + below(d, image->width - 1));
    area->y = (uint16_t)below(d, image->height);
    area->width = (uint16_t)(1 + below(d, image->width - area->x));
    area->height = (uint16_t)(1 + below(d, image->height - area->y));
    write_anew(d, line);
    return true;
}

/* No write is lost unread under another: a transform depends on what was there. */
static void change(struct draft *d, struct place whole)
{
    struct place place = part_or_whole(d, whole);
    bool unread = memory_at(d, place)->unread;
    if (chance(d, unread ? 80 : 25) && try_line(d, line_on(DO_TRANSFORM, place.party, place.name)))
        return;
    if (redraw_part(d, place))
        return;
    if (unread)
        expect(d, whole);
    write_anew(d, line_on(DO_WRITE, place.party, place.name));
    if (chance(d, 30))
        redraw_part(d, place);
}

/* Now and then, an event takes the work to another queue. */
static struct place in_some_queue(struct draft *d, struct place place)
{
    struct party next = pick_party(d, 0);
    if (next.process != place.party.process || next.queue == place.party.queue)
        return place;
    say(d, (struct instruction){DO_FOLLOW, .who = next, .other = place.party});
    return (struct place){next, place.name};
}

void use_memory(struct draft *d)
{
    struct place place =
        in_some_queue(d, holder_of(d, pick_object(d, (struct wanted){SORT_MEMORY})));
    struct instruction tail = line_on(DO_EXPECT, place.party, place.name);
    tail.offset = 4 * below(d, object_at(d, place)->size / 4 + 1);
    if (chance(d, 60))
        change(d, place);
    else if (!sometimes(d, "from") || !try_varied(d, tail))
        expect(d, part_or_whole(d, place));
}

/* Its name is 0 if `to` neither has the memory nor can be given it. */
static struct place counterpart(struct draft *d, struct place place, struct party to)
{
    struct wanted wanted = {SORT_MEMORY, .payload = object_at(d, place)->payload};
    wanted.exportable = true;
    struct place source = find_object(d, wanted);
    wanted.exportable = false;
    wanted.process = to.process;
    struct place there = {to, find_object(d, wanted).name};
    bool image = object_at(d, place)->kind == OBJECT_IMAGE;
    bool again = there.name && source.party.process != to.process && sometimes(d, "twins");
    if (source.name && (again || (!there.name && !image)))
        return import_as_new(d, to, deliver(d, source, to));
    return there;
}

struct handover {
    struct instruction release, acquire;
};

static void add_memory(struct draft *d, struct handover *handover, struct place held)
{
    struct instruction *release = &handover->release, *acquire = &handover->acquire;
    for (size_t i = 0; i < release->count; i++)
        if (release->names[i] == held.name)
            return;
    struct place there = counterpart(d, held, acquire->who);
    if (there.name) {
        release->names[release->count++] = held.name;
        acquire->names[acquire->count++] = there.name;
    }
}

static struct handover plan_handover(struct draft *d, struct place from)
{
    struct handover handover = {{DO_RELEASE, .who = from.party}};
    for (size_t tries = 0; tries < 3 && handover.release.count == 0; tries++) {
        struct party to = pick_party(d, chance(d, 95) ? from.party.process : 0);
        handover.acquire = (struct instruction){DO_ACQUIRE, .who = to};
        add_memory(d, &handover, from);
    }
    if (handover.release.count == 0)
        abandon(d);
    for (size_t i = 1; i < MOST_AT_ONCE && allows(d, "several at once", 50); i++) {
        struct place other =
            pick_object(d, (struct wanted){SORT_MEMORY, .process = from.party.process});
        const struct memory_payload *memory = memory_at(d, other);
        if (memory->held_as == other.name && memory->holder.process == from.party.process &&
            memory->holder.queue == from.party.queue)
            add_memory(d, &handover, (struct place){from.party, other.name});
    }
    return handover;
}

static void start_race(struct draft *d, struct party from, struct party to, const struct link *link)
{
    check_read(d, to);
    say_varied(
        d, (struct instruction){DO_RACE, .who = from, .other = to, .on_host = is_host_link(link)});
}

/* A write that does not wait is spoiled by the slow one, perhaps only after the first read. */
static void overwrite_in_race(struct draft *d, struct place place)
{
    say_varied(d, line_on(DO_WRITE, place.party, place.name));
    expect(d, place);
    expect(d, place);
}

static void take_in(struct draft *d, struct place place)
{
    if (d->model->race.open && sometimes(d, "overwrite")) {
        overwrite_in_race(d, place);
    } else if (d->model->race.open || chance(d, 50)) {
        expect(d, place);
    } else if (sometimes(d, "late checks")) {
        check_read(d, place.party);
        say_varied(d, line_on(DO_READ, place.party, place.name));
    }
}

static void hand_memory_over_from(struct draft *d, struct place from, bool writes)
{
    struct handover handover = plan_handover(d, from);
    struct party to = handover.acquire.who;
    struct link link = prepare_link(d, from.party, to);
    bool races = writes && to.process != from.party.process && allows(d, "races", 15) &&
                 d->model->race.number == 0 && chance(d, 70);
    /* A read would wait for the stall. */
    for (size_t i = 0; races && i < handover.release.count; i++)
        if (memory_at(d, (struct place){from.party, handover.release.names[i]})->unread)
            expect(d, (struct place){from.party, handover.release.names[i]});
    if (races)
        start_race(d, from.party, to, &link);
    else if (allows(d, "stalls", 25) && chance(d, 50))
        say(d, (struct instruction){DO_STALL, .who = from.party, .nanoseconds = 2000000});
    wait_ahead(d, &link);
    for (size_t i = 0; writes && i < handover.release.count; i++)
        change(d, (struct place){from.party, handover.release.names[i]});
    say_varied(d, handover.release);
    cross_link(d, &link);
    say_varied(d, handover.acquire);
    for (size_t i = handover.acquire.count; i > 0; i--)
        take_in(d, (struct place){to, handover.acquire.names[i - 1]});
}

void hand_memory_over(struct draft *d)
{
    struct place from = holder_of(d, pick_object(d, (struct wanted){SORT_MEMORY}));
    hand_memory_over_from(d, from, !memory_at(d, from)->unread || chance(d, 50));
}

void race_without_memory(struct draft *d)
{
    struct party from = pick_party(d, 0), to = pick_party(d, from.process);
    struct link link = prepare_link(d, from, to);
    if (is_host_link(&link) || d->model->race.number > 0)
        abandon(d);
    start_race(d, from, to, &link);
    wait_ahead(d, &link);
    cross_link(d, &link);
    say_on(d, DO_EXPECT_HELD, to, 0);
}

/* Deals with one write that nothing has read, in another process if it can. */
void read_unread(struct draft *d)
{
    for (size_t payload = 1; payload <= d->model->memory_count; payload++) {
        const struct wanted wanted = {SORT_MEMORY, .payload = (uint16_t)payload};
        if (!d->model->memories[payload].unread || !find_object(d, wanted).name)
            continue;
        struct place place = holder_of(d, pick_object(d, wanted));
        if (chance(d, 60))
            hand_memory_over_from(d, place, false);
        else
            expect(d, place);
        return;
    }
    abandon(d);
}
