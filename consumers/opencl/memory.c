#include "consumers/opencl/steps.h"

#include <inttypes.h>

#include "shared/opencl/handles.h"
#include "shared/opencl/image.h"
#include "shared/trace/notes.h"

static cl_mem_flags access_flags(const struct memory_spec *spec)
{
    static const cl_mem_flags kernels[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                           CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY};
    static const cl_mem_flags host[] = {0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY,
                                        CL_MEM_HOST_NO_ACCESS};
    return kernels[spec->kernels] | host[spec->host];
}

/* OpenCL has no planar images, and finds the planes in a buffer. */
static bool imports_as_image(const struct memory_spec *spec)
{
    return is_image(spec) && !spec->image.format.planar;
}

static cl_mem try_import(const struct step *step, cl_int *code)
{
    struct opencl_session *session = opencl_session(step);
    const struct memory_spec *spec = &step->memory;
    const struct held_handle *handle = handle_of(step);
    cl_mem_flags flags = access_flags(spec);
    const cl_mem_properties properties[] = {
        opencl_memory_handle(handle->note.type),
        (cl_mem_properties)handle->fd,
        spec->device_list ? CL_MEM_DEVICE_HANDLE_LIST_KHR : 0,
        (uintptr_t)session->device.id,
        CL_MEM_DEVICE_HANDLE_LIST_END_KHR,
        0,
    };
    if (!imports_as_image(spec)) {
        size_t size = is_image(spec) ? handle->note.layout.allocation_size : spec->size;
        note_call("clCreateBufferWithProperties");
        return clCreateBufferWithProperties(session->context, properties, flags, size, NULL, code);
    }
    cl_image_format format = opencl_image_format(spec->image.format);
    cl_image_desc desc = opencl_image_desc(&spec->image, handle->note.layout.pitches);
    note_call("clCreateImageWithProperties");
    return clCreateImageWithProperties(session->context, properties, flags, &format, &desc, NULL,
                                       code);
}

/* OpenCL allows fewer linear layouts than Vulkan does (CL-XMEM-19). */
static bool can_describe(const struct image_spec *image, const struct memory_layout *layout)
{
    struct pitches pitches = layout->pitches;
    if (image->format.planar)
        return !layout->dedicated;
    return layout->first_pixel == 0 && pitches.row % pixel_size(image->format) == 0 &&
           (pitches.row == 0 || pitches.slice % pitches.row == 0);
}

static void report_refusal(const struct step *step, cl_int code)
{
    const char *refusal =
        case_printf("refused to import %s: clCreateImageWithProperties returned %s",
                    image_title(&step->memory.image), opencl_error_name(code));
    if (step->duty == MUST_ACCEPT) {
        NOTE(expected_code, code, "CL_SUCCESS");
        fail_with(&(struct evidence){SOURCE_LINE, FAILURE_REFUSAL,
                                     .call = "clCreateImageWithProperties",
                                     .expected = "CL_SUCCESS", .actual = opencl_error_name(code)},
                  "%s", refusal);
    }
    advise("%s; the layout is implementation-defined", refusal);
}

static void require_room(const struct step *step)
{
    const cl_ulong *limit =
        opencl_device_info(opencl_session(step)->device.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, NULL);
    if (step->memory.size > *limit)
        skip_case("the OpenCL device's CL_DEVICE_MAX_MEM_ALLOC_SIZE is %" PRIu64 " bytes", *limit);
}

static bool import_memory(const struct step *step)
{
    const struct memory_spec *spec = &step->memory;
    const struct memory_layout *layout = &handle_of(step)->note.layout;
    if (is_image(spec) && !can_describe(&spec->image, layout))
        return false;

    require_room(step);
    NOTE(required, "has_extension(%p, %s)", opencl_session(step)->device.id,
         opencl_handle_types[handle_of(step)->note.type].memory_extension);
    cl_int code = CL_INVALID_VALUE;
    cl_mem object = try_import(step, &code);
    if (step->duty == MUST_REFUSE) {
        if (object || code == CL_SUCCESS)
            fail_case("accepted an import with %s",
                      spec->kernels == MAY_NOT_ACCESS ? "contradictory flags" : "a size of zero");
        return false;
    }
    if (spec->udmabuf && code != CL_SUCCESS)
        end_case(STATUS_WARN, "refuses a dma_buf from udmabuf with %s (A-12)",
                 opencl_error_name(code));
    if (imports_as_image(spec) && code != CL_SUCCESS) {
        report_refusal(step, code);
        return false;
    }
    opencl_check_made(object, code,
                      imports_as_image(spec) ? "clCreateImageWithProperties"
                                             : "clCreateBufferWithProperties");
    *opencl_new_memory(step) = (struct opencl_memory){object, *spec, *layout};
    handle_surrender(step);
    return true;
}

struct answer opencl_import_memory(const struct step *step)
{
    return (struct answer){ANSWER_TRUTH, .truth = import_memory(step)};
}

void opencl_acquire(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem objects[STEP_OBJECTS];
    opencl_list_memory(step, objects);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueAcquireExternalMemObjectsKHR), step->count, objects);
}
