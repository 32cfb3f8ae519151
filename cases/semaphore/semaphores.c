#include "cases/semaphore/semaphores.h"

#include <inttypes.h>
#include <unistd.h>

#include "shared/opencl/semaphore.h"

#define CREATE_CALL "clCreateSemaphoreWithPropertiesKHR"
#define OFFERED(f, function) ((f)->khr->function ? (void)0 : missing(#function), (f)->khr->function)

const char *const operation_calls[2] = {"clEnqueueSignalSemaphoresKHR",
                                        "clEnqueueWaitSemaphoresKHR"};

static _Noreturn void missing(const char *function)
{
    fail_case("the extension is advertised, but the platform has no %s", function);
}

static struct semaphore_maker maker_of(const struct fixture *f)
{
    return (struct semaphore_maker){OFFERED(f, clCreateSemaphoreWithPropertiesKHR),
                                    OFFERED(f, clReleaseSemaphoreKHR), f->context, f->device};
}

/* A list inside the properties ends with a 0 of its own. */
static size_t count_properties(const struct fixture *f, const property *properties)
{
    size_t count = 0;
    while (properties && properties[count]) {
        property name = properties[count++];
        while ((name == device_list_name(f) || name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR) &&
               properties[count])
            count++;
        count++;
    }
    return count;
}

void expect_creation_refused(const struct fixture *f, const property *properties,
                             const cl_int *codes)
{
    const char *call = case_printf(CREATE_CALL "(%s, %s)", null_or(f->context, "context"),
                                   list_text(properties, count_properties(f, properties)));
    for (int i = 0; i < REFUSALS; i++) {
        cl_int code = CL_SUCCESS;
        note_call(call);
        cl_semaphore_khr made = own_semaphore(f, maker_of(f).create(f->context, properties, &code));
        if (codes)
            check_refusal(made, code, codes, CREATE_CALL);
        else
            check_bad_fd_refused(made, code, CREATE_CALL);
    }
}

property device_list_name(const struct fixture *f)
{
    return opencl_device_list_name(maker_of(f));
}

cl_semaphore_khr make_semaphore(const struct fixture *f, const property *properties)
{
    return own_semaphore(f, opencl_make_semaphore(maker_of(f), properties, false));
}

cl_semaphore_khr make_import(const struct fixture *f, const property *properties)
{
    return own_semaphore(f, opencl_make_semaphore(maker_of(f), properties, true));
}

cl_semaphore_khr plain_semaphore(const struct fixture *f)
{
    return make_semaphore(f, PROPERTIES(BINARY));
}

cl_semaphore_khr exportable_semaphore(const struct fixture *f, handle_kind kind)
{
    return make_semaphore(f, PROPERTIES(BINARY, EXPORTED_AS(kind)));
}

cl_int try_operation(const struct fixture *f, enum operation operation, struct operands operands,
                     cl_event *event)
{
    clEnqueueWaitSemaphoresKHR_fn enqueue = operation == SIGNAL
                                                ? OFFERED(f, clEnqueueSignalSemaphoresKHR)
                                                : OFFERED(f, clEnqueueWaitSemaphoresKHR);
    note_arguments("%s(%s, %u, %s, %s, %s)", operation_calls[operation], null_or(f->queue, "queue"),
                   operands.count, null_or(operands.semaphores, "semaphores"),
                   null_or(operands.payloads, "payloads"),
                   wait_list_text(operands.event_count, operands.events));
    return enqueue(f->queue, operands.count, operands.semaphores, operands.payloads,
                   operands.event_count, operands.events, event);
}

/* The driver gets a copy of the list that is then wiped, in case it keeps the caller's array. */
static cl_event submit(const struct fixture *f, enum operation operation, struct operands operands)
{
    size_t size = operands.count * sizeof(cl_semaphore_khr);
    void *list = memcpy(case_alloc(size), operands.semaphores, size);
    operands.semaphores = list;
    cl_event *event = event_slot();
    opencl_check(try_operation(f, operation, operands, event), CL_SUCCESS,
                 operation_calls[operation]);
    memset(list, 0, size);
    CL_OK(clFlush(f->queue));
    return *event;
}

