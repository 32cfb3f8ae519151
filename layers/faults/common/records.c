#include "layers/faults/common/records.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "layers/faults/common/inject.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void *insert(struct records *records, const void *handle, struct record *record)
{
    record->handle = handle;
    record->references = 1;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(records, record, link);
    pthread_mutex_unlock(&lock);
    return record;
}

void *record_add(struct records *records, const void *handle, size_t size)
{
    return insert(records, handle, allocated(calloc(1, size)));
}

void *record_add_copy(struct records *records, const void *handle, const void *model, size_t size)
{
    return insert(records, handle, memcpy(allocated(malloc(size)), model, size));
}

void *record_search(struct records *records, bool (*matches)(const void *record, const void *key),
                    const void *key)
{
    struct record *record;
    pthread_mutex_lock(&lock);
    LIST_FOREACH (record, records, link)
        if (matches(record, key))
            break;
    pthread_mutex_unlock(&lock);
    return record;
}

static bool has_handle(const void *record, const void *handle)
{
    return ((const struct record *)record)->handle == handle;
}

void *record_find(struct records *records, const void *handle)
{
    return record_search(records, has_handle, handle);
}

void record_retain(struct records *records, const void *handle)
{
    pthread_mutex_lock(&lock);
    struct record *record = record_find(records, handle);
    if (record)
        record->references++;
    pthread_mutex_unlock(&lock);
}

void *record_release(struct records *records, const void *handle)
{
    pthread_mutex_lock(&lock);
    struct record *record = record_find(records, handle);
    if (record && --record->references == 0)
        LIST_REMOVE(record, link);
    else
        record = NULL;
    pthread_mutex_unlock(&lock);
    return record;
}
