/* Writing and checking memory. The model says what each byte should hold. */
#include <sys/param.h>

#include "orchestrator/script/interpreter/parts.h"

/* An object as one instruction reaches it. */
struct target {
    struct party party;
    object_id id;
    const struct memory_spec *spec;
    uint64_t origin; /* in its payload */
};

static struct target target_of(const struct interpreter *it, const struct instruction *in)
{
    const struct object *object = &it->expected->object;
    return (struct target){in->who, in->names[0], spec_of(it, object), object->offset};
}

static struct step access_step(enum op op, struct target target, struct access access)
{
    return (struct step){op, .count = 1, .objects = {target.id}, .access = access};
}

static void change_region(struct interpreter *it, enum op op, struct target target,
                          const struct region *region, struct access access)
{
    enum route route = access.route;
    access.content = region->content;
    for (uint64_t done = 0; done < region->size; done += access.size) {
        access.position = region->offset + done;
        access.offset = access.position - target.origin;
        access.size = MIN(region->size - done, LONGEST_ACCESS);
        access.route = take_route(&it->coverage, target.spec, accessor_of(it, target.party),
                                  WRITING, route, access.size);
        take_step(it, target.party, access_step(op, target, access));
    }
}

void write_poison(struct interpreter *it, struct party party, object_id id,
                  const struct memory_spec *spec)
{
    const struct region all = {.size = spec->size, .content.current = pattern_poison()};
    enum route route = spec->image.shape == IMAGE_MULTISAMPLED ? BY_DRAW : BY_COPY;
    if (!is_image(spec))
        route = fitting_route(spec, accessor_of(it, party), WRITING, BY_KERNEL, spec->size);
    change_region(it, OP_WRITE, (struct target){party, id, spec}, &all, (struct access){route});
}

static void change(struct interpreter *it, const struct instruction *in, enum op op)
{
    const struct contents *contents = it->expected->contents;
    for (size_t i = 0; i < contents->region_count; i++)
        if (region_is_written(&contents->regions[i], &it->expected->object))
            change_region(it, op, target_of(it, in), &contents->regions[i],
                          (struct access){in->route, .transform = it->expected->transform});
}

void perform_write(struct interpreter *it, const struct instruction *in)
{
    change(it, in, OP_WRITE);
}

void perform_transform(struct interpreter *it, const struct instruction *in)
{
    change(it, in, OP_TRANSFORM);
}

static void start_read(struct interpreter *it, const struct instruction *in, uint64_t offset)
{
    struct target target = target_of(it, in);
    struct access *access = &it->processes[in->who.process].reading;
    *access = (struct access){.offset = offset};
    access->size = MIN(it->expected->object.size - offset, LONGEST_ACCESS);
    access->route = take_route(&it->coverage, target.spec, accessor_of(it, in->who), READING,
                               in->route, access->size);
    take_step(it, in->who, access_step(OP_READ, target, *access));
}

/* An image has one region, and its first read across the APIs settles how later ones count. */
static void check_region(struct interpreter *it, const struct instruction *in,
                         const struct region *region)
{
    struct target target = target_of(it, in);
    const struct access *read = &it->processes[in->who.process].reading;
    enum layout_relation *layout = &it->layouts[it->expected->object.payload];
    uint64_t start = target.origin + read->offset;
    uint64_t from = MAX(region->offset, start);
    uint64_t to = MIN(region->offset + region->size, start + read->size);
    if (from >= to)
        return;
    const struct access access = {
        .route = read->route,
        .offset = from - start,
        .size = to - from,
        .position = from,
        .content = region->content,
        .layout =
            it->expected->contents->writers == BIT(api_of(it, in->who)) ? LAYOUT_SAME : *layout,
    };
    if (access.layout == LAYOUT_UNTRIED)
        *layout = answered_layout(ask(it, in->who, access_step(OP_CHECK, target, access)));
    else
        take_step(it, in->who, access_step(OP_CHECK, target, access));
}

/* The data goes first, since it says more about a fault than a guard band does. */
void perform_check(struct interpreter *it, const struct instruction *in)
{
    const struct contents *contents = it->expected->contents;
    for (int guards = 0; guards < 2; guards++)
        for (size_t i = 0; i < contents->region_count; i++)
            if (contents->regions[i].guard == guards)
                check_region(it, in, &contents->regions[i]);
}

void perform_read(struct interpreter *it, const struct instruction *in)
{
    start_read(it, in, 0);
}

void perform_expect(struct interpreter *it, const struct instruction *in)
{
    const struct expected *expected = it->expected;
    for (uint64_t offset = in->offset; offset < expected->object.size; offset += LONGEST_ACCESS) {
        bool ends_race = expected->ends_race && offset == in->offset;
        start_read(it, in, offset);
        if (ends_race)
            note_submission(it);
        perform_check(it, in);
        if (ends_race)
            finish_race(it, it->layouts[expected->object.payload] != LAYOUT_DIFFERED);
    }
}

static void connect_stream(struct interpreter *it, struct party from, struct party to)
{
    if (it->stream_from == from.process && it->stream_to == to.process)
        return;
    if (it->processes[it->stream_from].worker)
        destroy_id(it, (struct party){it->stream_from}, STREAM_INLET);
    if (it->processes[it->stream_to].worker)
        destroy_id(it, (struct party){it->stream_to}, STREAM_OUTLET);
    take_step(it, from,
              (struct step){OP_MAKE_STREAM, .count = 1, .objects = {STREAM_OUTLET},
                            .handle = STREAM_INLET});
    send_id(it, from, to, STREAM_OUTLET);
    it->stream_from = from.process;
    it->stream_to = to.process;
}

/* The socket holds less than a frame, so both sides run at once. */
void perform_transmit(struct interpreter *it, const struct instruction *in)
{
    const struct region *whole = &it->expected->contents->regions[0];
    const struct access access = {.size = whole->size, .content = whole->content};
    connect_stream(it, in->who, in->other);
    start_read(it, in, 0);
    take_step(it, in->who, (struct step){OP_SEND_DATA, .handle = STREAM_INLET, .access = access});
    leave_running(it, in->who.process);
    take_step(it, in->other,
              (struct step){OP_RECEIVE_DATA, .count = 1, .objects = {in->target},
                            .handle = STREAM_OUTLET, .access = access});
}
