#include "cases/external_memory/import.h"

#include <fcntl.h>
#include <unistd.h>

#include "producers/vulkan/scratch.h"
#include "shared/dma_buf.h"
#include "shared/opencl/handles.h"
#include "shared/trace/notes.h"

/* No case mixes the two sources. */
static bool payloads_are_foreign;

cl_uint handle_property(const struct fixture *f)
{
    return opencl_memory_handle(f->handle);
}

bool assumes_linear(const struct fixture *f)
{
    return opencl_device_lists(
        f->device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR,
        handle_property(f));
}

static const uint8_t *uuid(const struct fixture *f, cl_device_info name)
{
    struct answer answer = INFO_LIST(clGetDeviceInfo, f->device, name);
    CHECK_EQ(answer.size, CL_UUID_SIZE_KHR);
    return answer.data;
}

static void close_payload(void *fd)
{
    close((int)(intptr_t)fd);
}

static int keep_payload(int fd, bool foreign)
{
    payloads_are_foreign = foreign;
    defer(close_payload, (void *)(intptr_t)fd);
    return fd;
}

int make_foreign_payload(const struct fixture *f, size_t size)
{
    bool emulated = opencl_has_extension(f->device, "cl_handoff_reference");
    return keep_payload(udmabuf_create(size, emulated), true);
}

int make_payload(const struct fixture *f)
{
    NOTE(required, "has_extension(%p, %s)", f->device,
         opencl_handle_types[f->handle].memory_extension);
    int fd = has(f, "device_uuid")
                 ? vulkan_export_scratch(f->handle, uuid(f, CL_DEVICE_UUID_KHR),
                                         uuid(f, CL_DRIVER_UUID_KHR), PAYLOAD_SIZE)
                 : -1;
    if (fd != -1)
        return keep_payload(fd, false);
    if (f->handle == HANDLE_DMA_BUF)
        return make_foreign_payload(f, PAYLOAD_SIZE);
    require(f, "device_uuid");
    skip_case("no Vulkan device with the OpenCL device's UUIDs exports %s memory",
              handle_type_names[f->handle]);
}

void add_property(struct request *request, cl_mem_properties name, cl_mem_properties value)
{
    request->properties[request->property_count++] = name;
    request->properties[request->property_count++] = value;
    request->properties[request->property_count] = 0;
}

void add_device_list(struct request *request, cl_device_id first, cl_device_id second)
{
    add_property(request, CL_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)first);
    if (second)
        request->properties[request->property_count++] = (uintptr_t)second;
    request->properties[request->property_count++] = CL_MEM_DEVICE_HANDLE_LIST_END_KHR;
    request->properties[request->property_count] = 0;
}

struct request *buffer_request(const struct fixture *f, int payload)
{
    struct request *request = case_alloc(sizeof *request);
    *request = (struct request){f, f->context, (int)SYSTEM_OK(fcntl(payload, F_DUPFD_CLOEXEC, 0)),
                                .flags = CL_MEM_READ_WRITE, .size = PAYLOAD_SIZE};
    add_property(request, handle_property(f), request->fd);
    return request;
}

struct request *image_request(const struct fixture *f, int payload)
{
    struct request *request = buffer_request(f, payload);
    request->is_image = true;
    request->format = case_alloc(sizeof *request->format);
    request->description = case_alloc(sizeof *request->description);
    *request->format = (cl_image_format){CL_RGBA, CL_UNSIGNED_INT8};
    *request->description = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, IMAGE_WIDTH, IMAGE_HEIGHT};
    return request;
}

const char *import_function(const struct request *request)
{
    return request->is_image ? "clCreateImageWithProperties" : "clCreateBufferWithProperties";
}

static const char *extent_text(const struct request *r)
{
    if (!r->is_image)
        return case_printf("size=%zu", r->size);
    const cl_image_desc *d = r->description;
    return case_printf("%s, %s",
                       r->format
                           ? case_printf("{order=%#x, type=%#x}", r->format->image_channel_order,
                                         r->format->image_channel_data_type)
                           : "NULL",
                       d ? case_printf("{type=%#x, %zux%zux%zu, row_pitch=%zu, slice_pitch=%zu}",
                                       d->image_type, d->image_width, d->image_height,
                                       d->image_depth, d->image_row_pitch, d->image_slice_pitch)
                         : "NULL");
}

