/* cl_khr_external_memory: an import is an object that uses the shared mapping as host memory. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layers/reference/opencl/image.h"
#include "layers/reference/opencl/imported.h"
#include "layers/reference/opencl/layer.h"
#include "layers/reference/opencl/platform.h"
#include "layers/reference/opencl/properties.h"

enum {
    DEVICES,
    OPAQUE_FD,
    DMA_BUF,
    PROPERTY_COUNT
};

/* The arguments that buffers and images have in common, and what follows from them. */
struct request {
    cl_context context;
    const cl_properties *properties;
    cl_mem_flags flags;
    void *host_ptr;
    struct device_set devices;
    struct import *import;
    int fd;
};

static bool mentions_import(const cl_properties *list)
{
    for (; list && list[0]; list += 2) {
        if (list[0] == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR ||
            list[0] == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR ||
            list[0] == CL_MEM_DEVICE_HANDLE_LIST_KHR)
            return true;
    }
    return false;
}

/* False for what the driver is to handle. */
static bool is_import(struct request *request)
{
    return mentions_import(request->properties) &&
           context_devices(request->context, &request->devices) == CL_SUCCESS &&
           device_is_emulated(request->devices.ids[0]);
}

static cl_int narrow_devices(struct device_set *devices, const struct property *list)
{
    if (!list->values)
        return CL_SUCCESS;
    struct device_set listed = {0};
    for (size_t i = 0; i < list->count; i++) {
        cl_device_id device = property_device(list, i);
        if (!device_set_has(devices, device))
            return CL_INVALID_DEVICE;
        if (!device_set_has(&listed, device))
            listed.ids[listed.count++] = device;
    }
    *devices = listed;
    return listed.count ? CL_SUCCESS : CL_INVALID_PROPERTY;
}

static cl_int check_request(struct request *request, const struct property *given)
{
    if (!given[OPAQUE_FD].values == !given[DMA_BUF].values)
        return CL_INVALID_PROPERTY;
    if (request->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        return CL_INVALID_VALUE;
    if (request->host_ptr)
        return CL_INVALID_HOST_PTR;
    return narrow_devices(&request->devices, &given[DEVICES]);
}

static cl_int begin_import(struct request *request)
{
    struct property given[PROPERTY_COUNT] = {
        [DEVICES] = {CL_MEM_DEVICE_HANDLE_LIST_KHR, .is_list = true},
        [OPAQUE_FD] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR},
        [DMA_BUF] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR},
    };
    size_t size;
    cl_int error = properties_parse(request->properties, given, PROPERTY_COUNT, &size);
    error = error ? error : check_request(request, given);
    if (error)
        return error;

    bool is_dma_buf = given[DMA_BUF].values;
    request->fd = property_fd(&given[is_dma_buf ? DMA_BUF : OPAQUE_FD]);
    struct memory *memory = (is_dma_buf ? memory_import_dma_buf : memory_import)(request->fd);
    if (!memory)
        return CL_INVALID_PROPERTY;
    request->import = malloc(sizeof(*request->import) + size);
    if (!request->import) {
        memory_free(memory);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *request->import =
        (struct import){memory, request->context, request->flags, request->devices, size};
    memcpy(request->import->properties, request->properties, size);
    return CL_SUCCESS;
}

/* The descriptor becomes ours only if everything succeeded. */
static cl_mem end_import(const struct request *request, cl_mem object, cl_int error,
                         cl_int *error_ret)
{
    if (error)
        import_free(request->import);
    else
        error = imported_add(object, request->import);
    if (!error)
        close(request->fd);
    return created(error ? NULL : object, error, error_ret);
}

static cl_mem_flags driver_flags(cl_mem_flags flags)
{
    bool has_access = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    return flags | CL_MEM_USE_HOST_PTR | (has_access ? 0 : CL_MEM_READ_WRITE);
}

static cl_mem create_buffer_with_properties(cl_context context, const cl_properties *properties,
                                            cl_mem_flags flags, size_t size, void *host_ptr,
                                            cl_int *error_ret)
{
    struct request request = {context, properties, flags, host_ptr};
    if (!is_import(&request))
        return next.clCreateBufferWithProperties(context, properties, flags, size, host_ptr,
                                                 error_ret);
    cl_int error = begin_import(&request);
    if (error)
        return created(NULL, error, error_ret);

    const struct memory *memory = request.import->memory;
    if (size == 0 || size > memory_size(memory))
        return end_import(&request, NULL, CL_INVALID_BUFFER_SIZE, error_ret);
    cl_mem buffer =
        next.clCreateBuffer(context, driver_flags(flags), size, memory_data(memory), &error);
    return end_import(&request, buffer, error, error_ret);
}

static cl_mem create_image_with_properties(cl_context context, const cl_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *desc, void *host_ptr,
                                           cl_int *error_ret)
{
    cl_mem image;
    struct request request = {context, properties, flags, host_ptr};
    if (!is_import(&request)) {
        image = next.clCreateImageWithProperties(context, properties, flags, format, desc, host_ptr,
                                                 error_ret);
        return image ? imported_derive(image, desc->buffer, error_ret) : NULL;
    }
    cl_int error = begin_import(&request);
    if (error)
        return created(NULL, error, error_ret);

    const struct memory *memory = request.import->memory;
    struct image_layout layout;
    error = image_lay_out(context, format, desc, memory_size(memory), &layout);
    if (error)
        return end_import(&request, NULL, error, error_ret);
    request.import->row_pitch = layout.row_pitch;
    image = next.clCreateImage(context, driver_flags(flags), format, &layout.desc,
                               memory_data(memory), &error);
    return end_import(&request, image, error, error_ret);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, cl_int *error_ret)
{
    cl_mem image = next.clCreateImage(context, flags, format, desc, host_ptr, error_ret);
    return image ? imported_derive(image, desc->buffer, error_ret) : NULL;
}

void install_import_hooks(cl_icd_dispatch *table)
{
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage = create_image;
}
