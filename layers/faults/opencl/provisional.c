/* Semaphores as revision 0.9.0 of their extensions has them. */
#include <string.h>

#include "layers/faults/opencl/semaphores.h"

/* Memory kept the value that both device lists had at first. */
#define OLD_LIST CL_MEM_DEVICE_HANDLE_LIST_KHR
#define NEW_LIST CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR

static bool is_provisional(void)
{
    return INJECT(cl_legal_provisional_semaphores) || INJECT(cl_legal_provisional_imports_only);
}

bool reports_provisional_semaphores(void)
{
    return is_provisional() || INJECT(cl_legal_provisional_in_name);
}

/* The driver beneath refuses the old name, as this one is to refuse the new. */
static cl_properties swap_list_name(cl_properties name)
{
    return name == OLD_LIST ? NEW_LIST : name == NEW_LIST ? OLD_LIST : name;
}

static void swap_list_names(cl_properties *list, size_t size)
{
    for (size_t i = 0; i < size / sizeof(*list); i++)
        list[i] = swap_list_name(list[i]);
}

static cl_semaphore_khr create(cl_context context, const cl_semaphore_properties_khr *list,
                               cl_int *error_ret)
{
    struct properties properties = read_properties(list);
    if (!properties.import && SELECTED(cl_legal_provisional_imports_only))
        return created(NULL, CL_INVALID_OPERATION, error_ret);
    swap_list_names(properties.list, properties.size);
    cl_int error;
    cl_semaphore_khr handle = create_semaphore(context, list ? properties.list : NULL, &error);
    if (error == CL_INVALID_PROPERTY || error == CL_INVALID_OPERATION)
        error = CL_INVALID_VALUE;
    return created(handle, error, error_ret);
}

static cl_int get_info(cl_semaphore_khr handle, cl_semaphore_info_khr name, size_t capacity,
                       void *value, size_t *size_ret)
{
    if (name == CL_SEMAPHORE_EXPORTABLE_KHR)
        return CL_INVALID_VALUE;
    size_t size = 0;
    cl_int status = get_semaphore_info(handle, swap_list_name(name), capacity, value, &size);
    if (status == CL_SUCCESS && value && name == CL_SEMAPHORE_PROPERTIES_KHR)
        swap_list_names(value, size);
    if (status == CL_SUCCESS && size_ret)
        *size_ret = size;
    return status;
}

void *provisional_function(const char *name, void *hook)
{
    if (!strstr(name, "Semaphore") || !is_provisional())
        return hook;
    if (strcmp(name, "clCreateSemaphoreWithPropertiesKHR") == 0)
        return (void *)create;
    if (strcmp(name, "clGetSemaphoreInfoKHR") == 0)
        return (void *)get_info;
    return strcmp(name, "clReImportSemaphoreSyncFdKHR") == 0 ? NULL : hook;
}