cl_mem try_import(const struct request *r, cl_int *code)
{
    /* The driver gets a copy of the list, which is gone when the call returns. */
    cl_mem_properties *list = case_alloc(sizeof r->properties);
    memcpy(list, r->properties, sizeof r->properties);
    *code = NO_MORE_CODES;
    note_arguments("%s(%s, %s, flags=%#x, %s, %s)", import_function(r),
                   null_or(r->context, "context"), list_text(list, r->property_count),
                   (unsigned)r->flags, extent_text(r), null_or(r->host_pointer, "host_ptr"));
    cl_mem mem = r->is_image ? clCreateImageWithProperties(r->context, list, r->flags, r->format,
                                                           r->description, r->host_pointer, code)
                             : clCreateBufferWithProperties(r->context, list, r->flags, r->size,
                                                            r->host_pointer, code);
    memset(list, 0, sizeof r->properties);
    if (*code == NO_MORE_CODES) {
        NOTE(expected, "%c <= CL_SUCCESS", *code);
        fail_case("%s returned %p and set no error code", call_in_full(import_function(r)),
                  (void *)mem);
    }
    return mem ? OWN(mem) : NULL;
}

cl_mem import(const struct request *request)
{
    cl_int code;
    cl_mem mem = try_import(request, &code);
    /* Only for a linear layout is it certain that a buffer's allocation can hold an image.
     */
    bool own_layout = !mem && request->is_image && !assumes_linear(request->f);
    if (own_layout || (!mem && payloads_are_foreign)) {
        close(request->fd);
        end_case(STATUS_WARN, "%s was refused with %s",
                 own_layout ? "an image of the driver's own layout" : "a dma_buf from udmabuf",
                 opencl_error_name(code));
    }
    opencl_check_made(mem, code, import_function(request));
    return mem;
}

struct buffer *import_buffer(const struct request *request)
{
    struct buffer *buffer = case_alloc(sizeof *buffer);
    *buffer = (struct buffer){import(request), request->size};
    return buffer;
}

struct buffer *import_with_flags(const struct fixture *f, int payload, cl_mem_flags flags)
{
    struct request *request = buffer_request(f, payload);
    request->flags = flags;
    return import_buffer(request);
}

cl_event acquire_objects(const struct fixture *f, cl_uint count, const cl_mem *objects,
                         cl_event after)
{
    cl_event *event = event_slot();
    CL_OK(f->khr->clEnqueueAcquireExternalMemObjectsKHR(f->queue, count, objects, AFTER(after),
                                                        event));
    CL_OK(clFlush(f->queue));
    return *event;
}

cl_event release_objects(const struct fixture *f, cl_uint count, const cl_mem *objects,
                         cl_event after)
{
    cl_event *event = event_slot();
    CL_OK(f->khr->clEnqueueReleaseExternalMemObjectsKHR(f->queue, count, objects, AFTER(after),
                                                        event));
    CL_OK(clFlush(f->queue));
    return *event;
}

void outside_writes(const struct fixture *f, cl_mem outside, struct buffer *buffer)
{
    struct buffer alias = {outside, buffer->size};
    acquire_objects(f, 1, &outside, NULL);
    enqueue_pattern(f, &alias, NULL);
    await(release_objects(f, 1, &outside, NULL));
    will_hold(buffer, alias.expected.current);
}

void expect_outside(const struct fixture *f, cl_mem outside, const struct buffer *buffer)
{
    acquire_objects(f, 1, &outside, NULL);
    void *data = read_buffer(f, outside, buffer->size);
    await(release_objects(f, 1, &outside, NULL));
    expect_data(&buffer->expected, data, 0, buffer->size, "a second import of the payload");
}

struct fixture *context_of_its_own(const struct fixture *f)
{
    struct fixture *view = case_alloc(sizeof *view);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)f->platform,
                                          0};
    *view = *f;
    view->site = NULL;
    view->context = MAKE(clCreateContext, properties, 1, &f->device, NULL, NULL);
    view->queue = MAKE(clCreateCommandQueue, view->context, f->device, 0);
    return view;
}
