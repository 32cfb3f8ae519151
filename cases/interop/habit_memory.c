/*
 * Memory used as applications use it. The rows of a scenario are chosen pairwise, and each case
 * runs those that have its set of habits.
 */
#include "cases/interop/habit_sets.h"
#include "cases/interop/moves.h"
#include "cases/interop/pairwise.h"

enum factor {
    HABIT_SET,
    WRITE,
    READ,
    CONCURRENT,
    BUFFER_FACTOR_COUNT,
    HANDOVER = BUFFER_FACTOR_COUNT,
    USAGE,
    FORMAT,
    CONTENT,
    PARTIAL,
    FRAME_SIZED,
    CHANGES_LAYOUT, /* last, since only two Vulkan sides have it */
    IMAGE_FACTOR_COUNT
};

static const enum route buffer_writes[] = {BY_COPY, BY_KERNEL, BY_FILL};
static const enum route buffer_reads[] = {BY_COPY,  BY_KERNEL,   BY_VERTEX,
                                          BY_INDEX, BY_INDIRECT, BY_UNIFORM};
static const enum route image_writes[] = {BY_COPY, BY_KERNEL,  BY_CLEAR,
                                          BY_DRAW, BY_LOAD_OP, BY_PASS_CLEAR,
                                          BY_BLIT, BY_RESOLVE, BY_PASS_RESOLVE};
static const enum route image_reads[] = {BY_COPY, BY_SAMPLER, BY_FRAGMENT};
static const enum content_kind contents[] = {CONTENT_TILES, CONTENT_FLAT, CONTENT_NOISE};
static const struct pixel_format formats[] = {
    {4, 8, CHANNEL_UNORM}, {4, 8, CHANNEL_UNORM, .blue_first = true}, {4, 16, CHANNEL_FLOAT}};

/* A copy clashes with nothing, and so stands for a route that is yet to be chosen. */
static enum route route_of(const enum route *routes, int choice)
{
    return choice == UNCHOSEN ? BY_COPY : routes[choice];
}

static bool family_lacks(const int *row, enum route route)
{
    const struct habits *habits =
        habit_sets[row[HABIT_SET] == UNCHOSEN ? 0 : row[HABIT_SET]].argument;
    return habits->family > route_traits[route].family;
}

static bool buffer_clash(const int *row)
{
    return family_lacks(row, route_of(buffer_writes, row[WRITE])) ||
           family_lacks(row, route_of(buffer_reads, row[READ]));
}

static bool image_clash(const int *row)
{
    enum route write = route_of(image_writes, row[WRITE]), read = route_of(image_reads, row[READ]);
    bool renders = route_has(write, NEEDS_GRAPHICS_USAGE) ||
                   route_has(read, NEEDS_GRAPHICS_USAGE) || row[HANDOVER] == HANDOVER_ATTACHMENT;
    bool varied = row[CONTENT] != UNCHOSEN && contents[row[CONTENT]] != CONTENT_FLAT;
    return family_lacks(row, write) || family_lacks(row, read) ||
           (renders && row[USAGE] == USAGE_STORAGE) ||
           (write == BY_KERNEL && row[USAGE] == USAGE_GRAPHICS) ||
           (route_has(write, WRITES_FLAT) && varied) ||
           (write == BY_CLEAR && row[PARTIAL] == true) ||
           (row[HANDOVER] == HANDOVER_GENERAL && row[CHANGES_LAYOUT] == true);
}

static void run_rows(struct builder *b, const struct factors *factors,
                     void (*run)(struct builder *b, const int *row))
{
    size_t count;
    const struct row *rows = pairwise_rows(factors, &count);
    adopt_habit_set(b);
    for (size_t i = 0; i < count; i++) {
        if (habit_sets[rows[i].choices[HABIT_SET]].argument != b->argument)
            continue;
        begin_optional(b);
        run(b, rows[i].choices);
        end_block(b);
    }
}

static void buffer_row(struct builder *b, const int *row)
{
    struct manner manner = {buffer_writes[row[WRITE]], buffer_reads[row[READ]]};
    if (manner.read == BY_INDIRECT)
        manner.stroke.kind = CONTENT_COUNTS;
    struct memory *buffer = share_memory(
        b, (struct memory_spec){.size = 400,
                                .concurrent = row[CONCURRENT],
                                .usage = route_has(manner.read, FETCHES) ? USAGE_GRAPHICS
                                                                         : USAGE_STORAGE});
    /* A dispatch of the poison's size would hang the device, where lost data should just fail. */
    if (manner.read == BY_INDIRECT) {
        const struct manner by_copy = {manner.write, BY_COPY, manner.stroke};
        send_as(b->producer, b->consumer, buffer, by_copy);
        send_as(b->consumer, b->producer, buffer, by_copy);
    }
    /* A second read finds the first one's data in whatever cache the route has. */
    for (int round = 0; round < 2; round++) {
        send_as(b->producer, b->consumer, buffer, manner);
        send_as(b->consumer, b->producer, buffer, manner);
    }
}

