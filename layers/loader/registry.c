#include "layers/loader/registry.h"

#include <search.h>
#include <string.h>

static int compare_handles(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(void *));
}

bool registry_add(struct registry *registry, void *record)
{
    pthread_mutex_lock(&registry->lock);
    bool added = tsearch(record, &registry->tree, compare_handles);
    pthread_mutex_unlock(&registry->lock);
    return added;
}

void *registry_find(struct registry *registry, const void *handle)
{
    pthread_mutex_lock(&registry->lock);
    void **node = tfind(&handle, &registry->tree, compare_handles);
    void *record = node ? *node : NULL;
    pthread_mutex_unlock(&registry->lock);
    return record;
}

void registry_remove(struct registry *registry, const void *handle)
{
    pthread_mutex_lock(&registry->lock);
    tdelete(&handle, &registry->tree, compare_handles);
    pthread_mutex_unlock(&registry->lock);
}
