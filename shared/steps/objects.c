#include "shared/steps/objects.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct slot {
    void *object;
    unsigned kind; /* as a set of one */
    void (*destroy)(void *);
};

struct worker_state this_worker;

static struct slot slots[CONTEXT_COUNT][OBJECT_LIMIT];
static size_t slots_in_use;

void note_driver_start(enum api api)
{
    if (this_worker.progress)
        this_worker.progress->started_drivers |= BIT(api);
}

static struct slot *slot_of(const struct step *step, object_id id)
{
    if (id >= OBJECT_LIMIT)
        suite_error("object #%u is beyond the limit of %d", id, OBJECT_LIMIT);
    return &slots[step->context][id];
}

static void *occupy(const struct step *step, object_id id, unsigned kind, size_t size,
                    void (*destroy)(void *))
{
    struct slot *slot = slot_of(step, id);
    if (slot->object)
        suite_error("the script made object #%u twice", id);
    *slot = (struct slot){must_alloc(size), kind, destroy};
    if (id >= slots_in_use)
        slots_in_use = id + 1;
    return slot->object;
}

void *object_create(const struct step *step, enum object_kind kind, size_t size,
                    void (*destroy)(void *))
{
    return occupy(step, step->objects[0], BIT(kind), size, destroy);
}

bool object_exists(const struct step *step, object_id id)
{
    return slot_of(step, id)->object != NULL;
}

/* Such as "buffer or image". */
static const char *kinds_name(unsigned kinds)
{
    const char *name = kinds & HANDLES ? "handle" : NULL;
    for (enum object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        if (kinds & BIT(kind))
            name = name ? case_printf("%s or %s", name, object_kind_names[kind])
                        : object_kind_names[kind];
    return name;
}

void *object_get(const struct step *step, object_id id, unsigned kinds)
{
    const struct slot *slot = slot_of(step, id);
    if (!slot->object)
        suite_error("the script used object #%u, which this worker does not have", id);
    if (!(slot->kind & kinds))
        suite_error("the script gave %s #%u to the step \"%s\", which needs the kind %s",
                    kinds_name(slot->kind), id, op_name(step->op), kinds_name(kinds));
    return slot->object;
}

static void vacate(struct slot *slot)
{
    struct slot former = *slot;
    *slot = (struct slot){0};
    if (former.object)
        former.destroy(former.object);
    free(former.object);
}

void object_destroy(const struct step *step, object_id id)
{
    object_get(step, id, ANY_MEMORY | ANY_SYNC | HANDLES);
    vacate(slot_of(step, id));
}

void destroy_all_objects(void)
{
    for (; slots_in_use > 0; slots_in_use--)
        for (size_t context = 0; context < CONTEXT_COUNT; context++)
            vacate(&slots[context][slots_in_use - 1]);
}

static void close_held_handle(void *object)
{
    struct held_handle *handle = object;
    if (handle->fd != -1 && close(handle->fd) == -1)
        fail_case("descriptor %d, which the application owns, was closed behind its back",
                  handle->fd);
}

struct held_handle *handle_hold(const struct step *step, int fd, enum handle_type type)
{
    if (fd == -1 ? !handle_is_copy(type) : fcntl(fd, F_GETFD) == -1)
        fail_case("was given the %s %d, which is not an open descriptor", handle_type_names[type],
                  fd);
    struct held_handle *handle =
        occupy(step, step->handle, HANDLES, sizeof *handle, close_held_handle);
    *handle = (struct held_handle){fd, {.id = step->handle, .type = type}};
    return handle;
}

struct held_handle *handle_of(const struct step *step)
{
    return object_get(step, step->handle, HANDLES);
}

void handle_surrender(const struct step *step)
{
    handle_of(step)->fd = -1;
    object_destroy(step, step->handle);
}
