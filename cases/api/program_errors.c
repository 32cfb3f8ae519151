/* Refusals that belong to a single call. Each call has one thing wrong. */
#include "cases/api/programs.h"
#include "shared/embedded.h"

#define BAD_VALUE CODES(CL_INVALID_VALUE)

static const unsigned char junk[64] = "neither a program binary nor an intermediate language";
static const size_t junk_size = sizeof junk;

static void source_no_count(struct fixture *f)
{
    CL_REFUSES(BAD_VALUE, clCreateProgramWithSource, f->context, 0, (const char *[]){"\n"}, NULL);
}

static void source_null_array(struct fixture *f)
{
    CL_REFUSES(BAD_VALUE, clCreateProgramWithSource, f->context, 1, NULL, NULL);
}

static void source_null_entry(struct fixture *f)
{
    const char *strings[] = {"\n", NULL};
    CL_REFUSES(BAD_VALUE, clCreateProgramWithSource, f->context, 2, strings, NULL);
}

static void il_empty(struct fixture *f)
{
    const struct embedded_file *module = embedded_file("api/program/stamp.spvasm");
    CL_REFUSES(BAD_VALUE, clCreateProgramWithIL, f->context, NULL, module->size);
    CL_REFUSES(BAD_VALUE, clCreateProgramWithIL, f->context, module->bytes, 0);
}

static void il_malformed(struct fixture *f)
{
    CL_REFUSES(BAD_VALUE, clCreateProgramWithIL, f->context, junk, junk_size);
}

static void il_unsupported(struct fixture *f)
{
    if (*INFO_TEXT(clGetDeviceInfo, f->device, CL_DEVICE_IL_VERSION))
        skip_case("the device takes an intermediate language");
    const struct embedded_file *module = embedded_file("api/program/stamp.spvasm");
    /* It is also true that the runtime cannot consume the module. */
    CL_REFUSES(CODES(CL_INVALID_OPERATION, CL_INVALID_VALUE), clCreateProgramWithIL, f->context,
               module->bytes, module->size);
}

static struct answer real_binary(const struct fixture *f)
{
    return binary_of(f, shared_program(f, "api/program/stamp.cl", NULL));
}

/* The arguments of clCreateProgramWithBinary. */
struct load {
    cl_uint count;
    cl_device_id *devices;
    size_t *lengths;
    const unsigned char **binaries;
    /* What those point at. */
    cl_device_id device;
    size_t length;
    const unsigned char *binary;
};

static struct load *valid_load(const struct fixture *f)
{
    struct answer binary = real_binary(f);
    struct load *load = case_alloc(sizeof *load);
    *load = (struct load){1,         &load->device, &load->length, &load->binary,
                          f->device, binary.size,   binary.data};
    return load;
}

/* Returns the binary's own status. */
static cl_int refused_load(const struct fixture *f, const struct load *load, cl_int code)
{
    cl_int binary_status = CL_SUCCESS;
    CL_REFUSES(CODES(code), clCreateProgramWithBinary, f->context, load->count, load->devices,
               load->lengths, load->binaries, &binary_status);
    return binary_status;
}

static void binary_no_count(struct fixture *f)
{
    struct load *load = valid_load(f);
    load->count = 0;
    refused_load(f, load, CL_INVALID_VALUE);
}

static void binary_null_devices(struct fixture *f)
{
    struct load *load = valid_load(f);
    load->devices = NULL;
    refused_load(f, load, CL_INVALID_VALUE);
}

static void binary_null_lengths(struct fixture *f)
{
    struct load *load = valid_load(f);
    load->lengths = NULL;
    refused_load(f, load, CL_INVALID_VALUE);
}

static void binary_null_binaries(struct fixture *f)
{
    struct load *load = valid_load(f);
    load->binaries = NULL;
    refused_load(f, load, CL_INVALID_VALUE);
}

static void binary_invalid_device(struct fixture *f)
{
    struct load *load = valid_load(f);
    load->device = NULL;
    refused_load(f, load, CL_INVALID_DEVICE);
}

static void binary_empty_entry(struct fixture *f)
{
    struct load *empty = valid_load(f), *null = valid_load(f);
    empty->length = 0;
    null->binary = NULL;
    cl_int status_of_empty = refused_load(f, empty, CL_INVALID_VALUE);
    cl_int status_of_null = refused_load(f, null, CL_INVALID_VALUE);
    CHECK_EQ(status_of_empty, CL_INVALID_VALUE);
    CHECK_EQ(status_of_null, CL_INVALID_VALUE);
}

/* It may be found out at creation or at the build. */
static void binary_junk(struct fixture *f)
{
    cl_int code = CL_SUCCESS, binary_status = CL_OUT_OF_RESOURCES;
    note_call("clCreateProgramWithBinary");
    cl_program program =
        OWN(clCreateProgramWithBinary(f->context, 1, &f->device, &junk_size,
                                      (const unsigned char *[]){junk}, &binary_status, &code));
    opencl_check(code, program ? CL_SUCCESS : CL_INVALID_BINARY, "clCreateProgramWithBinary");
    CHECK_EQ(binary_status, code);
    if (program)
        CL_FAILS_WITH_ANY(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_BINARY,
                          CL_BUILD_PROGRAM_FAILURE);
}

