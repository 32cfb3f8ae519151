/* Making, signaling, waiting on and exporting semaphores inside one process. */
#pragma once

#include "cases/fixture/fixture.h"

typedef cl_semaphore_properties_khr property;
typedef cl_external_semaphore_handle_type_khr handle_kind;

#define PROPERTIES(...) ((const property[]){__VA_ARGS__, 0})
#define BINARY CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR
#define ON_DEVICE(f) device_list_name(f), (uintptr_t)(f)->device, 0
#define EXPORTED_AS(kind) CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, (kind), 0
#define OPAQUE_FD CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define SYNC_FD CL_SEMAPHORE_HANDLE_SYNC_FD_KHR
#define EXPORT_CALL "clGetSemaphoreHandleForTypeKHR"

property device_list_name(const struct fixture *f);
cl_semaphore_khr make_semaphore(const struct fixture *f, const property *properties);
/* For properties that hold a handle. */
cl_semaphore_khr make_import(const struct fixture *f, const property *properties);
cl_semaphore_khr plain_semaphore(const struct fixture *f);
cl_semaphore_khr exportable_semaphore(const struct fixture *f, handle_kind kind);

/* The arguments of a signal or a wait. */
struct operands {
    cl_uint count;
    const cl_semaphore_khr *semaphores;
    const cl_semaphore_payload_khr *payloads;
    cl_uint event_count;
    const cl_event *events;
};
#define ONE(semaphore) ((struct operands){1, (const cl_semaphore_khr[]){semaphore}})
#define ONE_AFTER(semaphore, event)                                                                \
    ((struct operands){1, (const cl_semaphore_khr[]){semaphore}, NULL, 1,                          \
                       (const cl_event[]){event}})

enum operation {
    SIGNAL,
    WAIT
};
extern const char *const operation_calls[2];
cl_int try_operation(const struct fixture *f, enum operation operation, struct operands operands,
                     cl_event *event);
/* Both flush, so that a signal is always submitted before its wait (U-01). */
cl_event enqueue_signal(const struct fixture *f, struct operands operands);
cl_event enqueue_wait(const struct fixture *f, struct operands operands);
void signal_and_wait(const struct fixture *f, cl_semaphore_khr signaled, cl_semaphore_khr awaited);

/* Only with no command pending on the semaphore. */
cl_semaphore_payload_khr payload_of(const struct fixture *f, cl_semaphore_khr semaphore);
void expect_consumed(const struct fixture *f, cl_semaphore_khr semaphore, const char *by);
/* Whether the payload is 1. A 0 is only a warning. */
bool reports_signaled_import(const struct fixture *f, cl_semaphore_khr imported);

/* A descriptor that is closed when the case ends, unless an import has taken it. */
struct handle {
    handle_kind kind;
    int fd;
};
struct handle *own_handle(handle_kind kind, int fd);
struct handle *export_handle(const struct fixture *f, cl_semaphore_khr semaphore, handle_kind kind);
/* From a semaphore of its own, which has been signaled. */
struct handle *signaled_handle(const struct fixture *f, handle_kind kind);
cl_semaphore_khr import_handle(const struct fixture *f, struct handle *handle);
void require_reimport(const struct fixture *f);
void reimport_handle(const struct fixture *f, cl_semaphore_khr semaphore, cl_properties *properties,
                     struct handle *handle);

/* A refusal is cheap, so it is asked for this many times. */
enum {
    REFUSALS = 200
};
/* `codes` is NULL for a bad descriptor, which has none of its own. */
void expect_creation_refused(const struct fixture *f, const property *properties,
                             const cl_int *codes);

/* One record for each kind of handle, which is its argument. */
#define FOR_KIND(word, kind, name, why, rules, run)                                                \
    {                                                                                              \
        "semaphore." word "." name, why, rules,                                                    \
            "semaphore_export_" word " semaphore_import_" word, run,                               \
            .argument = &(const handle_kind){kind},                                                \
    }
#define FOR_BOTH_KINDS(...)                                                                        \
    FOR_KIND("opaque_fd", OPAQUE_FD, __VA_ARGS__), FOR_KIND("sync_fd", SYNC_FD, __VA_ARGS__)
handle_kind kind_of_case(const struct fixture *f);
