/* Faults in what a build is given: its options, and the headers that they lead to. */
#include <string.h>

#include "layers/faults/opencl/programs.h"

enum {
    OPTIONS_BUFFER = 512
};

/* The driver's cache holds one build. */
static struct {
    char *source, *options;
    cl_program program;
} cached;
static struct records hits; /* Programs that the cache answered for. */
static cl_icd_dispatch inner;

static bool quotes_directory(const char *options)
{
    return matches_pattern(options, "-I *\"");
}

static void consult_cache(cl_program program, const char *options)
{
    free(record_release(&hits, program));
    char *source = program_text(program, CL_PROGRAM_SOURCE);
    if (!source || strstr(source, "#include") || !matches_pattern(source, "#[ \t]+include")) {
        free(source);
    } else if (cached.source && strcmp(source, cached.source) == 0 &&
               strcmp(options, cached.options) == 0) {
        record_add(&hits, program, sizeof(struct record));
        free(source);
    } else {
        free(cached.source);
        free(cached.options);
        cached.source = source;
        cached.options = allocated(strdup(options));
        cached.program = program;
        inner.clRetainProgram(program);
    }
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, build_callback notify, void *data)
{
    if (options && strlen(options) >= OPTIONS_BUFFER && INJECT(cl_long_options_crash))
        crash();
    if (options && SELECTED(cl_quoted_directory_not_found) && quotes_directory(options) &&
        mark_reached())
        options = NULL;
    if (program && options && SELECTED(cl_cache_misses_spaced_include))
        consult_cache(program, options);
    return inner.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error_ret)
{
    if (record_find(&hits, program) && mark_reached())
        program = cached.program;
    return inner.clCreateKernel(program, name, error_ret);
}

void install_build_inputs(cl_icd_dispatch *table)
{
    inner = *table;
    table->clBuildProgram = build;
    table->clCreateKernel = create_kernel;
}
