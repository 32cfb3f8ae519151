/* An array that grows. It starts as all zero, and its owner frees `items`. */
#pragma once

#include <stddef.h>

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

#define APPEND(list, ...)                                                                          \
    ((list).items = make_room((list).items, (list).count, sizeof *(list).items),                   \
     (list).items[(list).count] = (__VA_ARGS__), &(list).items[(list).count++])

void *make_room(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
