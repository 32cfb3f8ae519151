/* What is particular to a dma_buf: another allocator, a second type, and implicit fences. */
#include "cases/interop/pixels.h"

enum {
    /* No multiple of any driver's unit of allocation. */
    ODD_SIZE = 21 * 4096,
    ROUNDS = 4,
};

static void from_udmabuf(struct builder *b)
{
    trade(b, share_memory(b, (struct memory_spec){.size = ODD_SIZE, .udmabuf = true}));
}

/* What goes in through either handle comes out through the other, and at the exporter. */
static void through_both_types(struct builder *b, struct memory_spec spec)
{
    spec.two_types = true;
    struct memory *dma_buf = share_memory(b, spec);
    struct memory *opaque = import_as_opaque_fd(b->consumer, dma_buf);
    write_pattern(b->producer, dma_buf);
    pass_memory(b->producer, b->consumer, dma_buf);
    write_pattern(b->consumer, dma_buf);
    release(b->consumer, dma_buf);

    acquire(b->consumer, opaque);
    expect_content(b->consumer, opaque);
    write_pattern(b->consumer, opaque);
    hand_over(b->consumer, opaque, NULL);
    take_over(b->producer, dma_buf, NULL);
    expect_content(b->producer, dma_buf);
}

static void buffer_of_two_types(struct builder *b)
{
    through_both_types(b, (struct memory_spec){.size = ODD_SIZE});
}

static void image_of_two_types(struct builder *b)
{
    through_both_types(b, (struct memory_spec){.dedicated = true,
                                               .image = {IMAGE_2D, rgba8, 37, 21, 1,
                                                         .modifier.form = MODIFIER_BY_LIST}});
}

/* Each side has the dma_buf's descriptor, and no other passes between them. */
struct implicit_link {
    struct memory *frame;
    struct sync *signal;
    struct handle *writers, *readers;
};

static struct implicit_link share_implicitly(struct builder *b)
{
    struct memory *frame = share_buffer(b, KiB(64));
    struct implicit_link link = {
        frame, create_sync(b->producer, (struct sync_spec){OBJECT_SEMAPHORE, HANDLE_SYNC_FD, true}),
        export_memory(frame), export_memory(frame)};
    pass_handle(link.writers, b->producer);
    pass_handle(link.readers, b->consumer);
    return link;
}

static void send_implicitly(struct builder *b, struct implicit_link link)
{
    write_pattern(b->producer, link.frame);
    release(b->producer, link.frame);
    signal_sync(b->producer, link.signal, 0);
    attach_sync_file(export_sync(link.signal), link.writers);

    wait_sync(b->consumer,
              import_sync_as(b->consumer, extract_sync_file(link.readers), link.signal->spec), 0);
    acquire(b->consumer, link.frame);
    expect_content(b->consumer, link.frame);
}

static void implicit_sync(struct builder *b)
{
    struct implicit_link link = share_implicitly(b);
    for (int round = 0; round < ROUNDS; round++) {
        send_implicitly(b, link);
        move_memory(b->consumer, b->producer, link.frame);
    }
}

static void implicit_sync_orders_read(struct builder *b)
{
    struct implicit_link link = share_implicitly(b);
    start_race(b->producer, b->consumer);
    send_implicitly(b, link);
}

#define IMPLICIT_RULES "VK-XSEM-18 CL-XSEM-13 CL-XSEM-16"

static const struct scenario scenarios[] = {
    {
        .name = "udmabuf",
        .why = "Both sides work on a dma_buf that the kernel allocated, with no padding.",
        .rules = "VK-XMEM-20 CL-XMEM-09 VK-XMEM-15 A-12",
        .run = from_udmabuf,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = FROM_VULKAN,
    },
    {
        .name = "two_types",
        .why = "The dma_buf and the opaque_fd of one allocation both show its data.",
        .rules = "VK-XMEM-19 CL-XMEM-05",
        .run = buffer_of_two_types,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = FROM_VULKAN,
    },
    {
        .name = "two_types",
        .why = "The dma_buf and the opaque_fd of one image both show its pixels.",
        .rules = "VK-XMEM-19 VK-XMEM-18 A-21",
        .run = image_of_two_types,
        .object = OBJECT_IMAGE,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = VK_TO_VK,
        .variants = (const struct variant[]){{"modifier"}, {NULL}},
    },
    {
        .name = "implicit_sync",
        .why = "The kernel takes a driver's sync file into a dma_buf, and a driver takes it out.",
        .rules = IMPLICIT_RULES,
        .run = implicit_sync,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = FROM_VULKAN | CL_TO_VK,
    },
    {
        .name = "implicit_sync_orders_read",
        .why = "A sync file that went through the dma_buf holds back its reader.",
        .rules = IMPLICIT_RULES " VK-XSEM-10 CL-XSEM-17",
        .run = implicit_sync_orders_read,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = FROM_VULKAN | CL_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
