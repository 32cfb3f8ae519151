/* Faults in creating, describing and destroying imported memory. */
#include "layers/faults/opencl/imports.h"

#include <string.h>

/* A sub-buffer that is not where it claims to be. */
struct misplaced {
    struct record record;
    size_t origin;
};

static struct records imports, misplaced_parts;

/* The arguments of clCreateBufferWithProperties or clCreateImageWithProperties. */
struct creation {
    cl_context context;
    cl_mem_flags flags;
    void *host;
    size_t size;
    bool is_image;
    const cl_image_format *format;
    const cl_image_desc *description;
};

struct import *find_import(cl_mem memory)
{
    return record_find(&imports, memory);
}

static bool is_unguarded(const void *record, const void *unused)
{
    (void)unused;
    return !((const struct import *)record)->guarded;
}

void guard_imports(void)
{
    struct import *import;
    while (SELECTED(cl_fd_leaked_with_sync) &&
           (import = record_search(&imports, is_unguarded, NULL)))
        import->guarded = true;
}

static cl_mem create_beneath(const struct creation *c, const cl_properties *list, cl_int *error)
{
    if (c->is_image)
        return next.clCreateImageWithProperties(c->context, list, c->flags, c->format,
                                                c->description, c->host, error);
    return next.clCreateBufferWithProperties(c->context, list, c->flags, c->size, c->host, error);
}

static size_t pixel_size(cl_context context, const cl_image_format *format)
{
    cl_image_desc one_pixel = {CL_MEM_OBJECT_IMAGE2D, 1, 1};
    cl_mem image = next.clCreateImage(context, CL_MEM_READ_ONLY, format, &one_pixel, NULL, NULL);
    size_t size = 0;
    if (image) {
        next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof(size), &size, NULL);
        next.clReleaseMemObject(image);
    }
    return size;
}

/* Zeroed, so that what a fault leaves out reads the same in every run. */
static cl_mem create_private(struct creation creation, const size_t region[3])
{
    size_t size = creation.size;
    cl_image_desc packed;
    if (creation.description) {
        packed = *creation.description;
        packed.image_row_pitch = packed.image_slice_pitch = 0;
        creation.description = &packed;
        size = pixel_size(creation.context, creation.format) * region[0] * region[1] * region[2];
    }
    creation.flags |= CL_MEM_COPY_HOST_PTR;
    creation.host = allocated(calloc(size + 1, 1));
    cl_mem memory = allocated(create_beneath(&creation, NULL, NULL));
    free(creation.host);
    return memory;
}

static void measure_image(struct import *import, const cl_image_desc *description)
{
    cl_mem_object_type type = description->image_type;
    size_t *region = import->region;
    region[0] = description->image_width;
    region[1] = region[2] = 1;
    import->slice_axis = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2;
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
        type == CL_MEM_OBJECT_IMAGE3D)
        region[1] = description->image_height;
    if (type == CL_MEM_OBJECT_IMAGE3D)
        region[2] = description->image_depth;
    else if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[import->slice_axis] = description->image_array_size;
}

static bool is_same_payload(const void *record, const void *key)
{
    const struct import *a = record, *b = key;
    return a->payload == b->payload && a->size == b->size &&
           memcmp(a->region, b->region, sizeof(a->region)) == 0;
}

static enum fd_habit import_habit(const struct creation *creation)
{
    if (SELECTED(cl_memory_fd_leaked) || (creation->is_image && SELECTED(cl_image_fd_leaked)))
        return FD_LEAKED;
    return SELECTED(cl_memory_fd_closed_twice)        ? FD_CLOSED_TWICE
           : SELECTED(cl_memory_fd_closed_on_failure) ? FD_CLOSED_ON_FAILURE
           : SELECTED(cl_legal_closes_late)           ? FD_CLOSED_LATE
           : SELECTED(cl_legal_closes_at_once)        ? FD_CLOSED_AT_ONCE
                                                      : FD_AS_DRIVER;
}

static cl_mem_flags vary_flags(cl_mem_flags flags)
{
    const cl_mem_flags host_access =
        CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
    if (flags & host_access && INJECT(cl_import_ignores_host_access))
        return flags & ~host_access;
    if (flags & CL_MEM_ALLOC_HOST_PTR && INJECT(cl_import_accepts_host_flags))
        return flags & ~(cl_mem_flags)CL_MEM_ALLOC_HOST_PTR;
    return flags;
}

