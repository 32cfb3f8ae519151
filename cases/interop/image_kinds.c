/* Images that are more than one plane of plain colour, and allocations with several resources. */
#include "cases/interop/moves.h"

#define RENDERED (BIT(BY_DRAW) | BIT(BY_LOAD_OP) | BIT(BY_PASS_CLEAR) | BIT(BY_CLEAR))
#define ANY_WAY (RENDERED | BIT(BY_KERNEL) | BIT(BY_BLIT) | BIT(BY_RESOLVE) | BIT(BY_PASS_RESOLVE))

static const struct pixel_format rgba8 = {4, 8, CHANNEL_UNORM};

/* A shader always meets a copy, so that two wrong ideas of the format cannot cancel. */
static void exchange(struct builder *b, struct memory_spec spec, unsigned writes)
{
    bool copies = spec.image.shape != IMAGE_MULTISAMPLED,
         to_vulkan = b->consumer->api == API_VULKAN;
    enum route copy_in = copies ? BY_COPY : BY_DRAW, copy_out = copies ? BY_COPY : BY_KERNEL;
    spec.dedicated = true;
    begin_optional(b);
    struct memory *image = share_memory(b, spec);
    send_as(b->producer, b->consumer, image,
            (struct manner){copy_in, to_vulkan ? BY_KERNEL : BY_COPY});
    size_t turn = 0;
    for (enum route route = 0; route < ROUTE_COUNT; route++) {
        if (!(writes & BIT(route)))
            continue;
        const struct stroke stroke = {route_has(route, WRITES_FLAT) ? CONTENT_FLAT : CONTENT_TILES};
        enum route shader = copies && turn++ % 2 ? BY_FRAGMENT : BY_KERNEL;
        send_as(b->consumer, b->producer, image, (struct manner){copy_in, shader});
        send_as(b->producer, b->consumer, image, (struct manner){route, copy_out, stroke});
    }
    end_block(b);
}

/* The second is large enough for any driver to compress, and takes the routes that would. */
static void try_formats(struct builder *b, struct memory_spec spec, struct pixel_format second,
                        unsigned writes)
{
    give_habits(b->producer, (struct habits){.masks = MASKS_NARROW, .layouts = LAYOUTS_OPTIMAL});
    spec.usage = writes & BIT(BY_KERNEL) ? USAGE_BOTH : USAGE_GRAPHICS;
    spec.image.width = 75;
    spec.image.height = 51;
    spec.image.slices = spec.image.shape == IMAGE_MULTISAMPLED ? SAMPLE_COUNT : 1;
    exchange(b, spec, writes);

    spec.usage = USAGE_GRAPHICS;
    spec.handover = HANDOVER_ATTACHMENT;
    spec.image.format = second;
    spec.image.level /= 2;
    spec.image.width = 544 / spec.image.slices;
    spec.image.height = 520 / spec.image.slices;
    exchange(b, spec, BIT(BY_DRAW) | BIT(BY_LOAD_OP));
}

static void ten_bits(struct builder *b)
{
    try_formats(b, (struct memory_spec){.image = {IMAGE_2D, {4, 10, CHANNEL_UNORM}}},
                (struct pixel_format){4, 10, CHANNEL_UNORM, .blue_first = true}, ANY_WAY);
}

static void srgb_views(struct builder *b)
{
    try_formats(
        b, (struct memory_spec){.image = {IMAGE_2D, {4, 8, CHANNEL_UNORM, .srgb_views = true}}},
        (struct pixel_format){4, 8, CHANNEL_UNORM, .blue_first = true, .srgb_views = true},
        ANY_WAY);
}

static void depth(struct builder *b)
{
    try_formats(b, (struct memory_spec){.image = {IMAGE_2D, {1, 16, CHANNEL_UNORM, .depth = true}}},
                (struct pixel_format){1, 32, CHANNEL_FLOAT, .depth = true}, RENDERED);
}

static void mip_levels(struct builder *b)
{
    try_formats(b, (struct memory_spec){.image = {IMAGE_2D, rgba8, .level = 3}}, rgba8, ANY_WAY);
}

static void multisampled(struct builder *b)
{
    try_formats(b, (struct memory_spec){.image = {IMAGE_MULTISAMPLED, {4, 16, CHANNEL_FLOAT}}},
                rgba8, RENDERED);
}

struct planes {
    bool linear, disjoint;
};

#define PLANES(...) (&(const struct planes){__VA_ARGS__})
static const struct variant planes_for_vulkan[] = {
    {"optimal", PLANES(false, false)},
    {"optimal_disjoint", PLANES(false, true)},
    {"linear", PLANES(true, false)},
    {"linear_disjoint", PLANES(true, true)},
    {NULL},
};
#define LINEAR_PLANES (planes_for_vulkan + 2)

/* A picture of 70 by 38, whose chroma has odd sides, and one of 640 by 360. */
static void video(struct builder *b, uint32_t bits)
{
    static const uint32_t extents[][2] = {{70, 57}, {640, 540}};
    const struct planes *planes = b->argument;
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        struct memory_spec spec = {.image = {IMAGE_2D,
                                             {1, bits, CHANNEL_UNORM, .planar = true},
                                             extents[i][0],
                                             extents[i][1],
                                             1,
                                             planes->linear,
                                             planes->disjoint}};
        if (b->test->handle == HANDLE_DMA_BUF && !planes->linear && !planes->disjoint)
            spec.image.modifier = (struct modifier_spec){ANY_MODIFIER, MODIFIER_BY_LIST};
        begin_optional(b);
        struct memory *image = share_memory(b, spec);
        send_as(b->producer, b->consumer, image, (struct manner){BY_COPY, BY_COPY});
        send_as(b->consumer, b->producer, image, (struct manner){BY_COPY, BY_COPY});
        send_as(b->producer, b->consumer, image,
                (struct manner){BY_COPY, BY_COPY, {CONTENT_TILES}});
        end_block(b);
    }
}

