/* Exports and imports with one thing wrong. */
#include <fcntl.h>
#include <limits.h>

#include "cases/semaphore/semaphores.h"
#include "shared/opencl/handles.h"

/* Above any limit on descriptors, so that no other thread can open it meanwhile. */
#define NEVER_OPEN INT_MAX

static cl_semaphore_khr signaled_source(const struct fixture *f)
{
    cl_semaphore_khr source =
        make_semaphore(f, PROPERTIES(BINARY, ON_DEVICE(f), EXPORTED_AS(kind_of_case(f))));
    await(enqueue_signal(f, ONE(source)));
    return source;
}

static void expect_export_refused(const struct fixture *f, cl_semaphore_khr semaphore,
                                  cl_device_id device, handle_kind kind, cl_int code)
{
    int fd;
    CL_FAILS_WITH(
        f->khr->clGetSemaphoreHandleForTypeKHR(semaphore, device, kind, sizeof fd, &fd, NULL),
        code);
}

static void export_invalid_semaphore(struct fixture *f)
{
    expect_export_refused(f, NULL, f->device, kind_of_case(f), CL_INVALID_SEMAPHORE_KHR);
}

static void export_invalid_device(struct fixture *f)
{
    expect_export_refused(f, signaled_source(f), NULL, kind_of_case(f), CL_INVALID_DEVICE);
}

static void export_foreign_device(struct fixture *f)
{
    cl_device_id foreign = two_devices(f).second->device;
    expect_export_refused(f, signaled_source(f), foreign, kind_of_case(f), CL_INVALID_DEVICE);
}

static void export_other_type(struct fixture *f)
{
    cl_semaphore_khr source = signaled_source(f);
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        handle_kind other = opencl_handle_types[handle].semaphore;
        if (other && other != kind_of_case(f))
            expect_export_refused(f, source, f->device, other, CL_INVALID_VALUE);
    }
}

static void expect_not_exportable(const struct fixture *f, cl_semaphore_khr semaphore)
{
    int fd;
    note_call(EXPORT_CALL);
    cl_int code = f->khr->clGetSemaphoreHandleForTypeKHR(semaphore, f->device, kind_of_case(f),
                                                         sizeof fd, &fd, NULL);
    check_open_code(code, CODES(CL_INVALID_VALUE), CODES(CL_INVALID_SEMAPHORE_KHR), "A-11",
                    EXPORT_CALL);
}

static void export_plain(struct fixture *f)
{
    cl_semaphore_khr plain = plain_semaphore(f);
    await(enqueue_signal(f, ONE(plain)));
    expect_not_exportable(f, plain);
}

static void export_imported(struct fixture *f)
{
    cl_semaphore_khr imported = import_handle(f, signaled_handle(f, kind_of_case(f)));
    expect_not_exportable(f, imported);
}

static void export_short_buffer(struct fixture *f)
{
    cl_semaphore_khr source = signaled_source(f);
    int fd;
    CL_FAILS_WITH(f->khr->clGetSemaphoreHandleForTypeKHR(source, f->device, kind_of_case(f),
                                                         sizeof fd - 1, &fd, NULL),
                  CL_INVALID_VALUE);
    await(enqueue_wait(f, ONE(import_handle(f, export_handle(f, source, kind_of_case(f))))));
}

/* After a refusal the descriptor is still the caller's, and as good as before (U-05). */
static void expect_import_refused(const struct fixture *f, struct handle *handle,
                                  const property *properties, cl_int code)
{
    int fd = handle->fd;
    handle->fd = -1; /* an import that wrongly succeeds takes it */
    expect_creation_refused(f, properties, CODES(code));
    if (fd >= 0 && fcntl(fd, F_GETFD) == -1)
        fail_case("a refused import closed the caller's descriptor");
    handle->fd = fd;
}

static void expect_usable(const struct fixture *f, struct handle *handle)
{
    await(enqueue_wait(f, ONE(import_handle(f, handle))));
}

