/* One wrong argument for each host call that makes or takes a device queue. */
#include "cases/device_enqueue/family.h"

#define REJECTED(call) CL_GIVES(CL_INVALID_COMMAND_QUEUE, #call, call)

static void expect_creation_refused(const struct fixture *f, const cl_queue_properties *list)
{
    CL_REFUSES(CODES(CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES),
               clCreateCommandQueueWithProperties, f->context, f->device, list);
}

static void bad_properties(struct fixture *f)
{
    expect_creation_refused(f, f->argument);
}

/* The size is a cl_uint, so at that type's maximum nothing is too large. */
static void size_limit(struct fixture *f)
{
    cl_uint largest = INFO(cl_uint, clGetDeviceInfo, f->device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    cl_queue_properties list[] = {CL_QUEUE_SIZE, largest, CL_QUEUE_PROPERTIES, DEVICE_QUEUE, 0};
    release_now(MAKE(clCreateCommandQueueWithProperties, f->context, f->device, list));
    if (++list[1] <= CL_UINT_MAX)
        expect_creation_refused(f, list);
}

static void flush(struct fixture *f)
{
    REJECTED(clFlush(make_device_queue(f, DEVICE_QUEUE)));
}

static void finish(struct fixture *f)
{
    REJECTED(clFinish(make_device_queue(f, DEVICE_QUEUE)));
}

static void kernel_command(struct fixture *f)
{
    cl_kernel kernel = make_kernel(f, "fixture/basics.cl", "write_pattern");
    SET_ARG(kernel, 0, poisoned_buffer(f, sizeof(cl_uint))->mem);
    SET_ARG(kernel, 1, next_pattern(f));
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    REJECTED(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
}

static void buffer_commands(struct fixture *f)
{
    cl_mem mem = poisoned_buffer(f, WORDS)->mem;
    void *host = case_alloc(WORDS);
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    REJECTED(clEnqueueReadBuffer(queue, mem, CL_FALSE, 0, WORDS, host, NO_EVENTS));
    REJECTED(clEnqueueWriteBuffer(queue, mem, CL_FALSE, 0, WORDS, host, NO_EVENTS));
    REJECTED(clEnqueueCopyBuffer(queue, mem, mem, 0, GROUP, GROUP, NO_EVENTS));
    REJECTED(clEnqueueFillBuffer(queue, mem, host, 1, 0, WORDS, NO_EVENTS));
    REJECTED(clEnqueueMigrateMemObjects(queue, 1, &mem, 0, NO_EVENTS));
    CL_REFUSES(CODES(CL_INVALID_COMMAND_QUEUE), clEnqueueMapBuffer, queue, mem, CL_FALSE,
               CL_MAP_READ, 0, WORDS, NO_EVENTS);
}

static void svm_commands(struct fixture *f)
{
    uint8_t *svm = make_svm(f, CL_MEM_READ_WRITE, WORDS);
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    REJECTED(clEnqueueSVMMemFill(queue, svm, "x", 1, WORDS, NO_EVENTS));
    REJECTED(clEnqueueSVMMemcpy(queue, CL_FALSE, svm, svm + GROUP, GROUP, NO_EVENTS));
    REJECTED(clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ, svm, WORDS, NO_EVENTS));
}

static void ordering_commands(struct fixture *f)
{
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    REJECTED(clEnqueueMarkerWithWaitList(queue, 0, NULL, event_slot()));
    REJECTED(clEnqueueBarrierWithWaitList(queue, 0, NULL, event_slot()));
}

static cl_int set_queue_argument(const struct fixture *f, cl_command_queue queue)
{
    cl_kernel kernel = make_parent(f, &(struct parent){"queue_argument"});
    note_arguments("clSetKernelArg(kernel, a queue_t argument, %s)",
                   null_or(queue, "a host queue"));
    return clSetKernelArg(kernel, FIRST_EXTRA_ARGUMENT, sizeof queue, &queue);
}

static void host_queue_as_argument(struct fixture *f)
{
    opencl_check(set_queue_argument(f, f->queue), CL_INVALID_DEVICE_QUEUE, "clSetKernelArg");
}

static void null_as_argument(struct fixture *f)
{
    opencl_check(set_queue_argument(f, NULL), CL_INVALID_DEVICE_QUEUE, "clSetKernelArg");
}

static void default_null_context(struct fixture *f)
{
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    CL_FAILS_WITH(clSetDefaultDeviceCommandQueue(NULL, f->device, queue), CL_INVALID_CONTEXT);
}

static void default_null_device(struct fixture *f)
{
    cl_command_queue queue = make_device_queue(f, DEVICE_QUEUE);
    CL_FAILS_WITH_ANY(clSetDefaultDeviceCommandQueue(f->context, NULL, queue), CL_INVALID_DEVICE,
                      CL_INVALID_COMMAND_QUEUE);
}

static void default_null_queue(struct fixture *f)
{
    REJECTED(clSetDefaultDeviceCommandQueue(f->context, f->device, NULL));
}

/* A host queue is "a valid command-queue for the device", so the text does not forbid it. */
static void default_host_queue(struct fixture *f)
{
    f = fresh_context(f);
    note_call("clSetDefaultDeviceCommandQueue");
    cl_int code = clSetDefaultDeviceCommandQueue(f->context, f->device, f->queue);
    if (code != CL_INVALID_COMMAND_QUEUE)
        advise("making a host queue the default device queue gave %s", opencl_error_name(code));
}

static void default_unsupported(struct fixture *f)
{
    CL_FAILS_WITH_ANY(clSetDefaultDeviceCommandQueue(f->context, f->device, f->queue),
                      CL_INVALID_OPERATION, CL_INVALID_COMMAND_QUEUE);
}

#define CREATION(name, why, needs, ...)                                                            \
    {                                                                                              \
        "device_enqueue." name, why, "CL-DEVQ-07", needs, bad_properties,                          \
            .argument = (const cl_queue_properties[])                                              \
        {                                                                                          \
            __VA_ARGS__, 0                                                                         \
        }                                                                                          \
    }
#define CASE(name, why, rule, run)                                                                 \
    {                                                                                              \
        "device_enqueue.queue.errors." name, why, rule, "device_enqueue", run                      \
    }
#define REPLACING(name, why, run)                                                                  \
    {                                                                                              \
        "device_enqueue.default.errors." name, why, "CL-DEVQ-06", "replaceable_default_queue", run \
    }

static const struct single_process_case cases[] = {
    CREATION("queue.errors.in_order", "A device queue cannot be in order.", "device_enqueue",
             CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE),
    CREATION("queue.errors.default_on_host", "A host queue cannot be the default.",
             "device_enqueue", CL_QUEUE_PROPERTIES, DEFAULT_QUEUE & ~CL_QUEUE_ON_DEVICE),
    CREATION("queue.errors.size_on_host", "A host queue takes no size.", "device_enqueue",
             CL_QUEUE_SIZE, KiB(16)),
    CREATION("unsupported.create", "Without support a device queue is refused.",
             "no_device_enqueue", CL_QUEUE_PROPERTIES, DEVICE_QUEUE),
    CASE("size_limit", "The maximum size is taken, and one byte more is not.",
         "CL-DEVQ-03 CL-DEVQ-07", size_limit),
    CASE("flush", "The host cannot flush a device queue.", "CL-DEVQ-08", flush),
    CASE("finish", "The host cannot finish a device queue.", "CL-DEVQ-08", finish),
    CASE("kernel_command", "The host cannot put a kernel on a device queue.", "CL-DEVQ-08",
         kernel_command),
    CASE("buffer_commands", "A device queue takes no buffer commands.", "CL-DEVQ-08",
         buffer_commands),
    CASE("ordering_commands", "A device queue takes no host marker or barrier.", "CL-DEVQ-08",
         ordering_commands),
    {"device_enqueue.queue.errors.svm_commands", "A device queue takes no SVM commands.",
     "CL-DEVQ-08 CL-SVM-22", "device_enqueue svm_coarse", svm_commands},
    CASE("host_queue_as_argument", "A host queue is no queue_t.", "CL-DEVQ-09",
         host_queue_as_argument),
    CASE("null_as_argument", "NULL is no queue_t.", "CL-DEVQ-09", null_as_argument),
    REPLACING("null_context", "Replacing the default needs a context.", default_null_context),
    REPLACING("null_device", "Replacing the default needs a device.", default_null_device),
    REPLACING("null_queue", "Replacing the default needs a queue.", default_null_queue),
    REPLACING("host_queue", "A host queue should not become the default.", default_host_queue),
    {"device_enqueue.unsupported.replace_default",
     "Without support the default cannot be replaced.", "CL-DEVQ-06", "no_device_enqueue",
     default_unsupported},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
