#include "cases/semaphore/semaphores.h"

#include <inttypes.h>
#include <unistd.h>

#define CREATE_CALL "clCreateSemaphoreWithPropertiesKHR"
#define OFFERED(f, function) ((f)->khr->function ? (void)0 : missing(#function), (f)->khr->function)

const char *const operation_calls[2] = {"clEnqueueSignalSemaphoresKHR",
                                        "clEnqueueWaitSemaphoresKHR"};

static _Noreturn void missing(const char *function)
{
    fail_case("the extension is advertised, but the platform has no %s", function);
}

bool predates(const struct fixture *f, struct revision revision)
{
    return revision.extension &&
           opencl_extension_version(f->device, revision.extension) < revision.version;
}

bool expect_code_since(const struct fixture *f, struct revision revision, cl_int code,
                       const cl_int *codes, const char *call)
{
    if (code_is_among(code, codes))
        return true;
    if (!predates(f, revision))
        check_code_among(code, codes, call);
    advise("%s returned %s; revision %u.%u.%u of %s, which is newer than the driver's, asks for %s",
           call, opencl_error_name(code), CL_VERSION_MAJOR(revision.version),
           CL_VERSION_MINOR(revision.version), CL_VERSION_PATCH(revision.version),
           revision.extension, opencl_error_name(codes[0]));
    return false;
}

static cl_semaphore_khr try_creation(const struct fixture *f, const property *properties,
                                     cl_int *code)
{
    note_call(CREATE_CALL);
    return own_semaphore(
        f, OFFERED(f, clCreateSemaphoreWithPropertiesKHR)(f->context, properties, code));
}

bool expect_creation_refused(const struct fixture *f, const property *properties,
                             const cl_int *codes, struct revision revision)
{
    for (int i = 0; i < REFUSALS; i++) {
        cl_int code = CL_SUCCESS;
        cl_semaphore_khr semaphore = try_creation(f, properties, &code);
        if (!expect_code_since(f, revision, code, codes, CREATE_CALL))
            return !semaphore;
        check_refusal(semaphore, code, codes, CREATE_CALL);
    }
    return true;
}

property device_list_name(const struct fixture *f)
{
    /* A driver that reports 0.9.0 may have moved on to the final value all the same. */
    const property *provisional =
        PROPERTIES(BINARY, PROVISIONAL_DEVICE_HANDLE_LIST, (uintptr_t)f->device, 0);
    if (predates(f, SINCE("semaphore", 0, 9, 1)) && try_creation(f, provisional, &(cl_int){0}))
        return PROVISIONAL_DEVICE_HANDLE_LIST;
    return CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
}

cl_semaphore_khr make_semaphore(const struct fixture *f, const property *properties)
{
    cl_int code = CL_INVALID_VALUE;
    cl_semaphore_khr semaphore = try_creation(f, properties, &code);
    opencl_check_made(semaphore, code, CREATE_CALL);
    return semaphore;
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
    note_call(operation_calls[operation]);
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
        make_semaphore(f, PROPERTIES(BINARY, handle->kind, (property)handle->fd));
    handle->fd = -1;
    return semaphore;
}

void require_reimport(const struct fixture *f)
{
    if (f->khr->clReImportSemaphoreSyncFdKHR)
        return;
    if (predates(f, SINCE("external_semaphore_sync_fd", 0, 9, 2)))
        skip_case("the driver's revision of cl_khr_external_semaphore_sync_fd has no re-import");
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
