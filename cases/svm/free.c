/* clEnqueueSVMFree. */
#include <stdatomic.h>
#include <unistd.h>

#include "cases/svm/region.h"
#include "shared/trace/notes.h"

enum {
    POINTERS = 9
};

/* The callback frees nothing, so the memory must outlive it. */
struct callback_log {
    cl_command_queue queue;
    cl_uint count;
    void *pointers[POINTERS];
    atomic_int calls;
};

struct batch {
    cl_uint count;
    struct region *regions[POINTERS];
    void *pointers[POINTERS];
    struct callback_log log;
};

static void CL_CALLBACK record(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
{
    struct callback_log *log = data;
    log->queue = queue;
    log->count = count;
    for (cl_uint i = 0; i < count && i < POINTERS; i++)
        log->pointers[i] = pointers[i];
    log->calls++;
}

static struct batch *make_batch(const struct fixture *f, cl_uint count)
{
    struct batch *batch = case_alloc(sizeof *batch);
    batch->count = count;
    for (cl_uint i = 0; i < count; i++) {
        batch->regions[i] = make_region(f);
        batch->pointers[i] = batch->regions[i]->bytes;
    }
    return batch;
}

static cl_event free_by_callback(const struct fixture *f, struct batch *batch, cl_event after)
{
    cl_event *event = event_slot();
    batch->log = (struct callback_log){0};
    CL_OK(clEnqueueSVMFree(f->queue, batch->count, batch->pointers, record, &batch->log,
                           AFTER(after), event));
    return *event;
}

static void free_by_runtime(const struct fixture *f, struct batch *batch, cl_event after)
{
    for (cl_uint i = 0; i < batch->count; i++)
        disown(batch->pointers[i]);
    CL_OK(
        clEnqueueSVMFree(f->queue, batch->count, batch->pointers, NULL, NULL, AFTER(after), NULL));
}

static void expect_callback(const struct fixture *f, struct batch *batch)
{
    CL_OK(clFinish(f->queue));
    for (double deadline = now() + GATE_SECONDS; !batch->log.calls && now() < deadline;)
        usleep(100);
    CHECK_EQ(batch->log.calls, 1);
    CHECK(batch->log.queue == f->queue);
    CHECK_EQ(batch->log.count, batch->count);
    for (cl_uint i = 0; i < batch->count; i++) {
        if (batch->log.pointers[i] == batch->regions[i]->bytes)
            continue;
        NOTE(expected, "pointer_given_to_callback(%d) == %p", (int64_t)i, batch->regions[i]->bytes);
        fail_case("pointer %u of %u reached the callback as %p, expected %p", i, batch->count,
                  batch->log.pointers[i], (void *)batch->regions[i]->bytes);
    }
}

/* New allocations would land on memory that was freed by mistake. */
static void expect_alive(const struct fixture *f, struct batch *batch, const char *when)
{
    make_batch(f, POINTERS);
    for (cl_uint i = 0; i < batch->count; i++)
        expect_shared(f, batch->regions[i], when);
}

static void callback(struct fixture *f)
{
    struct batch *batch = make_batch(f, POINTERS);
    for (int round = 0; round < ROUNDS; round++) {
        batch->count = 1 + round % POINTERS;
        free_by_callback(f, batch, NULL);
        expect_callback(f, batch);
    }
}

static void callback_does_the_freeing(struct fixture *f)
{
    struct batch *batch = make_batch(f, POINTERS);
    free_by_callback(f, batch, NULL);
    expect_callback(f, batch);
    expect_alive(f, batch, "after a free whose callback freed nothing");
}

static void callback_waits(struct fixture *f)
{
    for (int by_wait_list = 0; by_wait_list <= 1; by_wait_list++) {
        struct batch *batch = make_batch(f, 2);
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        cl_event held = enqueue_marker(by_wait_list ? another_queue(f, 0) : f, gate_event(gate));
        expect_held(gate, held, "a marker");
        expect_held(gate, free_by_callback(f, batch, by_wait_list ? held : NULL), "the free");
        if (batch->log.calls && gate_is_shut(gate))
            fail_as(FAILURE_ORDER,
                    "the callback ran before an earlier command that the free depends on");
        open_gate(gate);
        expect_callback(f, batch);
    }
}

static void reuse_array(struct batch *batch, const struct batch *decoy)
{
    for (cl_uint i = 0; i < POINTERS; i++) {
        batch->pointers[i] = decoy->pointers[i];
        NOTE(statement, "((void **)%p)[%d] = %p", batch->pointers, (int64_t)i, decoy->pointers[i]);
    }
}

static void callback_array_reused(struct fixture *f)
{
    struct batch *batch = make_batch(f, POINTERS), *decoy = make_batch(f, POINTERS);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    free_by_callback(f, batch, gate_event(gate));
    reuse_array(batch, decoy);
    open_gate(gate);
    expect_callback(f, batch);
}

static void runtime_array_reused(struct fixture *f)
{
    struct batch *batch = make_batch(f, POINTERS), *decoy = make_batch(f, POINTERS);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    free_by_runtime(f, batch, gate_event(gate));
    reuse_array(batch, decoy);
    open_gate(gate);
    CL_OK(clFinish(f->queue));
    expect_alive(f, decoy, "after it was written into the array of an earlier free");
}

static void after_last_use(struct fixture *f)
{
    struct batch *batch = make_batch(f, 1);
    struct region *source = batch->regions[0], *target = make_region(f);
    struct fixture *other = another_queue(f, 0);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    kernel_transforms(f, source, whole(source), gate_event(gate));
    CL_OK(clEnqueueSVMMemcpy(f->queue, CL_FALSE, target->bytes, source->bytes, source->size, 0,
                             NULL, NULL));
    memcpy(target->model, source->model, source->size);
    free_by_runtime(f, batch, NULL);
    CL_OK(clFlush(f->queue));

    struct batch *successors = make_batch(other, POINTERS);
    open_gate(gate);
    expect_region(f, target, "after a copy from memory whose free was enqueued behind it");
    expect_alive(f, successors, "after it was allocated while a free was pending");
}

static const struct single_process_case cases[] = {
    EVERY_GRAIN_CASES("svm.free.callback",
                      "The callback gets the queue, the count, every pointer and the user data.",
                      "CL-SVM-12", callback),
    {"svm.free.callback_does_the_freeing", "Given a callback, the runtime frees nothing itself.",
     "CL-SVM-12", "svm_coarse", callback_does_the_freeing, .argument = &coarse_grain},
    {"svm.free.callback_waits", "The callback runs in queue and wait-list order.",
     "CL-SVM-11 CL-SVM-12", "svm_coarse", callback_waits, .argument = &coarse_grain},
    {"svm.free.array_reused.callback", "The callback gets the pointers as they were at the call.",
     "CL-SVM-11", "svm_coarse", callback_array_reused, .argument = &coarse_grain},
    {"svm.free.array_reused.runtime", "The runtime frees the pointers as they were at the call.",
     "CL-SVM-11", "svm_coarse", runtime_array_reused, .argument = &coarse_grain},
    BUFFER_GRAIN_CASES("svm.free.after_last_use",
                       "Memory lasts until the commands ahead of its free have used it.",
                       "CL-SVM-11 CL-SVM-12", after_last_use),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
