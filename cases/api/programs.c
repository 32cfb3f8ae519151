#include "cases/api/programs.h"

#include <unistd.h>

#include "shared/embedded.h"
#include "shared/trace/notes.h"

#define DETACH_SECONDS 1.0

enum {
    WORDS = 256
};

const char *program_text(const char *file)
{
    return embedded_file(case_printf("api/program/%s", file))->bytes;
}

cl_program program_from_text(const struct fixture *f, const char *text)
{
    return MAKE(clCreateProgramWithSource, f->context, 1, &text, NULL);
}

cl_program source_program(const struct fixture *f, const char *file)
{
    return program_from_text(f, program_text(file));
}

cl_program spirv_program(const struct fixture *f)
{
    if (INFO(cl_uint, clGetDeviceInfo, f->device, CL_DEVICE_ADDRESS_BITS) != 64)
        skip_case("the device does not have 64-bit addresses");
    const struct embedded_file *module = embedded_file("api/program/stamp.spvasm");
    return MAKE(clCreateProgramWithIL, f->context, module->bytes, module->size);
}

static cl_program succeeded(const struct fixture *f, cl_program program, cl_int code,
                            const char *call)
{
    if (code != CL_SUCCESS || !program) {
        const char *log = program ? build_text(f, program, CL_PROGRAM_BUILD_LOG) : "no program";
        NOTE(expected_code, code, "CL_SUCCESS");
        fail_with(&(struct evidence){SOURCE_LINE, FAILURE_REFUSAL, .call = call,
                                     .expected = "CL_SUCCESS", .actual = opencl_error_name(code)},
                  "%s returned %s: %s", call, opencl_error_name(code), log);
    }
    CHECK_EQ(build_status(f, program), CL_BUILD_SUCCESS);
    return program;
}

/* A released kernel stays attached until the driver has let go of its finished commands. */
cl_int try_build(const struct fixture *f, cl_program program, const char *options)
{
    note_arguments("clBuildProgram(program, options=%s)", null_or(options, options));
    for (double deadline = now() + DETACH_SECONDS;; usleep(1000)) {
        cl_int code = clBuildProgram(program, 1, &f->device, options, NULL, NULL);
        if (code != CL_INVALID_OPERATION || now() > deadline)
            return code;
    }
}

cl_program build(const struct fixture *f, cl_program program, const char *options)
{
    return succeeded(f, program, try_build(f, program, options), "clBuildProgram");
}

cl_program compile(const struct fixture *f, cl_program program, const char *options)
{
    note_arguments("clCompileProgram(program, options=%s)", null_or(options, options));
    cl_int code = clCompileProgram(program, 1, &f->device, options, 0, NULL, NULL, NULL, NULL);
    return succeeded(f, program, code, "clCompileProgram");
}

struct link_result try_link(const struct fixture *f, const char *options, const cl_program *inputs,
                            cl_uint count)
{
    struct link_result link = {.code = CL_INVALID_VALUE};
    note_arguments("clLinkProgram(context, options=%s, num_input_programs=%u, %s)",
                   null_or(options, options), count, null_or(inputs, "inputs"));
    link.program = OWN(
        clLinkProgram(f->context, 1, &f->device, options, count, inputs, NULL, NULL, &link.code));
    return link;
}

cl_program link_programs(const struct fixture *f, const char *options, const cl_program *inputs)
{
    cl_uint count = 0;
    while (inputs[count])
        count++;
    struct link_result link = try_link(f, options, inputs, count);
    return succeeded(f, link.program, link.code, "clLinkProgram");
}

cl_program compile_caller(const struct fixture *f)
{
    return compile(f, source_program(f, "caller.cl"), NULL);
}

cl_program compile_first_callee(const struct fixture *f)
{
    return compile(f, source_program(f, "callee.cl"), "-DNAME=first -DSALT=20");
}

cl_program compile_second_callee(const struct fixture *f)
{
    return compile(f, source_program(f, "callee.cl"), "-DNAME=second -DSALT=200");
}

cl_build_status build_status(const struct fixture *f, cl_program program)
{
    return INFO(cl_build_status, clGetProgramBuildInfo, program, f->device,
                CL_PROGRAM_BUILD_STATUS);
}

cl_program_binary_type binary_type(const struct fixture *f, cl_program program)
{
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, f->device,
                CL_PROGRAM_BINARY_TYPE);
}

