/*
 * Programs from kernels/api/program/. Each has a kernel that transforms a buffer and adds a salt,
 * so running it shows which source, options, header or binary the driver really used.
 */
#pragma once

#include "cases/fixture/fixture.h"

enum {
    SPIRV_SALT = 1000,
    LINKED_SALT = 220, /* the caller with both callees */
};

const char *program_text(const char *file);
cl_program program_from_text(const struct fixture *f, const char *text);
cl_program source_program(const struct fixture *f, const char *file);
cl_program spirv_program(const struct fixture *f);

struct link_result {
    cl_program program; /* a failed link may give one or not */
    cl_int code;
};
struct link_result try_link(const struct fixture *f, const char *options, const cl_program *inputs,
                            cl_uint count);
cl_int try_build(const struct fixture *f, cl_program program, const char *options);

/* These fail the case with the log. They yield the program that results. */
cl_program build(const struct fixture *f, cl_program program, const char *options);
cl_program compile(const struct fixture *f, cl_program program, const char *options);
/* `inputs` ends with NULL. */
cl_program link_programs(const struct fixture *f, const char *options, const cl_program *inputs);
#define LINK(f, options, ...) link_programs(f, options, (const cl_program[]){__VA_ARGS__, NULL})

/* The three objects that link into one executable. */
cl_program compile_caller(const struct fixture *f);
cl_program compile_first_callee(const struct fixture *f);
cl_program compile_second_callee(const struct fixture *f);

cl_build_status build_status(const struct fixture *f, cl_program program);
cl_program_binary_type binary_type(const struct fixture *f, cl_program program);
const char *build_text(const struct fixture *f, cl_program program, cl_program_build_info name);

/* The binary for the fixture's device, found through the order of CL_PROGRAM_DEVICES. */
struct answer binary_of(const struct fixture *f, cl_program program);
cl_program load_binary(const struct fixture *f, struct answer binary);

void expect_kernel_salt(const struct fixture *f, cl_kernel kernel, cl_uint salt);
/* Runs the kernel `stamp`, and releases all that could keep it attached to the program. */
void expect_salt(const struct fixture *f, cl_program program, cl_uint salt);
/* Checks the count, the names and each kernel of family.cl. */
void expect_family(const struct fixture *f, cl_program program, cl_uint salt);
/* Checks that kernels cannot be counted, named or made. */
void expect_no_kernels(cl_program program);