static void build_linked(struct fixture *f)
{
    cl_program linked = LINK(f, NULL, compile(f, source_program(f, "stamp.cl"), NULL));
    CL_FAILS_WITH(clBuildProgram(linked, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
}

static cl_int compile_with(cl_program program, cl_uint count, const cl_program *headers,
                           const char **names)
{
    note_arguments("clCompileProgram(program, num_input_headers=%u, %s, %s)", count,
                   null_or(headers, "headers"), null_or(names, "names"));
    return clCompileProgram(program, 0, NULL, NULL, count, headers, names, NULL, NULL);
}

static void compile_binary(struct fixture *f)
{
    cl_program program = load_binary(f, real_binary(f));
    CL_FAILS_WITH(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                  CL_INVALID_OPERATION);
}

static void expect_bad_headers(cl_int code, const char *given)
{
    check_code_among(code, BAD_VALUE, case_printf("clCompileProgram with %s", given));
}

static void compile_headers_without_count(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl"), header = program_from_text(f, "\n");
    expect_bad_headers(compile_with(program, 0, &header, NULL), "0 headers and an array of them");
    expect_bad_headers(compile_with(program, 0, NULL, (const char *[]){"salt.h"}),
                       "0 headers and an array of names");
}

static void compile_count_without_headers(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl"), header = program_from_text(f, "\n");
    expect_bad_headers(compile_with(program, 1, NULL, (const char *[]){"salt.h"}),
                       "1 header and no array of them");
    expect_bad_headers(compile_with(program, 1, &header, NULL), "1 header and no array of names");
}

static void compile_foreign_header(struct fixture *f)
{
    cl_program header = program_from_text(another_context(f), "\n");
    cl_int code =
        compile_with(source_program(f, "stamp.cl"), 1, &header, (const char *[]){"salt.h"});
    opencl_check(code, CL_INVALID_CONTEXT, "clCompileProgram");
}

static void link_foreign_input(struct fixture *f)
{
    const struct fixture *other = another_context(f);
    cl_program input = compile(other, source_program(other, "stamp.cl"), NULL);
    opencl_check(try_link(f, NULL, &input, 1).code, CL_INVALID_CONTEXT, "clLinkProgram");
}

static void link_no_inputs(struct fixture *f)
{
    cl_program input = compile_first_callee(f);
    CL_REFUSES(BAD_VALUE, clLinkProgram, f->context, 0, NULL, NULL, 0, NULL, NULL, NULL);
    CL_REFUSES(BAD_VALUE, clLinkProgram, f->context, 0, NULL, NULL, 0, &input, NULL, NULL);
    CL_REFUSES(BAD_VALUE, clLinkProgram, f->context, 0, NULL, NULL, 1, NULL, NULL, NULL);
}

static void link_invalid_context(struct fixture *f)
{
    cl_program input = compile_first_callee(f);
    CL_REFUSES(CODES(CL_INVALID_CONTEXT), clLinkProgram, NULL, 0, NULL, NULL, 1, &input, NULL,
               NULL);
}

#define NAME(name) "api.program." name

static const struct single_process_case cases[] = {
    {NAME("source.no_count"), "A count of 0 is refused.", "CL-PROG-17", "", source_no_count},
    {NAME("source.null_array"), "A NULL array of strings is refused.", "CL-PROG-17", "",
     source_null_array},
    {NAME("source.null_entry"), "A NULL string after a good one is refused.", "CL-PROG-17", "",
     source_null_entry},
    {NAME("spirv.empty"), "A NULL or empty module is refused.", "CL-PROG-23", "spirv", il_empty},
    {NAME("spirv.malformed"), "Bytes that are no module are refused.", "CL-PROG-23", "spirv",
     il_malformed},
    {NAME("spirv.unsupported"), "A device that takes no intermediate language says so.",
     "CL-PROG-24", "opencl_3_0", il_unsupported},
    {NAME("binary.no_count"), "A device count of 0 is refused.", "CL-PROG-18", "compiler",
     binary_no_count},
    {NAME("binary.null_devices"), "A NULL device list is refused.", "CL-PROG-18", "compiler",
     binary_null_devices},
    {NAME("binary.null_lengths"), "A NULL array of lengths is refused.", "CL-PROG-18", "compiler",
     binary_null_lengths},
    {NAME("binary.null_binaries"), "A NULL array of binaries is refused.", "CL-PROG-18", "compiler",
     binary_null_binaries},
    {NAME("binary.empty_entry"), "An empty or NULL binary is refused, and its status says so.",
     "CL-PROG-18", "compiler", binary_empty_entry},
    {NAME("binary.invalid_device"), "A NULL device is refused.", "CL-PROG-18", "compiler",
     binary_invalid_device},
    {NAME("binary.junk"), "Bytes that are no binary never become an executable.",
     "CL-PROG-18 CL-PROG-20", "", binary_junk},
    {NAME("build.linked_program"), "The result of a link cannot be built.", "CL-PROG-20",
     "compiler linker", build_linked},
    {NAME("compile.loaded_binary"), "A program with no source cannot be compiled.", "CL-PROG-21",
     "compiler", compile_binary},
    {NAME("compile.headers_without_count"), "Header arrays with a count of 0 are refused.",
     "CL-PROG-21", "compiler", compile_headers_without_count},
    {NAME("compile.count_without_headers"), "A header count with a NULL array is refused.",
     "CL-PROG-21", "compiler", compile_count_without_headers},
    {NAME("compile.foreign_header"), "A header of another context is refused.", "CL-PROG-25",
     "compiler", compile_foreign_header},
    {NAME("link.foreign_input"), "An object of another context is refused.", "CL-PROG-25",
     "compiler linker", link_foreign_input},
    {NAME("link.no_inputs"), "An input count or list that is missing is refused.", "CL-PROG-22",
     "compiler linker", link_no_inputs},
    {NAME("link.invalid_context"), "A NULL context is refused.", "CL-PROG-22", "compiler linker",
     link_invalid_context},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
