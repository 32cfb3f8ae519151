#include "layers/loader/opencl_layer.h"

#include <string.h>
#include <sys/param.h>

/* <CL/cl_layer.h> is not included: its revisions disagree on which of these it declares. */
enum {
    LAYER_API_VERSION = 0x4240,
    LAYER_NAME = 0x4241,
    LAYER_API_VERSION_100 = 100,
};

#pragma GCC visibility push(default)
cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_ret);
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table_ret);
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **table_ret,
                                 const cl_properties *properties);
#pragma GCC visibility pop

cl_icd_dispatch next;

cl_int answer(struct query query, const void *value, size_t size)
{
    if (query.value && query.capacity < size)
        return CL_INVALID_VALUE;
    if (query.value && size)
        memcpy(query.value, value, size);
    if (query.size_ret)
        *query.size_ret = size;
    return CL_SUCCESS;
}

void *created(void *object, cl_int error, cl_int *error_ret)
{
    if (error_ret)
        *error_ret = error;
    return object;
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_ret)
{
    struct query query = {capacity, value, size_ret};
    switch (name) {
    case LAYER_API_VERSION:
        return ANSWER(query, cl_uint, LAYER_API_VERSION_100);
    case LAYER_NAME:
        return answer(query, layer_name, strlen(layer_name) + 1);
    default:
        return CL_INVALID_VALUE;
    }
}

/* The exported names are not called from here: another layer's could take their place. */
static cl_int initialize(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                         const cl_icd_dispatch **table_ret)
{
    static cl_icd_dispatch table;
    if (!target || !count_ret || !table_ret)
        return CL_INVALID_VALUE;
    /* There is one `next`, so a layer that was listed twice would call itself. */
    if (next.clGetPlatformIDs)
        return CL_INVALID_OPERATION;

    count = MIN(count, sizeof(table) / sizeof(void *));
    memcpy(&next, target, count * sizeof(void *));
    table = next;
    *count_ret = count;
    *table_ret = &table;
    return layer_install(&table);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table_ret)
{
    return initialize(count, target, count_ret, table_ret);
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **table_ret, const cl_properties *properties)
{
    (void)properties; /* none is defined */
    return initialize(count, target, count_ret, table_ret);
}
