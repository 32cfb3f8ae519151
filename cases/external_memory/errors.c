/* One wrong argument for an import, or for a sub-buffer of one. */
#include <sys/stat.h>

#include "cases/external_memory/import.h"

struct mistake {
    struct request *(*make_request)(const struct fixture *, int payload);
    void (*spoil)(struct request *);
    const cl_int *codes; /* NULL for a bad descriptor, which has none of its own */
};

static struct stat identity(int fd)
{
    struct stat file;
    if (fstat(fd, &file) == -1)
        fail_case("the refused import closed the caller's descriptor");
    return file;
}

/* The descriptor stays the caller's, and is still good for the valid import. */
static void refused(struct fixture *f)
{
    const struct mistake *mistake = f->argument;
    int payload = make_payload(f);
    struct request *valid = mistake->make_request(f, payload), wrong = *valid;
    struct stat before = identity(valid->fd);
    mistake->spoil(&wrong);

    cl_int code;
    cl_mem mem = try_import(&wrong, &code);
    if (mistake->codes)
        check_refusal(mem, code, mistake->codes, import_function(&wrong));
    else
        check_bad_fd_refused(mem, code, import_function(&wrong));
    struct stat after = identity(valid->fd);
    if (after.st_dev != before.st_dev || after.st_ino != before.st_ino)
        fail_case("after the refused import the caller's descriptor is another file");
    import(valid);
}

static void null_context(struct request *request)
{
    request->context = NULL;
}

static void host_pointer(struct request *request)
{
    request->host_pointer = case_alloc(PAYLOAD_SIZE);
}

static void use_host_ptr(struct request *request)
{
    host_pointer(request);
    request->flags |= CL_MEM_USE_HOST_PTR;
}

static void copy_host_ptr(struct request *request)
{
    host_pointer(request);
    request->flags |= CL_MEM_COPY_HOST_PTR;
}

static void alloc_host_ptr(struct request *request)
{
    request->flags |= CL_MEM_ALLOC_HOST_PTR;
}

static void conflicting_flags(struct request *request)
{
    request->flags |= CL_MEM_READ_ONLY;
}

static void list_without_handle(struct request *request)
{
    request->property_count = 0;
    add_device_list(request, request->f->device, NULL);
}

static cl_uint other_type(const struct fixture *f)
{
    return f->handle == HANDLE_DMA_BUF ? CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
                                       : CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR;
}

static void two_handle_types(struct request *request)
{
    add_property(request, other_type(request->f), make_payload(request->f));
}

static void repeated_handle(struct request *request)
{
    add_property(request, handle_property(request->f), make_payload(request->f));
}

static void repeated_list(struct request *request)
{
    add_device_list(request, request->f->device, NULL);
    add_device_list(request, request->f->device, NULL);
}

static void unknown_property(struct request *request)
{
    add_property(request, CL_DEVICE_NAME, 1);
}

static void bad_fd(struct request *request)
{
    request->property_count = 0;
    add_property(request, handle_property(request->f), (cl_mem_properties)-1);
}

static void foreign_device(struct request *request)
{
    struct device_pair pair = two_sub_devices(request->f);
    request->context = context_of_its_own(pair.first)->context;
    add_device_list(request, pair.first->device, pair.second->device);
}

static void unsupported_type(struct request *request)
{
    const cl_uint types[] = {other_type(request->f), CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        request->properties[0] = types[i];
        if (!opencl_device_lists(request->f->device,
                                 CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, types[i]))
            return;
    }
    skip_case("the device imports both kinds of descriptor, and Windows handles");
}

static void zero_size(struct request *request)
{
    request->size = 0;
}