cl_event enqueue_signal(const struct fixture *f, struct operands operands)
{
    return submit(f, SIGNAL, operands);
}

cl_event enqueue_wait(const struct fixture *f, struct operands operands)
{
    return submit(f, WAIT, operands);
}

void signal_and_wait(const struct fixture *f, cl_semaphore_khr signaled, cl_semaphore_khr awaited)
{
    enqueue_signal(f, ONE(signaled));
    await(enqueue_wait(f, ONE(awaited)));
}

cl_semaphore_payload_khr payload_of(const struct fixture *f, cl_semaphore_khr semaphore)
{
    return INFO(cl_semaphore_payload_khr, f->khr->clGetSemaphoreInfoKHR, semaphore,
                CL_SEMAPHORE_PAYLOAD_KHR);
}

void expect_consumed(const struct fixture *f, cl_semaphore_khr semaphore, const char *by)
{
    cl_semaphore_payload_khr payload = payload_of(f, semaphore);
    if (payload > 1)
        fail_case("the payload of a binary semaphore is %" PRIu64, payload);
    if (payload)
        advise("the payload is still 1 after %s", by);
}

bool reports_signaled_import(const struct fixture *f, cl_semaphore_khr imported)
{
    cl_semaphore_payload_khr payload = payload_of(f, imported);
    if (payload > 1)
        fail_case("the payload of a binary semaphore is %" PRIu64, payload);
    if (!payload)
        advise("the import of a handle that has signaled has the payload 0 (A-04)");
    return payload;
}

static void close_handle(void *argument)
{
    const struct handle *handle = argument;
    if (handle->fd >= 0 && close(handle->fd) != 0)
        fail_case("the driver closed descriptor %d, which belonged to the application", handle->fd);
}

struct handle *own_handle(handle_kind kind, int fd)
{
    struct handle *handle = case_alloc(sizeof *handle);
    *handle = (struct handle){kind, fd};
    defer(close_handle, handle);
    return handle;
}

struct handle *export_handle(const struct fixture *f, cl_semaphore_khr semaphore, handle_kind kind)
{
    int fd = INFO(int, f->khr->clGetSemaphoreHandleForTypeKHR, semaphore, f->device, kind);
    if (fd < (kind == SYNC_FD ? -1 : 0))
        fail_case("clGetSemaphoreHandleForTypeKHR gave the descriptor %d", fd);
    return own_handle(kind, fd);
}

struct handle *signaled_handle(const struct fixture *f, handle_kind kind)
{
    cl_semaphore_khr source = exportable_semaphore(f, kind);
    await(enqueue_signal(f, ONE(source)));
    return export_handle(f, source, kind);
}

cl_semaphore_khr import_handle(const struct fixture *f, struct handle *handle)
{
    cl_semaphore_khr semaphore =
        make_import(f, PROPERTIES(BINARY, handle->kind, (property)handle->fd));
    handle->fd = -1;
    return semaphore;
}

void require_reimport(const struct fixture *f)
{
    if (opencl_predates(f->device, "CL-XSEM-18"))
        skip_case("the driver's revision of cl_khr_external_semaphore_sync_fd has no re-import");
    if (!f->khr->clReImportSemaphoreSyncFdKHR)
        missing("clReImportSemaphoreSyncFdKHR");
}

void reimport_handle(const struct fixture *f, cl_semaphore_khr semaphore, cl_properties *properties,
                     struct handle *handle)
{
    CL_OK(f->khr->clReImportSemaphoreSyncFdKHR(semaphore, properties, handle->fd));
    handle->fd = -1;
}

handle_kind kind_of_case(const struct fixture *f)
{
    return *(const handle_kind *)f->argument;
}
