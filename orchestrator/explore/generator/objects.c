/* Moves that make memory. */
#include "orchestrator/explore/generator/moves.h"

static uint64_t pick_size(struct draft *d)
{
    static const uint64_t usual[] = {4, 256, KiB(4), KiB(4), KiB(12), KiB(64)};
    if (allows(d, "large", 2))
        return MiB(1) + 4 * below(d, MiB(2));
    if (sometimes(d, "odd sizes"))
        return chance(d, 25) ? 1 + below(d, KiB(20)) : 4 * (1 + below(d, KiB(5)));
    return ONE_OF(d, usual);
}

static void share_allocation(struct draft *d, struct instruction *line)
{
    struct place first = find_object(
        d, (struct wanted){SORT_MEMORY, .process = line->who.process, .exportable = true});
    if (first.name && d->model->memories[object_at(d, first)->payload].spec.room)
        line->target = first.name;
    else
        line->memory.room = MiB(2);
}

static struct instruction declaration(struct draft *d, enum verb verb, enum object_kind kind)
{
    struct exporter exporter = pick_exporter(d, 0, kind, REFERENCE_TRANSFERENCE);
    struct instruction line =
        line_on(verb, exporter.party, new_name(d, kind == OBJECT_IMAGE ? "picture" : "frame"));
    line.memory.handle = exporter.handle;
    if (allows(d, "room", 10))
        share_allocation(d, &line);
    if (verb != DO_ALLOCATE) {
        line.between[0].process = pick_party(d, 0).process;
        line.between[1].process = pick_party(d, line.between[0].process).process;
    }
    return line;
}

void declare_buffer(struct draft *d)
{
    struct instruction line = declaration(d, DO_BUFFER, OBJECT_BUFFER);
    line.memory.size = pick_size(d);
    say_varied(d, line);
}

/* Others get it when it is first handed to them. */
void allocate_buffer(struct draft *d)
{
    struct instruction line = declaration(d, DO_ALLOCATE, OBJECT_BUFFER);
    line.memory.size = pick_size(d);
    say_varied(d, line);
}

static uint32_t pick_side(struct draft *d)
{
    return chance(d, 50) ? 1U << below(d, 7) : 1 + (uint32_t)below(d, 70);
}

/* A format that a device lacks skips the whole script, and OpenCL requires only four channels. */
static struct pixel_format pick_format(struct draft *d)
{
    size_t count;
    const struct pixel_format *formats = all_pixel_formats(&count);
    if (allows(d, "special formats", 10)) {
        formats = special_pixel_formats(&count);
        return formats[below(d, count)];
    }
    struct pixel_format format = formats[below(d, count)];
    while (format.channels != 4 && !allows(d, "rare formats", 25))
        format = formats[below(d, count)];
    return format;
}

static struct image_spec pick_image(struct draft *d)
{
    struct image_spec image = {.shape = IMAGE_2D, .format = pick_format(d), .slices = 1};
    image.linear = chance(d, 35);
    if (sometimes(d, "shapes") && (!image.linear || chance(d, 40)))
        image.shape = (enum image_shape)(1 + below(d, IMAGE_SHAPE_COUNT - 1));
    image.width = pick_side(d);
    image.height = image.shape == IMAGE_1D || image.shape == IMAGE_1D_ARRAY ? 1 : pick_side(d);
    if (image.shape != IMAGE_1D && image.shape != IMAGE_2D)
        image.slices = 2 + (uint32_t)below(d, 5);
    if (image.shape == IMAGE_MULTISAMPLED)
        image.slices = SAMPLE_COUNT;
    /* Drivers compress only images that are worth it. */
    if (image.shape == IMAGE_2D && allows(d, "frames", 4)) {
        image.width += 512;
        image.height += 512;
    }
    if (image.format.planar) {
        image.width += image.width % 2;
        image.height *= 3;
    }
    if (!image.linear && allows(d, "levels", 10))
        image.level = 1 + (uint32_t)below(d, 3);
    if (image.linear && sometimes(d, "margin"))
        image.margin = 1 + (uint32_t)below(d, 32);
    return image;
}

static void state_layout(struct draft *d, struct image_spec *image)
{
    uint32_t rows = (image->width * (uint32_t)pixel_size(image->format) + 255) / 256;
    image->modifier.form = MODIFIER_BY_LAYOUT;
    image->modifier.offset = (uint32_t)(KiB(4) * below(d, 3));
    image->modifier.row_pitch = 256 * (rows + (uint32_t)below(d, 3));
}

void declare_image(struct draft *d)
{
    struct instruction line = declaration(d, DO_IMAGE, OBJECT_IMAGE);
    struct image_spec *image = &line.memory.image;
    *image = pick_image(d);
    if (image->linear && !image->margin && sometimes(d, "stated layouts")) {
        state_layout(d, image);
        /* Two sides that misplace a plane alike still agree, unless one of them maps it. */
        line.memory.mapped = chance(d, 50);
    }
    if (image->shape == IMAGE_MULTISAMPLED)
        line.memory.usage = USAGE_GRAPHICS;
    say_varied(d, line);
}

void declare_part(struct draft *d)
{
    struct place whole = pick_object(d, (struct wanted){SORT_MEMORY, BUFFERS});
    uint64_t size = object_at(d, whole)->size;
    struct instruction line = line_on(DO_PART, whole.party, new_name(d, "slice"));
    line.target = whole.name;
    line.offset = KiB(4) * below(d, size / KiB(4) + 1);
    if (size - line.offset < 4)
        abandon(d);
    line.memory.size = 4 * (1 + below(d, (size - line.offset) / 4));
    say(d, line);
}
