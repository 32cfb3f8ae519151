#include "shared/opencl/objects.h"

#include "shared/opencl/handles.h"
#include "shared/opencl/semaphore.h"
#include "shared/trace/notes.h"

static void destroy_memory(void *object)
{
    struct opencl_memory *memory = object;
    if (memory->object)
        CL_OK(clReleaseMemObject(memory->object));
}

struct opencl_memory *opencl_new_memory(const struct step *step)
{
    struct opencl_memory *memory =
        object_create(step, memory_kind(&step->memory), sizeof *memory, destroy_memory);
    memory->spec = step->memory;
    return memory;
}

struct opencl_memory *opencl_memory_of(const struct step *step, uint32_t index, unsigned kinds)
{
    return object_get(step, step->objects[index], kinds);
}

struct opencl_memory *opencl_memory(const struct step *step)
{
    return opencl_memory_of(step, 0, ANY_MEMORY);
}

struct memory_description opencl_describe_memory(const struct step *step)
{
    const struct opencl_memory *memory = opencl_memory(step);
    return (struct memory_description){memory->spec, memory->layout};
}

void opencl_list_memory(const struct step *step, cl_mem list[STEP_OBJECTS])
{
    for (uint32_t i = 0; i < step->count; i++)
        list[i] = opencl_memory_of(step, i, ANY_MEMORY)->object;
}

void opencl_create_private(const struct step *step)
{
    opencl_new_memory(step)->object = CL_MAKE(clCreateBuffer, opencl_session(step)->context,
                                              CL_MEM_READ_WRITE, step->memory.size, NULL);
}

void opencl_create_part(const struct step *step)
{
    const struct opencl_memory *whole = opencl_memory_of(step, 1, BUFFERS);
    const cl_buffer_region region = {step->origin, step->memory.size};
    const cl_uint *alignment_bits =
        opencl_device_info(opencl_session(step)->device.id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, NULL);
    if (*alignment_bits > 0 && region.origin * 8 % *alignment_bits != 0)
        skip_case("the OpenCL device aligns sub-buffers to %u bits", *alignment_bits);
    opencl_new_memory(step)->object =
        CL_MAKE(clCreateSubBuffer, whole->object, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void destroy_semaphore(void *object)
{
    struct opencl_semaphore *semaphore = object;
    if (semaphore->object)
        CL_OK(semaphore->clReleaseSemaphoreKHR(semaphore->object));
}

void opencl_new_semaphore(const struct step *step, const cl_properties *external, size_t count)
{
    struct opencl_session *session = opencl_session(step);
    struct semaphore_maker maker = {CL_KHR(step, clCreateSemaphoreWithPropertiesKHR),
                                    CL_KHR(step, clReleaseSemaphoreKHR), session->context,
                                    session->device.id};
    NOTE(required, "has_extension(%p, %s)", session->device.id,
         count ? opencl_handle_types[step->sync.handle].semaphore_extension : "cl_khr_semaphore");
    cl_properties properties[12] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR};
    size_t length = 2;
    for (size_t i = 0; i < count; i++)
        properties[length++] = external[i];
    if (step->sync.device_list) {
        properties[length++] = opencl_device_list_name(maker);
        properties[length++] = (uintptr_t)session->device.id;
        properties[length] = CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR;
    }

    struct opencl_semaphore *semaphore =
        object_create(step, OBJECT_SEMAPHORE, sizeof *semaphore, destroy_semaphore);
    semaphore->handle = step->sync.handle;
    semaphore->clReleaseSemaphoreKHR = maker.release;
    semaphore->object = opencl_make_semaphore(maker, properties, step->op == OP_IMPORT_SYNC);
}

struct opencl_semaphore *opencl_semaphore(const struct step *step)
{
    return object_get(step, step->objects[0], SEMAPHORES);
}

void opencl_list_semaphores(const struct step *step, cl_semaphore_khr list[STEP_OBJECTS])
{
    for (uint32_t i = 0; i < step->count; i++)
        list[i] =
            ((struct opencl_semaphore *)object_get(step, step->objects[i], SEMAPHORES))->object;
}

struct answer opencl_query_sync(const struct step *step)
{
    cl_semaphore_payload_khr payload = UINT64_MAX;
    CL_OK(CL_KHR(step, clGetSemaphoreInfoKHR)(
        opencl_semaphore(step)->object, CL_SEMAPHORE_PAYLOAD_KHR, sizeof payload, &payload, NULL));
    return (struct answer){ANSWER_PAYLOAD, .payload = payload};
}
