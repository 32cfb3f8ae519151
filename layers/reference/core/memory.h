/* Memory that processes share through an opaque fd, and a record of who holds which part of it.
 * Every function is thread-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct memory;

/* Zeroed memory, or NULL. */
struct memory *memory_create(size_t size);

/* NULL unless `fd` came from memory_export(). Never closes `fd`: the caller does that once the
 * whole import has succeeded. */
struct memory *memory_import(int fd);

/* A new close-on-exec descriptor that keeps the payload alive, or -1. */
int memory_export(const struct memory *memory);

/* Also gives up whatever this object holds. */
void memory_free(struct memory *memory);

/* Page-aligned, and mapped up to the end of its last page. */
void *memory_data(const struct memory *memory);

/* The size given to memory_create(). */
size_t memory_size(const struct memory *memory);

/* Call these when an acquire or a release *executes*. `party` is the context or device; a party
 * never conflicts with itself. Parties may hold overlapping ranges to read them. Misuse is reported
 * when such a range is found to have changed since it was acquired. Holds end with their process.
 * Releasing what is not held does nothing: pairing the calls is the business of each layer. */
void memory_acquire(struct memory *memory, const void *party, size_t offset, size_t size);
void memory_release(struct memory *memory, size_t offset, size_t size);

/* Whether the latest of those two calls, by any sharer, was a release that overlaps this range. */
bool memory_awaits_acquire(const struct memory *memory, size_t offset, size_t size);
