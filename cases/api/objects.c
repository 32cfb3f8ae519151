/* Contexts, queues and buffers. */
#include "cases/fixture/fixture.h"

enum {
    BYTES = 1024,
    ROUNDS = 100,
};
#define GATE_SECONDS 2.0

static void expect_working(const struct fixture *f)
{
    struct buffer *words = patterned_buffer(f, BYTES);
    await(enqueue_transform(f, words, NULL));
    expect_buffer(f, words, "the transformed buffer");
}

static cl_uint context_references(cl_context context)
{
    return INFO(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
}

static void context_queries(struct fixture *shared)
{
    const struct fixture *f = fresh_context(shared);
    const cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)f->platform,
                                           0};
    struct answer properties = INFO_LIST(clGetContextInfo, f->context, CL_CONTEXT_PROPERTIES);
    CHECK_EQ(properties.size, sizeof given);
    CHECK(memcmp(properties.data, given, sizeof given) == 0);
    CHECK_EQ(INFO(cl_uint, clGetContextInfo, f->context, CL_CONTEXT_NUM_DEVICES), 1);
    CHECK(INFO(cl_device_id, clGetContextInfo, f->context, CL_CONTEXT_DEVICES) == f->device);

    cl_uint before = context_references(f->context);
    CL_OK(clRetainContext(f->context));
    CHECK_EQ(context_references(OWN(f->context)), before + 1);
    expect_working(f);
}

static void queue_queries(struct fixture *f)
{
    cl_command_queue_properties supported = INFO(cl_command_queue_properties, clGetDeviceInfo,
                                                 f->device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    const cl_command_queue_properties both =
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    CHECK(supported & CL_QUEUE_PROFILING_ENABLE);
    for (cl_command_queue_properties wanted = 0; wanted <= both; wanted++) {
        if (wanted & ~supported)
            continue;
        const struct fixture *made = another_queue(f, wanted);
        CHECK(INFO(cl_context, clGetCommandQueueInfo, made->queue, CL_QUEUE_CONTEXT) == f->context);
        CHECK(INFO(cl_device_id, clGetCommandQueueInfo, made->queue, CL_QUEUE_DEVICE) == f->device);
        CHECK_EQ(INFO(cl_bitfield, clGetCommandQueueInfo, made->queue, CL_QUEUE_PROPERTIES),
                 wanted);
        expect_working(made);
    }
}

static void in_order(struct fixture *f)
{
    struct buffer *words = patterned_buffer(f, BYTES);
    expect_working(f);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    cl_event last = enqueue_transform(f, words, gate_event(gate));
    for (int round = 0; round < ROUNDS; round++)
        last = enqueue_transform(f, words, NULL);
    expect_held(gate, last, "the last kernel of an in-order queue");
    open_gate(gate);
    expect_buffer(f, words, "the buffer after a line of transforms");
}

static void events_across_queues(struct fixture *f)
{
    const struct fixture *queues[] = {f, another_queue(f, 0)};
    struct buffer *words = patterned_buffer(f, BYTES);
    expect_working(f);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    cl_event last = gate_event(gate);
    for (int round = 0; round < ROUNDS; round++) {
        last = enqueue_transform(queues[round % 2], words, last);
        CL_OK(clFlush(queues[round % 2]->queue));
    }
    expect_held(gate, last, "the last kernel of a chain of events");
    open_gate(gate);
    await(last);
    expect_buffer(f, words, "the buffer that two queues transformed in turn");
}

static void barriers(struct fixture *f)
{
    const struct fixture *unordered = another_queue(f, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    struct buffer *words = patterned_buffer(f, BYTES);
    expect_working(f);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    cl_event last = enqueue_transform(unordered, words, gate_event(gate));
    for (int round = 0; round < ROUNDS; round++) {
        CL_OK(clEnqueueBarrierWithWaitList(unordered->queue, 0, NULL, NULL));
        last = enqueue_transform(unordered, words, NULL);
    }
    expect_held(gate, last, "a kernel behind barriers");
    open_gate(gate);
    await(last);
    expect_buffer(f, words, "the buffer after transforms with barriers between them");
}

static void profiling(struct fixture *f)
{
    const struct fixture *profiled = another_queue(f, CL_QUEUE_PROFILING_ENABLE);
    struct buffer *words = patterned_buffer(f, BYTES);
    cl_event event = enqueue_transform(profiled, words, NULL);
    await(event);
    expect_buffer(profiled, words, "the buffer of the profiled kernel");
    cl_ulong queued = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED);
    cl_ulong submitted =
        INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_SUBMIT);
    cl_ulong started = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
    cl_ulong ended = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    CHECK(queued <= submitted && submitted <= started && started <= ended);
    CHECK(queued < ended);
}

