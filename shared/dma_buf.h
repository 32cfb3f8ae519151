/* What the kernel does with a dma_buf, with no graphics driver in between. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * A new dma_buf from udmabuf, of `size` bytes rounded up to a page, which the caller owns. Skips
 * the case if the kernel offers none. For an `emulated` device, the memfd that udmabuf would have
 * wrapped then stands in.
 */
int udmabuf_create(uint64_t size, bool emulated);

uint64_t dma_buf_size(int fd);

/* Maps the whole dma_buf for the host to read and write, until dma_buf_end_access(). */
void *dma_buf_begin_access(int fd);
void dma_buf_end_access(int fd, void *bytes);

/*
 * Implicit synchronization. The first makes a sync file one of the dma_buf's writers, and the
 * second gives a new one that a reader must wait for. Both skip the case before Linux 6.0.
 */
void dma_buf_import_sync_file(int fd, int sync_file);
int dma_buf_export_sync_file(int fd);
