/* Working on an acquired buffer: commands, access flags, sub-buffers, order and two devices. */
#include "cases/external_memory/import.h"

enum {
    CYCLES = 64,
    OBJECTS = 17,
    ROW = 1024,
    TILES = 4,
};

/* Two imports of a payload that holds a pattern. */
struct shared {
    struct buffer *inside;
    cl_mem outside;
};

static struct shared share_as(const struct fixture *f, int payload, const struct request *request)
{
    struct shared shared = {import_buffer(request), import(buffer_request(f, payload))};
    outside_writes(f, shared.outside, shared.inside);
    return shared;
}

static struct shared share(const struct fixture *f, cl_mem_flags flags)
{
    int payload = make_payload(f);
    struct request *request = buffer_request(f, payload);
    request->flags = flags;
    return share_as(f, payload, request);
}

typedef void work(const struct fixture *, struct buffer *);

static void cycle(const struct fixture *f, struct shared shared, work *inside, int times)
{
    for (int i = 0; i < times; i++) {
        acquire_objects(f, 1, &shared.inside->mem, NULL);
        inside(f, shared.inside);
        await(release_objects(f, 1, &shared.inside->mem, NULL));
        expect_outside(f, shared.outside, shared.inside);
        outside_writes(f, shared.outside, shared.inside);
    }
}

static void by_kernel(const struct fixture *f, struct buffer *buffer)
{
    enqueue_transform(f, buffer, NULL);
}

static void by_read(const struct fixture *f, struct buffer *buffer)
{
    expect_buffer(f, buffer, "the acquired buffer");
}

static void by_write(const struct fixture *f, struct buffer *buffer)
{
    will_hold(buffer, next_pattern(f));
    CL_OK(clEnqueueWriteBuffer(f->queue, buffer->mem, CL_FALSE, 0, buffer->size,
                               host_pattern(buffer->expected.current, buffer->size), NO_EVENTS));
}

static void by_copies(const struct fixture *f, struct buffer *buffer)
{
    struct buffer *plain = poisoned_buffer(f, buffer->size);
    CL_OK(clEnqueueCopyBuffer(f->queue, buffer->mem, plain->mem, 0, 0, buffer->size, NO_EVENTS));
    plain->expected = buffer->expected;
    enqueue_transform(f, plain, NULL);
    CL_OK(clEnqueueCopyBuffer(f->queue, plain->mem, buffer->mem, 0, 0, buffer->size, NO_EVENTS));
    buffer->expected = plain->expected;
}

static void by_fill(const struct fixture *f, struct buffer *buffer)
{
    /* With a scale of 0, a pattern is one repeated word. */
    cl_uint word = pattern_word(next_pattern(f), 0);
    will_hold(buffer, (struct pattern){.offset = word});
    CL_OK(
        clEnqueueFillBuffer(f->queue, buffer->mem, &word, sizeof word, 0, buffer->size, NO_EVENTS));
}

static void by_map(const struct fixture *f, struct buffer *buffer)
{
    void *data = CL_MAKE(clEnqueueMapBuffer, f->queue, buffer->mem, CL_TRUE,
                         CL_MAP_READ | CL_MAP_WRITE, 0, buffer->size, NO_EVENTS);
    expect_data(&buffer->expected, data, 0, buffer->size, "the mapping of the acquired buffer");
    will_hold(buffer, next_pattern(f));
    pattern_fill(buffer->expected.current, data, 0, buffer->size);
    CL_OK(clEnqueueUnmapMemObject(f->queue, buffer->mem, data, NO_EVENTS));
}

/* One of four unequal rectangles that cover the payload. */
struct tile {
    size_t origin[3], region[3];
};

static struct tile tile_at(int index)
{
    static const size_t columns[] = {0, 101, ROW}, rows[] = {0, 77, PAYLOAD_SIZE / ROW};
    int x = index % 2, y = index / 2;
    return (struct tile){{columns[x], rows[y]},
                         {columns[x + 1] - columns[x], rows[y + 1] - rows[y], 1}};
}

#define SAME_PLACE(tile) (tile).origin, (tile).origin, (tile).region, ROW, 0, ROW, 0