static struct buffer buffer_over(const struct fixture *f, cl_mem_flags flags, void *host)
{
    struct buffer buffer = {.size = BYTES, .expected = {next_pattern(f)}};
    pattern_fill(buffer.expected.current, host, 0, BYTES);
    buffer.mem = MAKE(clCreateBuffer, f->context, flags, BYTES, host);
    CHECK_EQ(INFO(cl_mem_flags, clGetMemObjectInfo, buffer.mem, CL_MEM_FLAGS), flags);
    CHECK_EQ(INFO(size_t, clGetMemObjectInfo, buffer.mem, CL_MEM_SIZE), BYTES);
    CHECK(INFO(void *, clGetMemObjectInfo, buffer.mem, CL_MEM_HOST_PTR) ==
          (flags & CL_MEM_USE_HOST_PTR ? host : NULL));
    return buffer;
}

static void *map(const struct fixture *f, const struct buffer *buffer, cl_map_flags flags,
                 size_t offset)
{
    return CL_MAKE(clEnqueueMapBuffer, f->queue, buffer->mem, CL_TRUE, flags, offset,
                   buffer->size - offset, 0, NULL, NULL);
}

/* Host and kernel write in turn. `host` is where mappings must be, or NULL for anywhere. */
static void alternate_with_host(const struct fixture *f, struct buffer *buffer, const char *host)
{
    for (size_t offset = 0; offset < BYTES; offset += BYTES / 8) {
        enqueue_transform(f, buffer, NULL);
        void *tail = map(f, buffer, CL_MAP_READ, offset);
        expect_data(&buffer->expected, tail, offset, BYTES - offset, "the mapping");
        CHECK(!host || tail == host + offset);
        CL_OK(clEnqueueUnmapMemObject(f->queue, buffer->mem, tail, 0, NULL, NULL));

        void *whole = map(f, buffer, CL_MAP_WRITE, 0);
        will_hold(buffer, next_pattern(f));
        pattern_fill(buffer->expected.current, whole, 0, BYTES);
        CL_OK(clEnqueueUnmapMemObject(f->queue, buffer->mem, whole, 0, NULL, NULL));
    }
}

static void copy_host_ptr(struct fixture *f)
{
    void *host = case_alloc(BYTES);
    struct buffer buffer = buffer_over(f, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, host);
    struct pattern later = next_pattern(f);
    pattern_fill(later, host, 0, BYTES);
    enqueue_transform(f, &buffer, NULL);
    expect_buffer(f, &buffer, "the copied buffer");
    expect_pattern(later, host, BYTES, "the memory that was copied from");
}

static void use_host_ptr(struct fixture *f)
{
    enum {
        ALIGNMENT = 4096
    };
    char *block = case_alloc(BYTES + ALIGNMENT);
    char *host = block + (-(uintptr_t)block % ALIGNMENT);
    struct buffer buffer = buffer_over(f, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host);
    alternate_with_host(f, &buffer, host);
}

static void alloc_host_ptr(struct fixture *f)
{
    struct buffer buffer = buffer_over(
        f, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, case_alloc(BYTES));
    alternate_with_host(f, &buffer, NULL);
}

