/* The files of kernels/, built into the program. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *name;
    const char *bytes; /* word-aligned, and followed by a NUL */
    size_t size;
};

/*
 * `name` is the path under kernels/, and then the macros of a shader's variant, after spaces.
 * For a shader (.comp, .spvasm) the bytes are its SPIR-V.
 */
const struct embedded_file *embedded_file(const char *name);
