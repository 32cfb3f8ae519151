#include "shared/list.h"

#include <stdlib.h>

#include "shared/exit_status.h"

/* The capacity is always the next power of two. */
void *make_room(void *items, size_t count, size_t item_size)
{
    if (count & (count - 1))
        return items;
    items = reallocarray(items, count ? 2 * count : 1, item_size);
    if (!items)
        give_up("no host memory for a list of %zu items", count);
    return items;
}
