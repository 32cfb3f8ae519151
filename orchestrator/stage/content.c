/* Writing and checking memory, while keeping track of what it should hold. */
#include "orchestrator/stage/content.h"

#include <sys/param.h>

static enum route route_for(const struct actor *actor, const struct memory *memory,
                            enum direction direction, enum route route, uint64_t size)
{
    return take_route(&actor->stage->backstage->coverage, &memory->spec, actor->api, direction,
                      route, size);
}

static bool is_changed(const struct memory *memory, const struct region *region)
{
    return !region->guard && region->offset >= memory->origin &&
           region->offset < memory->origin + memory->spec.size;
}

static void access_step(struct actor *actor, enum op op, const struct memory *memory,
                        struct access access)
{
    take_step(actor, (struct step){op, .count = 1, .objects = {memory->id}, .access = access});
}

static void change_region(struct actor *actor, enum op op, const struct memory *memory,
                          const struct region *region, struct access access)
{
    enum route route = access.route;
    access.content = region->content;
    for (uint64_t done = 0; done < region->size; done += access.size) {
        access.position = region->offset + done;
        access.offset = access.position - memory->origin;
        access.size = MIN(region->size - done, LONGEST_ACCESS);
        access.route = route_for(actor, memory, WRITING, route, access.size);
        access_step(actor, op, memory, access);
    }
}

void write_poison(struct actor *actor, struct memory *memory)
{
    change_region(actor, OP_WRITE, memory, &memory->payload->regions[0],
                  (struct access){is_image(&memory->spec) ? BY_COPY : BY_KERNEL});
}

void write_pattern(struct actor *actor, struct memory *memory)
{
    struct payload *payload = memory->payload;
    struct pattern next = pattern_make(payload->seed, ++payload->generation);
    if (actor->writes == BY_FILL)
        next = (struct pattern){.offset = pattern_word(next, 0), .generation = next.generation};
    payload->writer = actor->api;
    for (size_t i = 0; i < payload->region_count; i++) {
        struct region *region = &payload->regions[i];
        if (!is_changed(memory, region))
            continue;
        expectation_advance(&region->content, next);
        change_region(actor, OP_WRITE, memory, region, (struct access){actor->writes});
    }
}

void transform(struct actor *actor, struct memory *memory)
{
    struct payload *payload = memory->payload;
    struct transform how = transform_make(payload->seed, ++payload->generation);
    for (size_t i = 0; i < payload->region_count; i++) {
        struct region *region = &payload->regions[i];
        if (!is_changed(memory, region))
            continue;
        if (region->size % 4 != 0)
            suite_error("the script transforms memory that is not whole words");
        expectation_advance(&region->content, pattern_transformed(region->content.current, how));
        change_region(actor, OP_TRANSFORM, memory, region, (struct access){.transform = how});
    }
}

static uint64_t read_from(struct actor *actor, struct memory *memory, uint64_t offset)
{
    uint64_t size = MIN(memory->spec.size - offset, LONGEST_ACCESS);
    access_step(
        actor, OP_READ, memory,
        (struct access){route_for(actor, memory, READING, actor->reads, size), offset, size});
    return size;
}

static void check_regions(struct actor *actor, struct memory *memory, uint64_t offset, bool guards)
{
    struct payload *payload = memory->payload;
    enum layout_relation layout = payload->writer == actor->api ? LAYOUT_SAME : payload->layout;
    uint64_t start = memory->origin + offset;
    uint64_t end = start + MIN(memory->spec.size - offset, LONGEST_ACCESS);
    enum route route = fitting_route(&memory->spec, actor->api, READING, actor->reads, end - start);
    for (size_t i = 0; i < payload->region_count; i++) {
        const struct region *region = &payload->regions[i];
        uint64_t from = MAX(region->offset, start);
        uint64_t to = MIN(region->offset + region->size, end);
        if (region->guard == guards && from < to)
            access_step(actor, OP_CHECK, memory,
                        (struct access){.route = route,
                                        .offset = from - start,
                                        .size = to - from,
                                        .position = from,
                                        .content = region->content,
                                        .layout = layout});
    }
    /* An image has one region, and its first read across the APIs settles how later ones count. */
    if (layout == LAYOUT_UNTRIED && !guards)
        payload->layout = answered_layout(join(actor));
}

/* The data goes first, since it says more about a fault than a guard band does. */
static void check_from(struct actor *actor, struct memory *memory, uint64_t offset)
{
    check_regions(actor, memory, offset, false);
    check_regions(actor, memory, offset, true);
}

void start_reading(struct actor *actor, struct memory *memory)
{
    if (read_from(actor, memory, 0) < memory->spec.size)
        suite_error("the script reads more at once than can be staged");
}

void check_reading(struct actor *actor, struct memory *memory)
{
    check_from(actor, memory, 0);
}

void expect_content(struct actor *actor, struct memory *memory)
{
    expect_content_from(actor, memory, 0);
}

void expect_content_from(struct actor *actor, struct memory *memory, uint64_t offset)
{
    for (; offset < memory->spec.size; offset += LONGEST_ACCESS) {
        read_from(actor, memory, offset);
        check_from(actor, memory, offset);
    }
}

void pass_memory(struct actor *from, struct actor *to, struct memory *memory)
{
    move_memory(from, to, memory);
    expect_content(to, memory);
}

void trade(struct stage *stage, struct memory *memory)
{
    write_pattern(stage->producer, memory);
    pass_memory(stage->producer, stage->consumer, memory);
    write_pattern(stage->consumer, memory);
    pass_memory(stage->consumer, stage->producer, memory);
}

void pass_all(struct actor *from, struct actor *to, struct memory *const *memories, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_pattern(from, memories[i]);
    release_all(from, memories, count);
    finish(from);
    acquire_all(to, memories, count);
    for (size_t i = 0; i < count; i++)
        expect_content(to, memories[i]);
}