static void import_with_export(struct fixture *f)
{
    struct handle *handle = signaled_handle(f, kind_of_case(f));
    const property *orders[] = {
        PROPERTIES(BINARY, handle->kind, (property)handle->fd, EXPORTED_AS(handle->kind)),
        PROPERTIES(BINARY, EXPORTED_AS(handle->kind), handle->kind, (property)handle->fd)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        expect_import_refused(f, handle, orders[i], CL_INVALID_OPERATION);
    expect_usable(f, handle);
}

static void import_without_type(struct fixture *f)
{
    struct handle *handle = signaled_handle(f, kind_of_case(f));
    expect_import_refused(f, handle, PROPERTIES(handle->kind, (property)handle->fd),
                          CL_INVALID_VALUE);
    expect_usable(f, handle);
}

static void import_closed(struct fixture *f)
{
    expect_creation_refused(f, PROPERTIES(BINARY, kind_of_case(f), NEVER_OPEN), NULL);
}

static void import_two_handles(struct fixture *f)
{
    struct handle *handle = signaled_handle(f, OPAQUE_FD);
    const property *properties = PROPERTIES(BINARY, OPAQUE_FD, handle->fd, SYNC_FD, (property)-1);
    expect_import_refused(f, handle, properties, CL_INVALID_PROPERTY);
    expect_usable(f, handle);
}

/* The type's name is then also an unsupported property, and -1 may be a bad handle. */
static void import_unsupported_type(struct fixture *f)
{
    plain_semaphore(f); /* skips a driver that may refuse all but valid imports, with any code */
    property kind =
        opencl_device_lists(f->device, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, SYNC_FD)
            ? CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR
            : SYNC_FD;
    expect_creation_refused(f, PROPERTIES(BINARY, ON_DEVICE(f), kind, (property)-1),
                            CODES(CL_INVALID_DEVICE, CL_INVALID_PROPERTY, CL_INVALID_VALUE));
}

static void two_export_types(struct fixture *f)
{
    const property *properties =
        PROPERTIES(BINARY, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE_FD, SYNC_FD, 0);
    expect_creation_refused(f, properties, CODES(CL_INVALID_VALUE));
}

static void expect_reimport_refused(const struct fixture *f, cl_semaphore_khr semaphore, int fd,
                                    cl_int code)
{
    require_reimport(f);
    CL_FAILS_WITH(f->khr->clReImportSemaphoreSyncFdKHR(semaphore, NULL, fd), code);
}

static void reimport_invalid_semaphore(struct fixture *f)
{
    expect_reimport_refused(f, NULL, -1, CL_INVALID_SEMAPHORE_KHR);
}

static void reimport_never_imported(struct fixture *f)
{
    expect_reimport_refused(f, plain_semaphore(f), -1, CL_INVALID_SEMAPHORE_KHR);
    if (has(f, "semaphore_export_sync_fd"))
        expect_reimport_refused(f, exportable_semaphore(f, SYNC_FD), -1, CL_INVALID_SEMAPHORE_KHR);
}

static void reimport_over_opaque_fd(struct fixture *f)
{
    cl_semaphore_khr imported = import_handle(f, signaled_handle(f, OPAQUE_FD));
    expect_reimport_refused(f, imported, -1, CL_INVALID_SEMAPHORE_KHR);
}

static void reimport_closed(struct fixture *f)
{
    cl_semaphore_khr imported = import_handle(f, own_handle(SYNC_FD, -1));
    expect_reimport_refused(f, imported, NEVER_OPEN, CL_INVALID_VALUE);
    expect_reimport_refused(f, imported, -2, CL_INVALID_VALUE);
}

#define BOTH(run, rules, why) FOR_BOTH_KINDS("errors." #run, why, rules, run)
#define SINGLE(run, rules, needs, why)                                                             \
    {                                                                                              \
        "semaphore.errors." #run, why, rules, needs, run                                           \
    }
#define REIMPORTS "semaphore_import_sync_fd"
#define SHARES_OPAQUE_FD " semaphore_export_opaque_fd semaphore_import_opaque_fd"

static const struct single_process_case cases[] = {
    BOTH(export_invalid_semaphore, "CL-XSEM-21", "Exporting NULL is refused."),
    BOTH(export_invalid_device, "CL-XSEM-21", "An export for a NULL device is refused."),
    BOTH(export_foreign_device, "CL-XSEM-21",
         "An export for a device outside the context is refused."),
    BOTH(export_other_type, "CL-XSEM-02 CL-XSEM-21",
         "Only the type named at creation is exported."),
    BOTH(export_plain, "CL-XSEM-02 CL-XSEM-21", "A semaphore with no export type is not exported."),
    BOTH(export_imported, "CL-XSEM-25 CL-XSEM-21", "An imported semaphore cannot be exported."),
    BOTH(export_short_buffer, "CL-XSEM-26", "A short buffer is refused, and the signal is kept."),
    BOTH(import_with_export, "CL-XSEM-25 CL-XSEM-10",
         "Import together with export is refused, and the caller keeps the descriptor."),
    BOTH(import_without_type, "CL-SEM-19 CL-XSEM-10",
         "An import with no semaphore type is refused, and the caller keeps the descriptor."),
    BOTH(import_closed, "CL-SEM-19", "A descriptor that is not open is refused."),
    SINGLE(import_two_handles, "CL-XSEM-27 CL-XSEM-10", REIMPORTS SHARES_OPAQUE_FD,
           "Two handles at once are refused."),
    SINGLE(import_unsupported_type, "CL-XSEM-20", "semaphore external_semaphore",
           "A handle type that the listed device cannot import is refused."),
    SINGLE(two_export_types, "CL-XSEM-25 CL-XSEM-02",
           "semaphore_export_opaque_fd semaphore_export_sync_fd", "Two export types are refused."),
    SINGLE(reimport_invalid_semaphore, "CL-XSEM-22", REIMPORTS, "Re-import into NULL is refused."),
    SINGLE(reimport_never_imported, "CL-XSEM-22", REIMPORTS,
           "Re-import into a semaphore that was not imported is refused."),
    SINGLE(reimport_over_opaque_fd, "CL-XSEM-22", REIMPORTS SHARES_OPAQUE_FD,
           "Re-import into an opaque_fd import is refused."),
    SINGLE(reimport_closed, "CL-XSEM-22", REIMPORTS,
           "Re-import refuses a descriptor that is not open."),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
