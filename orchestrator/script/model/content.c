/* What memory holds, and who may touch it. */
#include <inttypes.h>

#include "orchestrator/script/model/parts.h"

/* Every use is ordered after the one before, since even two reads share a worker's staging. */
static struct memory_payload *use(struct model *m, const struct instruction *in, enum touch touch)
{
    const char *user = who(m, in->who.process), *name = what(m, in->names[0]);
    struct object *object = object_of(m, in->who.process, in->names[0], BIT(SORT_MEMORY));
    struct memory_payload *payload = &m->memories[object->payload];
    name_id acquired = object->whole ? object->whole : in->names[0];
    if (payload->holder.process != in->who.process || payload->held_as != acquired)
        refuse(m, OWNERSHIP, "%s %s %s without acquiring %s", user,
               touch & WRITES ? "writes" : "reads", name, object->whole ? what(m, acquired) : "it");
    check_access(m, in, object, touch);

    struct stamp stamp = enqueue_work(m, in->who);
    if (!has_passed(clock_of(m, in->who), payload->latest))
        refuse(m, UNORDERED_QUEUES, "%s uses %s without following its use in another queue", user,
               name);
    payload->holder = in->who;
    payload->latest = stamp;
    payload->unread = touch & WRITES || (payload->unread && (object->whole || in->offset));
    note_use(object, stamp);
    m->expected.object = *object;
    m->expected.contents = &payload->contents;
    m->expected.stake.access_rule = rule_of_access(m, in->who.process);
    return payload;
}

bool region_is_written(const struct region *region, const struct object *object)
{
    return !region->guard && region->size > 0 && region->offset >= object->offset &&
           region->offset < object->offset + object->size;
}

/* A write by copy goes through the process's one upload buffer. */
static void use_upload_buffer(struct model *m, const struct instruction *in, struct stamp stamp)
{
    struct model_process *process = &m->processes[in->who.process];
    if (!has_passed(clock_of(m, in->who), process->latest_write))
        refuse(m, FORMAT_RULE,
               "the writes of %s are ordered, so this one must follow that in its "
               "other queue",
               who(m, in->who.process));
    process->latest_write = stamp;
}

/* The painting of an image is the stroke's. A buffer that is not noise repeats one word. */
static struct pattern next_pattern(struct memory_payload *payload, enum content_kind kind)
{
    const uint32_t most_groups = 7;
    struct pattern noise = pattern_make(payload->seed, ++payload->generation);
    if (is_image(&payload->spec) || kind == CONTENT_NOISE)
        return noise;
    uint32_t word = kind == CONTENT_COUNTS ? 1 + (payload->seed + noise.generation) % most_groups
                                           : pattern_word(noise, 0);
    return (struct pattern){.offset = word, .generation = noise.generation};
}

void model_write(struct model *m, const struct instruction *in)
{
    struct memory_payload *payload = use(m, in, WRITES);
    use_upload_buffer(m, in, payload->latest);
    const struct stroke stroke = stroke_of(m, in, &m->expected.object);
    const struct pattern next = next_pattern(payload, stroke.kind);
    if (!stroke.area.width)
        payload->contents.writers = 0;
    payload->contents.writers |= BIT(m->processes[in->who.process].api);
    payload->contents.changer = in->who.process;
    payload->contents.route = in->route;
    for (size_t i = 0; i < payload->contents.region_count; i++) {
        struct region *region = &payload->contents.regions[i];
        if (region_is_written(region, &m->expected.object)) {
            expectation_advance(&region->content, next);
            region->content.strokes[0] = stroke;
            region->race = race_followed(m, in->who);
        }
    }
}

