/* OpenCL's calls, from the rows of opencl.def. */
#include "layers/record/opencl_types.h"
#include "layers/record/wrappers.h"

const struct constant opencl_names[] = {FLAG(CL_SUCCESS),
#include "opencl_names.def"
                                        {0}};

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*build_callback)(cl_program, void *);
typedef void (*free_callback)(cl_command_queue, cl_uint, void **, void *);

#define AS(form, c_type, type, name) (c_type, name, type, form, "")
#define V(type, name) AS(value, type, type, name)
#define OUT(type, name) AS(output, __typeof__(type) *, type, name)
#define LIST(type, name, length) (const type *, name, type, input, length)
#define COUNTED(type, name) V(cl_uint, name##_count), LIST(type, name, #name "_count")
#define NAMED(which) AS(value, cl_uint, name, which)
#define STRING(name) AS(string, const char *, char, name)
#define PROPERTIES(type) AS(properties, const type *, type, properties)
#define SIZE(name) V(size_t, name)
#define TRIPLE(name) LIST(size_t, name, "3")
#define MEM(name) V(cl_mem, name)
#define SVM(name) AS(svm, void *, void, name)

#define CONTEXT V(cl_context, context)
#define QUEUE V(cl_command_queue, queue)
#define KERNEL V(cl_kernel, kernel)
#define DEVICES COUNTED(cl_device_id, devices)
#define MEM_FLAGS V(cl_mem_flags, flags)
#define BLOCKING V(cl_bool, blocking)
#define WAITS COUNTED(cl_event, waits), OUT(cl_event, event)
#define SEMAPHORES COUNTED(cl_semaphore_khr, objects), LIST(cl_ulong, payloads, "objects_count")
#define QUERY NAMED(name), AS(capacity, size_t, size_t, capacity), AS(answer, void *, void, value), OUT(size_t, size)
#define USER_DATA AS(user_data, void *, void, user_data)
#define NOTIFY AS(callback, build_callback, void, notify), USER_DATA
#define HOST_POINTER AS(host_pointer, void *, void, host)
#define HOST_SOURCE AS(host_source, const void *, void, host)
#define HOST_TARGET AS(host_target, void *, void, host)
#define FILL_PATTERN (const void *, pattern, void, bytes, "pattern_size"), SIZE(pattern_size)
#define IMAGE_SHAPE LIST(cl_image_format, format, ""), LIST(cl_image_desc, description, "")
#define BOX TRIPLE(origin), TRIPLE(region)
#define RECTANGLES TRIPLE(first_origin), BOX, SIZE(first_row_pitch), SIZE(first_slice_pitch), SIZE(row_pitch), SIZE(slice_pitch)

#define ERROR AS(error, cl_int *, cl_int, error)
#define RETURNS_CODE(name, ...) FUNCTION(name, (cl_int, result, cl_int, code, ""), __VA_ARGS__)
#define RETURNS_OBJECT(name, type, ...) FUNCTION(name, (type, result, type, object, ""), __VA_ARGS__, ERROR)
#define RETURNS_MAPPING(name, ...) FUNCTION(name, (void *, result, void, new_region, ""), __VA_ARGS__, ERROR)

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
#include "layers/record/opencl.def"

#undef FUNCTION
#undef PROCEDURE
#define FUNCTION(name, ...) &function_##name,
#define PROCEDURE FUNCTION
static struct function *const functions[] = {
#include "layers/record/opencl.def"
    NULL};

void *__real_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name);
void *__wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name);
void *__wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return recorded_function(functions, name,
                             __real_clGetExtensionFunctionAddressForPlatform(platform, name),
                             "OF_PLATFORM");
}
/* NOLINTEND(bugprone-reserved-identifier) */
