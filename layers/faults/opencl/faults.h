/* What the parts of the OpenCL fault layer share. */
#pragma once

#include <stdlib.h>

#include "layers/faults/common/descriptors.h"
#include "layers/faults/common/inject.h"
#include "layers/faults/common/records.h"
#include "layers/loader/opencl_layer.h"

/* The driver's error `status`, but `wrong` in place of `right` under this fault. */
#define MISCODE(name, status, right, wrong)                                                        \
    ((status) == (right) && INJECT(name) ? (wrong) : (status))

/* Defines retain_<Object> and release_<Object>, which pass the last record to `destroy`. */
#define COUNT_REFERENCES(Object, type, records, destroy)                                           \
    static cl_int retain_##Object(type handle)                                                     \
    {                                                                                              \
        record_retain(records, handle);                                                            \
        return next.clRetain##Object(handle);                                                      \
    }                                                                                              \
    static cl_int release_##Object(type handle)                                                    \
    {                                                                                              \
        void *record = record_release(records, handle);                                            \
        if (record)                                                                                \
            destroy(record);                                                                       \
        return next.clRelease##Object(handle);                                                     \
    }

/* Extension functions: the name, and this layer's version. */
#define EXTENSION_FUNCTIONS(X)                                                                     \
    X(clEnqueueAcquireExternalMemObjectsKHR, acquire_memory)                                       \
    X(clEnqueueReleaseExternalMemObjectsKHR, release_memory)                                       \
    X(clCreateSemaphoreWithPropertiesKHR, create_semaphore)                                        \
    X(clGetSemaphoreInfoKHR, get_semaphore_info)                                                   \
    X(clRetainSemaphoreKHR, retain_semaphore)                                                      \
    X(clReleaseSemaphoreKHR, release_semaphore)                                                    \
    X(clGetSemaphoreHandleForTypeKHR, export_semaphore)                                            \
    X(clReImportSemaphoreSyncFdKHR, reimport_semaphore)                                            \
    X(clEnqueueSignalSemaphoresKHR, signal_semaphores)                                             \
    X(clEnqueueWaitSemaphoresKHR, wait_semaphores)

#define DECLARE_HOOK(name, hook) __typeof__ (*(name##_fn)NULL)(hook);
#define DECLARE_POINTER(name, hook) name##_fn name;
EXTENSION_FUNCTIONS(DECLARE_HOOK)

/* The driver's, from the latest platform that was asked and had them. */
extern struct extension_functions {
    EXTENSION_FUNCTIONS(DECLARE_POINTER)
} next_khr;

void install_clones(cl_icd_dispatch *table);
void install_commands(cl_icd_dispatch *table);
void install_events(cl_icd_dispatch *table);
void install_imports(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);
void install_queues(cl_icd_dispatch *table);
void install_latitude(cl_icd_dispatch *table); /* last: it wraps the others */
void install_svm(cl_icd_dispatch *table);
void install_svm_commands(cl_icd_dispatch *table);
void install_teardown(cl_icd_dispatch *table);
/* These wrap the hooks that are installed before them. */
void install_argument_shortcuts(cl_icd_dispatch *table);
void install_build_inputs(cl_icd_dispatch *table);
void install_device_queue_support(cl_icd_dispatch *table);
void install_program_states(cl_icd_dispatch *table);
void install_svm_buffers(cl_icd_dispatch *table);
void install_svm_shortcuts(cl_icd_dispatch *table);

void slow_down(void);
/* NULL if the context is invalid. */
cl_device_id first_device(cl_context context);
bool reports_3_1(cl_context context);
bool imports_dma_buf(cl_context context);
bool withholds_handle_type(cl_context context, cl_properties type);

bool reports_provisional_semaphores(void);
/* What takes the place of the extension function `name`, whose hook is `hook`. */
void *provisional_function(const char *name, void *hook);

/* The size of a driver's fixed array. */
enum {
    LONG_LIST = 16
};

/* The last three arguments of every clEnqueue* function. */
struct events {
    cl_uint count;
    const cl_event *list;
    cl_event *out;
};

#define EVENTS_PARAMETERS cl_uint event_count, const cl_event *event_list, cl_event *event_out
#define EVENTS_GIVEN ((struct events){event_count, event_list, event_out})
#define EVENTS_ARGUMENTS(events) (events).count, (events).list, (events).out

/* Empties the wait list of a `struct events` under this fault. */
#define IGNORE_EVENTS(name, of)                                                                    \
    do {                                                                                           \
        if ((of).count && (of).list && INJECT(name))                                               \
            (of) = (struct events){.out = (of).out};                                               \
    } while (0)

/* Makes `*event`, if one was asked for, report another command type. */
void disguise_event(const cl_event *event, cl_command_type type);
/* Enqueues a command that does nothing, but looks like one of this type. */
cl_int stand_in(cl_command_queue queue, cl_command_type type, struct events events);
/* The same, but the command completes at once, whatever the queue holds. */
cl_int stand_in_early(cl_command_queue queue, cl_command_type type, cl_event *event);
bool is_pending(cl_event event);
/* Orders what the layer enqueues next after everything before it, also in out-of-order queues. */
void keep_order(cl_command_queue queue);

/* A hidden queue on the same device, by which commands escape this one's order. */
cl_command_queue side_queue(cl_command_queue handle);
/* Orders later commands of `to` after all that `from` holds now. */
void follow_queue(cl_command_queue to, cl_command_queue from);
/* Records whether the latest command of a queue is a semaphore wait; returns the former answer. */
bool set_behind_wait(cl_command_queue handle, bool behind);

enum {
    MAX_PROPERTIES = 64
};

/* A copy of a memory or semaphore property list. */
struct properties {
    cl_properties list[MAX_PROPERTIES];
    size_t size;          /* In bytes, with the terminator; 0 for a NULL or overlong list. */
    cl_properties import; /* The handle type, or 0. */
    size_t fd_index;
    cl_properties exports; /* The first handle type, or 0. */
};

struct properties read_properties(const cl_properties *list);
int imported_fd(const struct properties *properties);
/* Returns `properties` with another descriptor to import. */
struct properties with_fd(struct properties properties, int fd);