static void sub_buffer(struct fixture *f)
{
    size_t origin = INFO(cl_uint, clGetDeviceInfo, f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    struct buffer *parent = patterned_buffer(f, origin + 2 * BYTES);
    struct buffer part = {.size = BYTES};
    part.mem = MAKE(clCreateSubBuffer, parent->mem, 0, CL_BUFFER_CREATE_TYPE_REGION,
                    &(cl_buffer_region){origin, BYTES});
    CHECK_EQ(INFO(size_t, clGetMemObjectInfo, part.mem, CL_MEM_OFFSET), origin);
    enqueue_pattern(f, &part, NULL);

    const char *bytes = read_buffer(f, parent->mem, parent->size);
    size_t end = origin + BYTES;
    expect_data(&parent->expected, bytes, 0, origin, "the parent before the sub-buffer");
    expect_data(&part.expected, bytes + origin, 0, BYTES, "the parent under the sub-buffer");
    expect_data(&parent->expected, bytes + end, end, BYTES, "the parent after the sub-buffer");
}

static void released_in_use(struct fixture *f)
{
    const struct fixture *doomed = another_queue(f, 0);
    struct buffer *in = patterned_buffer(f, BYTES), *out = poisoned_buffer(f, BYTES);
    struct transform transform = next_transform(f);
    cl_kernel kernel = make_kernel(f, "api/clone.cl", "apply");
    SET_ARG(kernel, 0, in->mem);
    SET_ARG(kernel, 1, out->mem);
    SET_ARG(kernel, 2, transform);
    will_hold(out, pattern_transformed(in->expected.current, transform));

    /* Releasing a queue may wait for its commands, so the gate is brief. */
    struct gate *gate = shut_gate(f, 0.1);
    cl_event done = launch_after(doomed, kernel, BYTES / sizeof(cl_uint), gate_event(gate));
    release_now(kernel);
    release_now(in->mem);
    poisoned_buffer(f, BYTES); /* takes the input's memory, if that was freed */
    release_now(doomed->queue);
    open_gate(gate);
    await(done);
    expect_buffer(f, out, "the output of a kernel whose objects were released");
}

#define NAME(name) "api.objects." name

static const struct single_process_case cases[] = {
    {NAME("context.queries"), "A new context reports how it was made, and runs a kernel.",
     "CL-OBJ-01", "compiler", context_queries},
    {NAME("queue.queries"), "A queue of each supported kind reports itself and runs a kernel.",
     "CL-OBJ-02", "compiler", queue_queries},
    {NAME("queue.in_order"), "Kernels wait behind a held one and then run in order.", "CL-OBJ-03",
     "compiler", in_order},
    {NAME("queue.events_across_queues"), "Events order kernels that alternate between queues.",
     "CL-OBJ-03", "compiler", events_across_queues},
    {NAME("queue.barriers"), "Barriers order the kernels of an out-of-order queue.", "CL-OBJ-03",
     "compiler out_of_order", barriers},
    {NAME("queue.profiling"), "A kernel's four timestamps are in order.", "CL-OBJ-04", "compiler",
     profiling},
    {NAME("buffer.copy_host_ptr"), "A copied buffer and the host memory go separate ways.",
     "CL-OBJ-05", "compiler", copy_host_ptr},
    {NAME("buffer.use_host_ptr"), "Mappings of a buffer over host memory are that memory.",
     "CL-OBJ-06", "compiler", use_host_ptr},
    {NAME("buffer.alloc_host_ptr"), "Host and kernel take turns on a host-accessible buffer.",
     "CL-OBJ-05 CL-OBJ-06", "compiler", alloc_host_ptr},
    {NAME("buffer.sub_buffer"), "A kernel on a sub-buffer writes exactly its part of the parent.",
     "CL-OBJ-07", "compiler", sub_buffer},
    {NAME("released_in_use"), "A queued kernel survives the release of its objects and queue.",
     "CL-OBJ-08", "compiler", released_in_use},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
