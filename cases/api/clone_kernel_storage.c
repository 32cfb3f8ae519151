/* The storage behind a clone: for arguments of any size, and for the kernel's own variables. */
#include "cases/fixture/commands.h"

#define KERNELS "api/clone_storage.cl"
enum {
    ITEMS = 32,
    BYTES = ITEMS * 256 * sizeof(cl_uint),
};

static void argument_sizes(struct fixture *f)
{
    static const size_t sizes[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                   12, 13, 14, 15, 16, 17, 20, 24, 33, 48, 96};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        total += sizes[i];
    if (INFO(size_t, clGetDeviceInfo, f->device, CL_DEVICE_MAX_PARAMETER_SIZE) < 2 * total)
        skip_case("the device takes fewer than %zu bytes of arguments", 2 * total);
    cl_kernel source = make_kernel(f, KERNELS, "echo_sizes");
    cl_mem out = poisoned_buffer(f, KiB(1))->mem;
    SET_ARG(source, 0, out);
    for (int cloned = 0; cloned < 2; cloned++) {
        struct pattern pattern = next_pattern(f);
        const char *bytes = host_pattern(pattern, total);
        for (size_t i = 0; i < COUNT_OF(sizes); bytes += sizes[i++])
            CL_GIVES(CL_SUCCESS, case_printf("clSetKernelArg with a struct of %zu bytes", sizes[i]),
                     clSetKernelArg(source, i + 1, sizes[i], bytes));
        launch(f, cloned ? MAKE(clCloneKernel, source) : source, 1);
        expect_pattern(pattern, read_buffer(f, out, total), total,
                       cloned ? "the clone's echo of its arguments" : "the echo of the arguments");
    }
}

static struct buffer *launch_on_new_words(const struct fixture *f, cl_kernel kernel, cl_event after)
{
    struct buffer *words = patterned_buffer(f, BYTES);
    struct transform step = next_transform(f);
    SET_ARG(kernel, 0, words->mem);
    SET_ARG(kernel, 1, step);
    launch_after(f, kernel, ITEMS, after);
    will_transform(words, step);
    CL_OK(clFlush(f->queue));
    return words;
}

static void own_storage(struct fixture *f)
{
    const struct fixture *other = another_queue(f, 0);
    cl_kernel source = make_kernel(f, KERNELS, "through_own_storage");
    for (int round = 0; round < 16; round++) {
        cl_kernel clone = MAKE(clCloneKernel, source);
        struct gate *gate = brief_gate(f, round);
        struct buffer *of_source = launch_on_new_words(f, source, gate_event(gate));
        struct buffer *of_clone = launch_on_new_words(other, clone, gate_event(gate));
        open_gate(gate);
        expect_buffer(f, of_source, "the words of a source that ran beside its clone");
        expect_buffer(other, of_clone, "the words of a clone that ran beside its source");

        release_now(source);
        struct buffer *bystander = patterned_buffer(f, BYTES);
        expect_buffer(f, launch_on_new_words(f, clone, NULL),
                      "the words of a clone whose source is released");
        expect_buffer(f, bystander, "a buffer made after the source was released");
        source = clone;
    }
}

static const struct single_process_case cases[] = {
    {"api.clone_kernel.argument_sizes", "Structs of odd sizes reach a kernel and its clone whole.",
     "CL-CLONE-01", "opencl_2_1 compiler", argument_sizes},
    {"api.clone_kernel.own_storage",
     "A clone has private, local and constant variables beside its source, and after it.",
     "CL-CLONE-09", "opencl_2_1 compiler", own_storage},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
