/* Commands on part of an imported image. A second import shows what they did. */
#include "cases/external_memory/import.h"

enum {
    ROW = IMAGE_WIDTH * PIXEL_SIZE,
    BYTES = ROW * IMAGE_HEIGHT,
    PARTS = 64,
};

struct part {
    cl_mem image;
    size_t origin[3], region[3];
};

/* Gives a part the packed `pixels`, or changes them to what it gave it instead. */
typedef void writer(const struct fixture *, const struct part *, cl_uint *pixels);

static size_t size_of(const struct part *part)
{
    return part->region[0] * part->region[1] * PIXEL_SIZE;
}

static void copy_rows(const struct part *part, void *to, size_t to_pitch, const void *from,
                      size_t from_pitch)
{
    for (size_t y = 0; y < part->region[1]; y++)
        memcpy((char *)to + y * to_pitch, (const char *)from + y * from_pitch,
               part->region[0] * PIXEL_SIZE);
}

static void by_write(const struct fixture *f, const struct part *part, cl_uint *pixels)
{
    CL_OK(clEnqueueWriteImage(f->queue, part->image, CL_FALSE, part->origin, part->region, 0, 0,
                              pixels, NO_EVENTS));
}

static void by_fill(const struct fixture *f, const struct part *part, cl_uint *pixels)
{
    const uint8_t *first = (const uint8_t *)pixels;
    const cl_uint colour[] = {first[0], first[1], first[2], first[3]};
    for (size_t i = 1; i < size_of(part) / PIXEL_SIZE; i++)
        pixels[i] = pixels[0];
    CL_OK(clEnqueueFillImage(f->queue, part->image, colour, part->origin, part->region, NO_EVENTS));
}

static void by_image_copy(const struct fixture *f, const struct part *part, cl_uint *pixels)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, part->region[0], part->region[1]};
    cl_mem plain =
        MAKE(clCreateImage, f->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels);
    CL_OK(clEnqueueCopyImage(f->queue, plain, part->image, (size_t[3]){0}, part->origin,
                             part->region, NO_EVENTS));
}

static void by_buffer_copy(const struct fixture *f, const struct part *part, cl_uint *pixels)
{
    cl_mem plain = MAKE(clCreateBuffer, f->context, CL_MEM_COPY_HOST_PTR, size_of(part), pixels);
    CL_OK(clEnqueueCopyBufferToImage(f->queue, plain, part->image, 0, part->origin, part->region,
                                     NO_EVENTS));
}

static void by_map(const struct fixture *f, const struct part *part, cl_uint *pixels)
{
    size_t pitch = 0;
    void *mapped =
        CL_MAKE(clEnqueueMapImage, f->queue, part->image, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                part->origin, part->region, &pitch, NULL, NO_EVENTS);
    copy_rows(part, mapped, pitch, pixels, part->region[0] * PIXEL_SIZE);
    CL_OK(clEnqueueUnmapMemObject(f->queue, part->image, mapped, NO_EVENTS));
}

static struct part whole(cl_mem image)
{
    return (struct part){image, .region = {IMAGE_WIDTH, IMAGE_HEIGHT, 1}};
}

static struct part any_part(const struct fixture *f, cl_mem image)
{
    struct part part = whole(image);
    for (size_t axis = 0; axis < 2; axis++) {
        part.origin[axis] = pick(f, part.region[axis]);
        part.region[axis] = 1 + pick(f, part.region[axis] - part.origin[axis]);
    }
    return part;
}

static void change(const struct fixture *f, struct part part, writer *write, cl_uint *model)
{
    cl_uint *pixels = host_pattern(next_pattern(f), size_of(&part));
    acquire_objects(f, 1, &part.image, NULL);
    write(f, &part, pixels);
    await(release_objects(f, 1, &part.image, NULL));
    copy_rows(&part, model + part.origin[1] * IMAGE_WIDTH + part.origin[0], ROW, pixels,
              part.region[0] * PIXEL_SIZE);
}

static const char *describe(const struct part *part)
{
    return case_printf("%zux%zu pixels at (%zu, %zu)", part->region[0], part->region[1],
                       part->origin[0], part->origin[1]);
}

static void expect_part(const struct fixture *f, struct part part, const cl_uint *model,
                        const struct part *changed)
{
    cl_uint *pixel = case_alloc(size_of(&part));
    acquire_objects(f, 1, &part.image, NULL);
    CL_OK(clEnqueueReadImage(f->queue, part.image, CL_TRUE, part.origin, part.region, 0, 0, pixel,
                             NO_EVENTS));
    await(release_objects(f, 1, &part.image, NULL));
    for (size_t y = part.origin[1]; y < part.origin[1] + part.region[1]; y++)
        for (size_t x = part.origin[0]; x < part.origin[0] + part.region[0]; x++, pixel++)
            if (*pixel != model[y * IMAGE_WIDTH + x])
                fail_as(FAILURE_DATA,
                        "after a change of %s, a second import's read of %s gives 0x%08x for "
                        "(%zu, %zu), expected 0x%08x",
                        describe(changed), describe(&part), *pixel, x, y,
                        model[y * IMAGE_WIDTH + x]);
}

static void changed_in_parts(struct fixture *f)
{
    writer *const *write = f->argument;
    int payload = make_payload(f);
    cl_mem inside = import(image_request(f, payload)), outside = import(image_request(f, payload));
    cl_uint *model = case_alloc(BYTES);
    change(f, whole(outside), by_write, model);
    for (int round = 0; round < PARTS; round++) {
        struct part part = any_part(f, inside);
        change(f, part, *write, model);
        expect_part(f, round % 4 == 3 ? any_part(f, outside) : whole(outside), model, &part);
    }
}

#define CASE(name, command)                                                                        \
    {                                                                                              \
        "external_memory.image_part." #name, command " changes its region and no other pixel.",    \
            "CL-XMEM-16 CL-XMEM-04", IMPORTS " images", changed_in_parts,                          \
            .argument = &(writer *const)                                                           \
        {                                                                                          \
            by_##name                                                                              \
        }                                                                                          \
    }

static const struct single_process_case cases[] = {
    CASE(write, "A write"),
    CASE(fill, "A fill"),
    CASE(image_copy, "A copy from an image"),
    CASE(buffer_copy, "A copy from a buffer"),
    CASE(map, "A mapping"),
};
REGISTER_IMPORT_CASES(cases);