static cl_mem import_memory(struct creation creation, const struct properties *properties,
                            cl_int *error)
{
    slow_down();
    if (INJECT_EVERY(EVENTUALLY, cl_import_crashes_eventually))
        crash();
    if (withholds_handle_type(creation.context, properties->import))
        return created(NULL, CL_INVALID_PROPERTY, error);
    if (properties->import == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR && !creation.is_image &&
        SELECTED(cl_dma_buf_import_fails) && imports_dma_buf(creation.context) && mark_reached())
        return created(NULL, CL_INVALID_MEM_OBJECT, error);
    creation.flags = vary_flags(creation.flags);
    ino_t payload = payload_of(imported_fd(properties));
    struct fd_import fds = begin_fd_import(imported_fd(properties), import_habit(&creation));
    struct properties passed = with_fd(*properties, fds.drivers);
    cl_mem real = create_beneath(&creation, passed.list, error);
    int owed_fd = end_fd_import(fds, real);
    if (!real)
        return NULL;

    struct import made = {.properties = *properties,
                          .real = real,
                          .size = creation.size,
                          .payload = payload,
                          .owed_fd = owed_fd};
    if (creation.description)
        measure_image(&made, creation.description);
    made.is_duplicate = record_search(&imports, is_same_payload, &made);
    cl_mem given = needs_private_object(&made) ? create_private(creation, made.region) : real;
    record_add_copy(&imports, given, &made, sizeof(made));
    return given;
}

static cl_mem create(struct creation creation, const cl_properties *list, cl_int *error_ret)
{
    struct properties properties = read_properties(list);
    cl_int error;
    cl_mem memory = properties.import ? import_memory(creation, &properties, &error)
                                      : create_beneath(&creation, list, &error);
    error = MISCODE(cl_import_property_code, error, CL_INVALID_PROPERTY, CL_INVALID_OPERATION);
    if (properties.import)
        error = MISCODE(cl_import_size_code, error, CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE);
    return created(memory, error, error_ret);
}

static cl_mem create_buffer(cl_context context, const cl_mem_properties *list, cl_mem_flags flags,
                            size_t size, void *host, cl_int *error_ret)
{
    return create((struct creation){context, flags, host, size}, list, error_ret);
}

/* Otherwise the layout is the driver's choice, and ignoring a pitch is no fault (CL-XMEM-18). */
static bool assumes_linear(cl_context context)
{
    size_t size = 0;
    next.clGetDeviceInfo(first_device(context),
                         CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR, 0,
                         NULL, &size);
    return size > 0;
}

/* Invalid pitches are left for the driver to refuse, so that the fault shows in the data alone. */
static void misread_pitches(cl_image_desc *description, size_t pixel)
{
    size_t *row = &description->image_row_pitch, *slice = &description->image_slice_pitch;
    if (!pixel || !*row || *row % pixel || *slice % *row)
        return;
    size_t packed_row = description->image_width * pixel;
    if (*row > packed_row && INJECT(cl_image_ignores_row_pitch)) {
        *slice = *slice / *row * packed_row;
        *row = packed_row;
    }
    size_t packed_slice = *row * description->image_height;
    if (packed_slice && *slice > packed_slice && INJECT(cl_image_ignores_slice_pitch))
        *slice = packed_slice;
}

/* Invalid pitches are again left for the driver to refuse. */
static void drop_padding(cl_image_desc *description, size_t pixel)
{
    size_t *row = &description->image_row_pitch, *slice = &description->image_slice_pitch;
    size_t packed_row = description->image_width * pixel;
    bool valid =
        pixel && packed_row && *row % pixel == 0 && (!*row || *row >= packed_row) &&
        (!*slice || (*row && *slice % *row == 0 && *slice / *row >= description->image_height));
    if (valid && INJECT(cl_legal_own_image_layout)) {
        *row = packed_row;
        *slice = 0;
    }
}

static void misread_image(cl_context context, cl_image_format *format, cl_image_desc *description)
{
    if (format->image_channel_order == CL_BGRA && INJECT(cl_image_swaps_channels))
        format->image_channel_order = CL_RGBA;
    if ((SELECTED(cl_image_ignores_row_pitch) || SELECTED(cl_image_ignores_slice_pitch)) &&
        assumes_linear(context))
        misread_pitches(description, pixel_size(context, format));
    if (SELECTED(cl_legal_own_image_layout))
        drop_padding(description, pixel_size(context, format));
}

