#include "cases/device_enqueue/family.h"

#include <sys/param.h>

#include "shared/trace/notes.h"

enum {
    WORDS_SIZE = WORDS * sizeof(cl_uint)
};

cl_command_queue make_device_queue(const struct fixture *f, cl_command_queue_properties properties)
{
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    return MAKE(clCreateCommandQueueWithProperties, f->context, f->device, list);
}

static cl_mem buffer_of(const struct fixture *f, void *data, size_t size)
{
    return MAKE(clCreateBuffer, f->context, CL_MEM_COPY_HOST_PTR, size, data);
}

struct family *make_family(const struct fixture *f)
{
    struct family *family = case_alloc(sizeof *family);
    family->expected.current = next_pattern(f);
    family->guard = next_pattern(f);
    uint8_t *data = host_pattern(family->guard, 2 * WORDS_SIZE);
    pattern_fill(family->expected.current, data, 0, WORDS_SIZE);
    family->words = buffer_of(f, data, 2 * WORDS_SIZE);
    family->tally = buffer_of(f, &(struct tally){0}, sizeof(struct tally));
    return family;
}

cl_kernel make_parent(const struct fixture *f, const struct parent *parent)
{
    return make_modern_kernel(f, FAMILIES_FILE, parent->kernel);
}

cl_event launch_parent(const struct fixture *f, struct family *family, const struct parent *parent,
                       cl_kernel kernel, cl_event after)
{
    struct transform steps[MAX_STEPS];
    for (unsigned i = 0; i < MAX_STEPS; i++)
        steps[i] = next_transform(f);
    for (unsigned i = 0; i < parent->steps; i++)
        expectation_advance(&family->expected,
                            pattern_transformed(family->expected.current, steps[i]));
    SET_ARG(kernel, 0, family->words);
    SET_ARG(kernel, 1, buffer_of(f, steps, sizeof steps));
    SET_ARG(kernel, 2, family->tally);

    size_t items = MAX(parent->items, 1), group = MIN(items, GROUP);
    cl_event *done = event_slot();
    CL_OK(clEnqueueNDRangeKernel(f->queue, kernel, 1, NULL, &items, &group, AFTER(after), done));
    CL_OK(clFlush(f->queue));
    return *done;
}

struct tally expect_work_done(const struct fixture *f, const struct family *family)
{
    const uint8_t *data = read_buffer(f, family->words, 2 * WORDS_SIZE);
    const struct tally *tally = read_buffer(f, family->tally, sizeof *tally);
    if (tally->failed_line || tally->refused)
        NOTE(expected, "*(cl_uint *)(%p) == 0",
             tally->failed_line ? &tally->failed_line : &tally->refused);
    if (tally->failed_line)
        fail_case("a check failed on the device, at kernels/%s:%u", FAMILIES_FILE,
                  tally->failed_line);
    /* A full queue is a fair reason to refuse, but not while it is empty. */
    if (tally->refused && tally->accepted)
        inconclusive("the device queue took %u commands and refused %u", tally->accepted,
                     tally->refused);
    if (tally->refused)
        fail_case("the device queue refused all of %u commands", tally->refused);
    expect_data(&family->expected, data, 0, WORDS_SIZE, "the buffer that the family worked on");
    expect_data(&(struct expectation){family->guard}, data + WORDS_SIZE, WORDS_SIZE, WORDS_SIZE,
                "the guard band behind the children's range");
    return *tally;
}

struct tally run_parent(const struct fixture *f, const struct parent *parent, cl_kernel kernel)
{
    struct family *family = make_family(f);
    struct tally tally;
    for (int round = 0; round < LAUNCHES; round++) {
        launch_parent(f, family, parent, kernel, NULL);
        tally = expect_work_done(f, family);
    }
    return tally;
}
