/* Property lists in which some names are followed by a zero-terminated list, not by one value. */
#pragma once

#include <stdbool.h>

#include "layers/loader/opencl_layer.h"

/* The caller says what may appear; parsing fills in the rest. */
struct property {
    cl_properties name;
    bool is_list;
    const cl_properties *values; /* NULL if the name is absent */
    size_t count;
};

/* CL_INVALID_PROPERTY for an unknown or repeated name. `size` includes the terminator. */
cl_int properties_parse(const cl_properties *list, struct property *known, size_t known_count,
                        size_t *size);

/* Applications widen a descriptor with or without its sign. Anything else gives a bad one. */
int property_fd(const struct property *property);

cl_device_id property_device(const struct property *property, size_t index);
