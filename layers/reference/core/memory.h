/* Memory that processes share through an opaque fd or a dma_buf. Every function is thread-safe. */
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

/* The same for a dma_buf, whose size is whole pages. What was created so can be exported as an
 * opaque fd too. An import also takes the kernel's dma_bufs, and a memfd as udmabuf wants it. */
struct memory *memory_create_dma_buf(size_t size);
struct memory *memory_import_dma_buf(int fd);
int memory_export_dma_buf(const struct memory *memory);

void memory_free(struct memory *memory);

/* Page-aligned, and mapped some way past its end. */
void *memory_data(const struct memory *memory);

/* The size given to memory_create(). */
size_t memory_size(const struct memory *memory);
