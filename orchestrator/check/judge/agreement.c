/* Whether an import says what its export said. */
#include <inttypes.h>
#include <stddef.h>

#include "orchestrator/check/judge/state.h"
#include "shared/util.h"

static const char *const kind_names[SHARED_KIND_COUNT] = {
    "memory", "a binary semaphore", "a timeline semaphore", "a fence", "a resource"};
static const char *const type_names[SHARED_BY_COUNT] = {"opaque_fd", "dma_buf", "sync_fd"};

/* Some OpenCL drivers repeat the device's UUID as their own, which then says nothing. */
static bool names_driver(const struct identity *identity)
{
    return memcmp(identity->device, identity->driver, sizeof identity->driver) != 0;
}

static bool is_same_device(const struct identity *one, const struct identity *other)
{
    return memcmp(one->device, other->device, sizeof one->device) == 0 &&
           (!names_driver(one) || !names_driver(other) ||
            memcmp(one->driver, other->driver, sizeof one->driver) == 0);
}

static bool share_a_device(const struct description *one, const struct description *other)
{
    for (size_t i = 0; i < one->identity_count; i++)
        for (size_t j = 0; j < other->identity_count; j++)
            if (is_same_device(&one->identities[i], &other->identities[j]))
                return true;
    return one->identity_count == 0 || other->identity_count == 0;
}

/* Fills in the finding, or returns false if they agree. */
static bool disagree(const struct description *export, enum shared_by type,
                     const struct description *import, struct finding *finding)
{
    bool exact = type == BY_OPAQUE_FD && export->exact && import->exact;
    if (type != import->handle_type || (type != BY_SYNC_FD && export->kind != import->kind)) {
        finding->mistake = WRONG_HANDLE_TYPE;
        PHRASE(finding->what, "imports the %s of %s as the %s of %s", type_names[type],
               kind_names[export->kind], type_names[import->handle_type], kind_names[import->kind]);
    } else if (type == BY_OPAQUE_FD && !share_a_device(export, import)) {
        finding->mistake = WRONG_DEVICE;
        PHRASE(finding->what,
               "imports an opaque_fd on another device or driver than its exporter's");
    } else if (exact ? import->size != export->size
                     : type == BY_OPAQUE_FD && import->size > export->size) {
        finding->mistake = WRONG_ALLOCATION;
        PHRASE(finding->what, "imports %" PRIu64 " bytes of an allocation of %" PRIu64,
               import->size, export->size);
    } else if (exact && import->memory_type != export->memory_type) {
        finding->mistake = WRONG_ALLOCATION;
        PHRASE(finding->what, "imports memory of type %" PRIu32 " as type %" PRIu32,
               export->memory_type, import->memory_type);
    } else if (exact && import->dedicated != export->dedicated) {
        finding->mistake = WRONG_DEDICATION;
        PHRASE(finding->what, "%s",
               export->dedicated ? "imports a dedicated allocation as a plain one"
                                 : "imports a plain allocation as a dedicated one");
    }
    return *finding->what;
}

void compare_descriptions(struct judge *judge, const struct payload *payload,
                          enum shared_by exported_as, const struct description *imported,
                          struct deed import)
{
    struct finding finding = {.deeds = {import, payload->origin},
                              .missing = "an import that agrees with the export"};
    if (disagree(&payload->description, exported_as, imported, &finding))
        ledger_add(judge->ledger, finding);
}

#define FIELD(member, name, bias) {offsetof(struct image_description, member), name, bias}
static const struct field {
    size_t offset;
    const char *name;
    uint32_t bias;
} fields[] = {
    FIELD(width, "width", 0),           FIELD(height, "height", 0),
    FIELD(depth, "depth", 0),           FIELD(layers, "layer count", 0),
    FIELD(pixel_size, "pixel size", 0), FIELD(row_pitch, "row pitch", 0),
    FIELD(format, "format", 0),         FIELD(levels, "level count", 0),
    FIELD(samples, "sample count", 0),  FIELD(tiling, "tiling", 1),
    FIELD(usage, "usage", 0),           FIELD(flags, "flags", 1),
};

static uint32_t value_of(const struct placed_image *image, const struct field *field)
{
    uint32_t value;
    memcpy(&value, (const char *)&image->description + field->offset, sizeof value);
    return value;
}

static const struct field *first_difference(const struct placed_image *one,
                                            const struct placed_image *other)
{
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        uint32_t ours = value_of(one, field), theirs = value_of(other, field);
        bool is_extent = field->offset <= offsetof(struct image_description, layers);
        bool is_part = is_extent && (ours < theirs ? one : other)->description.may_be_part;
        if (ours && theirs && ours != theirs && !is_part)
            return field;
    }
    return NULL;
}

/* The other side may have several images in one place, and it is enough to match one. */
static void compare_images(struct judge *judge, const struct payload *payload,
                           const struct placed_image *image)
{
    struct finding finding = {
        WRONG_IMAGE, {image->deed}, .missing = "the same description on both sides"};
    FOR_EACH (other, payload->images) {
        if (other->memory == image->memory || other->offset != image->offset)
            continue;
        const struct field *field = first_difference(image, other);
        if (!field)
            return;
        finding.deeds[1] = other->deed;
        PHRASE(finding.what,
               "gives an image the %s %" PRIu32 ", where the other side gave %" PRIu32, field->name,
               value_of(image, field) - field->bias, value_of(other, field) - field->bias);
    }
    if (*finding.what)
        ledger_add(judge->ledger, finding);
}

void place_image(struct judge *judge, struct payload *payload, struct placed_image image)
{
    compare_images(judge, payload, &image);
    APPEND(payload->images, image);
}

/* An id of 0 stands for all. */
void remove_images(struct judge *judge, const struct process *process, uint64_t id)
{
    struct payload *payload;
    LIST_FOREACH (payload, &judge->payloads, link) {
        for (size_t i = payload->images.count; i-- > 0;) {
            const struct placed_image *image = &payload->images.items[i];
            if (image->process == process &&
                (!id || image->resource == id || image->memory->id == id))
                REMOVE_AT(payload->images, i);
        }
    }
}
