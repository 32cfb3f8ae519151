/* cl_khr_semaphore and cl_khr_external_semaphore, with opaque_fd and sync_fd handles. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layers/loader/registry.h"
#include "layers/reference/core/sync.h"
#include "layers/reference/opencl/command.h"
#include "layers/reference/opencl/context.h"
#include "layers/reference/opencl/layer.h"
#include "layers/reference/opencl/platform.h"
#include "layers/reference/opencl/properties.h"

enum {
    TYPE,
    DEVICES,
    EXPORTS,
    OPAQUE_FD,
    SYNC_FD,
    PROPERTY_COUNT
};

/* Commands refer to the payload alone, so a semaphore ends with its last release. */
struct semaphore {
    cl_semaphore_khr handle;
    atomic_uint references;
    cl_context context;
    cl_device_id device;
    cl_external_semaphore_handle_type_khr export_type; /* 0 if none */
    bool from_sync_fd;
    struct sync *payload; /* a re-import replaces it, under payload_lock */
    size_t properties_size;
    cl_properties properties[];
};

/* The points that one command signals or waits for. */
struct batch {
    cl_event gate;
    atomic_uint unreached;
    cl_uint count;
    struct sync_point points[];
};

static struct registry semaphores = {PTHREAD_MUTEX_INITIALIZER};
static pthread_mutex_t payload_lock = PTHREAD_MUTEX_INITIALIZER;

static struct sync *ref_payload(const struct semaphore *semaphore)
{
    pthread_mutex_lock(&payload_lock);
    struct sync *payload = sync_ref(semaphore->payload);
    pthread_mutex_unlock(&payload_lock);
    return payload;
}

static cl_int check_properties(const struct property *given)
{
    if (!given[TYPE].values || given[EXPORTS].count > 1)
        return CL_INVALID_VALUE;
    if (given[TYPE].values[0] != CL_SEMAPHORE_TYPE_BINARY_KHR ||
        (given[OPAQUE_FD].values && given[SYNC_FD].values))
        return CL_INVALID_PROPERTY;
    if (given[EXPORTS].count == 0)
        return CL_SUCCESS;
    if (given[OPAQUE_FD].values || given[SYNC_FD].values)
        return CL_INVALID_OPERATION;
    cl_properties type = given[EXPORTS].values[0];
    bool exportable =
        type == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
    return exportable ? CL_SUCCESS : CL_INVALID_PROPERTY;
}

static cl_int choose_device(const struct device_set *devices, const struct property *list,
                            cl_device_id *device)
{
    if (!list->values && devices->count != 1)
        return CL_INVALID_PROPERTY;
    if (list->values && list->count != 1)
        return CL_INVALID_DEVICE;
    *device = list->values ? property_device(list, 0) : devices->ids[0];
    bool usable = device_set_has(devices, *device) && device_is_emulated(*device);
    return usable ? CL_SUCCESS : CL_INVALID_DEVICE;
}

/* Registers the semaphore last, and takes over the descriptor only once nothing can fail. */
static cl_int give_payload(struct semaphore *semaphore, const struct property *given)
{
    const struct property *handle = &given[semaphore->from_sync_fd ? SYNC_FD : OPAQUE_FD];
    int fd = handle->values ? property_fd(handle) : -1;
    if (semaphore->from_sync_fd)
        semaphore->payload = sync_import_file(SYNC_BINARY, fd);
    else if (handle->values)
        semaphore->payload = sync_import(SYNC_BINARY, fd);
    else
        semaphore->payload = sync_create(
            SYNC_BINARY, 0, semaphore->export_type == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR);

    if (!semaphore->payload)
        return handle->values ? CL_INVALID_PROPERTY : CL_OUT_OF_RESOURCES;
    if (!registry_add(&semaphores, semaphore)) {
        sync_unref(semaphore->payload);
        return CL_OUT_OF_HOST_MEMORY;
    }
    if (fd >= 0)
        close(fd);
    return CL_SUCCESS;
}

