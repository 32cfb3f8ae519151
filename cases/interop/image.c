/* Images. Each case tries many, leaves out those not offered, and skips only if none is. */
#include "cases/interop/pixels.h"

static const struct variant tilings[] = {
    {"linear", &(const bool){true}},
    {"optimal", &(const bool){false}},
    {NULL},
};

static const struct variant only_linear[] = {{"linear", &(const bool){true}}, {NULL}};
static const struct variant only_optimal[] = {{"optimal", &(const bool){false}}, {NULL}};

/* Dedicated, as drivers prefer. No side is a multiple of anything, so that rows are padded. */
static struct memory_spec odd_image(struct builder *b, enum image_shape shape,
                                    struct pixel_format format)
{
    bool flat = shape == IMAGE_1D || shape == IMAGE_1D_ARRAY;
    bool single = shape == IMAGE_1D || shape == IMAGE_2D;
    return (struct memory_spec){
        .dedicated = true,
        .image = {shape, format, 37, flat ? 1 : 21, single ? 1 : 5, *(const bool *)b->argument},
    };
}

static void exchange(struct builder *b, struct memory_spec spec)
{
    begin_optional(b);
    exchange_pixels(b, share_memory(b, spec));
    end_block(b);
}

static void one_way(struct builder *b)
{
    struct memory *image = share_memory(b, odd_image(b, IMAGE_2D, rgba8));
    send_pixels(b->producer, BY_KERNEL, b->consumer, BY_KERNEL, image);
}

/*
 * An opaque layout may store channels in any order, so across APIs a wrong order can only warn.
 * Between two OpenCL imports it fails.
 */
static void formats(struct builder *b)
{
    size_t count;
    const struct pixel_format *all = all_pixel_formats(&count);
    for (size_t i = 0; i < count; i++)
        exchange(b, odd_image(b, IMAGE_2D, all[i]));
}

/* The smallest, a middling and the largest pixel, since padding depends on its size. */
static void try_shape(struct builder *b, enum image_shape shape)
{
    exchange(b, odd_image(b, shape, rgba8));
    exchange(b, odd_image(b, shape, (struct pixel_format){1, 8, CHANNEL_UNORM}));
    exchange(b, odd_image(b, shape, (struct pixel_format){4, 32, CHANNEL_FLOAT}));
}

static void one_dimension(struct builder *b)
{
    try_shape(b, IMAGE_1D);
}

static void three_dimensions(struct builder *b)
{
    try_shape(b, IMAGE_3D);
}

static void array_1d(struct builder *b)
{
    try_shape(b, IMAGE_1D_ARRAY);
}

static void array_1d_copied_out(struct builder *b)
{
    struct memory *image = share_memory(b, odd_image(b, IMAGE_1D_ARRAY, rgba8));
    send_pixels(b->producer, BY_KERNEL, b->consumer, BY_COPY, image);
}

static void array_2d(struct builder *b)
{
    try_shape(b, IMAGE_2D_ARRAY);
}

/* OpenCL has one corner of a larger image, so no padding of its own choice can be right. */
static void wide_pitches(struct builder *b)
{
    for (enum image_shape shape = IMAGE_1D_ARRAY; shape <= IMAGE_3D; shape++) {
        struct memory_spec spec = odd_image(b, shape, rgba8);
        spec.image.margin = 43;
        exchange(b, spec);
    }
}

static void try_sizes(struct builder *b, bool dedicated)
{
    static const uint32_t sizes[][2] = {{64, 64}, {65, 3}, {1, 1}, {1, 67}, {255, 1}, {1031, 259}};
    struct memory_spec spec = odd_image(b, IMAGE_2D, rgba8);
    spec.dedicated = dedicated;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        spec.image.width = sizes[i][0];
        spec.image.height = sizes[i][1];
        exchange(b, spec);
    }
}

static void sizes(struct builder *b)
{
    try_sizes(b, true);
}

static void not_dedicated(struct builder *b)
{
    try_sizes(b, false);
}

static void routes(struct builder *b)
{
    static const enum route writes[] = {BY_KERNEL, BY_COPY, BY_TRANSFER, BY_MAP};
    static const enum route reads[] = {BY_KERNEL, BY_SAMPLER, BY_COPY, BY_TRANSFER, BY_MAP};
    struct memory *image = share_memory(b, odd_image(b, IMAGE_2D, rgba8));
    for (size_t w = 0; w < COUNT_OF(writes); w++) {
        for (size_t r = 0; r < COUNT_OF(reads); r++) {
            send_pixels(b->producer, writes[w], b->consumer, reads[r], image);
            send_pixels(b->consumer, writes[w], b->producer, reads[r], image);
        }
    }
}

