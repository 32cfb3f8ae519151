/* Options as applications write them, and headers that change between builds. */
#include "cases/api/headers.h"
#include "cases/api/programs.h"
#include "cases/fixture/commands.h"

static void long_options(struct fixture *f)
{
    enum {
        TERMS = 400
    };
    const char *options = "", *sum = "0";
    for (int i = 0; i < TERMS; i++) {
        options = case_printf("%s-D TERM_NUMBER_%d=%d ", options, i, 2 * i);
        sum = case_printf("%s+TERM_NUMBER_%d", sum, i);
    }
    options = case_printf("%s-D SALT=(%s)", options, sum);
    expect_salt(f, build(f, source_program(f, "stamp.cl"), options), TERMS * (TERMS - 1));
    if (has(f, "linker"))
        expect_salt(f, LINK(f, NULL, compile(f, source_program(f, "stamp.cl"), options)),
                    TERMS * (TERMS - 1));
}

/* The options are those of every version since 1.1, and leave integer arithmetic as it is. */
static void standard_options(struct fixture *f)
{
    const char *options = "  -w  -cl-single-precision-constant -cl-denorms-are-zero -D SALT=14 "
                          "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations "
                          "-cl-finite-math-only -cl-fast-relaxed-math -Werror ";
    expect_salt(f, build(f, source_program(f, "stamp.cl"), options), 14);
}

/* A context of its own, which has no device queue. */
static void unoptimized(struct fixture *f)
{
    f = fresh_context(f);
    expect_salt(f, build(f, source_program(f, "stamp.cl"), "-cl-opt-disable -D SALT=22"), 22);
    if (!has(f, "opencl_3_0") && !has(f, "device_enqueue"))
        return;
    const char *options = case_printf("-cl-opt-disable -D SALT=24 %s", modern_language(f));
    expect_salt(f, build(f, source_program(f, "stamp.cl"), options), 24);
}

static void quoted_folder(struct fixture *f)
{
    const char *folder = folder_with_headers(f->argument);
    const char *options = case_printf("-I \"%s\" -D WITH_HEADERS", folder);
    expect_salt(f, build(f, source_program(f, "stamp.cl"), options), HEADERS_SALT);
}

/* Source and options stay the same, which is all that a careless cache looks at. */
static void changed_header(struct fixture *f)
{
    const char *folder = folder_with_headers("headers");
    const char *options = case_printf("-I %s", folder);
    const char *source = case_printf("#define HEADER \"salt.h\"\n  #  include HEADER\n%s",
                                     "kernel void stamp(global uint *words, uint a, uint b)\n"
                                     "{ words[get_global_id(0)] = words[get_global_id(0)] * a + b "
                                     "+ SALT; }\n");
    write_header(folder, "salt.h", "#include \"folder/pepper.h\"\n#define SALT (10 + PEPPER)\n");
    expect_salt(f, build(f, program_from_text(f, source), options), HEADERS_SALT);
    write_header(folder, "folder/pepper.h", "#define PEPPER 40\n");
    expect_salt(f, build(f, program_from_text(f, source), options), 50);
    write_header(folder, "salt.h", "#include \"folder/pepper.h\"\n#define SALT (20 + PEPPER)\n");
    expect_salt(f, build(f, program_from_text(f, source), options), 60);
}

static void changed_embedded_header(struct fixture *f)
{
    const char *names[] = {"folder/pepper.h", "salt.h"};
    for (cl_uint salt = 2; salt <= 4; salt += 2) {
        cl_program program = source_program(f, "stamp.cl");
        cl_program headers[] = {program_from_text(f, "\n"),
                                program_from_text(f, case_printf("#define SALT %u\n", salt))};
        CL_OK(clCompileProgram(program, 0, NULL, "-D WITH_HEADERS", 2, headers, names, NULL, NULL));
        expect_salt(f, LINK(f, NULL, program), salt);
    }
}

#define NAME(name) "api.program." name

static const struct single_process_case cases[] = {
    {NAME("options.long"), "Hundreds of definitions, and one of thousands of characters, all hold.",
     "CL-PROG-07", "compiler", long_options},
    {NAME("options.standard"), "The math and warning options are taken, however they are spaced.",
     "CL-PROG-26", "compiler", standard_options},
    {NAME("options.unoptimized"), "A kernel built with -cl-opt-disable runs with no device queue.",
     "CL-PROG-26", "compiler", unoptimized},
    {NAME("options.quoted_folder.plain"), "The quotes around a folder are no part of its name.",
     "CL-PROG-27", "compiler", quoted_folder, .argument = "headers"},
    {NAME("options.quoted_folder.spaces"), "A folder in quotes may have spaces in its name.",
     "CL-PROG-27", "compiler", quoted_folder, .argument = "my headers"},
    {NAME("headers.changed_on_disk"),
     "A later build sees a changed header, however it is included.", "CL-PROG-07", "compiler",
     changed_header},
    {NAME("headers.changed_embedded"), "A later compile sees other text under a header's name.",
     "CL-PROG-08", "compiler linker", changed_embedded_header},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
