#include "layers/check/opencl/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "layers/loader/registry.h"

struct shared {
    cl_mem handle;
    uint64_t import, id; /* equal, except in an object made of another */
    size_t offset, size; /* in the import */
    bool read_only;
};

struct import {
    uint64_t id; /* 0 if the properties import nothing */
    int fd;
    uint32_t site;
};

static struct registry objects = {PTHREAD_MUTEX_INITIALIZER};

bool is_shared(cl_mem handle)
{
    return registry_find(&objects, handle);
}

void command_touch(struct command *command, enum event_kind kind, cl_mem handle, size_t offset,
                   size_t size)
{
    const struct shared *object = registry_find(&objects, handle);
    if (!object || offset >= object->size)
        return;
    uint64_t begin = object->offset + offset;
    command_add(command,
                (struct event){kind, object->read_only ? USE_READ_ONLY : 0,
                               .object = object->import, .resource = object->id, .begin = begin,
                               .end = begin + MIN(size, object->size - offset)});
}

bool is_read_only(cl_mem handle)
{
    const struct shared *object = registry_find(&objects, handle);
    return object && object->read_only;
}

void command_use(struct command *command, cl_mem handle, size_t offset, size_t size, bool reads)
{
    size_t index = command->step_count;
    command_touch(command, EVENT_USE, handle, offset, size);
    if (reads && index < command->step_count)
        command->steps[index].flags |= USE_READS;
}

static void CL_CALLBACK forget(cl_mem handle, void *data)
{
    struct shared *object = data;
    registry_remove(&objects, handle);
    kernels_forget(handle);
    handoff_destroy(object->id);
    free(object);
}

static void follow(struct shared initial)
{
    struct shared *object = handoff_allocate(NULL, sizeof *object);
    *object = initial;
    next.clGetMemObjectInfo(object->handle, CL_MEM_SIZE, sizeof object->size, &object->size, NULL);
    if (!registry_add(&objects, object) ||
        next.clSetMemObjectDestructorCallback(object->handle, forget, object) != CL_SUCCESS)
        forget(object->handle, object);
}

/* Returns `handle`, which may be NULL. */
static cl_mem derive(cl_mem handle, cl_mem parent)
{
    const struct shared *whole = handle ? registry_find(&objects, parent) : NULL;
    if (!whole)
        return handle;
    struct description description = {SHARED_RESOURCE};
    snprintf(description.label, sizeof description.label, "cl_mem %p", (void *)handle);
    size_t offset = 0;
    next.clGetMemObjectInfo(handle, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
    follow((struct shared){handle, whole->import, handoff_create(&description, 0),
                           whole->offset + offset, .read_only = whole->read_only});
    return handle;
}

static bool fits_a_device(cl_context context, size_t size)
{
    cl_device_id devices[MOST_IDENTITIES];
    size_t bytes = 0;
    bool fits = next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes);
    for (size_t i = 0; !fits && i < bytes / sizeof(cl_device_id); i++) {
        cl_ulong most = CL_ULONG_MAX;
        next.clGetDeviceInfo(devices[i], CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL);
        fits = size <= most;
    }
    return fits;
}

