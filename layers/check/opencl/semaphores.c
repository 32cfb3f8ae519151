#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "layers/check/opencl/commands.h"
#include "layers/loader/registry.h"

struct semaphore {
    cl_semaphore_khr handle;
    const struct extensions *driver;
    _Atomic uint64_t id;
    atomic_uint references; /* the application's */
};

static struct registry semaphores = {PTHREAD_MUTEX_INITIALIZER};

static const struct extensions *driver_of(cl_semaphore_khr handle)
{
    const struct semaphore *semaphore = registry_find(&semaphores, handle);
    return semaphore ? semaphore->driver : extensions_of(NULL);
}

static uint64_t id_of(cl_semaphore_khr handle)
{
    const struct semaphore *semaphore = registry_find(&semaphores, handle);
    return semaphore ? semaphore->id : 0;
}

static cl_semaphore_khr create(cl_context context, const cl_semaphore_properties_khr *properties,
                               cl_int *error_ret)
{
    const struct extensions *driver = extensions_of(context);
    if (!driver->clCreateSemaphoreWithPropertiesKHR)
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    const cl_properties *opaque = find_property(properties, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR);
    const cl_properties *fd =
        opaque ? opaque : find_property(properties, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR);
    struct description description = {SHARED_BINARY, opaque ? BY_OPAQUE_FD : BY_SYNC_FD,
                                      .label = "cl_semaphore_khr"};
    identify_devices(&description, context,
                     find_property(properties, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR));
    uint32_t site = fd ? handoff_site("clCreateSemaphoreWithPropertiesKHR") : 0;
    uint64_t id = fd ? handoff_import(&description, (int)*fd, site) : 0;

    cl_semaphore_khr handle =
        driver->clCreateSemaphoreWithPropertiesKHR(context, properties, error_ret);
    if (fd)
        handoff_imported(id, (int)*fd, site, handle);
    if (!handle)
        return NULL;
    struct semaphore *semaphore = handoff_allocate(NULL, sizeof *semaphore);
    *semaphore = (struct semaphore){handle, driver, fd ? id : handoff_create(&description, 0), 1};
    if (!registry_add(&semaphores, semaphore))
        free(semaphore);
    return handle;
}

static cl_int reimport(cl_semaphore_khr handle, cl_semaphore_reimport_properties_khr *properties,
                       int fd)
{
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    const struct description description = {SHARED_BINARY, BY_SYNC_FD, .label = "cl_semaphore_khr"};
    uint32_t site = handoff_site("clReImportSemaphoreSyncFdKHR");
    uint64_t id = handoff_import(&description, fd, site);
    cl_int error = driver_of(handle)->clReImportSemaphoreSyncFdKHR(handle, properties, fd);
    handoff_imported(id, fd, site, !error && semaphore);
    if (!error && semaphore)
        handoff_destroy(atomic_exchange(&semaphore->id, id));
    return error;
}

static cl_int get_handle(cl_semaphore_khr handle, cl_device_id device,
                         cl_external_semaphore_handle_type_khr type, size_t capacity, void *value,
                         size_t *size_ret)
{
    cl_int error = driver_of(handle)->clGetSemaphoreHandleForTypeKHR(handle, device, type, capacity,
                                                                     value, size_ret);
    int fd;
    if (error || !value || capacity < sizeof fd)
        return error;
    memcpy(&fd, value, sizeof fd);
    handoff_export(id_of(handle),
                   type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR ? BY_SYNC_FD : BY_OPAQUE_FD, fd,
                   handoff_site("clGetSemaphoreHandleForTypeKHR"));
    return CL_SUCCESS;
}

static cl_int get_info(cl_semaphore_khr handle, cl_semaphore_info_khr name, size_t capacity,
                       void *value, size_t *size_ret)
{
    cl_int error =
        driver_of(handle)->clGetSemaphoreInfoKHR(handle, name, capacity, value, size_ret);
    const cl_semaphore_payload_khr signaled = 1;
    if (!error && value && name == CL_SEMAPHORE_PAYLOAD_KHR && capacity >= sizeof signaled &&
        memcmp(value, &signaled, sizeof signaled) == 0)
        handoff_observe((struct event){EVENT_WAIT, WAIT_LOOKS, .object = id_of(handle)});
    return error;
}

static cl_int retain(cl_semaphore_khr handle)
{
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (semaphore)
        semaphore->references++;
    return driver_of(handle)->clRetainSemaphoreKHR(handle);
}

static cl_int release(cl_semaphore_khr handle)
{
    const struct extensions *driver = driver_of(handle);
    struct semaphore *semaphore = registry_find(&semaphores, handle);
    if (semaphore && --semaphore->references == 0) {
        registry_remove(&semaphores, handle);
        handoff_destroy(semaphore->id);
        free(semaphore);
    }
    return driver->clReleaseSemaphoreKHR(handle);
}

static void add_steps(struct command *command, struct event step, cl_uint count,
                      const cl_semaphore_khr *handles)
{
    for (cl_uint i = 0; handles && i < count; i++) {
        step.object = id_of(handles[i]);
        command_add(command, step);
    }
}

/* The call may block until the signal is enqueued, and so counts as a wait of the host's. */
static cl_int enqueue_wait(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *handles,
                           const cl_semaphore_payload_khr *payloads, EVENT_PARAMETERS)
{
    clEnqueueWaitSemaphoresKHR_fn function = extensions_of(queue)->clEnqueueWaitSemaphoresKHR;
    if (!function)
        return CL_INVALID_COMMAND_QUEUE;
    struct command command = COMMAND(clEnqueueWaitSemaphoresKHR, false);
    add_steps(&command, (struct event){EVENT_WAIT, WAIT_LOOKS}, count, handles);
    uint64_t wait = command_await(&command);
    for (size_t i = 0; i < command.step_count; i++)
        command.steps[i].flags = 0;

    command_start(&command);
    cl_int error = command_finish(&command, function(queue, count, handles, payloads, EVENTS));
    handoff_return(wait, false);
    return error;
}

static cl_int enqueue_signal(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *handles,
                             const cl_semaphore_payload_khr *payloads, EVENT_PARAMETERS)
{
    clEnqueueSignalSemaphoresKHR_fn function = extensions_of(queue)->clEnqueueSignalSemaphoresKHR;
    if (!function)
        return CL_INVALID_COMMAND_QUEUE;
    struct command command = COMMAND(clEnqueueSignalSemaphoresKHR, false);
    add_steps(&command, (struct event){EVENT_SIGNAL}, count, handles);
    command_start(&command);
    return command_finish(&command, function(queue, count, handles, payloads, EVENTS));
}

void install_semaphore_hooks(void)
{
    extension_hooks.clCreateSemaphoreWithPropertiesKHR = create;
    extension_hooks.clReImportSemaphoreSyncFdKHR = reimport;
    extension_hooks.clGetSemaphoreHandleForTypeKHR = get_handle;
    extension_hooks.clGetSemaphoreInfoKHR = get_info;
    extension_hooks.clRetainSemaphoreKHR = retain;
    extension_hooks.clReleaseSemaphoreKHR = release;
    extension_hooks.clEnqueueWaitSemaphoresKHR = enqueue_wait;
    extension_hooks.clEnqueueSignalSemaphoresKHR = enqueue_signal;
}
