/* Calling OpenCL so that an error ends the case, and a crash or hang names the call. */
#pragma once

#include "shared/catalogue/check.h"
#include "shared/opencl/api.h"

/* For calls that return their error code. */
#define CL_OK(call) CL_FAILS_WITH(call, CL_SUCCESS)
#define CL_FAILS_WITH(call, code) opencl_check((note_call(#call), (call)), (code), #call)

/* For calls that return an object: CL_MAKE(clCreateKernel, program, "name") supplies the code. */
#define CL_MAKE(function, ...)                                                                     \
    __extension__({                                                                                \
        cl_int made_code = CL_INVALID_VALUE;                                                       \
        note_call(#function);                                                                      \
        __auto_type made_object = function(__VA_ARGS__, &made_code);                               \
        opencl_check_made(made_object, made_code, #function);                                      \
        made_object;                                                                               \
    })

void opencl_check(cl_int actual, cl_int expected, const char *call);
void opencl_check_made(const void *object, cl_int code, const char *call);
const char *opencl_error_name(cl_int code);