static void nv12(struct builder *b)
{
    video(b, 8);
}

static void p010(struct builder *b)
{
    video(b, 16);
}

/* A driver may compress what it writes to a buffer, though it reads a linear image as it lies. */
static void flat_planes(struct builder *b)
{
    const struct pixel_format format = {1, 8, CHANNEL_UNORM, .planar = true};
    begin_optional(b);
    struct memory *image =
        share_memory(b, (struct memory_spec){.image = {IMAGE_2D, format, 640, 540, 1, true}});
    send_as(b->producer, b->consumer, image, (struct manner){BY_COPY, BY_COPY, {CONTENT_FLAT}});
    send_as(b->consumer, b->producer, image, (struct manner){BY_COPY, BY_COPY});
    send_as(b->producer, b->consumer, image, (struct manner){BY_COPY, BY_COPY, {CONTENT_TILES}});
    end_block(b);
}

/* Each is written and handed over while its neighbours hold data, and outlives the first. */
static void one_allocation(struct builder *b)
{
    struct memory *memories[5] = {
        share_memory(b, (struct memory_spec){.size = 1000, .room = MiB(4)})};
    for (size_t i = 1; i < COUNT_OF(memories); i++) {
        struct memory_spec spec = {.size = i % 2 ? 0 : 4 * (100 + i)};
        if (i % 2)
            spec.image =
                (struct image_spec){IMAGE_2D, rgba8, 37 * i, 21, 1, *(const bool *)b->argument};
        memories[i] = share_within(b, memories[0], spec);
    }
    pass_all(b->producer, b->consumer, memories, COUNT_OF(memories));
    for (size_t i = 1; i < COUNT_OF(memories); i += 2)
        send_as(b->consumer, b->producer, memories[i], (struct manner){BY_COPY, BY_COPY});
    expect_content(b->consumer, memories[0]);
    discard_memory(b, memories[0]);
    for (size_t i = 1; i < COUNT_OF(memories); i++)
        expect_content(i % 2 ? b->producer : b->consumer, memories[i]);
}

static const struct variant tilings[] = {
    {"linear", &(const bool){true}}, {"optimal", &(const bool){false}}, {NULL}};

#define OPTIMAL_IMAGE .object = OBJECT_IMAGE, .handles = BIT(HANDLE_OPAQUE_FD)
#define ACROSS_APIS " CL-XMEM-03 CL-XMEM-04 A-08"

static const struct scenario scenarios[] = {
    {
        .name = "ten_bits",
        .why = "Both sides pack the channels of RGB10A2 alike, by every route.",
        .rules = "VK-XIMG-01" ACROSS_APIS,
        .run = ten_bits,
        OPTIMAL_IMAGE,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "srgb_views",
        .why = "What is drawn through an sRGB view of a mutable image arrives encoded, once.",
        .rules = "VK-XIMG-01" ACROSS_APIS,
        .run = srgb_views,
        OPTIMAL_IMAGE,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "depth",
        .why = "Depths that were cleared, drawn or copied reach the other side.",
        .rules = "VK-XIMG-01" ACROSS_APIS,
        .run = depth,
        OPTIMAL_IMAGE,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "mip_levels",
        .why = "Both sides find a smaller mip level in the same place.",
        .rules = "VK-XIMG-02",
        .run = mip_levels,
        OPTIMAL_IMAGE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "multisampled",
        .why = "Every sample of a pixel reaches the other side, whether they differ or not.",
        .rules = "VK-XIMG-02",
        .run = multisampled,
        OPTIMAL_IMAGE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "nv12",
        .why = "Both planes of an image in NV12 reach the other side.",
        .rules = "VK-XIMG-03",
        .run = nv12,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = planes_for_vulkan,
    },
    {
        .name = "nv12",
        .why = "OpenCL finds both planes of NV12 where Vulkan says that they are.",
        .rules = "VK-XIMG-03 CL-XMEM-03 CL-XMEM-04",
        .run = nv12,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_CL,
        .variants = LINEAR_PLANES,
    },
    {
        .name = "p010",
        .why = "Both planes of an image in P010 reach the other side.",
        .rules = "VK-XIMG-03",
        .run = p010,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = planes_for_vulkan,
    },
    {
        .name = "p010",
        .why = "OpenCL finds both planes of P010 where Vulkan says that they are.",
        .rules = "VK-XIMG-03 CL-XMEM-03 CL-XMEM-04",
        .run = p010,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_CL,
        .variants = LINEAR_PLANES,
    },
    {
        .name = "flat_planes",
        .why = "Vulkan reads a linear NV12 image that OpenCL has filled with compressible pixels.",
        .rules = "VK-XIMG-05 CL-XMEM-04",
        .run = flat_planes,
        .object = OBJECT_IMAGE,
        .pairs = CL_TO_VK,
        .variants = (const struct variant[]){{"linear"}, {NULL}},
    },
    {
        .name = "one_allocation",
        .why = "Buffers and images at offsets in one allocation are each handed over alone.",
        .rules = "VK-XIMG-04 VK-XMEM-06",
        .run = one_allocation,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = tilings,
    },
};
REGISTER_SCENARIOS(scenarios);
