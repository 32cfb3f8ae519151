/* One OpenCL context of a worker that serves steps, with its queues and kernels. */
#pragma once

#include "shared/opencl/device.h"
#include "shared/opencl/errors.h"
#include "shared/steps/objects.h"

struct opencl_queue {
    cl_command_queue queue;
    bool out_of_order;
    bool unflushed;
    /* What the next command must wait for, and where it leaves its own event. */
    cl_event before[2];
    cl_uint before_count;
    cl_event latest;
};

struct opencl_staging {
    cl_mem buffer;
    size_t size;
};

/* The read that OP_CHECK will look at. */
struct opencl_reading {
    enum route route;
    size_t size;
    struct opencl_queue *queue;
    const struct opencl_memory *source;
    void *mapped;
    struct pitches mapped_pitches;
    void *host;
    size_t host_size;
};

struct opencl_session {
    struct opencl_device device;
    cl_context context;
    struct opencl_queue queues[QUEUE_COUNT];
    cl_program program;
    cl_kernel fill, transform, gather, spin;
    size_t group_size;
    cl_program image_program; /* built at first use */
    cl_kernel image_kernels[IMAGE_SHAPE_COUNT][2];
    cl_mem stall_state;
    cl_event stall_end;
    struct opencl_staging upload, download;
    struct opencl_reading reading;
};

struct opencl_session *opencl_session(const struct step *step);
struct opencl_queue *opencl_queue(const struct step *step);

/*
 * Enqueues a command after the queue's previous one: on an out-of-order queue, or after
 * OP_FOLLOW, through its wait list. The arguments are those between the queue and the wait list.
 */
#define CL_ENQUEUE(to, function, ...)                                                              \
    do {                                                                                           \
        CL_OK(function((to)->queue, __VA_ARGS__, OPENCL_CHAIN(to)));                               \
        opencl_enqueued(to);                                                                       \
    } while (0)
#define OPENCL_CHAIN(to)                                                                           \
    (to)->before_count, (to)->before_count ? (to)->before : NULL,                                  \
        (to)->out_of_order ? &(to)->latest : NULL
void opencl_enqueued(struct opencl_queue *queue);

#define CL_ARGUMENT(kernel, index, value)                                                          \
    CL_OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))
void opencl_launch(struct opencl_queue *queue, cl_kernel kernel, size_t items);
/*
 * Launches whole work-groups, and passes `items` as the first argument. Their size is always the
 * same, since some drivers compile a kernel again for each.
 */
void opencl_launch_groups(const struct step *step, cl_kernel kernel, cl_uint items);

/* An extension function of the step's platform. Advertised but missing is the driver's fault. */
#define CL_KHR(step, function)                                                                     \
    ((__typeof__(opencl_session(step)->device.khr.function))opencl_present(                        \
        opencl_session(step)->device.khr.function, #function))
void *opencl_present(void *function, const char *name);

/* A private buffer of at least `size` bytes. */
cl_mem opencl_staging_buffer(struct opencl_session *session, struct opencl_staging *staging,
                             size_t size);

void opencl_flush(const struct step *step);
void opencl_open(const struct step *step);
struct answer opencl_identify(const struct step *step);
void opencl_finish(const struct step *step);
void opencl_finish_queue(const struct step *step);
void opencl_follow(const struct step *step);
void opencl_tear_down(const struct step *step);
