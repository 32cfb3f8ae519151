#include "layers/reference/core/memory.h"

#include <stdlib.h>

#include "layers/reference/core/shared_file.h"

#define MAGIC UINT64_C(0x316d656d66666f68)

enum {
    HEADER_SIZE = 64 * 1024 /* a whole number of pages on every architecture */
};

struct memory {
    struct shared_file file;
};

static struct memory *adopt(struct shared_file *file)
{
    struct memory *memory = malloc(sizeof(*memory));
    if (memory)
        memory->file = *file;
    else
        shared_file_close(file);
    return memory;
}

struct memory *memory_create(size_t size)
{
    struct shared_file file;
    if (size == 0 || size > PTRDIFF_MAX - HEADER_SIZE ||
        !shared_file_create(&file, "handoff-memory", MAGIC, HEADER_SIZE + size))
        return NULL;
    return adopt(&file);
}

struct memory *memory_import(int fd)
{
    struct shared_file file;
    return shared_file_open(&file, fd, MAGIC, HEADER_SIZE + 1) ? adopt(&file) : NULL;
}

int memory_export(const struct memory *memory)
{
    return shared_file_export(&memory->file);
}

void memory_free(struct memory *memory)
{
    if (!memory)
        return;
    shared_file_close(&memory->file);
    free(memory);
}

void *memory_data(const struct memory *memory)
{
    return (char *)memory->file.base + HEADER_SIZE;
}

size_t memory_size(const struct memory *memory)
{
    return memory->file.size - HEADER_SIZE;
}
