/* Objects, libraries and binaries. */
#include "cases/api/programs.h"

static void objects(struct fixture *f)
{
    cl_program caller = compile_caller(f), first = compile_first_callee(f);
    cl_program linked = LINK(f, NULL, first, caller, compile_second_callee(f));
    CHECK(linked != caller && linked != first);
    CHECK_EQ(binary_type(f, caller), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    CHECK_EQ(binary_type(f, linked), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);

    cl_program other = compile(f, source_program(f, "callee.cl"), "-DNAME=second -DSALT=400");
    cl_program relinked = LINK(f, NULL, other, first, caller);
    release_now(caller);
    release_now(first);
    expect_salt(f, linked, LINKED_SALT);
    expect_salt(f, relinked, LINKED_SALT + 200);
}

static cl_program make_library(const struct fixture *f)
{
    cl_program inner = LINK(f, "-create-library", compile_first_callee(f));
    CHECK_EQ(binary_type(f, inner), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    return LINK(f, "-create-library", inner, compile_second_callee(f));
}

static void library(struct fixture *f)
{
    cl_program both = make_library(f);
    CHECK_EQ(binary_type(f, both), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    expect_salt(f, LINK(f, NULL, compile_caller(f), both), LINKED_SALT);
}

static void link_options(struct fixture *f)
{
    cl_program linked = LINK(f, "-create-library", compile_first_callee(f));
    CHECK_TEXT(build_text(f, linked, CL_PROGRAM_BUILD_OPTIONS), "-create-library");
}

static void uncompiled_among_objects(struct fixture *f)
{
    cl_program inputs[] = {compile_first_callee(f), source_program(f, "stamp.cl")};
    opencl_check(try_link(f, NULL, inputs, COUNT_OF(inputs)).code, CL_INVALID_OPERATION,
                 "clLinkProgram");
}

/* No code is laid down for this, only that no executable results. */
static void nothing_compiled(struct fixture *f)
{
    cl_program input = source_program(f, "stamp.cl");
    struct link_result link = try_link(f, NULL, &input, 1);
    CHECK(link.program || link.code != CL_SUCCESS);
    if (link.program)
        CL_REFUSES(CODES(CL_INVALID_PROGRAM_EXECUTABLE), clCreateKernel, link.program, "stamp");
}

static void spirv_object(struct fixture *f)
{
    cl_program object = compile(f, spirv_program(f), NULL);
    CHECK_EQ(binary_type(f, object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    expect_salt(f, LINK(f, NULL, object), SPIRV_SALT);
}

static void save(const struct fixture *f, cl_program program)
{
    save_for_fresh_process(f, binary_of(f, program));
}

static cl_program load_saved(const struct fixture *f, cl_program_binary_type type)
{
    cl_program program = load_binary(f, next_saved(f));
    CHECK_EQ(binary_type(f, program), type);
    return program;
}

static void save_executable(struct fixture *f)
{
    save(f, build(f, source_program(f, "family.cl"), "-DSALT=70"));
}

static void run_saved_executable(struct fixture *f)
{
    expect_family(f, build(f, load_saved(f, CL_PROGRAM_BINARY_TYPE_EXECUTABLE), NULL), 70);
}

static void save_object_and_library(struct fixture *f)
{
    save(f, compile_caller(f));
    save(f, make_library(f));
}

static void link_saved(struct fixture *f)
{
    cl_program caller = load_saved(f, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program callees = load_saved(f, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    expect_salt(f, LINK(f, NULL, caller, callees), LINKED_SALT);
}

static void reload_twice(struct fixture *f)
{
    cl_program program = build(f, source_program(f, "stamp.cl"), "-DSALT=80");
    const struct fixture *places[] = {f, another_context(f)};
    const struct fixture *home = f;
    for (size_t i = 0; i < COUNT_OF(places); home = places[i++]) {
        struct answer binary = binary_of(home, program);
        release_now(program);
        program = build(places[i], load_binary(places[i], binary), "-DSALT=80");
        expect_salt(places[i], program, 80);
    }
}

static void expect_salt_of_binary(const struct fixture *f, cl_program program, cl_uint salt)
{
    expect_salt(f, build(f, load_binary(f, binary_of(f, program)), NULL), salt);
}

static void binary_for_each_device(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    cl_program program = source_program(pair.first, "stamp.cl");
    build(pair.second, program, "-DSALT=92");
    build(pair.first, program, "-DSALT=90");
    expect_salt_of_binary(pair.first, program, 90);
    expect_salt_of_binary(pair.second, program, 92);
}

#define NAME(name) "api.program." name
#define NEEDS "compiler linker"

static const struct single_process_case cases[] = {
    {NAME("link.objects"), "Three objects link, link again differently, and can then be released.",
     "CL-PROG-09 CL-PROG-04", NEEDS, objects},
    {NAME("link.library"), "A library made from a library and an object resolves a kernel's calls.",
     "CL-PROG-09 CL-PROG-04", NEEDS, library},
    {NAME("link.options_query"), "A linked program reports the options of the link.", "CL-PROG-03",
     NEEDS, link_options},
    {NAME("link.uncompiled_among_objects"), "A link of compiled and uncompiled inputs is refused.",
     "CL-PROG-10", NEEDS, uncompiled_among_objects},
    {NAME("link.nothing_compiled"), "A link with no compiled input gives no executable.",
     "CL-PROG-10", NEEDS, nothing_compiled},
    {NAME("spirv.compile_and_link"), "A SPIR-V module compiles to an object that links and runs.",
     "CL-PROG-04 CL-PROG-09", NEEDS " spirv", spirv_object},
    {NAME("binary.executable_in_fresh_process"),
     "A saved executable keeps its options and all its kernels in a later process.",
     "CL-PROG-12 CL-PROG-14 CL-PROG-18", "compiler", save_executable, run_saved_executable},
    {NAME("binary.library_in_fresh_process"),
     "A saved object and library keep their types and link in a later process.", "CL-PROG-13",
     NEEDS, save_object_and_library, link_saved},
    {NAME("binary.reload_twice"), "The binary of a loaded binary runs in another context.",
     "CL-PROG-12", "compiler", reload_twice},
    {NAME("binary.for_each_device"), "Binaries are listed in the order of the program's devices.",
     "CL-PROG-11 CL-PROG-03", "compiler two_devices", binary_for_each_device},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
