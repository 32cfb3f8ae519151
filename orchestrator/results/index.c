#include "orchestrator/results/index.h"

#include <stdlib.h>

#include "shared/catalogue/check.h"

void *grow_array(void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0)
        items = reallocarray(items, count ? count * 2 : 1, size);
    if (!items)
        suite_error("no host memory for the results");
    return items;
}

void *index_find(const struct index *index, const char *name)
{
    const json_t *position = json_object_get(index->positions, name);
    return position ? index->items[json_integer_value(position)] : NULL;
}

void *index_add(struct index *index, const char *name, size_t size)
{
    if (!index->positions)
        index->positions = json_object();
    json_object_set_new_nocheck(index->positions, name, json_integer((json_int_t)index->count));
    index->items = grow_array(index->items, index->count, sizeof *index->items);
    return index->items[index->count++] = must_alloc(size);
}

void index_free(struct index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free(index->items[i]);
    free(index->items);
    json_decref(index->positions);
}
