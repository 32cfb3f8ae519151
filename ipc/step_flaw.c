/* A worker uses a step's fields as indexes and sizes, so it checks each one first. */
#include <limits.h>

#include "ipc/step.h"

#define REQUIRE(condition, field)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return field;                                                                          \
    } while (0)

static const char *image_flaw(const struct image_spec *image, enum import_duty duty)
{
    const struct pixel_format *format = &image->format;
    REQUIRE(image->shape < IMAGE_SHAPE_COUNT, "image shape");
    if (image->shape == NOT_AN_IMAGE)
        return NULL;
    REQUIRE(format->channels == 1 || format->channels == 2 || format->channels == 4,
            "number of channels");
    REQUIRE(format->bits == 8 || format->bits == 16 || format->bits == 32 || is_special(*format),
            "channel width");
    REQUIRE(format->blue_first <= 1 &&
                (is_special(*format) || !(format->srgb_views | format->depth | format->planar)),
            "format");
    REQUIRE(image->level <= DEEPEST_LEVEL, "mip level");
    REQUIRE(is_boolean(&image->disjoint) && (!image->disjoint || format->planar), "flag");
    REQUIRE(format->type < CHANNEL_TYPE_COUNT, "channel type");
    REQUIRE(duty == MUST_REFUSE || (image->width > 0 && image->height > 0 && image->slices > 0),
            "image size");
    REQUIRE(is_boolean(&image->linear), "tiling");
    return NULL;
}

static const char *dma_buf_flaw(const struct memory_spec *spec)
{
    const struct modifier_spec *modifier = &spec->image.modifier;
    REQUIRE(is_boolean(&spec->two_types) && is_boolean(&spec->udmabuf), "flag");
    REQUIRE(spec->two_types + spec->udmabuf <= (spec->handle == HANDLE_DMA_BUF), "handle type");
    REQUIRE(modifier->form == NO_MODIFIER ||
                (modifier->form < MODIFIER_FORM_COUNT && spec->image.shape == IMAGE_2D),
            "form of modifier");
    REQUIRE(modifier->form != MODIFIER_BY_LAYOUT || modifier->value != ANY_MODIFIER, "modifier");
    REQUIRE(!modifier->row_pitch ||
                (modifier->form == MODIFIER_BY_LAYOUT && modifier->value == MODIFIER_LINEAR),
            "row pitch");
    REQUIRE(!spec->udmabuf || !is_image(spec) || modifier->row_pitch, "row pitch");
    return NULL;
}

static const char *memory_flaw(const struct step *step)
{
    const struct memory_spec *spec = &step->memory;
    REQUIRE(spec->handle < HANDLE_TYPE_COUNT && handle_traits[spec->handle].objects & ANY_MEMORY,
            "handle type");
    REQUIRE(spec->barred_types != UINT32_MAX, "set of memory types");
    REQUIRE(spec->kernels < PERMISSION_COUNT && spec->host < PERMISSION_COUNT, "permission");
    REQUIRE(is_boolean(&spec->dedicated) && is_boolean(&spec->device_list) &&
                is_boolean(&spec->mapped) && is_boolean(&spec->prefers_host) &&
                is_boolean(&spec->early_export) && is_boolean(&spec->concurrent) &&
                is_boolean(&spec->changes_layout),
            "flag");
    REQUIRE(spec->usage < USAGE_COUNT, "usage");
    REQUIRE(spec->handover < HANDOVER_COUNT, "hand-over layout");
    return image_flaw(&spec->image, step->duty) ?: dma_buf_flaw(spec);
}

static const char *access_flaw(const struct access *access)
{
    REQUIRE(access->route < ROUTE_COUNT, "route");
    REQUIRE(access->size > 0 && access->size <= LONGEST_ACCESS, "size");
    REQUIRE(access->layout < LAYOUT_RELATION_COUNT, "relation of layouts");
    for (size_t age = 0; age <= EARLIER_PATTERNS; age++)
        REQUIRE(access->content.strokes[age].kind < CONTENT_KIND_COUNT, "kind of content");
    return NULL;
}

