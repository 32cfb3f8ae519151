/* Where the core specification leaves the answer open, or did before OpenCL 3.1. */
#include "layers/faults/opencl/faults.h"

/* The rest of this layer. */
static cl_icd_dispatch inner;

static cl_context context_of(cl_kernel kernel)
{
    cl_context context = NULL;
    next.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(context), &context, NULL);
    return context;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                            const void *value)
{
    if (kernel && name == CL_KERNEL_EXEC_INFO_SVM_PTRS && !size && !value &&
        (reports_3_1(context_of(kernel)) ? INJECT(cl_svm_exec_info_refuses_empty)
                                         : INJECT(cl_legal_no_empty_svm_set)))
        return CL_INVALID_VALUE;
    return inner.clSetKernelExecInfo(kernel, name, size, value);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data)
{
    cl_int status = inner.clBuildProgram(program, count, devices, options, notify, data);
    return MISCODE(cl_legal_open_answers, status, CL_INVALID_BUILD_OPTIONS,
                   CL_BUILD_PROGRAM_FAILURE);
}

/* A lost context is never released, so that no later one gets its address. */
static struct records lost_contexts;

static cl_int set_event_status(cl_event event, cl_int status)
{
    cl_context context = NULL;
    if (status < 0 && INJECT(cl_legal_context_lost) &&
        next.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(context), &context, NULL) ==
            CL_SUCCESS &&
        !record_find(&lost_contexts, context)) {
        next.clRetainContext(context);
        record_add(&lost_contexts, context, sizeof(struct record));
    }
    return inner.clSetUserEventStatus(event, status);
}

static bool is_lost(cl_command_queue queue)
{
    cl_context context = NULL;
    return SELECTED(cl_legal_context_lost) &&
           next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(context), &context, NULL) ==
               CL_SUCCESS &&
           record_find(&lost_contexts, context);
}

static cl_int flush(cl_command_queue queue)
{
    return is_lost(queue) ? CL_OUT_OF_RESOURCES : inner.clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    return is_lost(queue) ? CL_OUT_OF_RESOURCES : inner.clFinish(queue);
}

static cl_int release_queue(cl_command_queue queue)
{
    bool lost = is_lost(queue);
    cl_int status = inner.clReleaseCommandQueue(queue);
    return lost ? CL_OUT_OF_RESOURCES : status;
}

void install_latitude(cl_icd_dispatch *table)
{
    inner = *table;
    table->clSetKernelExecInfo = set_exec_info;
    table->clBuildProgram = build;
    table->clSetUserEventStatus = set_event_status;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clReleaseCommandQueue = release_queue;
}
