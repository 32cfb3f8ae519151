/* Memory objects whose storage is shared: imports, and the sub-buffers and images made of them. */
#pragma once

#include "layers/check/opencl/commands.h"

#define WHOLE_OBJECT 0, SIZE_MAX

bool is_shared(cl_mem handle);

/* Adds a use, an acquire or a release of these bytes, if the object is shared. */
void command_touch(struct command *command, enum event_kind kind, cl_mem handle, size_t offset,
                   size_t size);

/* The same, for a use that may be known only to read. */
/* It is so only for kernels: a copy or a fill may still write it. */
bool is_read_only(cl_mem handle);
void command_use(struct command *command, cl_mem handle, size_t offset, size_t size, bool reads);

/* Drops the kernel arguments that name this object. */
void kernels_forget(cl_mem handle);