static const char *sync_flaw(const struct sync_spec *spec)
{
    REQUIRE(spec->kind < OBJECT_KIND_COUNT && !is_memory(spec->kind), "kind of object");
    REQUIRE(spec->handle < HANDLE_TYPE_COUNT && handle_carries(spec->handle, spec->kind),
            "handle type");
    REQUIRE(is_boolean(&spec->exportable) && is_boolean(&spec->temporary) &&
                is_boolean(&spec->bogus) && is_boolean(&spec->device_list),
            "flag");
    return NULL;
}

static const char *argument_flaw(const struct step *step)
{
    switch (step_kinds[step->op].argument) {
    case ARGUMENT_NONE:
    case ARGUMENT_VALUES:
    case ARGUMENT_TIMEOUT:
        break;
    case ARGUMENT_TIMED_VALUES:
        REQUIRE(is_boolean(&step->any), "flag");
        break;
    case ARGUMENT_HABITS:
        REQUIRE(habits_are_valid(&step->habits), "habit");
        break;
    case ARGUMENT_LEADER:
        REQUIRE(step->leader < QUEUE_COUNT, "queue to follow");
        break;
    case ARGUMENT_STALL:
        REQUIRE(is_boolean(&step->stall.unwatched), "flag");
        break;
    case ARGUMENT_MADE_HANDLE:
        REQUIRE(is_boolean(&step->made.bogus), "flag");
        REQUIRE(step->made.type < HANDLE_TYPE_COUNT &&
                    (step->made.bogus || handle_is_copy(step->made.type)),
                "handle type");
        break;
    case ARGUMENT_FD_NUMBER:
        REQUIRE(step->fd_number <= INT_MAX, "descriptor number");
        break;
    case ARGUMENT_ACQUIRE:
        REQUIRE(is_boolean(&step->follows_own_release), "flag");
        break;
    case ARGUMENT_MEMORY_EXPORT:
        REQUIRE(is_boolean(&step->as_opaque_fd), "flag");
        break;
    case ARGUMENT_MODIFIER_QUERY:
    case ARGUMENT_IMAGE_QUERY:
        REQUIRE(is_image(&step->memory), "image shape");
        REQUIRE(is_boolean(&step->also_imported), "flag");
        return memory_flaw(step);
    case ARGUMENT_PART:
        REQUIRE(!is_image(&step->memory), "image shape");
        return memory_flaw(step);
    case ARGUMENT_MEMORY:
    case ARGUMENT_MEMORY_IMPORT:
        return memory_flaw(step);
    case ARGUMENT_ACCESS:
        return access_flaw(&step->access);
    case ARGUMENT_SYNC:
    case ARGUMENT_SYNC_IMPORT:
        return sync_flaw(&step->sync);
    }
    return NULL;
}

const char *step_flaw(const struct step *step)
{
    static const struct {
        uint32_t least, most;
    } counts[] = {[NO_OBJECT] = {0, 0},
                  [ONE_OBJECT] = {1, 1},
                  [TWO_OBJECTS] = {2, 2},
                  [SOME_OBJECTS] = {1, STEP_OBJECTS}};
    REQUIRE(step->op < OP_COUNT, "op");
    REQUIRE(step->context < CONTEXT_COUNT, "context");
    REQUIRE(step->queue < QUEUE_COUNT, "queue");
    enum argument_type argument = step_kinds[step->op].argument;
    bool imports = argument == ARGUMENT_MEMORY_IMPORT || argument == ARGUMENT_SYNC_IMPORT;
    REQUIRE(imports ? step->duty < IMPORT_DUTY_COUNT : step->duty == MUST_ACCEPT, "duty");
    enum object_count objects = step_kinds[step->op].objects;
    REQUIRE(step->count >= counts[objects].least && step->count <= counts[objects].most,
            "number of objects");
    for (uint32_t i = 0; i < step->count; i++)
        REQUIRE(step->objects[i] < OBJECT_LIMIT, "object id");
    REQUIRE(step->handle < OBJECT_LIMIT, "handle id");
    return argument_flaw(step);
}