static cl_semaphore_khr create_semaphore(cl_context context, const cl_properties *properties,
                                         cl_int *error_ret)
{
    struct property given[PROPERTY_COUNT] = {
        [TYPE] = {CL_SEMAPHORE_TYPE_KHR},
        [DEVICES] = {CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, .is_list = true},
        [EXPORTS] = {CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, .is_list = true},
        [OPAQUE_FD] = {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR},
        [SYNC_FD] = {CL_SEMAPHORE_HANDLE_SYNC_FD_KHR},
    };
    struct device_set devices;
    if (context_devices(context, &devices))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    if (!properties)
        return created(NULL, CL_INVALID_VALUE, error_ret);

    size_t size;
    cl_device_id device;
    cl_int error = properties_parse(properties, given, PROPERTY_COUNT, &size);
    error = error ? error : check_properties(given);
    error = error ? error : choose_device(&devices, &given[DEVICES], &device);
    if (error)
        return created(NULL, error, error_ret);

    struct semaphore *semaphore = malloc(sizeof(*semaphore) + size);
    if (!semaphore)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    *semaphore = (struct semaphore){
        .handle = (cl_semaphore_khr)semaphore,
        .references = 1,
        .context = context,
        .device = device,
        .export_type = given[EXPORTS].count ? given[EXPORTS].values[0] : 0,
        .from_sync_fd = given[SYNC_FD].values,
        .properties_size = size,
    };
    memcpy(semaphore->properties, properties, size);
    error = give_payload(semaphore, given);
    if (error) {
        free(semaphore);
        return created(NULL, error, error_ret);
    }
    next.clRetainContext(context);
    return created(semaphore, CL_SUCCESS, error_ret);
}

static cl_int retain_semaphore(cl_semaphore_khr handle)
{
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    semaphore->references++;
    return CL_SUCCESS;
}

static cl_int release_semaphore(cl_semaphore_khr handle)
{
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (--semaphore->references == 0) {
        registry_remove(&semaphores, handle);
        sync_unref(semaphore->payload);
        next.clReleaseContext(semaphore->context);
        free(semaphore);
    }
    return CL_SUCCESS;
}

