#include "layers/reference/opencl/properties.h"

#include <limits.h>

cl_int properties_parse(const cl_properties *list, struct property *known, size_t known_count,
                        size_t *size)
{
    const cl_properties *cursor = list;
    while (*cursor) {
        struct property *property = known;
        while (property < known + known_count && property->name != *cursor)
            property++;
        if (property == known + known_count || property->values)
            return CL_INVALID_PROPERTY;

        property->values = ++cursor;
        while (property->is_list && *cursor)
            cursor++;
        property->count = property->is_list ? cursor - property->values : 1;
        cursor++;
    }
    *size = (cursor + 1 - list) * sizeof(*list);
    return CL_SUCCESS;
}

int property_fd(const struct property *property)
{
    cl_properties value = property->values[0];
    return value <= UINT_MAX || value == (cl_properties)-1 ? (int)value : INT_MIN;
}

cl_device_id property_device(const struct property *property, size_t index)
{
    return (cl_device_id)(uintptr_t)property->values[index];
}
