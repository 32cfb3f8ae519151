/* What befalls a descriptor between its export and its import. */
#include "orchestrator/explore/generator/moves.h"

static name_id derive(struct draft *d, enum verb verb, struct place source)
{
    struct instruction line = line_on(verb, source.party, source.name);
    line.target = new_name(d, "fd");
    const struct object *object = object_at(d, source);
    if (verb == DO_EXPORT && object->sort == SORT_MEMORY &&
        d->model->memories[object->payload].spec.two_types && chance(d, 50))
        line.exports = chosen(HANDLE_OPAQUE_FD);
    say(d, line);
    return line.target;
}

/* Either of two exports must do. */
static name_id export_twice(struct draft *d, struct place source, name_id first)
{
    struct instruction both = {DO_EXPECT_DISTINCT, .who = source.party, .count = 2,
                               .names = {first, derive(d, DO_EXPORT, source)}};
    say(d, both);
    size_t kept = below(d, 2);
    say_on(d, DO_CLOSE, source.party, both.names[!kept]);
    return both.names[kept];
}

static void pass(struct draft *d, struct place *descriptor, process_id to)
{
    struct instruction line = line_on(DO_SEND, descriptor->party, descriptor->name);
    line.other.process = to;
    if (to != descriptor->party.process)
        say(d, line);
    descriptor->party = (struct party){to};
}

static void handle_roughly(struct draft *d, struct place *descriptor)
{
    if (sometimes(d, "dup")) {
        name_id copy = derive(d, DO_DUP, *descriptor);
        say_on(d, DO_CLOSE, descriptor->party, descriptor->name);
        descriptor->name = copy;
    }
    struct instruction renumber = line_on(DO_RENUMBER, descriptor->party, descriptor->name);
    renumber.number = 20 + below(d, 40);
    if (sometimes(d, "renumber"))
        try_line(d, renumber);
    if (sometimes(d, "size"))
        try_line(d, line_on(DO_EXPECT_SIZE, descriptor->party, descriptor->name));
    struct instruction refusal = line_on(DO_EXPECT_REFUSAL, descriptor->party, descriptor->name);
    refusal.flaw = (enum flaw)below(d, FLAW_COUNT);
    if (sometimes(d, "refusal"))
        try_line(d, refusal);
}

name_id deliver(struct draft *d, struct place source, struct party to)
{
    struct place descriptor = {source.party, derive(d, DO_EXPORT, source)};
    if (sometimes(d, "cloexec"))
        say_on(d, DO_EXPECT_CLOEXEC, source.party, descriptor.name);
    if (!handle_is_copy(object_at(d, descriptor)->handle) && sometimes(d, "two exports"))
        descriptor.name = export_twice(d, source, descriptor.name);
    if (sometimes(d, "forwarding"))
        pass(d, &descriptor, pick_party(d, to.process).process);
    pass(d, &descriptor, to.process);
    if (allows(d, "rough handling", 40))
        handle_roughly(d, &descriptor);
    return descriptor.name;
}

struct place import_as_new(struct draft *d, struct party to, name_id descriptor)
{
    const struct object *handle = object_at(d, (struct place){to, descriptor});
    struct instruction line = line_on(DO_IMPORT, to, descriptor);
    line.target = new_name(d, is_memory(handle->kind) ? "twin" : "imported");
    if (handle_is_copy(handle->handle) && api_in(d, to) == API_VULKAN && chance(d, 50))
        line.kind = chosen(chance(d, 50) ? OBJECT_FENCE : OBJECT_SEMAPHORE);
    say_varied(d, line);
    return (struct place){to, line.target};
}

/* A driver that closes a descriptor twice closes whatever took its number. */
void watch_number(struct draft *d)
{
    struct place source = pick_object(d, (struct wanted){.exportable = true});
    struct party to = {pick_party(d, source.party.process).process};
    name_id descriptor = deliver(d, source, to);
    say_on(d, DO_NOTE_NUMBER, to, descriptor);
    struct place imported = import_as_new(d, to, descriptor);
    say_on(d, DO_TAKE_NUMBER, to, 0);
    say_on(d, DO_FREE, to, imported.name);
    say_on(d, DO_TAKE_NUMBER, to, 0);
    say_on(d, DO_EXPECT_UNHARMED, to, 0);
}
