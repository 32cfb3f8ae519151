#include "orchestrator/check/judge/containers.h"

#include <search.h>

#include "shared/exit_status.h"

static int compare_ids(const void *left, const void *right)
{
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

void table_add(void **table, void *record)
{
    if (!tsearch(record, table, compare_ids))
        give_up("no memory for the checker");
}

void *table_find(void *const *table, uint64_t id)
{
    void **node = tfind(&id, table, compare_ids);
    return node ? *node : NULL;
}

void *table_take(void **table, uint64_t id)
{
    void *record = table_find(table, id);
    tdelete(&id, table, compare_ids);
    return record;
}