static void too_large(struct request *request)
{
    request->size =
        1 + INFO(cl_ulong, clGetDeviceInfo, request->f->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

static void null_format(struct request *request)
{
    request->format = NULL;
}

static void bad_format(struct request *request)
{
    static cl_image_format no_such_order = {CL_UNSIGNED_INT8, CL_UNSIGNED_INT8};
    request->format = &no_such_order;
}

static void null_description(struct request *request)
{
    request->description = NULL;
}

static cl_image_desc *own_description(struct request *request)
{
    cl_image_desc *copy = case_alloc(sizeof *copy);
    *copy = *request->description;
    return request->description = copy;
}

static void bad_type(struct request *request)
{
    own_description(request)->image_type = CL_MEM_OBJECT_BUFFER;
}

static void short_row_pitch(struct request *request)
{
    own_description(request)->image_row_pitch = (IMAGE_WIDTH - 1) * PIXEL_SIZE;
}

static void ragged_row_pitch(struct request *request)
{
    own_description(request)->image_row_pitch = KiB(1) + 1;
}

static void set_slice_pitch(struct request *request, size_t slice_pitch)
{
    *own_description(request) = (cl_image_desc){
        CL_MEM_OBJECT_IMAGE3D,           IMAGE_WIDTH, IMAGE_HEIGHT, 2, .image_row_pitch = KiB(1),
        .image_slice_pitch = slice_pitch};
}

static void short_slice_pitch(struct request *request)
{
    set_slice_pitch(request, KiB(IMAGE_HEIGHT - 1));
}

static void ragged_slice_pitch(struct request *request)
{
    set_slice_pitch(request, KiB(IMAGE_HEIGHT) + PIXEL_SIZE);
}

struct bad_part {
    cl_mem_flags parent_flags, flags;
    cl_buffer_region region;
    cl_int code;
};

static void sub_buffer_refused(struct fixture *f)
{
    const struct bad_part *part = f->argument;
    cl_mem parent = import_with_flags(f, make_payload(f), part->parent_flags)->mem;
    CL_REFUSES(CODES(part->code), clCreateSubBuffer, parent, part->flags,
               CL_BUFFER_CREATE_TYPE_REGION, &part->region);
}

#define MISTAKE(kind, needs, spoil, why, rule, ...)                                                \
    {                                                                                              \
        "external_memory.errors." #kind "." #spoil, why, rule " CL-XMEM-07", IMPORTS needs,        \
            refused, .argument = &(const struct mistake)                                           \
        {                                                                                          \
            kind##_request, spoil, __VA_ARGS__                                                     \
        }                                                                                          \
    }
#define BUFFER(...) MISTAKE(buffer, "", __VA_ARGS__)
#define IMAGE(...) MISTAKE(image, " images", __VA_ARGS__)
#define BOTH(...) BUFFER(__VA_ARGS__), IMAGE(__VA_ARGS__)
#define PART(name, why, ...)                                                                       \
    {                                                                                              \
        "external_memory.errors.sub_buffer." name, why, "CL-XMEM-17", IMPORTS, sub_buffer_refused, \
            .argument = &(const struct bad_part)                                                   \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define BAD_DESCRIPTION CODES(CL_INVALID_IMAGE_DESCRIPTOR)

static const struct single_process_case cases[] = {
    BOTH(null_context, "An import needs a context.", "CL-XMEM-23", CODES(CL_INVALID_CONTEXT)),
    BOTH(host_pointer, "An import takes no host pointer.", "CL-XMEM-21",
         CODES(CL_INVALID_HOST_PTR)),
    BOTH(use_host_ptr, "An import cannot also use host memory.", "CL-XMEM-21",
         CODES(CL_INVALID_VALUE, CL_INVALID_HOST_PTR)),
    BOTH(copy_host_ptr, "An import cannot be filled from host memory.", "CL-XMEM-21",
         CODES(CL_INVALID_VALUE, CL_INVALID_HOST_PTR)),
    BOTH(alloc_host_ptr, "An import cannot also allocate.", "CL-XMEM-21", CODES(CL_INVALID_VALUE)),
    BOTH(conflicting_flags, "The kinds of kernel access exclude each other.", "CL-XMEM-16",
         CODES(CL_INVALID_VALUE)),
    BOTH(list_without_handle, "A device list needs a handle.", "CL-XMEM-26",
         CODES(CL_INVALID_PROPERTY)),
    BOTH(two_handle_types, "An import has one handle type.", "CL-XMEM-27",
         CODES(CL_INVALID_PROPERTY, CL_INVALID_DEVICE)),
    BOTH(repeated_handle, "A handle cannot be given twice.", "CL-XMEM-22",
         CODES(CL_INVALID_PROPERTY)),
    BOTH(repeated_list, "A device list cannot be given twice.", "CL-XMEM-22",
         CODES(CL_INVALID_PROPERTY)),
    BOTH(unknown_property, "An unknown property after the handle is refused.", "CL-XMEM-22",
         CODES(CL_INVALID_PROPERTY)),
    BOTH(bad_fd, "For memory, -1 is no descriptor.", "CL-XMEM-22", NULL),
    BOTH(foreign_device, "Every listed device must be in the context.", "CL-XMEM-23",
         CODES(CL_INVALID_DEVICE)),
    BOTH(unsupported_type, "A handle type that the device does not list is refused.", "CL-XMEM-23",
         CODES(CL_INVALID_DEVICE, CL_INVALID_PROPERTY, CL_INVALID_VALUE)),
    BUFFER(zero_size, "An import cannot be empty.", "CL-XMEM-24", CODES(CL_INVALID_BUFFER_SIZE)),
    BUFFER(too_large, "One byte over the device's limit is refused.", "CL-XMEM-24",
           CODES(CL_INVALID_BUFFER_SIZE)),
    IMAGE(null_format, "An image needs a format.", "CL-XMEM-24",
          CODES(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)),
    IMAGE(bad_format, "A channel order that nothing defines is refused.", "CL-XMEM-24",
          CODES(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED)),
    IMAGE(null_description, "An image needs a description.", "CL-XMEM-24", BAD_DESCRIPTION),
    IMAGE(bad_type, "A buffer is no type of image.", "CL-XMEM-24", BAD_DESCRIPTION),
    IMAGE(short_row_pitch, "A row pitch covers a row.", "CL-XMEM-19", BAD_DESCRIPTION),
    IMAGE(ragged_row_pitch, "A row pitch is whole pixels.", "CL-XMEM-19", BAD_DESCRIPTION),
    IMAGE(short_slice_pitch, "A slice pitch covers a slice.", "CL-XMEM-19", BAD_DESCRIPTION),
    IMAGE(ragged_slice_pitch, "A slice pitch is whole rows.", "CL-XMEM-19", BAD_DESCRIPTION),
    PART("misaligned", "An origin has the device's alignment.", CL_MEM_READ_WRITE, 0, {1, 4},
         CL_MISALIGNED_SUB_BUFFER_OFFSET),
    PART("past_the_end", "A sub-buffer cannot end a byte past its parent.", CL_MEM_READ_WRITE, 0,
         {PAYLOAD_SIZE / 2, PAYLOAD_SIZE / 2 + 1}, CL_INVALID_VALUE),
    PART("wider_kernel_access", "A part of a read-only import cannot be writable.",
         CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, {0, 4}, CL_INVALID_VALUE),
    PART("wider_host_access", "A part cannot give the host access that its parent denies.",
         CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY, {0, 4}, CL_INVALID_VALUE),
};
REGISTER_IMPORT_CASES(cases);