static cl_mem create_image(cl_context context, const cl_mem_properties *list, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *description,
                           void *host, cl_int *error_ret)
{
    struct creation creation = {context, flags, host, 0, true, format, description};
    cl_image_format own_format;
    cl_image_desc own_description;
    if (format && description && read_properties(list).import) {
        own_format = *format;
        own_description = *description;
        misread_image(context, &own_format, &own_description);
        creation.format = &own_format;
        creation.description = &own_description;
    }
    return create(creation, list, error_ret);
}

static void CL_CALLBACK forget_part(cl_mem part, void *unused)
{
    (void)unused;
    free(record_release(&misplaced_parts, part));
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *error_ret)
{
    cl_mem part = next.clCreateSubBuffer(parent, flags, type, info, error_ret);
    const cl_buffer_region *region = info;
    if (!part || !region->origin || !find_import(parent) || !INJECT(cl_sub_buffer_ignores_origin))
        return part;
    next.clReleaseMemObject(part);
    part = allocated(
        next.clCreateSubBuffer(parent, flags, type, &(cl_buffer_region){0, region->size}, NULL));
    record_add_copy(&misplaced_parts, part, &(struct misplaced){.origin = region->origin},
                    sizeof(struct misplaced));
    next.clSetMemObjectDestructorCallback(part, forget_part, NULL);
    return part;
}

static cl_int get_memory_info(cl_mem memory, cl_mem_info name, size_t capacity, void *value,
                              size_t *size_ret)
{
    struct query query = {capacity, value, size_ret};
    const struct misplaced *part = record_find(&misplaced_parts, memory);
    if (part && name == CL_MEM_OFFSET)
        return ANSWER(query, size_t, part->origin);
    const struct import *import = find_import(memory);
    if (import && (name == CL_MEM_SIZE || name == CL_MEM_FLAGS))
        memory = import->real;
    if (!import || name != CL_MEM_PROPERTIES)
        return next.clGetMemObjectInfo(memory, name, capacity, value, size_ret);
    /* The driver may have been given another descriptor than the application's. */
    return answer(query, import->properties.list,
                  INJECT(cl_import_hides_properties) ? 0 : import->properties.size);
}

static cl_int get_image_info(cl_mem image, cl_image_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    const struct import *import = find_import(image);
    return next.clGetImageInfo(import ? import->real : image, name, capacity, value, size_ret);
}

static void clear_storage(const struct import *import)
{
    cl_context context;
    next.clGetMemObjectInfo(import->real, CL_MEM_CONTEXT, sizeof(context), &context, NULL);
    cl_command_queue queue =
        allocated(next.clCreateCommandQueue(context, first_device(context), 0, NULL));
    next_khr.clEnqueueAcquireExternalMemObjectsKHR(queue, 1, &import->real, 0, NULL, NULL);
    next.clEnqueueFillBuffer(queue, import->real, "", 1, 0, import->size, 0, NULL, NULL);
    next_khr.clEnqueueReleaseExternalMemObjectsKHR(queue, 1, &import->real, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
}

static void destroy_import(struct import *import)
{
    if (import->latest_release && is_pending(import->latest_release) &&
        INJECT(cl_import_freed_in_use))
        crash();
    if (import->latest_release)
        next.clReleaseEvent(import->latest_release);
    if (import->size && import->acquires && INJECT(cl_import_cleared_on_destroy))
        clear_storage(import);
    if (import->guarded && INJECT(cl_fd_leaked_with_sync))
        leak_fd();
    if (import->real != record_pointer(&import->record))
        next.clReleaseMemObject(import->real);
    drop_fd(&import->owed_fd);
    free(import);
}

COUNT_REFERENCES(MemObject, cl_mem, &imports, destroy_import)

void install_imports(cl_icd_dispatch *table)
{
    table->clCreateBufferWithProperties = create_buffer;
    table->clCreateImageWithProperties = create_image;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clGetMemObjectInfo = get_memory_info;
    table->clGetImageInfo = get_image_info;
    table->clRetainMemObject = retain_MemObject;
    table->clReleaseMemObject = release_MemObject;
}
