/* Records that are found by name, and stay in the order in which they were added. */
#pragma once

#include <jansson.h>
#include <stddef.h>

/* Start it zeroed. */
struct index {
    json_t *positions;
    void **items;
    size_t count;
};

/* NULL if there is none of that name. */
void *index_find(const struct index *index, const char *name);
/* A new, zeroed record. */
void *index_add(struct index *index, const char *name, size_t size);
/* Frees the records, but not what they point to. */
void index_free(struct index *index);

/* Makes room for one more item in an array that only this function has grown. */
void *grow_array(void *items, size_t count, size_t size);