void model_transform(struct model *m, const struct instruction *in)
{
    struct memory_payload *payload = use(m, in, READS | WRITES);
    if (is_image(&payload->spec) || m->expected.object.size % 4 != 0)
        refuse(m, FORMAT_RULE, "transform takes a buffer of whole 4-byte words");
    if (m->processes[in->who.process].habits.family == FAMILY_TRANSFER)
        refuse(m, QUEUE_FAMILY, "a transform is a kernel, and %s has a transfer queue",
               who(m, in->who.process));
    struct transform how = m->expected.transform =
        transform_make(payload->seed, ++payload->generation);
    unsigned race = race_followed(m, in->who);
    payload->contents.changer = in->who.process;
    for (size_t i = 0; i < payload->contents.region_count; i++) {
        struct region *region = &payload->contents.regions[i];
        if (region_is_written(region, &m->expected.object)) {
            expectation_advance(&region->content,
                                pattern_transformed(region->content.current, how));
            region->race = race ? race : region->race;
        }
    }
}

static const struct memory_payload *begin_read(struct model *m, const struct instruction *in)
{
    name_id unchecked = process_of(m, in->who)->reading;
    if (unchecked)
        refuse(m, FORMAT_RULE, "%s has yet to check its read of %s", who(m, in->who.process),
               what(m, unchecked));
    return use(m, in, READS);
}

static bool holds_stalled_write(const struct model *m, const struct contents *contents,
                                uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < contents->region_count; i++) {
        const struct region *region = &contents->regions[i];
        if (region->race == m->race.number && region->offset < end &&
            region->offset + region->size > start)
            return true;
    }
    return false;
}

void model_expect(struct model *m, const struct instruction *in)
{
    const struct memory_payload *payload = begin_read(m, in);
    const struct object *object = &m->expected.object;
    if (in->offset &&
        (is_image(&payload->spec) || in->offset % 4 != 0 || in->offset >= object->size))
        refuse(m, FORMAT_RULE, "from is a multiple of 4 that lies within a buffer");
    if (end_race(m, in->who))
        m->expected.reads_stalled_write = holds_stalled_write(
            m, &payload->contents, object->offset + in->offset, object->offset + object->size);
    m->expected.stake = stake_of_read(m, in->who.process);
    await_clock(m, in->who.process, clock_of(m, in->who));
}

static void require_one_access(struct model *m, const struct instruction *in)
{
    if (m->expected.object.size > LONGEST_ACCESS)
        refuse(m, FORMAT_RULE, "%s takes at most %d MiB", verb_word(in->verb),
               LONGEST_ACCESS >> 20);
}

void model_read(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    process->read_contents = begin_read(m, in)->contents;
    require_one_access(m, in);
    if (in->route == BY_MAP)
        refuse(m, FORMAT_RULE, "a mapping cannot stay open over other lines; expect can map");
    process->reading = in->names[0];
    process->read_done = *clock_of(m, in->who);
}

/* The worker waits for the whole queue, though only the read is then known to be over. */
void model_check(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    if (process->reading != in->names[0])
        refuse(m, FORMAT_RULE, "%s has no read of %s to check", who(m, in->who.process),
               what(m, in->names[0]));
    enqueue_work(m, in->who);
    await_clock(m, in->who.process, &process->read_done);
    process->reading = 0;
    m->expected.object = process->objects[in->names[0]];
    m->expected.contents = &process->read_contents;
    m->expected.stake = stake_of_read(m, in->who.process);
}

void model_transmit(struct model *m, const struct instruction *in)
{
    const struct instruction upload = {DO_WRITE, .who = in->other, .names = {in->target},
                                       .route = BY_COPY};
    if (process_of(m, in->who)->host == process_of(m, in->other)->host)
        refuse(m, FORMAT_RULE, "transmit goes to another process");
    struct memory_payload *target = use(m, &upload, WRITES);
    use_upload_buffer(m, &upload, target->latest);
    const struct memory_payload *source = begin_read(m, in);
    if (source->shared || target->shared || source->spec.size != target->spec.size)
        refuse(m, FORMAT_RULE, "transmit goes between private buffers of one size");
    await_clock(m, in->who.process, clock_of(m, in->who));
    target->contents = source->contents;
    target->contents.regions[0].race = 0;
}