static void by_rectangles(const struct fixture *f, struct buffer *buffer)
{
    struct pattern next = next_pattern(f);
    void *found = case_alloc(buffer->size), *data = host_pattern(next, buffer->size);
    for (int i = 0; i < TILES; i++) {
        struct tile tile = tile_at(i);
        CL_OK(clEnqueueReadBufferRect(f->queue, buffer->mem, CL_TRUE, SAME_PLACE(tile), found,
                                      NO_EVENTS));
        CL_OK(clEnqueueWriteBufferRect(f->queue, buffer->mem, CL_FALSE, SAME_PLACE(tile), data,
                                       NO_EVENTS));
    }
    expect_data(&buffer->expected, found, 0, buffer->size, "the import, read in rectangles,");
    will_hold(buffer, next);
}

static void copy_tiles(const struct fixture *f, const struct buffer *from, struct buffer *to)
{
    for (int i = 0; i < TILES; i++) {
        struct tile tile = tile_at(i);
        CL_OK(clEnqueueCopyBufferRect(f->queue, from->mem, to->mem, SAME_PLACE(tile), NO_EVENTS));
    }
    to->expected = from->expected;
}

static void by_rectangle_copies(const struct fixture *f, struct buffer *buffer)
{
    struct buffer *plain = poisoned_buffer(f, buffer->size);
    copy_tiles(f, buffer, plain);
    enqueue_transform(f, plain, NULL);
    copy_tiles(f, plain, buffer);
}

static void transform_from(const struct fixture *f, struct buffer *target,
                           const struct buffer *source)
{
    cl_kernel kernel = make_kernel(f, "external_memory/access.cl", "transform_from");
    struct transform step = next_transform(f);
    SET_ARG(kernel, 0, target->mem);
    SET_ARG(kernel, 1, source->mem);
    SET_ARG(kernel, 2, step);
    launch(f, kernel, target->size / sizeof(cl_uint));
    will_hold(target, pattern_transformed(source->expected.current, step));
}

static void kernel_reads(const struct fixture *f, struct buffer *buffer)
{
    struct buffer *plain = poisoned_buffer(f, buffer->size);
    transform_from(f, plain, buffer);
    expect_buffer(f, plain, "a kernel's copy of the read-only import");
}

static void kernel_writes(const struct fixture *f, struct buffer *buffer)
{
    transform_from(f, buffer, patterned_buffer(f, buffer->size));
}

static void host_cannot_write(const struct fixture *f, struct buffer *buffer)
{
    CL_FAILS_WITH(clEnqueueWriteBuffer(f->queue, buffer->mem, CL_TRUE, 0, buffer->size,
                                       case_alloc(buffer->size), NO_EVENTS),
                  CL_INVALID_OPERATION);
    CL_REFUSES(CODES(CL_INVALID_OPERATION), clEnqueueMapBuffer, f->queue, buffer->mem, CL_TRUE,
               CL_MAP_WRITE, 0, buffer->size, NO_EVENTS);
}

static void host_cannot_read(const struct fixture *f, struct buffer *buffer)
{
    CL_FAILS_WITH(clEnqueueReadBuffer(f->queue, buffer->mem, CL_TRUE, 0, buffer->size,
                                      case_alloc(buffer->size), NO_EVENTS),
                  CL_INVALID_OPERATION);
    CL_REFUSES(CODES(CL_INVALID_OPERATION), clEnqueueMapBuffer, f->queue, buffer->mem, CL_TRUE,
               CL_MAP_READ, 0, buffer->size, NO_EVENTS);
}