const char *build_text(const struct fixture *f, cl_program program, cl_program_build_info name)
{
    return INFO_TEXT(clGetProgramBuildInfo, program, f->device, name);
}

struct answer binary_of(const struct fixture *f, cl_program program)
{
    size_t count = INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    struct answer devices = INFO_LIST(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    struct answer sizes = INFO_LIST(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    CHECK_EQ(devices.size, count * sizeof(cl_device_id));
    CHECK_EQ(sizes.size, count * sizeof(size_t));

    struct answer found = {0};
    void **binaries = case_alloc(count * sizeof *binaries);
    for (size_t i = 0; i < count; i++) {
        size_t size = ((size_t *)sizes.data)[i];
        binaries[i] = case_alloc(size);
        if (((cl_device_id *)devices.data)[i] == f->device)
            found = (struct answer){binaries[i], size};
    }
    if (!found.data) {
        NOTE(expected, "memmem(%p, %z, &%p, sizeof(cl_device_id))", devices.data,
             (int64_t)devices.size, f->device);
        fail_case("CL_PROGRAM_DEVICES lacks a device that the program was built for");
    }
    CHECK(found.size > 0);
    CL_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL));
    return found;
}

cl_program load_binary(const struct fixture *f, struct answer binary)
{
    unsigned char *copy = memcpy(case_alloc(binary.size), binary.data, binary.size);
    cl_int binary_status = CL_INVALID_BINARY;
    cl_program program = MAKE(clCreateProgramWithBinary, f->context, 1, &f->device, &binary.size,
                              (const unsigned char *[]){copy}, &binary_status);
    CHECK_EQ(binary_status, CL_SUCCESS);
    memset(copy, 0, binary.size);
    return program;
}

void expect_kernel_salt(const struct fixture *f, cl_kernel kernel, cl_uint salt)
{
    struct buffer *words = patterned_buffer(f, WORDS * sizeof(cl_uint));
    struct transform transform = next_transform(f);
    SET_ARG(kernel, 0, words->mem);
    SET_ARG(kernel, 1, transform.multiplier);
    SET_ARG(kernel, 2, transform.addend);
    release_now(launch(f, kernel, WORDS));

    struct pattern unsalted = pattern_transformed(words->expected.current, transform);
    const cl_uint *result = read_buffer(f, words->mem, words->size);
    cl_uint seen = result[0] - pattern_word(unsalted, 0);
    if (seen != salt && seen == result[1] - pattern_word(unsalted, 1)) {
        NOTE(expected, "*(cl_uint *)%p - %du == %d", result, (int64_t)pattern_word(unsalted, 0),
             (int64_t)salt);
        fail_case("the kernel that ran was made with SALT=%u, expected SALT=%u", seen, salt);
    }
    transform.addend += salt;
    will_transform(words, transform);
    expect_data(&words->expected, result, 0, words->size, "the kernel's buffer");
}

void expect_salt(const struct fixture *f, cl_program program, cl_uint salt)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, "stamp");
    const struct fixture *brief = another_queue(f, 0);
    expect_kernel_salt(brief, kernel, salt);
    CL_OK(clFinish(brief->queue));
    release_now(brief->queue);
    release_now(kernel);
}

void expect_family(const struct fixture *f, cl_program program, cl_uint salt)
{
    static const char *const names[] = {"stamp", "stamp_on", "stamp_once"};
    CHECK_EQ(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), COUNT_OF(names));
    const char *list = INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    for (cl_uint i = 0; i < COUNT_OF(names); i++) {
        if (!strstr(case_printf(";%s;", list), case_printf(";%s;", names[i])))
            fail_case("CL_PROGRAM_KERNEL_NAMES is \"%s\", which lacks %s", list, names[i]);
        expect_kernel_salt(f, MAKE(clCreateKernel, program, names[i]), salt + 2 * i);
    }
    CHECK_EQ(strlen(list), strlen("stamp;stamp_on;stamp_once"));
    CL_REFUSES(CODES(CL_INVALID_KERNEL_NAME), clCreateKernel, program, "stamp_o");
}

void expect_no_kernels(cl_program program)
{
    size_t value;
    CL_FAILS_WITH(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof value, &value, NULL),
                  CL_INVALID_PROGRAM_EXECUTABLE);
    CL_FAILS_WITH(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &value),
                  CL_INVALID_PROGRAM_EXECUTABLE);
    CL_REFUSES(CODES(CL_INVALID_PROGRAM_EXECUTABLE), clCreateKernel, program, "stamp");
}