/* Only the host can tell whether the pixels are where Vulkan says that they are. */
static void mapped(struct builder *b)
{
    struct memory_spec spec = odd_image(b, IMAGE_2D, rgba8);
    spec.mapped = true;
    struct memory *image = share_memory(b, spec);
    send_pixels(b->producer, BY_COPY, b->consumer, BY_MAP, image);
    send_pixels(b->consumer, BY_COPY, b->producer, BY_MAP, image);
}

static void access_flags(struct builder *b)
{
    struct memory_spec spec = odd_image(b, IMAGE_2D, rgba8);
    spec.device_list = true;
    spec.host = MAY_NOT_ACCESS;
    spec.kernels = MAY_ONLY_READ;
    struct memory *input = share_memory(b, spec);
    spec.kernels = MAY_ONLY_WRITE;
    struct memory *output = share_memory(b, spec);

    for (int round = 0; round < 2; round++) {
        send_pixels(b->producer, BY_KERNEL, b->consumer, BY_SAMPLER, input);
        send_pixels(b->consumer, BY_COPY, b->producer, BY_KERNEL, input);
        send_pixels(b->producer, BY_KERNEL, b->consumer, BY_COPY, output);
        send_pixels(b->consumer, BY_KERNEL, b->producer, BY_KERNEL, output);
    }
}

/* The twin is made over pixels that are already there, and then outlives every other object. */
static void imported_late(struct builder *b)
{
    struct memory *image = share_memory(b, odd_image(b, IMAGE_2D, rgba8));
    send_pixels(b->producer, BY_KERNEL, b->consumer, BY_KERNEL, image);
    release(b->consumer, image);
    finish(b->consumer);

    struct memory *twin = import_again(b->consumer, image);
    discard_memory(b, image);
    acquire(b->consumer, twin);
    expect_content(b->consumer, twin);
}

static void exported_early(struct builder *b)
{
    struct memory_spec spec = odd_image(b, IMAGE_2D, rgba8);
    spec.dedicated = spec.early_export = true;
    exchange(b, spec);
}

static void image_query(struct builder *b)
{
    tell(b->producer, DO_EXPECT_QUERY_REFUSALS);
}

static void no_leak(struct builder *b)
{
    begin_leak_loop(b, 24);
    struct memory *image = share_memory(b, odd_image(b, IMAGE_2D, rgba8));
    send_pixels(b->producer, BY_COPY, b->consumer, BY_KERNEL, image);
    discard_memory(b, image);
    end_block(b);
}

static void several_alive(struct builder *b)
{
    struct memory *images[7];
    size_t count = 0;
    for (size_t i = 0; i + 1 < COUNT_OF(images); i++) {
        struct memory_spec spec = odd_image(b, IMAGE_2D, rgba8);
        spec.image.width += i / 2 * 30;
        images[count++] = share_memory(b, spec);
    }
    images[count++] = share_buffer(b, KiB(4));
    for (int round = 0; round < 2; round++) {
        pass_all(b->producer, b->consumer, images, count);
        pass_all(b->consumer, b->producer, images, count);
    }
}

/* The first exchange also compiles the kernels, which would otherwise hide a missing wait. */
static void wait_orders_read(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    struct memory *image = share_memory(b, odd_image(b, IMAGE_2D, rgba8));
    write_pattern(b->producer, image);
    pass_memory(b->producer, b->consumer, image);
    move_memory(b->consumer, b->producer, image);

    start_race(b->producer, b->consumer);
    write_pattern(b->producer, image);
    hand_over(b->producer, image, ready);
    take_over(b->consumer, image, ready);
    expect_content(b->consumer, image);
}

#define IMAGE_RULES "CL-XMEM-03 CL-XMEM-04 CL-XMEM-18 CL-XMEM-19 VK-XMEM-08 VK-XMEM-09 A-08"

