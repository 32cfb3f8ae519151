/* OpenCL's headers, completed with what Debian bookworm's copy predates. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#ifndef CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR
#define CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR 0x2053
#define CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR 0
#endif
#ifndef CL_MEM_DEVICE_HANDLE_LIST_KHR
#define CL_MEM_DEVICE_HANDLE_LIST_KHR 0x2051
#define CL_MEM_DEVICE_HANDLE_LIST_END_KHR 0
#endif
#ifndef CL_SEMAPHORE_EXPORTABLE_KHR
#define CL_SEMAPHORE_EXPORTABLE_KHR 0x2054
#endif
#ifndef CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
#define CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR 0x2052
#endif

/* Newer headers show this one only with CL_ENABLE_BETA_EXTENSIONS. */
#ifndef CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR
#define CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR 0x2056
#endif

/* The semaphore device list's name in revision 0.9.0. */
#define PROVISIONAL_DEVICE_HANDLE_LIST 0x2051

/* Extension functions. One that the platform lacks is NULL. */
struct opencl_extensions {
    clCreateSemaphoreWithPropertiesKHR_fn clCreateSemaphoreWithPropertiesKHR;
    clEnqueueWaitSemaphoresKHR_fn clEnqueueWaitSemaphoresKHR;
    clEnqueueSignalSemaphoresKHR_fn clEnqueueSignalSemaphoresKHR;
    clGetSemaphoreInfoKHR_fn clGetSemaphoreInfoKHR;
    clRetainSemaphoreKHR_fn clRetainSemaphoreKHR;
    clReleaseSemaphoreKHR_fn clReleaseSemaphoreKHR;
    clGetSemaphoreHandleForTypeKHR_fn clGetSemaphoreHandleForTypeKHR;
    cl_int (*clReImportSemaphoreSyncFdKHR)(cl_semaphore_khr, cl_properties *, int);
    clEnqueueAcquireExternalMemObjectsKHR_fn clEnqueueAcquireExternalMemObjectsKHR;
    clEnqueueReleaseExternalMemObjectsKHR_fn clEnqueueReleaseExternalMemObjectsKHR;
};