static void buffers(struct builder *b)
{
    const struct factors factors = {
        BUFFER_FACTOR_COUNT,
        {HABIT_SET_COUNT, COUNT_OF(buffer_writes), COUNT_OF(buffer_reads), 2},
        buffer_clash};
    run_rows(b, &factors, buffer_row);
}

/* Some drivers compress nothing of 512 by 512 or less. A dma_buf is linear for OpenCL, and
 * otherwise has the modifier that the driver likes best. */
static struct memory_spec image_of(const struct builder *b, const int *row)
{
    bool dma_buf = b->test->handle == HANDLE_DMA_BUF, to_vulkan = b->consumer->api == API_VULKAN;
    struct memory_spec spec = {
        .dedicated = true,
        .concurrent = row[CONCURRENT],
        .changes_layout = row[CHANGES_LAYOUT] == true,
        .usage = row[USAGE],
        .handover = row[HANDOVER],
        .image = {IMAGE_2D, formats[row[FORMAT]], row[FRAME_SIZED] ? 1280 : 150,
                  row[FRAME_SIZED] ? 720 : 100, 1, dma_buf && !to_vulkan},
    };
    if (dma_buf && to_vulkan)
        spec.image.modifier = (struct modifier_spec){ANY_MODIFIER, MODIFIER_BY_LIST};
    return spec;
}

/* It cuts through a driver's blocks, unless a transfer queue may need whole ones. */
static struct area inner_area(const struct builder *b, const struct image_spec *image)
{
    const struct habits *habits = b->argument;
    if (habits->family == FAMILY_TRANSFER)
        return (struct area){64, 0, 64, 64};
    return (struct area){21, 13, image->width / 2 + 2, image->height / 2 + 1};
}

/* Only noise can show that two APIs agree on a layout, which makes wrong pixels a failure. */
static void image_row(struct builder *b, const int *row)
{
    struct memory *image = share_memory(b, image_of(b, row));
    struct manner manner = {
        image_writes[row[WRITE]], image_reads[row[READ]], {contents[row[CONTENT]]}};
    if (b->producer->api != b->consumer->api)
        send_as(b->producer, b->consumer, image, (struct manner){BY_COPY, BY_COPY});
    else
        move_memory(b->producer, b->consumer, image);

    send_as(b->consumer, b->producer, image, manner);
    if (row[PARTIAL])
        manner.stroke.area = inner_area(b, &image->spec.image);
    send_as(b->producer, b->consumer, image, manner);
    if (row[PARTIAL]) {
        manner.stroke.area.x = 0;
        send_as(b->consumer, b->producer, image, manner);
    }
}

static void images(struct builder *b)
{
    const struct factors factors = {
        b->consumer->api == API_VULKAN ? IMAGE_FACTOR_COUNT : CHANGES_LAYOUT,
        {HABIT_SET_COUNT, COUNT_OF(image_writes), COUNT_OF(image_reads), 2, HANDOVER_COUNT,
         USAGE_COUNT, COUNT_OF(formats), COUNT_OF(contents), 2, 2, 2},
        image_clash};
    run_rows(b, &factors, image_row);
}

static const struct scenario scenarios[] = {
    {
        .name = "habits",
        .why = "A buffer's data arrives whichever queue, barriers and commands Vulkan uses on it.",
        .rules = "VK-XMEM-08 CL-XMEM-03 CL-XMEM-04 VK-HABIT-03 VK-HABIT-04 VK-HABIT-07",
        .run = buffers,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .variants = habit_sets,
    },
    {
        .name = "habits",
        .why =
            "What is drawn, cleared, blitted or resolved arrives, in any layout and on any queue.",
        .rules = "VK-XMEM-08 CL-XMEM-03 CL-XMEM-04 CL-XMEM-20 VK-HABIT-03 VK-HABIT-04 VK-HABIT-05 "
                 "VK-HABIT-06 A-08",
        .run = images,
        .object = OBJECT_IMAGE,
        .pairs = FROM_VULKAN,
        .variants = habit_sets,
    },
};
REGISTER_SCENARIOS(scenarios);
