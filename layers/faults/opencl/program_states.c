/* Faults in a program that is anything but fully built: failed, loaded, compiled, half built. */
#include <string.h>

#include "layers/faults/opencl/programs.h"

static cl_icd_dispatch inner;

static cl_uint list_devices(cl_program program, cl_device_id devices[LONG_LIST])
{
    size_t size = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, LONG_LIST * sizeof(*devices), devices,
                          &size);
    return (cl_uint)(size / sizeof(*devices));
}

static bool is_object(cl_program program)
{
    cl_device_id devices[LONG_LIST];
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    if (list_devices(program, devices))
        next.clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BINARY_TYPE, sizeof(type), &type,
                                   NULL);
    return type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
}

static cl_int build(cl_program handle, cl_uint count, const cl_device_id *devices,
                    const char *options, build_callback notify, void *data)
{
    cl_int status = inner.clBuildProgram(handle, count, devices, options, notify, data);
    struct program *program = find_program(handle);
    if (!program)
        return status;
    program->latest_build = status;
    program->is_unoptimized = options && strstr(options, "-cl-opt-disable");
    cl_device_id all[LONG_LIST];
    if (status == CL_SUCCESS)
        program->only_device = count == 1 && list_devices(handle, all) > 1 ? devices[0] : NULL;
    return status;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, build_callback notify, void *data)
{
    if (origin_of(program) == ORIGIN_BINARY && INJECT(cl_compile_binary_crashes))
        crash();
    return inner.clCompileProgram(program, count, devices, options, header_count, headers, names,
                                  notify, data);
}

static cl_program link_inputs(cl_context context, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint input_count, const cl_program *inputs,
                              build_callback notify, void *data, cl_int *error_ret)
{
    cl_program handle = inner.clLinkProgram(context, count, devices, options, input_count, inputs,
                                            notify, data, error_ret);
    struct program *program = find_program(handle);
    if (program)
        program->is_one_object =
            SELECTED(cl_library_of_one_is_object) && input_count == 1 && is_object(inputs[0]);
    return handle;
}

static cl_int release(cl_program handle)
{
    const struct program *program = find_program(handle);
    if (program && program->record.references == 1 &&
        program->latest_build == CL_BUILD_PROGRAM_FAILURE && INJECT(cl_failed_build_freed_twice))
        crash();
    return inner.clReleaseProgram(handle);
}

static cl_int size_of_only_binary(cl_program program, struct query query)
{
    size_t sizes[LONG_LIST] = {0}, size = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(sizes), sizes, NULL);
    for (size_t i = 0; i < LONG_LIST; i++)
        size += sizes[i];
    return ANSWER(query, size_t, size);
}

static cl_int get_info(cl_program handle, cl_program_info name, size_t capacity, void *value,
                       size_t *size_ret)
{
    const struct program *program = find_program(handle);
    if (program && name == CL_PROGRAM_NUM_KERNELS && SELECTED(cl_kernel_count_of_object_crashes) &&
        is_object(handle) && mark_reached())
        crash();
    if (program && program->only_device && name == CL_PROGRAM_BINARY_SIZES &&
        INJECT(cl_binaries_of_built_devices_only))
        return size_of_only_binary(handle, (struct query){capacity, value, size_ret});
    cl_int status = inner.clGetProgramInfo(handle, name, capacity, value, size_ret);
    return name == CL_PROGRAM_KERNEL_NAMES
               ? MISCODE(cl_kernel_names_accept_short, status, CL_INVALID_VALUE, CL_SUCCESS)
               : status;
}

static void misreport_type(const struct program *program, cl_program_binary_type *type)
{
    if (*type == CL_PROGRAM_BINARY_TYPE_LIBRARY && program->is_one_object && mark_reached())
        *type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    if (*type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE && program->origin == ORIGIN_BINARY &&
        INJECT(cl_binary_always_executable))
        *type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

static cl_int get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void *value, size_t *size_ret)
{
    const struct program *program = find_program(handle);
    if (program && name == CL_PROGRAM_BUILD_LOG) {
        if (program->latest_build == CL_INVALID_BUILD_OPTIONS &&
            INJECT(cl_log_crashes_after_bad_options))
            crash();
        if (program->only_device && program->only_device != device &&
            INJECT(cl_log_of_unbuilt_device))
            return CL_INVALID_DEVICE;
    }
    cl_int status = inner.clGetProgramBuildInfo(handle, device, name, capacity, value, size_ret);
    if (status == CL_SUCCESS && program && value && name == CL_PROGRAM_BINARY_TYPE)
        misreport_type(program, value);
    return status;
}

void install_program_states(cl_icd_dispatch *table)
{
    inner = *table;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_inputs;
    table->clReleaseProgram = release;
    table->clGetProgramInfo = get_info;
    table->clGetProgramBuildInfo = get_build_info;
}
