/* The OpenCL checking layer. It changes no call, and tells the judge of those that succeed. */
#pragma once

#include "layers/check/link/link.h"
#include "layers/loader/opencl_layer.h"

#define EXTENSION_FUNCTIONS(X)                                                                     \
    X(clCreateSemaphoreWithPropertiesKHR)                                                          \
    X(clEnqueueAcquireExternalMemObjectsKHR)                                                       \
    X(clEnqueueReleaseExternalMemObjectsKHR)                                                       \
    X(clEnqueueSignalSemaphoresKHR)                                                                \
    X(clEnqueueWaitSemaphoresKHR)                                                                  \
    X(clGetSemaphoreHandleForTypeKHR)                                                              \
    X(clGetSemaphoreInfoKHR)                                                                       \
    X(clReImportSemaphoreSyncFdKHR)                                                                \
    X(clReleaseSemaphoreKHR)                                                                       \
    X(clRetainSemaphoreKHR)

/* One platform's functions. */
struct extensions {
#define MEMBER(name) name##_fn name;
    EXTENSION_FUNCTIONS(MEMBER)
#undef MEMBER
};

/* Those of a queue's or a context's platform. For NULL, of any platform that has semaphores. */
const struct extensions *extensions_of(const void *object);

/* What the application gets in their place. Each file fills in its own. */
extern struct extensions extension_hooks;

void install_event_hooks(cl_icd_dispatch *table);
void install_kernel_hooks(cl_icd_dispatch *table);
void install_memory_hooks(cl_icd_dispatch *table);
void install_semaphore_hooks(void);
void install_transfer_hooks(cl_icd_dispatch *table);

/* The value of a property, or NULL. It steps over the lists that some properties have. */
const cl_properties *find_property(const cl_properties *list, cl_properties name);

/* Fills in the identities of the devices in `list` or, if that is NULL, of the context's. */
void identify_devices(struct description *description, cl_context context,
                      const cl_properties *list);