/* Every byte goes through one of three sub-buffers, of which two have an origin. */
static void by_sub_buffers(const struct fixture *f, struct buffer *buffer)
{
    size_t unit = INFO(cl_uint, clGetDeviceInfo, f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    size_t cuts[] = {0, unit, buffer->size - unit, buffer->size};
    struct pattern next = next_pattern(f);
    const uint8_t *data = host_pattern(next, buffer->size);
    for (size_t i = 0; i + 1 < COUNT_OF(cuts); i++) {
        cl_buffer_region part = {cuts[i], cuts[i + 1] - cuts[i]};
        cl_mem sub = MAKE(clCreateSubBuffer, buffer->mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
        expect_data(&buffer->expected, read_buffer(f, sub, part.size), part.origin, part.size,
                    "a sub-buffer of the import");
        CL_OK(clEnqueueWriteBuffer(f->queue, sub, CL_TRUE, 0, part.size, data + part.origin,
                                   NO_EVENTS));
    }
    will_hold(buffer, next);
}

struct use {
    cl_mem_flags flags;
    work *steps[3];
};

static void use_steps(const struct fixture *f, struct buffer *buffer)
{
    const struct use *use = f->argument;
    for (size_t i = 0; i < COUNT_OF(use->steps) && use->steps[i]; i++)
        use->steps[i](f, buffer);
}

static void used(struct fixture *f)
{
    const struct use *use = f->argument;
    cycle(f, share(f, use->flags), use_steps, CYCLES);
}

static void several_objects(struct fixture *f)
{
    struct shared shared[OBJECTS];
    cl_mem list[OBJECTS];
    for (size_t i = 0; i < OBJECTS; i++) {
        shared[i] = share(f, CL_MEM_READ_WRITE);
        list[i] = shared[i].inside->mem;
    }
    for (cl_uint count = 2; count <= OBJECTS; count = 2 * count - 1) {
        acquire_objects(f, count, list, NULL);
        for (size_t i = 0; i < count; i++)
            by_kernel(f, shared[i].inside);
        await(release_objects(f, count, list, NULL));
        for (size_t i = 0; i < count; i++) {
            expect_outside(f, shared[i].outside, shared[i].inside);
            outside_writes(f, shared[i].outside, shared[i].inside);
        }
    }
}

/* The last reference goes while a kernel and the release are still to run. */
static void destroyed_in_use(struct fixture *f)
{
    int payload = make_payload(f);
    for (int round = 0; round < 3; round++) {
        struct shared shared = share_as(f, payload, buffer_request(f, payload));
        struct gate *gate = brief_gate(f, round);
        acquire_objects(f, 1, &shared.inside->mem, NULL);
        enqueue_transform(f, shared.inside, gate_event(gate));
        cl_event released = release_objects(f, 1, &shared.inside->mem, NULL);
        release_now(shared.inside->mem);
        open_gate(gate);
        await(released);
        expect_outside(f, shared.outside, shared.inside);
    }
}

/* Kernel, release, acquire and read are on three queues, and only wait lists order them. */
static void ordered_by_events(struct fixture *f)
{
    struct fixture *releaser = another_queue(f, 0), *reader = another_queue(f, 0);
    struct shared shared = share(f, CL_MEM_READ_WRITE);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        struct gate *gate = brief_gate(f, round);
        acquire_objects(f, 1, &shared.inside->mem, NULL);
        cl_event written = enqueue_transform(f, shared.inside, gate_event(gate));
        CL_OK(clFlush(f->queue));
        acquire_objects(reader, 1, &shared.outside,
                        release_objects(releaser, 1, &shared.inside->mem, written));
        void *data = read_buffer(reader, shared.outside, shared.inside->size);
        await(release_objects(reader, 1, &shared.outside, NULL));
        expect_data(&shared.inside->expected, data, 0, shared.inside->size,
                    "the import acquired after the other's release");
    }
}

/* Acquires on one queue, works on both, and releases on the other. */
static void hop(const struct fixture *from, const struct fixture *to, struct shared shared)
{
    cl_event acquired = acquire_objects(from, 1, &shared.inside->mem, NULL);
    cl_event theirs = enqueue_transform(to, shared.inside, acquired);
    CL_OK(clFlush(to->queue));
    cl_event ours = enqueue_transform(from, shared.inside, theirs);
    CL_OK(clFlush(from->queue));
    await(release_objects(to, 1, &shared.inside->mem, ours));
    expect_outside(from, shared.outside, shared.inside);
    outside_writes(from, shared.outside, shared.inside);
}

static void hop_between_devices(const struct fixture *f, bool listed)
{
    struct device_pair pair = two_sub_devices(f);
    int payload = make_payload(f);
    struct request *request = buffer_request(pair.first, payload);
    if (listed)
        add_device_list(request, pair.second->device, pair.first->device);
    struct shared shared = share_as(pair.first, payload, request);
    for (int round = 0; round < 2; round++) {
        hop(pair.first, pair.second, shared);
        hop(pair.second, pair.first, shared);
    }
}

static void unlisted_devices(struct fixture *f)
{
    hop_between_devices(f, false);
}

static void listed_devices(struct fixture *f)
{
    hop_between_devices(f, true);
}

static void use_on_listed_device(const struct fixture *f, int payload)
{
    struct request *request = buffer_request(f, payload);
    add_device_list(request, f->device, NULL);
    cycle(f, share_as(f, payload, request), by_kernel, 2);
}

static void only_device_listed(struct fixture *f)
{
    use_on_listed_device(f, make_payload(f));
}

static void second_device_listed(struct fixture *f)
{
    use_on_listed_device(two_sub_devices(f).second, make_payload(f));
}

#define USE(name, why, rules, flags, ...)                                                          \
    {                                                                                              \
        "external_memory." name, why, rules, IMPORTS, used, .argument = &(const struct use)        \
        {                                                                                          \
            flags,                                                                                 \
            {                                                                                      \
                __VA_ARGS__                                                                        \
            }                                                                                      \
        }                                                                                          \
    }
#define COMMAND(name, why, ...)                                                                    \
    USE("use." name, why, "CL-XMEM-16 CL-XMEM-03 CL-XMEM-04 CL-XMEM-05", CL_MEM_READ_WRITE,        \
        __VA_ARGS__)
#define ACCESS(name, why, flags, ...) USE("access." name, why, "CL-XMEM-16", flags, __VA_ARGS__)

static const struct single_process_case cases[] = {
    COMMAND("kernel", "A kernel transforms what another import wrote, cycle after cycle.",
            by_kernel),
    COMMAND("read", "A read sees what another import wrote.", by_read),
    COMMAND("write", "A write reaches another import.", by_read, by_write),
    COMMAND("copy", "An import is the source and the target of copies.", by_copies),
    COMMAND("fill", "A fill reaches another import, to the last word.", by_read, by_fill),
    COMMAND("map", "A mapping shows and changes the payload.", by_map),
    COMMAND("rectangles", "Reads, writes and copies of rectangles keep their origins.",
            by_rectangles, by_rectangle_copies),
    USE("use.sub_buffers", "Sub-buffers address the payload at their origins.", "CL-XMEM-17",
        CL_MEM_READ_WRITE, by_sub_buffers),
    ACCESS("default", "With no flags kernels read and write.", 0, by_kernel),
    ACCESS("read_only", "Kernels read a read-only import, and the host may write it.",
           CL_MEM_READ_ONLY, kernel_reads, by_write),
    ACCESS("write_only", "Kernels write a write-only import, and the host may read it.",
           CL_MEM_WRITE_ONLY, kernel_writes, by_read),
    ACCESS("host_read_only", "The host may read, but not write.", CL_MEM_HOST_READ_ONLY, by_kernel,
           host_cannot_write, by_read),
    ACCESS("host_write_only", "The host may write, but not read.", CL_MEM_HOST_WRITE_ONLY, by_write,
           host_cannot_read, by_kernel),
    ACCESS("host_no_access", "Only the device may touch the import.", CL_MEM_HOST_NO_ACCESS,
           host_cannot_read, host_cannot_write, by_kernel),
    {"external_memory.use.several_objects",
     "One acquire or release covers every object of its list.", "CL-XMEM-12", IMPORTS,
     several_objects},
    {"external_memory.use.destroyed_in_use",
     "An import lasts until the commands that use it have run.", "CL-XMEM-06 CL-XMEM-04", IMPORTS,
     destroyed_in_use},
    {"external_memory.use.ordered_by_events",
     "Data passes through a release and an acquire that wait.", "CL-XMEM-12", IMPORTS,
     ordered_by_events},
    {"external_memory.devices.only_one_listed", "A list may name the context's only device.",
     "CL-XMEM-10", IMPORTS, only_device_listed},
    {"external_memory.devices.second_listed", "A list may name just the second of two devices.",
     "CL-XMEM-10", IMPORTS " two_devices", second_device_listed},
    {"external_memory.devices.both_listed", "One acquire covers both listed devices.",
     "CL-XMEM-11 CL-XMEM-10", IMPORTS " two_devices", listed_devices},
    {"external_memory.devices.none_listed", "Without a list, one acquire covers the whole context.",
     "CL-XMEM-11 CL-XMEM-10", IMPORTS " two_devices", unlisted_devices},
};
REGISTER_IMPORT_CASES(cases);