static cl_int get_semaphore_info(cl_semaphore_khr handle, cl_semaphore_info_khr name,
                                 size_t capacity, void *value, size_t *size_ret)
{
    const struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;

    struct query query = {capacity, value, size_ret};
    switch (name) {
    case CL_SEMAPHORE_CONTEXT_KHR:
        return ANSWER(query, cl_context, semaphore->context);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR:
        return ANSWER(query, cl_uint, semaphore->references);
    case CL_SEMAPHORE_PROPERTIES_KHR:
        return answer(query, semaphore->properties, semaphore->properties_size);
    case CL_SEMAPHORE_TYPE_KHR:
        return ANSWER(query, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR:
        return ANSWER(query, cl_device_id, semaphore->device);
    case CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return answer(query, &semaphore->export_type,
                      semaphore->export_type ? sizeof(semaphore->export_type) : 0);
    case CL_SEMAPHORE_EXPORTABLE_KHR:
        return ANSWER(query, cl_bool, semaphore->export_type != 0);
    case CL_SEMAPHORE_PAYLOAD_KHR: {
        struct sync *payload = ref_payload(semaphore);
        cl_semaphore_payload_khr state = sync_value(payload);
        sync_unref(payload);
        return answer(query, &state, sizeof(state));
    }
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int export_semaphore(cl_semaphore_khr handle, cl_device_id device,
                               cl_external_semaphore_handle_type_khr type, size_t capacity,
                               void *value, size_t *size_ret)
{
    const struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (device != semaphore->device)
        return CL_INVALID_DEVICE;

    int fd = -1;
    if (!type || type != semaphore->export_type || (value && capacity < sizeof(fd)))
        return CL_INVALID_VALUE;
    /* An exportable semaphore is never re-imported, so its payload needs no lock. */
    if (value && type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR) {
        if (!sync_export_file(semaphore->payload, &fd))
            return CL_OUT_OF_RESOURCES;
    } else if (value) {
        fd = sync_export(semaphore->payload);
        if (fd < 0)
            return CL_OUT_OF_RESOURCES;
    }
    return answer((struct query){capacity, value, size_ret}, &fd, sizeof(fd));
}

static cl_int reimport_semaphore(cl_semaphore_khr handle, cl_properties *properties, int fd)
{
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (!semaphore || !semaphore->from_sync_fd)
        return CL_INVALID_SEMAPHORE_KHR;
    struct sync *payload = properties && *properties ? NULL : sync_import_file(SYNC_BINARY, fd);
    if (!payload)
        return CL_INVALID_VALUE;
    if (fd >= 0)
        close(fd);

    pthread_mutex_lock(&payload_lock);
    struct sync *replaced = semaphore->payload;
    semaphore->payload = payload;
    pthread_mutex_unlock(&payload_lock);
    sync_unref(replaced);
    return CL_SUCCESS;
}

static void free_batch(struct batch *batch)
{
    for (cl_uint i = 0; i < batch->count; i++)
        sync_unref(batch->points[i].sync);
    free(batch);
}

static cl_int check_use(const struct command *command, const struct semaphore *semaphore)
{
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (semaphore->device != command->device)
        return CL_INVALID_COMMAND_QUEUE;
    return semaphore->context == command->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

static struct batch *new_batch(struct command *command, cl_uint count,
                               const cl_semaphore_khr *handles, cl_int *error)
{
    *error = count && handles ? command_check(command) : CL_INVALID_VALUE;
    if (*error)
        return NULL;
    struct batch *batch = calloc(1, sizeof(*batch) + count * sizeof(*batch->points));
    if (!batch)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);

    for (; batch->count < count; batch->count++) {
        const struct semaphore *semaphore = registry_find(&semaphores, handles[batch->count]);
        *error = check_use(command, semaphore);
        if (*error) {
            free_batch(batch);
            return NULL;
        }
        batch->points[batch->count].sync = ref_payload(semaphore);
    }
    return batch;
}

static void signal_batch(void *data)
{
    struct batch *batch = data;
    for (cl_uint i = 0; i < batch->count; i++)
        sync_signal(batch->points[i].sync, batch->points[i].point);
    free_batch(batch);
}

static cl_int enqueue_signal(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *handles,
                             const cl_semaphore_payload_khr *values, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    (void)values; /* binary semaphores have none */
    struct command command = {CL_COMMAND_SEMAPHORE_SIGNAL_KHR, queue, wait_count, wait_list, event};
    cl_int error;
    struct batch *batch = new_batch(&command, count, handles, &error);
    if (!batch)
        return error;

    cl_event gate;
    error = command_enqueue_action(&command, signal_batch, batch, &gate);
    if (error) {
        free_batch(batch);
        return error;
    }
    for (cl_uint i = 0; i < count; i++)
        batch->points[i].point = sync_claim_signal(batch->points[i].sync);
    gate_open(gate);
    return CL_SUCCESS;
}

static void count_down(void *data)
{
    struct batch *batch = data;
    if (--batch->unreached == 0) {
        cl_event gate = batch->gate;
        free_batch(batch);
        gate_open(gate);
    }
}

static cl_int enqueue_wait(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *handles,
                           const cl_semaphore_payload_khr *values, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    (void)values;
    struct command command = {CL_COMMAND_SEMAPHORE_WAIT_KHR, queue, wait_count, wait_list, event};
    cl_int error;
    struct batch *batch = new_batch(&command, count, handles, &error);
    if (!batch)
        return error;

    error = command_enqueue(&command, &batch->gate);
    if (error) {
        free_batch(batch);
        return error;
    }
    batch->unreached = count + 1; /* the extra one keeps the batch through this loop */
    for (cl_uint i = 0; i < count; i++) {
        struct sync *payload = batch->points[i].sync;
        if (!sync_watch(payload, sync_claim_wait(payload), count_down, batch)) {
            error = CL_OUT_OF_RESOURCES;
            batch->unreached--;
        }
    }
    count_down(batch);
    return error;
}

const struct extension_function semaphore_functions[] = {
    {"clCreateSemaphoreWithPropertiesKHR", create_semaphore},
    {"clEnqueueSignalSemaphoresKHR", enqueue_signal},
    {"clEnqueueWaitSemaphoresKHR", enqueue_wait},
    {"clGetSemaphoreHandleForTypeKHR", export_semaphore},
    {"clGetSemaphoreInfoKHR", get_semaphore_info},
    {"clReImportSemaphoreSyncFdKHR", reimport_semaphore},
    {"clReleaseSemaphoreKHR", release_semaphore},
    {"clRetainSemaphoreKHR", retain_semaphore},
    {NULL, NULL},
};
