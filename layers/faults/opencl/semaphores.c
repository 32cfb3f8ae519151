/* Faults in creating, describing, exporting and destroying semaphores. */
#include "layers/faults/opencl/semaphores.h"

#include <limits.h>

static struct records semaphores;

struct semaphore *find_semaphore(cl_semaphore_khr handle)
{
    return record_find(&semaphores, handle);
}

bool is_falsely_signaled(const struct semaphore *semaphore)
{
    return !semaphore->properties.import && !semaphore->waits &&
           INJECT(cl_semaphore_starts_signaled);
}

static enum fd_habit import_habit(void)
{
    return SELECTED(cl_semaphore_fd_leaked)              ? FD_LEAKED
           : SELECTED(cl_semaphore_fd_closed_twice)      ? FD_CLOSED_TWICE
           : SELECTED(cl_semaphore_fd_closed_on_failure) ? FD_CLOSED_ON_FAILURE
           : SELECTED(cl_legal_closes_late)              ? FD_CLOSED_LATE
           : SELECTED(cl_legal_closes_at_once)           ? FD_CLOSED_AT_ONCE
                                                         : FD_AS_DRIVER;
}

static cl_semaphore_khr import_semaphore(cl_context context, const struct properties *properties,
                                         int *owed_fd, cl_int *error)
{
    slow_down();
    int fd = imported_fd(properties);
    if (properties->import == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR) {
        if (fd == -1 && INJECT(cl_sync_fd_rejects_minus_one))
            return created(NULL, CL_INVALID_PROPERTY, error);
        if (fd >= 0 && INJECT(cl_sync_fd_import_signaled))
            drop_fd(&fd);
    }
    struct fd_import fds = begin_fd_import(fd, import_habit());
    struct properties passed = with_fd(*properties, fds.drivers);
    cl_semaphore_khr handle =
        next_khr.clCreateSemaphoreWithPropertiesKHR(context, passed.list, error);
    *owed_fd = end_fd_import(fds, handle);
    if (handle && INJECT_EVERY(SOMETIMES, cl_semaphore_fd_leaked_sometimes))
        leak_fd();
    return handle;
}

cl_semaphore_khr create_semaphore(cl_context context, const cl_semaphore_properties_khr *list,
                                  cl_int *error_ret)
{
    if (INJECT(cl_legal_unnamed_semaphores))
        crash();
    struct properties properties = read_properties(list);
    if (withholds_handle_type(context, properties.import) ||
        withholds_handle_type(context, properties.exports))
        return created(NULL, CL_INVALID_PROPERTY, error_ret);
    int owed_fd = -1;
    cl_int error;
    cl_semaphore_khr handle =
        properties.import ? import_semaphore(context, &properties, &owed_fd, &error)
                          : next_khr.clCreateSemaphoreWithPropertiesKHR(context, list, &error);
    if (!handle) {
        if (properties.import && imported_fd(&properties) == INT_MAX)
            error =
                MISCODE(cl_legal_open_answers, error, CL_INVALID_PROPERTY, CL_OUT_OF_HOST_MEMORY);
        error = MISCODE(cl_semaphore_create_code, error, CL_INVALID_PROPERTY, CL_INVALID_VALUE);
        error = MISCODE(cl_import_with_export_code, error, CL_INVALID_OPERATION, CL_INVALID_VALUE);
        return created(NULL, error, error_ret);
    }
    if (properties.exports && INJECT(cl_legal_imports_only)) {
        next_khr.clReleaseSemaphoreKHR(handle);
        return created(NULL, CL_INVALID_PROPERTY, error_ret);
    }
    struct semaphore *semaphore = record_add(&semaphores, handle, sizeof(*semaphore));
    semaphore->context = context;
    semaphore->properties = properties;
    semaphore->owed_fd = owed_fd;
    return created(handle, CL_SUCCESS, error_ret);
}

static void falsify_info(const struct semaphore *semaphore, cl_semaphore_info_khr name, void *value)
{
    cl_semaphore_payload_khr *payload = value;
    cl_uint *number = value;
    if (name == CL_SEMAPHORE_CONTEXT_KHR && INJECT(cl_semaphore_context_query))
        *(cl_context *)value = NULL;
    if (name == CL_SEMAPHORE_PAYLOAD_KHR && *payload && INJECT(cl_semaphore_payload_stuck))
        *payload = 0;
    if (name == CL_SEMAPHORE_PAYLOAD_KHR &&
        semaphore->properties.import == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR && *payload &&
        INJECT(cl_legal_open_answers))
        *payload = 0;
    if (name == CL_SEMAPHORE_PAYLOAD_KHR && is_falsely_signaled(semaphore))
        *payload = 1;
    if (name == CL_SEMAPHORE_REFERENCE_COUNT_KHR && *number > 1 && INJECT(cl_semaphore_count_stuck))
        *number = 1;
    if (name == CL_SEMAPHORE_EXPORTABLE_KHR && !*number && INJECT(cl_exportable_always))
        *number = CL_TRUE;
}

