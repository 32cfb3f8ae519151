/* Memory that processes share through an opaque fd. Every function is thread-safe. */
#pragma once

#include <stddef.h>

struct memory;

/* Zeroed memory, or NULL. */
struct memory *memory_create(size_t size);

/* NULL unless `fd` came from memory_export(). Never closes `fd`: the caller does that once the
 * whole import has succeeded. */
struct memory *memory_import(int fd);

/* A new close-on-exec descriptor that keeps the payload alive, or -1. */
int memory_export(const struct memory *memory);

void memory_free(struct memory *memory);

/* Page-aligned, and mapped up to the end of its last page. */
void *memory_data(const struct memory *memory);

/* The size given to memory_create(). */
size_t memory_size(const struct memory *memory);
