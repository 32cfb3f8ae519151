/* What a layer remembers about the driver's objects. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

/* A handle is a pointer, or in a 32-bit process may be one of Vulkan's 64-bit numbers. */
#define KEY_OF(handle) _Generic((handle), uint64_t : (handle), default : (uintptr_t)(handle))

/* The first member of whatever is remembered. */
struct record {
    LIST_ENTRY(record) link;
    uint64_t key;
    unsigned references; /* The application's alone, unlike a driver's count. */
};

LIST_HEAD(records, record);

/* Returns `size` zeroed bytes that begin with a record of one reference. */
void *record_add_key(struct records *records, uint64_t key, size_t size);
/* The same, with the rest copied from `model`. */
void *record_add_key_copy(struct records *records, uint64_t key, const void *model, size_t size);
/* These return NULL if nothing matches, and otherwise the newest match. */
void *record_find_key(struct records *records, uint64_t key);
void *record_search(struct records *records,
                    bool (*matches)(const void *record, const void *wanted), const void *wanted);

static inline void *record_pointer(const struct record *record)
{
    return (void *)(uintptr_t)record->key;
}

void record_retain_key(struct records *records, uint64_t key);
/* After the last reference, returns the record for the caller to free. Otherwise NULL. */
void *record_release_key(struct records *records, uint64_t key);

#define record_add(records, handle, size) record_add_key(records, KEY_OF(handle), size)
#define record_add_copy(records, handle, model, size)                                              \
    record_add_key_copy(records, KEY_OF(handle), model, size)
#define record_find(records, handle) record_find_key(records, KEY_OF(handle))
#define record_retain(records, handle) record_retain_key(records, KEY_OF(handle))
#define record_release(records, handle) record_release_key(records, KEY_OF(handle))
