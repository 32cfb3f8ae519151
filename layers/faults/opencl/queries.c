/* Faults in what platforms and devices say about themselves, and the layer's marker. */
#include <stdio.h>
#include <string.h>

#include "layers/faults/opencl/faults.h"

static const char dma_buf_extension[] = "cl_khr_external_memory_dma_buf";

/* A device, or a platform if `device` is NULL. */
struct subject {
    cl_platform_id platform;
    cl_device_id device;
};

static cl_int ask_driver(struct subject subject, cl_uint name, struct query q)
{
    return subject.device
               ? next.clGetDeviceInfo(subject.device, name, q.capacity, q.value, q.size_ret)
               : next.clGetPlatformInfo(subject.platform, name, q.capacity, q.value, q.size_ret);
}

cl_device_id first_device(cl_context context)
{
    cl_device_id devices[LONG_LIST] = {0};
    if (context)
        next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(devices), devices, NULL);
    return devices[0];
}

bool reports_3_1(cl_context context)
{
    char version[256] = "";
    next.clGetDeviceInfo(first_device(context), CL_DEVICE_VERSION, sizeof(version), version, NULL);
    return strcmp(version, "OpenCL 3.1") >= 0;
}

static bool driver_names(struct subject subject, const char *extension)
{
    cl_uint name = subject.device ? CL_DEVICE_EXTENSIONS : CL_PLATFORM_EXTENSIONS;
    size_t size = 0;
    ask_driver(subject, name, (struct query){.size_ret = &size});
    char *names = allocated(calloc(size + 1, 1));
    ask_driver(subject, name, (struct query){size, names});
    bool named = strstr(names, extension) != NULL;
    free(names);
    return named;
}

bool imports_dma_buf(cl_context context)
{
    cl_device_id device = first_device(context);
    return device && driver_names((struct subject){.device = device}, dma_buf_extension);
}

/* An extension with no handle type at all is no legal variation, so another must be left. */
static bool withholds(struct subject subject, cl_properties type)
{
    if (type == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR && SELECTED(cl_legal_dma_buf_only))
        return driver_names(subject, dma_buf_extension) && mark_reached();
    if (type == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR && SELECTED(cl_legal_sync_fd_only))
        return driver_names(subject, "cl_khr_external_semaphore_sync_fd") && mark_reached();
    return false;
}

bool withholds_handle_type(cl_context context, cl_properties type)
{
    if (!SELECTED(cl_legal_dma_buf_only) && !SELECTED(cl_legal_sync_fd_only))
        return false;
    cl_device_id device = first_device(context);
    return device && withholds((struct subject){.device = device}, type);
}

static bool lists_handle_types(cl_uint name)
{
    return name == CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ||
           name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ||
           name == CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ||
           name == CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ||
           name == CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR ||
           name == CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR;
}

/* The driver's answer, less the handle types that a variation withholds. */
static cl_int ask(struct subject subject, cl_uint name, struct query query)
{
    cl_uint types[LONG_LIST];
    size_t size, kept = 0;
    if (!lists_handle_types(name) ||
        ask_driver(subject, name, (struct query){sizeof(types), types, &size}) != CL_SUCCESS)
        return ask_driver(subject, name, query);
    for (size_t i = 0; i < size / sizeof(*types); i++)
        if (!withholds(subject, types[i]))
            types[kept++] = types[i];
    return kept * sizeof(*types) == size ? ask_driver(subject, name, query)
                                         : answer(query, types, kept * sizeof(*types));
}

/* The driver's answer, with zeroed room for one more extension after it. The caller frees it. */
static void *ask_whole(struct subject subject, cl_uint name, size_t *size, cl_int *status)
{
    *status = ask(subject, name, (struct query){.size_ret = size});
    if (*status != CL_SUCCESS)
        return NULL;
    void *value = allocated(calloc(*size + sizeof(cl_name_version), 1));
    ask(subject, name, (struct query){*size, value});
    return value;
}

