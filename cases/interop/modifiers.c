/* Images with a DRM format modifier, by either handle type. */
#include "cases/interop/pixels.h"

enum {
    /* No tiling asks more of a plane's offset. */
    TILE_ALIGNMENT = 256 << 10,
    /* Nor does a linear one, of that or a pitch. */
    LINEAR_ALIGNMENT = 256,
    PAGE = 4096,
};

static const struct variant modifier[] = {{"modifier"}, {NULL}};

/* Some tilings differ from others only in an image of many tiles. */
static struct memory_spec tiled_image(struct pixel_format format, enum modifier_form form)
{
    return (struct memory_spec){.dedicated = true,
                                .image = {IMAGE_2D, format, 293, 277, 1, .modifier.form = form}};
}

static struct memory_spec linear_image(enum modifier_form form)
{
    return (struct memory_spec){.dedicated = true,
                                .image = {IMAGE_2D, rgba8, 37, 21, 1, true, .modifier.form = form}};
}

/* OpenCL cannot be told of a modifier, and can be trusted with the linear one at most. */
static void one_way(struct builder *b)
{
    bool all = b->consumer->api == API_VULKAN;
    (all ? begin_each_modifier : begin_optional)(b);
    struct memory *image = share_memory(b, all ? tiled_image(rgba8, MODIFIER_BY_LIST)
                                               : linear_image(MODIFIER_BY_LIST));
    send_pixels(b->producer, BY_KERNEL, b->consumer, BY_KERNEL, image);
    end_block(b);
}

static void exchange_each(struct builder *b, struct memory_spec spec)
{
    begin_each_modifier(b);
    exchange_pixels(b, share_memory(b, spec));
    end_block(b);
}

/* A tile's shape depends on the size of a pixel, and BGRA is what compositors use. */
static const struct pixel_format formats[] = {
    {4, 8, CHANNEL_UNORM, true}, {1, 8, CHANNEL_UNORM}, {4, 16, CHANNEL_FLOAT}};

static void by_list(struct builder *b)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct memory_spec spec = tiled_image(formats[i], MODIFIER_BY_LIST);
        exchange_each(b, spec);
        begin_optional(b);
        exchange_pixels(b, share_memory(b, spec));
        end_block(b);
    }
}

static void by_layout(struct builder *b)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        exchange_each(b, tiled_image(formats[i], MODIFIER_BY_LAYOUT));
}

/* Two sides that ignore the stated layout agree with each other, but not with a mapping. */
static void exchange_through_mapping(struct builder *b, struct memory_spec spec)
{
    spec.mapped = true;
    begin_optional(b);
    struct memory *image = share_memory(b, spec);
    send_pixels(b->producer, BY_COPY, b->consumer, BY_MAP, image);
    send_pixels(b->consumer, BY_COPY, b->producer, BY_MAP, image);
    end_block(b);
}

static void plane_offset(struct builder *b)
{
    struct memory_spec spec = linear_image(MODIFIER_BY_LAYOUT);
    spec.image.modifier.offset = PAGE + LINEAR_ALIGNMENT;
    exchange_through_mapping(b, spec);
    spec = tiled_image(rgba8, MODIFIER_BY_LAYOUT);
    spec.image.modifier.offset = TILE_ALIGNMENT;
    exchange_each(b, spec);
}

static void row_pitch(struct builder *b)
{
    struct memory_spec spec = linear_image(MODIFIER_BY_LAYOUT);
    spec.image.modifier.row_pitch = 3 * LINEAR_ALIGNMENT;
    if (b->consumer->api == API_VULKAN) {
        exchange_through_mapping(b, spec);
        return;
    }
    require_offer(b->consumer, OBJECT_IMAGE, b->test->handle, ABILITY_ASSUME_LINEAR);
    exchange_pixels(b, share_memory(b, spec));
}

/* A blit may be a draw, and a render target may need a wider pitch than other images get. */
static void narrow_blit(struct builder *b)
{
    begin_optional(b);
    struct memory *image = share_memory(b, linear_image(MODIFIER_BY_LIST));
    send_pixels(b->producer, BY_BLIT, b->consumer, BY_COPY, image);
    end_block(b);
}

/* Each row is a page, so the last pixel is the dma_buf's last word. */
static void in_udmabuf(struct builder *b)
{
    struct memory_spec spec = linear_image(MODIFIER_BY_LAYOUT);
    spec.udmabuf = true;
    spec.image.width = PAGE / 4;
    spec.image.modifier.row_pitch = PAGE;
    exchange_pixels(b, share_memory(b, spec));
}

#define SHARING "VK-XMEM-08 VK-XMEM-09 A-21"

static const struct scenario scenarios[] = {
    {
        .name = "one_way",
        .why = "The consumer reads the producer's pixels under each modifier that both offer.",
        .rules = "VK-XMEM-18 CL-XMEM-18 CL-XMEM-03 " SHARING " A-08",
        .run = one_way,
        .object = OBJECT_IMAGE,
        .pairs = FROM_VULKAN,
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(THIRD_EXPORTS),
        .variants = modifier,
    },
    {
        .name = "by_list",
        .why = "An image is shared under each modifier, and under the one that the driver prefers.",
        .rules = "VK-XMEM-18 " SHARING,
        .run = by_list,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = modifier,
    },
    {
        .name = "by_layout",
        .why = "Both sides can state the planes that the driver reports for each modifier.",
        .rules = "VK-XMEM-17 VK-XMEM-18 " SHARING,
        .run = by_layout,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = modifier,
    },
    {
        .name = "plane_offset",
        .why = "A plane lies at its stated offset, where a mapping finds it.",
        .rules = "VK-XMEM-17 " SHARING,
        .run = plane_offset,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = modifier,
    },
    {
        .name = "row_pitch",
        .why = "Rows lie at the stated pitch, though it is wider than the driver would choose.",
        .rules = "VK-XMEM-17 CL-XMEM-19 " SHARING,
        .run = row_pitch,
        .object = OBJECT_IMAGE,
        .pairs = FROM_VULKAN,
        .variants = modifier,
    },
    {
        .name = "narrow_blit",
        .why = "A blit reaches a narrow image under the linear modifier, at the driver's pitch.",
        .rules = "VK-XMEM-22 " SHARING,
        .run = narrow_blit,
        .object = OBJECT_IMAGE,
        .pairs = VK_TO_VK,
        .variants = modifier,
        /* Where it loses the device, the GPU stalls for the other lanes too. */
        .stress = true,
    },
    {
        .name = "udmabuf",
        .why = "An image that ends where another allocator's dma_buf does is shared, or refused.",
        .rules = "VK-XMEM-20 CL-XMEM-09 VK-XMEM-17 " SHARING " A-12",
        .run = in_udmabuf,
        .object = OBJECT_IMAGE,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = FROM_VULKAN,
        .variants = modifier,
    },
};
REGISTER_SCENARIOS(scenarios);
