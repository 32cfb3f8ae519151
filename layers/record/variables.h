/* The variables of the recorded program, and which handle, descriptor or memory each one holds. */
#pragma once

#include <stdio.h>

#include "layers/record/description.h"
#include "shared/trace/trace.h"

typedef int variable; /* from 1 */

/* In `declaration`, %s stands for the name. `initial` may be NULL. */
variable new_variable(const char *stem, enum variable_role role, const char *declaration,
                      const char *initial);
/* OpenCL C, which the orchestrator may shorten. */
variable new_source(const char *text, size_t length);
variable new_variable_of(const struct type *type);
variable new_initialized_variable_of(const struct type *type, const char *initial);
void print_variable(FILE *out, variable id);
/* As print_variable(), until the next call. */
const char *variable_text(variable id);

struct binding {
    variable id;
    uint64_t value;
    const struct type *type;
    uint64_t size; /* of a Vulkan allocation */
};

void bind_handle(variable id, const struct type *type, uint64_t value);
/* The latest with this value, or the one `older` before it; NULL if there is none. */
struct binding *find_handle(uint64_t value, unsigned older);
/* A call succeeded and gave none. A later NULL of its type is that one, which another driver gives.
 */
void bind_withheld_handle(variable id, const struct type *type);
variable withheld_handle(const struct type *type);

variable new_descriptor(void);
void bind_descriptor(variable id, int fd);
void unbind_descriptor(variable id);
/* 0 if no variable holds it. */
variable find_descriptor(int fd);