static bool is_hidden(struct subject subject, const char *extension)
{
    if (subject.device && strcmp(extension, "cl_khr_external_memory") == 0)
        return INJECT(cl_extension_vanishes);
    if (strcmp(extension, "cl_khr_external_memory_opaque_fd") == 0)
        return withholds(subject, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
    if (strcmp(extension, "cl_khr_external_semaphore_opaque_fd") == 0 &&
        withholds(subject, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR))
        return true;
    return strstr(extension, "semaphore") &&
           (INJECT(cl_legal_no_semaphores) || INJECT(cl_legal_unnamed_semaphores));
}

static cl_int list_extensions(struct subject subject, cl_uint name, struct query query)
{
    size_t size;
    cl_int status;
    char *given = ask_whole(subject, name, &size, &status);
    if (!given)
        return status;
    char *text;
    FILE *stream = allocated(open_memstream(&text, &size));
    const char *separator = "";
    for (char *rest = given, *word; (word = strsep(&rest, " "));) {
        if (*word && !is_hidden(subject, word)) {
            fprintf(stream, "%s%s", separator, word);
            separator = " ";
        }
    }
    if (subject.device)
        fprintf(stream, "%s%s", separator, FAULT_MARKER_OPENCL);
    fclose(stream);
    status = answer(query, text, size + 1);
    free(text);
    free(given);
    return status;
}

static cl_int list_versions(struct subject subject, cl_uint name, struct query query)
{
    size_t size, kept = 0;
    cl_int status;
    cl_name_version *list = ask_whole(subject, name, &size, &status);
    if (!list)
        return status;
    for (size_t i = 0; i < size / sizeof(*list); i++)
        if (!is_hidden(subject, list[i].name))
            list[kept++] = list[i];
    for (size_t i = 0; i < kept; i++)
        if (strstr(list[i].name, "semaphore") && reports_provisional_semaphores())
            list[i].version = CL_MAKE_VERSION(0, 9, 0);
    if (subject.device)
        list[kept++] = (cl_name_version){CL_MAKE_VERSION(1, 0, 0), FAULT_MARKER_OPENCL};
    status = answer(query, list, kept * sizeof(*list));
    free(list);
    return status;
}

/* Under `fault`, a list that has entries is empty. */
static cl_int list_unless(enum fault_id fault, struct subject subject, cl_uint name,
                          struct query query)
{
    size_t size = 0;
    if (is_selected(fault) && ask(subject, name, (struct query){.size_ret = &size}) == CL_SUCCESS &&
        size && inject(fault))
        return answer(query, NULL, 0);
    return ask(subject, name, query);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                void *value, size_t *size_ret)
{
    struct subject subject = {.platform = platform};
    struct query query = {capacity, value, size_ret};
    switch (name) {
    case CL_PLATFORM_EXTENSIONS:
        return list_extensions(subject, name, query);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return list_versions(subject, name, query);
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return list_unless(FAULT_ID_cl_platform_no_semaphore_types, subject, name, query);
    case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
        return list_unless(FAULT_ID_cl_platform_no_semaphore_imports, subject, name, query);
    case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return list_unless(FAULT_ID_cl_legal_imports_only, subject, name, query);
    case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return list_unless(FAULT_ID_cl_platform_no_memory_imports, subject, name, query);
    default:
        return ask(subject, name, query);
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_ret)
{
    struct subject subject = {.device = device};
    struct query query = {capacity, value, size_ret};
    if (!device)
        return CL_INVALID_DEVICE;
    if (name == CL_DEVICE_EXTENSIONS)
        return list_extensions(subject, name, query);
    if (name == CL_DEVICE_EXTENSIONS_WITH_VERSION)
        return list_versions(subject, name, query);
    if (name == CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
        return list_unless(FAULT_ID_cl_legal_imports_only, subject, name, query);
    if (name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR &&
        (SELECTED(cl_legal_own_image_layout) ||
         withholds(subject, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR)))
        return answer(query, NULL, 0);
    if (name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR &&
        ask(subject, name, (struct query){0}) == CL_SUCCESS &&
        INJECT(cl_assume_linear_not_importable))
        return ANSWER(query, cl_uint, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR);

    cl_int status = ask(subject, name, query);
    if (status != CL_SUCCESS)
        return status;
    if (name == CL_DEVICE_UUID_KHR && value && INJECT(cl_uuid_differs_by_process))
        personalize_uuid(value);
    if (name == CL_DEVICE_MAX_ON_DEVICE_EVENTS && value && *(cl_uint *)value &&
        INJECT(cl_devq_too_few_events))
        *(cl_uint *)value = 512;
    return CL_SUCCESS;
}

void install_queries(cl_icd_dispatch *table)
{
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
}
