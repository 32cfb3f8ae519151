#include "shared/steps/objects.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct slot {
    void *object;
    void (*destroy)(void *);
};

struct worker_state this_worker;

static struct slot slots[CONTEXT_COUNT][OBJECT_LIMIT];
static size_t slots_in_use;

static struct slot *slot_of(const struct step *step, object_id id)
{
    if (id >= OBJECT_LIMIT)
        suite_error("object #%u is beyond the limit of %d", id, OBJECT_LIMIT);
    return &slots[step->context][id];
}

void *object_create(const struct step *step, object_id id, size_t size, void (*destroy)(void *))
{
    struct slot *slot = slot_of(step, id);
    if (slot->object)
        suite_error("the script made object #%u twice", id);
    *slot = (struct slot){must_alloc(size), destroy};
    if (id >= slots_in_use)
        slots_in_use = id + 1;
    return slot->object;
}

bool object_exists(const struct step *step, object_id id)
{
    return slot_of(step, id)->object != NULL;
}

void *object_get(const struct step *step, object_id id)
{
    void *object = slot_of(step, id)->object;
    if (!object)
        suite_error("the script used object #%u, which this worker does not have", id);
    return object;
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
    object_get(step, id);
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
    if (fd == -1 ? type != HANDLE_SYNC_FD : fcntl(fd, F_GETFD) == -1)
        fail_case("was given the %s %d, which is not an open descriptor", handle_type_names[type],
                  fd);
    struct held_handle *handle =
        object_create(step, step->handle, sizeof *handle, close_held_handle);
    *handle = (struct held_handle){fd, {.id = step->handle, .type = type}};
    return handle;
}

struct held_handle *handle_of(const struct step *step)
{
    return object_get(step, step->handle);
}

void handle_surrender(const struct step *step)
{
    handle_of(step)->fd = -1;
    object_destroy(step, step->handle);
}
