#include "layers/faults/common/records.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "layers/faults/common/inject.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void *insert(struct records *records, uint64_t key, struct record *record)
{
    record->key = key;
    record->references = 1;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(records, record, link);
    pthread_mutex_unlock(&lock);
    return record;
}

void *record_add_key(struct records *records, uint64_t key, size_t size)
{
    return insert(records, key, allocated(calloc(1, size)));
}

void *record_add_key_copy(struct records *records, uint64_t key, const void *model, size_t size)
{
    return insert(records, key, memcpy(allocated(malloc(size)), model, size));
}

void *record_search(struct records *records,
                    bool (*matches)(const void *record, const void *wanted), const void *wanted)
{
    struct record *record;
    pthread_mutex_lock(&lock);
    LIST_FOREACH (record, records, link)
        if (matches(record, wanted))
            break;
    pthread_mutex_unlock(&lock);
    return record;
}

static bool has_key(const void *record, const void *key)
{
    return ((const struct record *)record)->key == *(const uint64_t *)key;
}

void *record_find_key(struct records *records, uint64_t key)
{
    return record_search(records, has_key, &key);
}

void record_retain_key(struct records *records, uint64_t key)
{
    pthread_mutex_lock(&lock);
    struct record *record = record_find_key(records, key);
    if (record)
        record->references++;
    pthread_mutex_unlock(&lock);
}

void *record_release_key(struct records *records, uint64_t key)
{
    pthread_mutex_lock(&lock);
    struct record *record = record_find_key(records, key);
    if (record && --record->references == 0)
        LIST_REMOVE(record, link);
    else
        record = NULL;
    pthread_mutex_unlock(&lock);
    return record;
}
