#include "layers/reference/vulkan/ownership.h"

#include <inttypes.h>
#include <stdlib.h>

#include "layers/reference/core/memory.h"
#include "layers/reference/core/misuse.h"

enum owner {
    UNTOUCHED = 1 << 0,
    TAKEN = 1 << 1, /* by first use, without a barrier */
    ACQUIRED = 1 << 2,
    RELEASED = 1 << 3,
};

struct span {
    LIST_ENTRY(span) link;
    struct range parts;
    enum owner owner;
};

static uint64_t overlap(struct range a, struct range b)
{
    uint64_t begin = a.begin > b.begin ? a.begin : b.begin;
    uint64_t end = a.end < b.end ? a.end : b.end;
    return begin < end ? end - begin : 0;
}

/* Every owner that some of these parts have. */
static unsigned owners_of(const struct resource *resource, struct range parts)
{
    unsigned owners = 0;
    uint64_t covered = 0;
    const struct span *span;
    LIST_FOREACH (span, &resource->spans, link) {
        uint64_t common = overlap(span->parts, parts);
        covered += common;
        owners |= common ? span->owner : 0;
    }
    return covered < parts.end - parts.begin ? owners | UNTOUCHED : owners;
}

/* Without memory for a span, its parts count as untouched. */
static void add_span(struct resource *resource, struct range parts, enum owner owner)
{
    struct span *span = parts.begin < parts.end ? malloc(sizeof(*span)) : NULL;
    if (!span)
        return;
    *span = (struct span){.parts = parts, .owner = owner};
    LIST_INSERT_HEAD(&resource->spans, span, link);
}

static void set_owner(struct resource *resource, struct range parts, enum owner owner)
{
    struct span *next;
    for (struct span *span = LIST_FIRST(&resource->spans); span; span = next) {
        next = LIST_NEXT(span, link);
        if (!overlap(span->parts, parts))
            continue;
        LIST_REMOVE(span, link);
        add_span(resource, (struct range){span->parts.begin, parts.begin}, span->owner);
        add_span(resource, (struct range){parts.end, span->parts.end}, span->owner);
        free(span);
    }
    add_span(resource, parts, owner);
}

void ownership_forget(struct resource *resource)
{
    struct span *next;
    for (struct span *span = LIST_FIRST(&resource->spans); span; span = next) {
        next = LIST_NEXT(span, link);
        free(span);
    }
}

static void report(const struct event *event, const char *what)
{
    const struct object *object = &event->resource->object;
    misuse("%s %#" PRIx64 " %s", object->type == VK_OBJECT_TYPE_BUFFER ? "VkBuffer" : "VkImage",
           object->handle, what);
}

static void judge(struct device *device, const struct event *event)
{
    struct resource *resource = event->resource;
    size_t offset = resource->offset + event->bytes.begin;
    size_t size = event->bytes.end - event->bytes.begin;
    unsigned owners = owners_of(resource, event->parts);
    /* Untouched by us is not fresh if somebody else has released it. */
    bool needs_acquire = (owners & UNTOUCHED) && size && !resource->attachment &&
                         memory_awaits_acquire(resource->memory, offset, size);

    switch (event->action) {
    case ACTION_ACQUIRE:
        if (owners & ACQUIRED)
            report(event, "is acquired twice, with no release in between");
        set_owner(resource, event->parts, ACQUIRED);
        if (size)
            memory_acquire(resource->memory, device, offset, size);
        break;
    case ACTION_RELEASE:
        if (owners & RELEASED)
            report(event, "is released twice, with no acquire in between");
        else if (needs_acquire)
            report(event, "is released, but was not acquired from its last owner");
        set_owner(resource, event->parts, resource->attachment ? TAKEN : RELEASED);
        memory_release(resource->memory, size ? offset : resource->offset,
                       size ? size : resource->size);
        break;
    case ACTION_ACCESS:
        if ((owners & RELEASED) || needs_acquire) {
            report(event, "is accessed, but was not acquired after its last release");
        } else if (owners & UNTOUCHED) {
            set_owner(resource, event->parts, TAKEN);
            if (size)
                memory_acquire(resource->memory, device, offset, size);
        }
        break;
    case ACTION_DISCARD:
        if (!(owners & ACQUIRED))
            set_owner(resource, event->parts, TAKEN);
        break;
    }
}

void ownership_judge(struct device *device, const struct event *event)
{
    pthread_mutex_lock(&device->ownership_lock);
    judge(device, event);
    pthread_mutex_unlock(&device->ownership_lock);
}
