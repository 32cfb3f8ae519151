/* Source, options, headers and the queries about them. */
#include "cases/api/headers.h"
#include "cases/api/programs.h"
#include "shared/embedded.h"
#include "shared/trace/notes.h"

static void joined_source(struct fixture *f)
{
    /* One cut is inside a word, and text that does not compile follows each counted string. */
    const char *text = program_text("stamp.cl");
    size_t cut = strstr(text, "kernel void") + 3 - text;
    char *strings[] = {case_printf("#define SALT 12 junk"), case_printf("4\n"),
                       case_printf("%s", ""), case_printf("%.*s junk", (int)cut, text),
                       case_printf("%s", text + cut)};
    const size_t lengths[] = {strlen("#define SALT 12"), 0, 0, cut, 0};
    cl_program program = MAKE(clCreateProgramWithSource, f->context, COUNT_OF(strings),
                              (const char **)strings, lengths);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        memset(strings[i], '@', strlen(strings[i]));

    const char *joined = case_printf("#define SALT 124\n%s", text);
    struct answer source = INFO_LIST(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    CHECK_TEXT(source.data, joined);
    CHECK_EQ(source.size, strlen(joined) + 1);
    expect_salt(f, build(f, program, NULL), 124);
}

static void source_without_lengths(struct fixture *f)
{
    const char *strings[] = {"/* one", " comment ", "*/"};
    cl_program program = MAKE(clCreateProgramWithSource, f->context, 3, strings, NULL);
    struct answer source = INFO_LIST(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    CHECK_TEXT(source.data, "/* one comment */");
    CHECK_EQ(source.size, sizeof "/* one comment */");
}

static void before_build(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl");
    CHECK(INFO(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT) == f->context);
    CHECK(INFO(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES) == f->device);
    CHECK_EQ(build_status(f, program), CL_BUILD_NONE);
    CHECK_EQ(binary_type(f, program), CL_PROGRAM_BINARY_TYPE_NONE);
    CHECK_TEXT(build_text(f, program, CL_PROGRAM_BUILD_OPTIONS), "");
}

static void has_no_log(struct fixture *f)
{
    CHECK_TEXT(build_text(f, source_program(f, "stamp.cl"), CL_PROGRAM_BUILD_LOG), "");
}

static void has_no_binary(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl");
    CHECK_EQ(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
}

static void rebuild(struct fixture *f)
{
    static const struct {
        const char *options;
        cl_uint salt;
    } builds[] = {{"-DSALT=2", 2}, {"-D SALT=4", 4}, {NULL, 0}};
    cl_program program = source_program(f, "stamp.cl");
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(f, program, builds[i].options);
        CHECK_EQ(binary_type(f, program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        expect_salt(f, program, builds[i].salt);
    }
}

static void latest_options(struct fixture *f)
{
    static const char *const options[] = {"-DCURED -DLONGER=1", "-DCURED"};
    cl_program program = source_program(f, "broken.cl");
    for (size_t i = 0; i < COUNT_OF(options); i++)
        CHECK_TEXT(build_text(f, compile(f, program, options[i]), CL_PROGRAM_BUILD_OPTIONS),
                   options[i]);
    program = source_program(f, "stamp.cl");
    CHECK_TEXT(build_text(f, build(f, program, "-DSALT=2"), CL_PROGRAM_BUILD_OPTIONS), "-DSALT=2");
    CHECK_TEXT(build_text(f, build(f, program, NULL), CL_PROGRAM_BUILD_OPTIONS), "");
}

static void failure_then_success(struct fixture *f)
{
    cl_program program = program_from_text(
        f, case_printf("%s%s", program_text("broken.cl"), program_text("stamp.cl")));
    CL_FAILS_WITH(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    if (!strstr(build_text(f, program, CL_PROGRAM_BUILD_LOG), "broken on purpose"))
        advise("the log of a failed build does not quote its #error");
    build(f, program, "-DCURED -DSALT=6");
    if (strstr(build_text(f, program, CL_PROGRAM_BUILD_LOG), "broken on purpose"))
        fail_case("the log of a successful build still holds the error of the one before");
    expect_salt(f, program, 6);
    opencl_check(try_build(f, program, NULL), CL_BUILD_PROGRAM_FAILURE, "clBuildProgram");
    CHECK_EQ(build_status(f, program), CL_BUILD_ERROR);
}

static void default_language(struct fixture *f)
{
    expect_salt(f, build(f, source_program(f, "stamp.cl"), "-DSALT=__OPENCL_C_VERSION__"), 120);
}

static void chosen_language(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl");
    expect_salt(f, build(f, program, "-cl-std=CL3.0 -DSALT=__OPENCL_C_VERSION__"), 300);
}

static const char *unlisted_language(const struct fixture *f)
{
    struct answer list = INFO_LIST(clGetDeviceInfo, f->device, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    const cl_name_version *languages = list.data;
    for (size_t i = 0; i < list.size / sizeof *languages; i++)
        if (CL_VERSION_MAJOR(languages[i].version) == 2)
            return "-cl-std=CL9.9";
    NOTE(required, "!lists_opencl_c_2(%p)", f->device);
    return "-cl-std=CL2.0";
}

static void unsupported_language(struct fixture *f)
{
    const char *option = unlisted_language(f);
    note_call("clBuildProgram");
    check_code_among(
        clBuildProgram(source_program(f, "stamp.cl"), 0, NULL, option, NULL, NULL),
        CODES(CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS),
        case_printf("clBuildProgram with %s, which the device does not list,", option));
}

/* The options that make stamp.cl include two headers from disk. */
static const char *headers_on_disk(void)
{
    return case_printf("-DWITH_HEADERS -I %s", folder_with_headers("headers"));
}

static void include_folder(struct fixture *f)
{
    expect_salt(f, build(f, source_program(f, "stamp.cl"), headers_on_disk()), HEADERS_SALT);
}

static void expect_salt_with_headers(const struct fixture *f, const char *options, cl_uint count,
                                     const char **names, const char **texts, cl_uint salt)
{
    cl_program program = source_program(f, "stamp.cl");
    cl_program *headers = case_alloc(count * sizeof *headers);
    for (cl_uint i = 0; i < count; i++)
        headers[i] = program_from_text(f, texts[i]);
    CL_OK(clCompileProgram(program, 0, NULL, options, count, headers, names, NULL, NULL));
    expect_salt(f, LINK(f, NULL, program), salt);
}

static void embedded_headers(struct fixture *f)
{
    const char *names[] = {"unused.h", "folder/pepper.h", "salt.h"};
    const char *texts[] = {"#error not included\n", "#define PEPPER 40\n",
                           "#define SALT (2 + PEPPER)\n"};
    expect_salt_with_headers(f, "-DWITH_HEADERS", 3, names, texts, 42);
}

static void embedded_header_wins(struct fixture *f)
{
    expect_salt_with_headers(f, headers_on_disk(), 1, (const char *[]){"salt.h"},
                             (const char *[]){"#define SALT (100 + PEPPER)\n"}, 120);
}

static void first_header_wins(struct fixture *f)
{
    const char *names[] = {"salt.h", "folder/pepper.h", "salt.h"};
    const char *texts[] = {"#define SALT 2\n", "\n", "#define SALT 4\n"};
    expect_salt_with_headers(f, "-DWITH_HEADERS", 3, names, texts, 2);
}

static void kernel_queries_need_executable(struct fixture *f)
{
    expect_no_kernels(source_program(f, "stamp.cl"));
}

static void kernel_names(struct fixture *f)
{
    expect_family(f, build(f, source_program(f, "family.cl"), "-DSALT=50"), 50);
}

static void spirv_build(struct fixture *f)
{
    cl_program program = spirv_program(f);
    const struct embedded_file *module = embedded_file("api/program/stamp.spvasm");
    struct answer il = INFO_LIST(clGetProgramInfo, program, CL_PROGRAM_IL);
    CHECK_EQ(il.size, module->size);
    CHECK(memcmp(il.data, module->bytes, il.size) == 0);
    expect_salt(f, build(f, program, NULL), SPIRV_SALT);
}

static void source_has_no_il(struct fixture *f)
{
    struct pattern pattern = next_pattern(f);
    size_t capacity = KiB(4), size = SIZE_MAX;
    void *il = host_pattern(pattern, capacity);
    CL_OK(clGetProgramInfo(source_program(f, "stamp.cl"), CL_PROGRAM_IL, capacity, il, &size));
    CHECK_EQ(size, 0);
    expect_pattern(pattern, il, capacity, "the buffer given to CL_PROGRAM_IL");
}

static void unload_compiler(struct fixture *f)
{
    cl_program program = source_program(f, "stamp.cl");
    CL_OK(clUnloadPlatformCompiler(f->platform));
    cl_program built = build(f, source_program(f, "stamp.cl"), "-DSALT=16");
    CL_OK(clUnloadPlatformCompiler(f->platform));
    compile(f, program, "-DSALT=18");
    CL_OK(clUnloadPlatformCompiler(f->platform));
    cl_program linked = LINK(f, NULL, program);
    CL_OK(clUnloadPlatformCompiler(f->platform));
    expect_salt(f, built, 16);
    expect_salt(f, linked, 18);
}

#define NAME(name) "api.program." name

static const struct single_process_case cases[] = {
    {NAME("source.joined"), "Counted and terminated strings are copied and joined in order.",
     "CL-PROG-01", "compiler", joined_source},
    {NAME("source.without_lengths"), "With no lengths, every string ends at its NUL.", "CL-PROG-01",
     "", source_without_lengths},
    {NAME("source.before_build"), "A new program has no status, binary type or options.",
     "CL-PROG-02", "", before_build},
    {NAME("source.has_no_log"), "A new program's log is empty.", "CL-PROG-02", "", has_no_log},
    {NAME("source.has_no_binary"), "A new program's binary has size 0.", "CL-PROG-02", "",
     has_no_binary},
    {NAME("source.has_no_il"), "The IL query of a source program writes nothing.", "CL-PROG-15",
     "opencl_2_1", source_has_no_il},
    {NAME("source.has_no_kernels"), "Kernels cannot be counted, named or made before a build.",
     "CL-PROG-14", "", kernel_queries_need_executable},
    {NAME("build.again"), "Each rebuild runs with its own options and forgets the earlier ones.",
     "CL-PROG-06 CL-PROG-07 CL-PROG-04", "compiler", rebuild},
    {NAME("build.latest_options"), "The options query follows the latest compile or build.",
     "CL-PROG-03", "compiler", latest_options},
    {NAME("build.failure_then_success"),
     "Status and log follow a program that breaks and is cured.",
     "CL-PROG-03 CL-PROG-06 CL-PROG-20", "compiler", failure_then_success},
    {NAME("build.default_language"), "Without -cl-std the language is OpenCL C 1.2.", "CL-PROG-07",
     "compiler", default_language},
    {NAME("build.chosen_language"), "-cl-std=CL3.0 selects that language.", "CL-PROG-07",
     "compiler opencl_3_0", chosen_language},
    {NAME("build.unsupported_language"), "A language that the device does not list fails to build.",
     "CL-PROG-07", "compiler opencl_3_0", unsupported_language},
    {NAME("build.include_folder"), "-I finds headers on disk.", "CL-PROG-07", "compiler",
     include_folder},
    {NAME("build.kernel_names"),
     "Kernels whose names share a prefix are all listed and told apart.", "CL-PROG-14", "compiler",
     kernel_names},
    {NAME("build.after_unload"), "All three steps work after the compiler is unloaded.",
     "CL-PROG-16", "compiler linker", unload_compiler},
    {NAME("headers.embedded"), "Embedded headers are found by name, with or without a folder.",
     "CL-PROG-08", "compiler linker", embedded_headers},
    {NAME("headers.embedded_wins"), "An embedded header hides one in a -I folder.", "CL-PROG-08",
     "compiler linker", embedded_header_wins},
    {NAME("headers.first_wins"), "Of two embedded headers with one name, the first is used.",
     "CL-PROG-08", "compiler linker", first_header_wins},
    {NAME("spirv.build"), "A SPIR-V module is returned by the IL query, builds and runs.",
     "CL-PROG-15", "compiler spirv", spirv_build},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
