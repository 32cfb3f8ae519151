#include "shared/opencl/semaphore.h"

#include "shared/opencl/device.h"
#include "shared/opencl/errors.h"

#define CREATE_CALL "clCreateSemaphoreWithPropertiesKHR"

static bool takes_device_list(struct semaphore_maker maker, cl_properties name)
{
    const cl_properties properties[] = {CL_SEMAPHORE_TYPE_KHR,
                                        CL_SEMAPHORE_TYPE_BINARY_KHR,
                                        name,
                                        (uintptr_t)maker.device,
                                        CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR,
                                        0};
    note_call(CREATE_CALL);
    cl_semaphore_khr semaphore = maker.create(maker.context, properties, &(cl_int){0});
    if (semaphore)
        CL_OK(maker.release(semaphore));
    return semaphore;
}

cl_properties opencl_device_list_name(struct semaphore_maker maker)
{
    /* A driver that reports 0.9.0 may have moved on to the final name all the same. */
    bool provisional = opencl_predates(maker.device, "CL-SEM-24") &&
                       (takes_device_list(maker, PROVISIONAL_DEVICE_HANDLE_LIST) ||
                        !takes_device_list(maker, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR));
    return provisional ? PROVISIONAL_DEVICE_HANDLE_LIST : CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
}

cl_semaphore_khr opencl_make_semaphore(struct semaphore_maker maker,
                                       const cl_properties *properties, bool imports)
{
    cl_int code = CL_INVALID_VALUE;
    note_call(CREATE_CALL);
    cl_semaphore_khr semaphore = maker.create(maker.context, properties, &code);
    if (!semaphore && !imports && opencl_predates(maker.device, "CL-XSEM-23"))
        skip_case("the driver refuses a semaphore that imports nothing (%s), as its revision of "
                  "cl_khr_external_semaphore allows (CL-XSEM-23)",
                  opencl_error_name(code));
    opencl_check_made(semaphore, code, CREATE_CALL);
    return semaphore;
}
