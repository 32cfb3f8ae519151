/* More to do with lists, and tables of records by id. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "shared/list.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(&*(list).items) item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define REMOVE_AT(list, index)                                                                     \
    (memmove((list).items + (index), (list).items + (index) + 1,                                   \
             ((list).count - (index) - 1) * sizeof *(list).items),                                 \
     (list).count--)

/* A table starts as NULL. A record's first member is its 64-bit id. */
void table_add(void **table, void *record);
void *table_find(void *const *table, uint64_t id);
void *table_take(void **table, uint64_t id);
