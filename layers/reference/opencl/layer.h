/* The parts of the layer. Each hooks the core functions that concern it. */
#pragma once

#include "layers/loader/opencl_layer.h"

struct extension_function {
    const char *name; /* NULL ends a list */
    void *address;
};

extern const struct extension_function memory_functions[];
extern const struct extension_function semaphore_functions[];

void install_command_hooks(cl_icd_dispatch *table);
void install_context_hooks(cl_icd_dispatch *table);
void install_image_hooks(cl_icd_dispatch *table);
void install_import_hooks(cl_icd_dispatch *table);
void install_imported_hooks(cl_icd_dispatch *table);
void install_platform_hooks(cl_icd_dispatch *table);
