/* What a layer remembers about the driver's objects. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

/* The first member of whatever is remembered. */
struct record {
    LIST_ENTRY(record) link;
    const void *handle;
    unsigned references; /* The application's alone, unlike a driver's count. */
};

LIST_HEAD(records, record);

/* Returns `size` zeroed bytes that begin with a record of one reference. */
void *record_add(struct records *records, const void *handle, size_t size);
/* The same, with the rest copied from `model`. */
void *record_add_copy(struct records *records, const void *handle, const void *model, size_t size);
/* These return NULL if nothing matches, and otherwise the newest match. */
void *record_find(struct records *records, const void *handle);
void *record_search(struct records *records, bool (*matches)(const void *record, const void *key),
                    const void *key);

void record_retain(struct records *records, const void *handle);
/* After the last reference, returns the record for the caller to free. Otherwise NULL. */
void *record_release(struct records *records, const void *handle);
