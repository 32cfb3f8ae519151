#include "layers/reference/opencl/imported.h"

#include <stdlib.h>

#include "layers/loader/registry.h"
#include "layers/reference/opencl/command.h"
#include "layers/reference/opencl/layer.h"

static struct registry objects = {PTHREAD_MUTEX_INITIALIZER};

void import_free(struct import *import)
{
    memory_free(import->memory);
    free(import);
}

static struct imported *ref(struct imported *object)
{
    object->references++;
    return object;
}

static void unref(struct imported *object)
{
    while (object && --object->references == 0) {
        struct imported *parent = object->parent;
        if (!parent)
            import_free(object->import);
        free(object);
        object = parent;
    }
}

static void forget(cl_mem handle, void *object)
{
    registry_remove(&objects, handle);
    unref(object);
}

/* On failure the driver's object is released, and what `initial` refers to is left alone. */
static cl_int track(struct imported initial)
{
    struct imported *object = malloc(sizeof(*object));
    if (object) {
        *object = initial;
        if (registry_add(&objects, object) &&
            next.clSetMemObjectDestructorCallback(initial.handle, forget, object) == CL_SUCCESS)
            return CL_SUCCESS;
    }
    registry_remove(&objects, initial.handle);
    next.clReleaseMemObject(initial.handle);
    free(object);
    return CL_OUT_OF_HOST_MEMORY;
}

cl_int imported_add(cl_mem handle, struct import *import)
{
    cl_int error = track((struct imported){.handle = handle, .references = 1, .import = import});
    if (error)
        import_free(import);
    return error;
}

cl_mem imported_derive(cl_mem handle, cl_mem parent, cl_int *error_ret)
{
    struct imported *whole = handle ? registry_find(&objects, parent) : NULL;
    if (!whole)
        return handle;

    cl_int error = track((struct imported){
        .handle = handle, .references = 1, .import = whole->import, .parent = whole});
    if (error)
        return created(NULL, error, error_ret);
    ref(whole);
    return handle;
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *error_ret)
{
    return imported_derive(next.clCreateSubBuffer(buffer, flags, type, region, error_ret), buffer,
                           error_ret);
}

/* Hides the host pointer that the driver was given. */
static cl_int get_mem_info(cl_mem handle, cl_mem_info name, size_t capacity, void *value,
                           size_t *size_ret)
{
    const struct imported *object = registry_find(&objects, handle);
    struct query query = {capacity, value, size_ret};
    if (object && name == CL_MEM_FLAGS) {
        cl_mem_flags flags = object->import->flags;
        if (object->parent)
            next.clGetMemObjectInfo(handle, name, sizeof(flags), &flags, NULL);
        return ANSWER(query, cl_mem_flags, flags & ~(cl_mem_flags)CL_MEM_USE_HOST_PTR);
    }
    if (object && name == CL_MEM_HOST_PTR)
        return ANSWER(query, void *, NULL);
    if (object && name == CL_MEM_USES_SVM_POINTER)
        return ANSWER(query, cl_bool, CL_FALSE);
    if (object && name == CL_MEM_PROPERTIES && !object->parent)
        return answer(query, object->import->properties, object->import->properties_size);
    return next.clGetMemObjectInfo(handle, name, capacity, value, size_ret);
}

static cl_int get_image_info(cl_mem handle, cl_image_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    const struct imported *object = registry_find(&objects, handle);
    struct query query = {capacity, value, size_ret};
    if (object && object->import->row_pitch && name == CL_IMAGE_ROW_PITCH)
        return ANSWER(query, size_t, object->import->row_pitch);
    return next.clGetImageInfo(handle, name, capacity, value, size_ret);
}

static cl_int check_transferable(const struct command *command, cl_mem handle)
{
    const struct imported *object = registry_find(&objects, handle);
    if (!object)
        return CL_INVALID_MEM_OBJECT;
    if (!device_set_has(&object->import->devices, command->device))
        return CL_INVALID_COMMAND_QUEUE;
    return object->import->context == command->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

/* Memory is coherent, so an acquire or a release only takes its place in the queue. */
static cl_int enqueue_transfer(struct command command, cl_uint count, const cl_mem *handles)
{
    cl_int error = !count == !handles ? command_check(&command) : CL_INVALID_VALUE;
    for (cl_uint i = 0; !error && i < count; i++)
        error = check_transferable(&command, handles[i]);
    cl_event gate;
    error = error ? error : command_enqueue(&command, &gate);
    if (!error)
        gate_open(gate);
    return error;
}

static cl_int enqueue_acquire(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer((struct command){CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, queue,
                                             wait_count, wait_list, event},
                            count, handles);
}

static cl_int enqueue_release(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer((struct command){CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, queue,
                                             wait_count, wait_list, event},
                            count, handles);
}

const struct extension_function memory_functions[] = {
    {"clEnqueueAcquireExternalMemObjectsKHR", enqueue_acquire},
    {"clEnqueueReleaseExternalMemObjectsKHR", enqueue_release},
    {NULL, NULL},
};

void install_imported_hooks(cl_icd_dispatch *table)
{
    table->clCreateSubBuffer = create_sub_buffer;
    table->clGetMemObjectInfo = get_mem_info;
    table->clGetImageInfo = get_image_info;
}
