/* Memory that the host reads and writes: its own blocks, SVM and mappings, and what they hold. */
#pragma once

#include "layers/record/call.h"
#include "shared/data/image/pixels.h"

/* For SVM or a mapping. */
variable new_region_variable(const char *stem);
void bind_region(variable id, const void *start, size_t size);
void forget_region(const void *start);
/* It gets a variable when a call first sees it. */
void note_block(const void *start, size_t size);

enum host_use {
    HOST_READ,    /* the call takes what the memory holds now */
    HOST_WRITTEN, /* the call, or a later one, fills it */
    HOST_SHARED,  /* as SVM: the device goes on using it, at this alignment */
};
/* Prints the pointer. First records whatever statements make it valid, with the same contents. */
void print_host_pointer(struct call *call, const void *pointer, size_t size, enum host_use use);
/* The variable that points into this memory, or 0. */
variable host_memory_variable(const void *pointer);
bool host_memory_is_mapped(const void *pointer);
/* Returns false, having printed nothing, unless it has a variable. */
bool print_named_pointer(struct call *call, const void *pointer);

void note_pattern(struct pattern pattern, uint64_t position, struct word_mask mask);
void print_pattern(FILE *out, struct pattern pattern, uint64_t position, struct word_mask mask);
/* Records statements that write what the memory holds now, if it has a variable. */
void note_write(const void *pointer, size_t size);
