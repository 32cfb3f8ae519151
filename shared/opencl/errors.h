/* Calling OpenCL so that an error ends the case, and a crash or hang names the call. */
#pragma once

#include "shared/catalogue/check.h"
#include "shared/opencl/api.h"

/* For calls that return their error code. */
#define CL_OK(call) CL_GIVES(CL_SUCCESS, #call, call)
#define CL_FAILS_WITH(call, code) CL_GIVES(code, #call, call)
/* For macros of one's own: they must make the `text` themselves, or CL_TRUE in it becomes 1. */
#define CL_GIVES(code, text, ...) opencl_check((note_call(text), (__VA_ARGS__)), (code), text)

/* For calls that return an object: CL_MAKE(clCreateKernel, program, "name") supplies the code. */
#define CL_MAKE(function, ...)                                                                     \
    __extension__({                                                                                \
        cl_int made_code = CL_INVALID_VALUE;                                                       \
        note_call(#function "(" #__VA_ARGS__ ")");                                                 \
        __auto_type made_object = function(__VA_ARGS__, &made_code);                               \
        opencl_check_made(made_object, made_code, #function);                                      \
        made_object;                                                                               \
    })

#define opencl_check(...) opencl_check_at(SOURCE_LINE, __VA_ARGS__)
#define opencl_check_made(...) opencl_check_made_at(SOURCE_LINE, __VA_ARGS__)
void opencl_check_at(const char *source, cl_int actual, cl_int expected, const char *call);
void opencl_check_made_at(const char *source, const void *object, cl_int code, const char *call);
/* `expected` names one code, or several with "or" between them. */
_Noreturn void opencl_wrong_code(const char *source, cl_int actual, const char *expected,
                                 const char *call);
const char *opencl_error_name(cl_int code);
