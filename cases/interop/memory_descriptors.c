/* The descriptors of memory: what they survive, and who closes them. */
#include <fcntl.h>
#include <inttypes.h>

#include "cases/interop/bystander.h"

static struct answer inspect(struct handle *handle, enum op op)
{
    return ask(handle->holder, (struct step){op, .handle = handle->id});
}

static void import_and_read(struct stage *s, struct memory *frame, struct handle *handle)
{
    import_memory(s->consumer, frame, handle);
    acquire(s->consumer, frame);
    expect_content(s->consumer, frame);
}

static void exports_are_new(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(4));
    struct handle *handles[] = {export_memory(frame), export_memory(frame)};
    if (answered_fd_number(inspect(handles[0], OP_HANDLE_NUMBER)) ==
        answered_fd_number(inspect(handles[1], OP_HANDLE_NUMBER)))
        fail_case("two exports gave the same descriptor");
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (!(handle_flags(handles[i]) & FD_CLOEXEC))
            fail_case("the exported descriptor is not close-on-exec");

    close_handle(handles[0]);
    import_and_read(s, frame, handles[1]);
}

static void size_by_lseek(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(64) + 4);
    struct handle *handle = export_memory(frame);
    pass_handle(handle, s->consumer);
    int64_t size = answered_bytes(inspect(handle, OP_HANDLE_SIZE));
    if (size < (int64_t)frame->spec.size)
        fail_case("lseek gives %" PRId64 " as the size of a dma_buf of %" PRIu64 " bytes", size,
                  frame->spec.size);
    import_and_read(s, frame, handle);
}

/* The relay never gives the descriptor to its driver. */
static void forwarded(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(64));
    struct actor *relay = add_actor(s, API_VULKAN, "relay");
    struct handle *handle = export_memory(frame);
    duplicate_handle(handle);
    pass_handle(handle, relay);
    duplicate_handle(handle);
    pass_handle(handle, s->consumer);
    duplicate_handle(handle);

    import_and_read(s, frame, handle);
    transform(s->consumer, frame);
    pass_memory(s->consumer, s->producer, frame);
}

/* Zero also ends a property list. The consumer loses its standard input, so it is not used again.
 */
static void any_number(struct stage *s)
{
    static const int numbers[] = {777, 0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct memory *frame = written_by_exporter(s, KiB(4));
        struct handle *handle = export_memory(frame);
        pass_handle(handle, s->consumer);
        int64_t number =
            answered_fd_number(ask(s->consumer, (struct step){OP_RENUMBER, .handle = handle->id,
                                                              .fd_number = numbers[i]}));
        if (number < numbers[i])
            remark("the high number was %" PRId64 ", the last that ulimit -n allows", number);
        import_and_read(s, frame, handle);
        free_memory(s->consumer, frame);
    }
    exit_process(s->consumer);
}

static void use_and_free(struct stage *s, struct memory *frame)
{
    acquire(s->consumer, frame);
    expect_content(s->consumer, frame);
    free_memory(s->consumer, frame);
}

static void closed_once(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(4));
    struct handle *handle = export_memory(frame);
    struct bystander bystander = await_number(handle, s->consumer);

    import_memory(s->consumer, frame, handle);
    try_number(&bystander, "during the import");
    use_and_free(s, frame);
    take_number(&bystander);
    give_memory(s->consumer, frame);
    use_and_free(s, frame);
    expect_unharmed(&bystander);
}

/* A driver may find one flaw before it looks at the descriptor, and another after. */
static void kept_when_refused(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(4));
    struct memory_spec flawed[] = {frame->spec, frame->spec, frame->spec};
    flawed[0].kernels = MAY_NOT_ACCESS;
    flawed[1].size = 0;
    flawed[2].image =
        (struct image_spec){IMAGE_2D, {4, 8, CHANNEL_UNORM}, .height = 1, .slices = 1};
    size_t count = offers(API_OPENCL, OBJECT_IMAGE, s->test->handle, "import") ? 3 : 2;
    struct handle *handle = export_memory(frame);

    for (size_t i = 0; i < count; i++)
        expect_import_refused(s->consumer, flawed[i], handle);
    import_and_read(s, frame, handle);
    remark("tried %zu of %zu flawed imports", count, COUNT_OF(flawed));
}

static const struct scenario scenarios[] = {
    {
        .name = "exports_are_new",
        .why = "Each export is a new close-on-exec descriptor that the application may close.",
        .rules = "VK-XMEM-02 VK-XMEM-03",
        .run = exports_are_new,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_VK,
    },
    {
        .name = "size_by_lseek",
        .why = "Another process can learn a dma_buf's size from its descriptor alone.",
        .rules = "VK-XMEM-16",
        .run = size_by_lseek,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = VK_TO_VK,
    },
    {
        .name = "forwarded",
        .why = "A descriptor still works after dup and a trip through a third process.",
        .rules = "CL-XMEM-08 VK-XMEM-04",
        .run = forwarded,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "any_number",
        .why = "A descriptor works under a high number, and under 0.",
        .rules = "CL-XMEM-08 VK-XMEM-04",
        .run = any_number,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "closed_once",
        .why = "A new file that takes the number of an imported descriptor is left alone.",
        .rules = "CL-XMEM-07 VK-XMEM-05 A-01",
        .run = closed_once,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "kept_when_refused",
        .why = "After a refused import the descriptor is open, the same file, and importable.",
        .rules = "CL-XMEM-07 CL-XMEM-24",
        .run = kept_when_refused,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