cl_int get_semaphore_info(cl_semaphore_khr handle, cl_semaphore_info_khr name, size_t capacity,
                          void *value, size_t *size_ret)
{
    const struct semaphore *semaphore = find_semaphore(handle);
    if (semaphore && name == CL_SEMAPHORE_PROPERTIES_KHR) {
        const struct properties *properties = &semaphore->properties;
        const cl_properties first[] = {properties->list[0], properties->list[1], 0};
        struct query query = {capacity, value, size_ret};
        if (properties->size > sizeof(first) && INJECT(cl_semaphore_properties_cut))
            return answer(query, first, sizeof(first));
        /* The driver may have been given another descriptor than the application's. */
        if (properties->import)
            return answer(query, properties->list, properties->size);
    }
    cl_int status = next_khr.clGetSemaphoreInfoKHR(handle, name, capacity, value, size_ret);
    if (status == CL_SUCCESS && semaphore && value)
        falsify_info(semaphore, name, value);
    if (status == CL_INVALID_VALUE && SELECTED(cl_semaphore_query_accepts_short) &&
        next_khr.clGetSemaphoreInfoKHR(handle, name, 0, NULL, size_ret) == CL_SUCCESS &&
        mark_reached())
        return CL_SUCCESS;
    return status;
}

cl_int retain_semaphore(cl_semaphore_khr handle)
{
    record_retain(&semaphores, handle);
    return next_khr.clRetainSemaphoreKHR(handle);
}

cl_int release_semaphore(cl_semaphore_khr handle)
{
    struct semaphore *semaphore = record_release(&semaphores, handle);
    if (semaphore && semaphore->latest_use) {
        if (is_pending(semaphore->latest_use) && INJECT(cl_semaphore_freed_in_use))
            crash();
        next.clReleaseEvent(semaphore->latest_use);
    }
    if (semaphore)
        drop_fd(&semaphore->owed_fd);
    free(semaphore);
    return next_khr.clReleaseSemaphoreKHR(handle);
}

static void consume_signal(const struct semaphore *semaphore, cl_device_id device)
{
    cl_semaphore_khr handle = record_pointer(&semaphore->record);
    cl_semaphore_payload_khr payload = 0;
    next_khr.clGetSemaphoreInfoKHR(handle, CL_SEMAPHORE_PAYLOAD_KHR, sizeof(payload), &payload,
                                   NULL);
    if (!payload || !mark_reached())
        return;
    cl_command_queue queue =
        allocated(next.clCreateCommandQueue(semaphore->context, device, 0, NULL));
    next_khr.clEnqueueWaitSemaphoresKHR(queue, 1, &handle, NULL, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
}

static void vary_sync_fd(struct semaphore *semaphore, int *fd)
{
    if (semaphore->exports++ > 0 && INJECT(cl_sync_fd_export_hangs_on_reuse))
        hang();
    if (*fd >= 0 && (sync_fd_signals(*fd, 0) ? INJECT(cl_legal_exports_minus_one)
                                             : INJECT(cl_sync_fd_export_early)))
        drop_fd(fd);
}

cl_int export_semaphore(cl_semaphore_khr handle, cl_device_id device,
                        cl_external_semaphore_handle_type_khr type, size_t capacity, void *fd,
                        size_t *size_ret)
{
    cl_int status =
        next_khr.clGetSemaphoreHandleForTypeKHR(handle, device, type, capacity, fd, size_ret);
    if (status != CL_SUCCESS)
        return MISCODE(cl_export_code, status, CL_INVALID_VALUE, CL_INVALID_OPERATION);
    if (size_ret && INJECT(cl_export_size_wrong))
        *size_ret = sizeof(cl_properties);
    if (fd && type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR)
        vary_sync_fd(find_semaphore(handle), fd);
    else if (fd && SELECTED(cl_export_consumes_signal))
        consume_signal(find_semaphore(handle), device);
    return CL_SUCCESS;
}

cl_int reimport_semaphore(cl_semaphore_khr handle, cl_semaphore_reimport_properties_khr *list,
                          int fd)
{
    slow_down();
    if (fd == -1 && INJECT(cl_reimport_rejects_minus_one))
        return CL_INVALID_VALUE;
    if (fd >= 0 && INJECT(cl_reimport_signaled))
        drop_fd(&fd);
    struct fd_import fds =
        begin_fd_import(fd, SELECTED(cl_reimport_fd_leaked) ? FD_LEAKED : import_habit());
    cl_int status = next_khr.clReImportSemaphoreSyncFdKHR(handle, list, fds.drivers);
    int owed_fd = end_fd_import(fds, status == CL_SUCCESS);
    if (status != CL_SUCCESS)
        return MISCODE(cl_reimport_code, status, CL_INVALID_SEMAPHORE_KHR, CL_INVALID_VALUE);
    struct semaphore *semaphore = find_semaphore(handle);
    drop_fd(&semaphore->owed_fd);
    semaphore->owed_fd = owed_fd;
    return CL_SUCCESS;
}
