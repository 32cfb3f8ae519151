/* Faults in creating, building and describing programs. */
#include "layers/faults/opencl/programs.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static struct records programs;
static atomic_bool compiler_unloaded;

COUNT_REFERENCES(Program, cl_program, &programs, free)

struct program *find_program(cl_program handle)
{
    return record_find(&programs, handle);
}

enum origin origin_of(cl_program handle)
{
    const struct program *program = find_program(handle);
    return program ? program->origin : ORIGIN_OTHER;
}

static cl_program remember(cl_program handle, enum origin origin)
{
    if (handle) {
        struct program *program = record_add(&programs, handle, sizeof(*program));
        program->origin = origin;
    }
    return handle;
}

char *program_text(cl_program program, cl_program_info name)
{
    size_t size;
    if (next.clGetProgramInfo(program, name, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *text = allocated(calloc(size + 1, 1));
    next.clGetProgramInfo(program, name, size, text, NULL);
    return text;
}

static bool cuts_a_string(cl_uint count, const char **strings, const size_t *lengths)
{
    for (cl_uint i = 0; strings && lengths && i < count; i++)
        if (strings[i] && lengths[i] && strings[i][lengths[i]])
            return true;
    return false;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error_ret)
{
    if (SELECTED(cl_source_ignores_lengths) && cuts_a_string(count, strings, lengths) &&
        mark_reached())
        lengths = NULL;
    cl_program program =
        next.clCreateProgramWithSource(context, count, strings, lengths, error_ret);
    char *source = program ? program_text(program, CL_PROGRAM_SOURCE) : NULL;
    if (!source)
        return program;
    const char *parts[] = {faulty_prelude(source), "#line 1\n", source};
    if (parts[0]) {
        next.clReleaseProgram(program);
        program = next.clCreateProgramWithSource(context, 3, parts, NULL, error_ret);
    }
    remember(program, strstr(source, "enqueue_kernel") ? ORIGIN_PARENT_SOURCE : ORIGIN_SOURCE);
    free(source);
    return program;
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error_ret)
{
    if (statuses && INJECT(cl_binary_status_unwritten))
        statuses = NULL;
    return remember(next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                   statuses, error_ret),
                    ORIGIN_BINARY);
}

static cl_int unload_compiler(cl_platform_id platform)
{
    compiler_unloaded = true;
    return next.clUnloadPlatformCompiler(platform);
}

static bool has_executable(cl_program program)
{
    size_t kernels;
    return next.clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof(kernels), &kernels,
                                 NULL) == CL_SUCCESS;
}

static cl_int build_beneath(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, build_callback notify, void *data)
{
    char *newer = NULL;
    if (origin_of(program) == ORIGIN_SOURCE && !(options && strstr(options, "-cl-std")) &&
        INJECT(cl_build_default_language) &&
        asprintf(&newer, "-cl-std=CL3.0 %s", options ? options : "") < 0)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status =
        next.clBuildProgram(program, count, devices, newer ? newer : options, notify, data);
    free(newer);
    return MISCODE(cl_build_accepts_kernels, status, CL_INVALID_OPERATION, CL_SUCCESS);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, build_callback notify, void *data)
{
    if (compiler_unloaded && INJECT(cl_unload_is_final))
        return CL_COMPILER_NOT_AVAILABLE;
    if (SELECTED(cl_rebuild_ignored) && !notify && origin_of(program) == ORIGIN_SOURCE &&
        has_executable(program) && mark_reached())
        return CL_SUCCESS;
    if (notify && INJECT(cl_build_callback_early)) {
        notify(program, data);
        return build_beneath(program, count, devices, options, NULL, NULL);
    }
    if (!notify || !SELECTED(cl_build_callback_skipped))
        return build_beneath(program, count, devices, options, notify, data);
    cl_int status = build_beneath(program, count, devices, options, NULL, NULL);
    if (status == CL_SUCCESS)
        notify(program, data);
    else
        mark_reached();
    return status;
}

/* Returns a copy of `headers` in which each stands for the last of its name. */
static cl_program *prefer_last(cl_uint count, const cl_program *headers, const char **names)
{
    cl_program *chosen = allocated(calloc(count, sizeof(*chosen)));
    for (cl_uint i = 0; i < count; i++) {
        chosen[i] = headers[i];
        for (cl_uint later = i + 1; later < count; later++)
            if (strcmp(names[i], names[later]) == 0 && mark_reached())
                chosen[i] = headers[later];
    }
    return chosen;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, build_callback notify, void *data)
{
    cl_program *chosen = SELECTED(cl_compile_last_header_wins) && header_count && headers && names
                             ? prefer_last(header_count, headers, names)
                             : NULL;
    cl_int status = next.clCompileProgram(program, count, devices, options, header_count,
                                          chosen ? chosen : headers, names, notify, data);
    free(chosen);
    return MISCODE(cl_compile_code, status, CL_COMPILE_PROGRAM_FAILURE, CL_BUILD_PROGRAM_FAILURE);
}

static cl_program link_inputs(cl_context context, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint input_count, const cl_program *inputs,
                              build_callback notify, void *data, cl_int *error_ret)
{
    if (input_count == 0 && INJECT(cl_link_code))
        return created(NULL, CL_INVALID_PROGRAM, error_ret);
    if (input_count > 2 && INJECT(cl_link_two_inputs_only))
        input_count = 2;
    return remember(next.clLinkProgram(context, count, devices, options, input_count, inputs,
                                       notify, data, error_ret),
                    ORIGIN_LINK);
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity,
                               void *value, size_t *size_ret)
{
    if (name == CL_PROGRAM_IL && origin_of(program) == ORIGIN_SOURCE &&
        INJECT(cl_il_query_returns_source))
        name = CL_PROGRAM_SOURCE;
    cl_int status = next.clGetProgramInfo(program, name, capacity, value, size_ret);
    if (status == CL_SUCCESS && value && name == CL_PROGRAM_KERNEL_NAMES) {
        char *separator = strrchr(value, ';');
        if (separator && INJECT(cl_kernel_names_lose_last))
            *separator = '\0';
    }
    return status;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void *value, size_t *size_ret)
{
    cl_int status = next.clGetProgramBuildInfo(program, device, name, capacity, value, size_ret);
    if (status != CL_SUCCESS || !value || !capacity)
        return status;
    char *text = value;
    cl_build_status *state = value;
    cl_program_binary_type *type = value;
    if (name == CL_PROGRAM_BUILD_OPTIONS && *text && INJECT(cl_build_options_stale))
        *text = '\0';
    if (name == CL_PROGRAM_BUILD_STATUS && *state == CL_BUILD_ERROR &&
        INJECT(cl_build_status_hides_error))
        *state = CL_BUILD_SUCCESS;
    if (name == CL_PROGRAM_BINARY_TYPE && *type == CL_PROGRAM_BINARY_TYPE_LIBRARY &&
        INJECT(cl_library_binary_type))
        *type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    return CL_SUCCESS;
}

void install_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clRetainProgram = retain_Program;
    table->clReleaseProgram = release_Program;
    table->clUnloadPlatformCompiler = unload_compiler;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_inputs;
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_build_info;
}