/* Two handles, or a size that no device takes, are errors that OpenCL itself must report. */
static struct import begin_import(const char *call, cl_context context,
                                  const cl_mem_properties *properties, size_t size)
{
    const cl_properties *opaque =
        find_property(properties, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
    const cl_properties *dma_buf = find_property(properties, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
    const cl_properties *fd = opaque ? opaque : dma_buf;
    if (!fd || (opaque && dma_buf))
        return (struct import){0};
    struct description description = {SHARED_MEMORY, opaque ? BY_OPAQUE_FD : BY_DMA_BUF,
                                      .size = fits_a_device(context, size) ? size : 0,
                                      .label = "cl_mem"};
    identify_devices(&description, context,
                     find_property(properties, CL_MEM_DEVICE_HANDLE_LIST_KHR));
    uint32_t site = handoff_site(call);
    return (struct import){handoff_import(&description, (int)*fd, site), (int)*fd, site};
}

static cl_mem end_import(struct import import, cl_mem handle, cl_mem_flags flags)
{
    if (import.id)
        handoff_imported(import.id, import.fd, import.site, handle);
    if (import.id && handle)
        follow(
            (struct shared){handle, import.id, import.id, .read_only = flags & CL_MEM_READ_ONLY});
    return handle;
}

static cl_mem create_buffer(cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, size_t size, void *host_ptr, cl_int *error_ret)
{
    struct import import = begin_import("clCreateBufferWithProperties", context, properties, size);
    return end_import(
        import,
        next.clCreateBufferWithProperties(context, properties, flags, size, host_ptr, error_ret),
        flags);
}

static void describe_image(struct import import, cl_mem image, const cl_image_desc *desc)
{
    cl_mem_object_type type = desc->image_type;
    bool deep = type == CL_MEM_OBJECT_IMAGE3D;
    bool tall = deep || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t pixel_size = 0;
    next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size, NULL);
    const struct image_description description = {
        .width = desc->image_width,
        .height = tall ? desc->image_height : 1,
        .depth = deep ? desc->image_depth : 1,
        .layers = layered ? desc->image_array_size : 1,
        .pixel_size = pixel_size,
        .row_pitch = tall ? desc->image_row_pitch : 0,
        .may_be_part = desc->image_row_pitch || desc->image_slice_pitch,
    };
    handoff_attach((struct event){EVENT_IMAGE, .site = import.site, .object = import.id,
                                  .resource = import.id},
                   &description, sizeof description, -1);
}

static cl_mem create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *desc, void *host_ptr,
                                           cl_int *error_ret)
{
    struct import import = begin_import("clCreateImageWithProperties", context, properties, 0);
    cl_mem image = next.clCreateImageWithProperties(context, properties, flags, format, desc,
                                                    host_ptr, error_ret);
    end_import(import, image, flags);
    if (image && import.id)
        describe_image(import, image, desc);
    return image && !import.id ? derive(image, desc->buffer) : image;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, cl_int *error_ret)
{
    cl_mem image = next.clCreateImage(context, flags, format, desc, host_ptr, error_ret);
    return image ? derive(image, desc->buffer) : NULL;
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *error_ret)
{
    return derive(next.clCreateSubBuffer(buffer, flags, type, region, error_ret), buffer);
}

/* Nothing forbids naming an object twice in one command. */
static bool is_repeat(const cl_mem *handles, cl_uint index)
{
    for (cl_uint i = 0; i < index; i++)
        if (handles[i] == handles[index])
            return true;
    return false;
}

static cl_int transfer(struct command *command, enum event_kind kind, cl_uint count,
                       const cl_mem *handles, clEnqueueAcquireExternalMemObjectsKHR_fn function)
{
    if (!function)
        return CL_INVALID_COMMAND_QUEUE;
    command_start(command);
    cl_int error = function(command->queue, count, handles, command->wait_count, command->wait_list,
                            command->event);
    for (cl_uint i = 0; !error && handles && i < count; i++)
        if (!is_repeat(handles, i))
            command_touch(command, kind, handles[i], WHOLE_OBJECT);
    return command_finish(command, error);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                      EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueAcquireExternalMemObjectsKHR, false);
    return transfer(&command, EVENT_ACQUIRE, count, handles,
                    extensions_of(queue)->clEnqueueAcquireExternalMemObjectsKHR);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                      EVENT_PARAMETERS)
{
    struct command command = COMMAND(clEnqueueReleaseExternalMemObjectsKHR, false);
    return transfer(&command, EVENT_RELEASE, count, handles,
                    extensions_of(queue)->clEnqueueReleaseExternalMemObjectsKHR);
}

void install_memory_hooks(cl_icd_dispatch *table)
{
    table->clCreateBufferWithProperties = create_buffer;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage = create_image;
    table->clCreateSubBuffer = create_sub_buffer;
    extension_hooks.clEnqueueAcquireExternalMemObjectsKHR = acquire;
    extension_hooks.clEnqueueReleaseExternalMemObjectsKHR = release;
}
