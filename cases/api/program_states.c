/* The queries of a program in each state between new and executable, and into short buffers. */
#include "cases/api/programs.h"

#include "shared/trace/notes.h"

/* What an application asks next, to find out what went wrong. */
static void expect_build_info(const struct fixture *f, cl_program program)
{
    build_text(f, program, CL_PROGRAM_BUILD_LOG);
    build_text(f, program, CL_PROGRAM_BUILD_OPTIONS);
    cl_program_binary_type type = binary_type(f, program);
    if (type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        NOTE(expected, "%v != CL_PROGRAM_BINARY_TYPE_EXECUTABLE", (int64_t)type);
    CHECK(type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

static void after_refused_options(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl");
    check_code_among(try_build(f, program, "-no-such-option"),
                     CODES(CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE), "clBuildProgram");
    CHECK(build_status(f, program) != CL_BUILD_SUCCESS);
    expect_build_info(f, program);
    expect_salt(f, build(f, program, "-D SALT=8"), 8);
}

static void after_failure(struct fixture *f)
{
    cl_program program = source_program(f, "broken.cl");
    opencl_check(try_build(f, program, NULL), CL_BUILD_PROGRAM_FAILURE, "clBuildProgram");
    expect_no_kernels(program);
    expect_build_info(f, program);
}

static void of_object(struct fixture *f)
{
    cl_program object = compile(f, source_program(f, "stamp.cl"), NULL);
    expect_no_kernels(object);
    expect_build_info(f, object);
}

static void of_library(struct fixture *f)
{
    cl_program library =
        LINK(f, "-create-library", compile(f, source_program(f, "stamp.cl"), NULL));
    expect_no_kernels(library);
    expect_build_info(f, library);
}

static void built_for_one_device(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    cl_program program = build(pair.second, source_program(pair.first, "stamp.cl"), "-D SALT=94");
    CHECK_EQ(INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES), 2);
    binary_of(pair.second, program);
    CHECK_EQ(build_status(pair.first, program), CL_BUILD_NONE);
    CHECK_TEXT(build_text(pair.first, program, CL_PROGRAM_BUILD_LOG), "");
    expect_salt(pair.second, program, 94);
}

struct query {
    const char *name;
    cl_uint token;
    bool per_device;
};
#define OF_PROGRAM(token) {#token, token, false}
#define OF_BUILD(token) {#token, token, true}

static cl_int ask(const struct fixture *f, cl_program program, const struct query *query,
                  size_t capacity, void *value, size_t *size)
{
    note_call(query->per_device ? "clGetProgramBuildInfo" : "clGetProgramInfo");
    return query->per_device
               ? clGetProgramBuildInfo(program, f->device, query->token, capacity, value, size)
               : clGetProgramInfo(program, query->token, capacity, value, size);
}

static void short_buffers(struct fixture *f)
{
    static const struct query queries[] = {
        OF_PROGRAM(CL_PROGRAM_REFERENCE_COUNT), OF_PROGRAM(CL_PROGRAM_CONTEXT),
        OF_PROGRAM(CL_PROGRAM_NUM_DEVICES),     OF_PROGRAM(CL_PROGRAM_DEVICES),
        OF_PROGRAM(CL_PROGRAM_SOURCE),          OF_PROGRAM(CL_PROGRAM_BINARY_SIZES),
        OF_PROGRAM(CL_PROGRAM_NUM_KERNELS),     OF_PROGRAM(CL_PROGRAM_KERNEL_NAMES),
        OF_BUILD(CL_PROGRAM_BUILD_STATUS),      OF_BUILD(CL_PROGRAM_BUILD_OPTIONS),
        OF_BUILD(CL_PROGRAM_BUILD_LOG),         OF_BUILD(CL_PROGRAM_BINARY_TYPE)};
    cl_program program = build(f, source_program(f, "family.cl"), "-D SALT=50");
    for (const struct query *query = queries; query < queries + COUNT_OF(queries); query++) {
        size_t size = 0;
        opencl_check(ask(f, program, query, 0, NULL, &size), CL_SUCCESS,
                     case_printf("the query of the size of %s", query->name));
        CHECK(size > 0);
        opencl_check(ask(f, program, query, size - 1, case_alloc(size), NULL), CL_INVALID_VALUE,
                     case_printf("the query of %s into a buffer one byte short", query->name));
    }
}

#define NAME(name) "api.program.queries." name

static const struct single_process_case cases[] = {
    {NAME("refused_options"), "A program whose options were refused has a log, and still builds.",
     "CL-PROG-03 CL-PROG-20 CL-PROG-06", "compiler", after_refused_options},
    {NAME("failed_build"), "A program that failed to build has a log and no kernels.",
     "CL-PROG-14 CL-PROG-03 CL-PROG-04", "compiler", after_failure},
    {NAME("object"), "A compiled object has no kernels to count, name or make.", "CL-PROG-14",
     "compiler", of_object},
    {NAME("library"), "A library has no kernels to count, name or make.", "CL-PROG-14",
     "compiler linker", of_library},
    {NAME("one_device_of_two"), "A device that was not built for keeps its place, and no log.",
     "CL-PROG-11 CL-PROG-02", "compiler two_devices", built_for_one_device},
    {NAME("short_buffer"), "Every query refuses a buffer that is one byte short.", "CL-PROG-28",
     "compiler", short_buffers},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
