/*
 * What crosses between processes has one layout for every ABI, so that a 32-bit worker can serve
 * a 64-bit lane. Its fields are 32-bit enums, one-byte booleans and integers of a stated width.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* On i386, a plain 64-bit member is aligned to only four bytes. */
typedef uint64_t wire_u64 __attribute__((aligned(8)));
typedef int64_t wire_i64 __attribute__((aligned(8)));

#define WIRE_SIZE(type, size)                                                                      \
    _Static_assert(sizeof(type) == (size), #type " has changed: raise PROTOCOL_VERSION")

WIRE_SIZE(bool, 1);

/* Whether a received boolean is 0 or 1. Reading any other as a boolean is undefined. */
static inline bool is_boolean(const bool *received)
{
    return *(const unsigned char *)received <= 1;
}