static const struct scenario scenarios[] = {
    {
        .name = "one_way",
        .why = "The pixels that the producer wrote are those that the consumer reads.",
        .rules = IMAGE_RULES,
        .run = one_way,
        .object = OBJECT_IMAGE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
        .variants = tilings,
    },
    {
        .name = "one_way",
        .why = "A dma_buf can back an image that two sides share.",
        .rules = IMAGE_RULES " CL-XMEM-09",
        .run = one_way,
        .object = OBJECT_IMAGE,
        .handles = BIT(HANDLE_DMA_BUF),
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
        .variants = tilings,
    },
    {
        .name = "formats",
        .why = "Both sides give the same meaning to the bits of each format that they share.",
        .rules = IMAGE_RULES " CL-XMEM-20",
        .run = formats,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "one_dimension",
        .why = "A 1D image is shared as a 2D one is.",
        .rules = IMAGE_RULES,
        .run = one_dimension,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "three_dimensions",
        .why = "Both sides find every slice of a 3D image in the same place.",
        .rules = IMAGE_RULES,
        .run = three_dimensions,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "array_1d",
        .why = "Both sides find every layer of a 1D array in the same place.",
        .rules = IMAGE_RULES " CL-XMEM-16",
        .run = array_1d,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "array_1d_copied_out",
        .why = "OpenCL can copy a 1D array to a buffer, whether or not it can copy into one.",
        .rules = "CL-XMEM-16 CL-XMEM-03 CL-XMEM-04",
        .run = array_1d_copied_out,
        .object = OBJECT_IMAGE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_CL,
        .variants = only_optimal,
    },
    {
        .name = "array_2d",
        .why = "Both sides find every layer of a 2D array in the same place.",
        .rules = IMAGE_RULES,
        .run = array_2d,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "wide_pitches",
        .why = "OpenCL uses the row and slice pitches that it is given, however wide.",
        .rules = "CL-XMEM-19 CL-XMEM-18",
        .run = wide_pitches,
        .object = OBJECT_IMAGE,
        .pairs = CL_TO_VK | VK_TO_CL,
        .variants = only_linear,
    },
    {
        .name = "sizes",
        .why = "Padding agrees from one pixel to a megabyte, and just past a power of two.",
        .rules = IMAGE_RULES,
        .run = sizes,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "not_dedicated",
        .why = "The layout does not depend on an allocation that names its image.",
        .rules = IMAGE_RULES,
        .run = not_dedicated,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "routes",
        .why = "Every way of writing an image meets every way of reading it, in both directions.",
        .rules = IMAGE_RULES " CL-XMEM-16 CL-XMEM-20",
        .run = routes,
        .object = OBJECT_IMAGE,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
        .variants = tilings,
    },
    {
        .name = "mapped",
        .why = "A mapping shows a shared linear image's pixels at the reported offset and pitch.",
        .rules = "VK-XMEM-09 VK-XMEM-08",
        .run = mapped,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = only_linear,
    },
    {
        .name = "access_flags",
        .why = "An image that kernels may only read, or only write, is shared all the same.",
        .rules = "CL-XMEM-16 CL-XMEM-10 CL-XMEM-03 CL-XMEM-04 A-08",
        .run = access_flags,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_CL,
        .variants = tilings,
    },
    {
        .name = "imported_late",
        .why = "A second import finds the pixels in place, and keeps them when the rest is freed.",
        .rules = "CL-XMEM-05 CL-XMEM-06 VK-XMEM-09 VK-XMEM-07 VK-XMEM-05 A-08",
        .run = imported_late,
        .object = OBJECT_IMAGE,
        .pairs = FROM_VULKAN,
        .variants = tilings,
    },
    {
        .name = "no_leak",
        .why = "Open descriptors level off as images are shared, used and freed.",
        .rules = "CL-XMEM-07 VK-XMEM-05 A-01",
        .run = no_leak,
        .object = OBJECT_IMAGE,
        .pairs = FROM_VULKAN,
        .variants = tilings,
    },
    {
        .name = "several_alive",
        .why = "Images acquired together, and with a buffer, keep their own storage and layout.",
        .rules = IMAGE_RULES " CL-XMEM-12 CL-XMEM-20",
        .run = several_alive,
        .object = OBJECT_IMAGE,
        .variants = tilings,
    },
    {
        .name = "wait_orders_read",
        .why = "A semaphore keeps the consumer from an image that a slow producer is writing.",
        .rules = "CL-XMEM-03 CL-XMEM-04 CL-SEM-08 VK-XMEM-08 VK-XSEM-10 A-08",
        .run = wait_orders_read,
        .object = OBJECT_IMAGE,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
        .variants = tilings,
    },
    {
        .name = "exported_early",
        .why = "An image's dedicated memory can be exported before the image is bound to it.",
        .rules = "VK-XMEM-02 VK-XMEM-09",
        .run = exported_early,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = tilings,
    },
    {
        .name = "image_query",
        .why = "The query for an image refuses a handle type that it cannot export or import.",
        .rules = "VK-XMEM-21",
        .run = image_query,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .alone = true,
    },
};
REGISTER_SCENARIOS(scenarios);
