/* The APIs as data: their types, and their functions, whose parameters are like a structure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum type_kind {
    TYPE_UNSIGNED,
    TYPE_SIGNED,
    TYPE_FLOAT,
    TYPE_ENUM,
    TYPE_FLAGS,
    TYPE_HANDLE,
    TYPE_STRUCT,
    TYPE_UNION,
};

struct constant {
    int64_t value;
    const char *name;
};

/* Lists end with an entry that has no name. */
struct type {
    const char *name;
    enum type_kind kind;
    size_t size;
    const struct constant *constants;
    const struct member *members;
};

struct member {
    const char *name;
    const struct type *type; /* for a pointer, of what it points at */
    const struct form *form;
    const char *length; /* of a list: a number, or a sibling such as "count" or "pInfo->count" */
    size_t offset, size;
};

struct function {
    const char *name;
    const struct member *parameters; /* then the result, if any, which is named "result" */
    void (*next)(void);
    void (*recorded)(void);
    const char *lookup; /* the reproducer's macro that finds it, if the loader does not export it */
};

/* One member of one structure, or one argument of one call. */
struct field {
    const struct member *member, *siblings;
    const void *parent;
};

struct call;

/* How a member is written as C. */
struct form {
    void (*print)(struct call *call, struct field field);
    /* For a parameter or the result, once the call has returned. Optional. */
    void (*returned)(struct call *call, struct field field);
};

/* Rows. */

#define DESCRIBE(name, ...)                                                                        \
    __attribute__((unused)) static const struct type type_##name = {#name, __VA_ARGS__};
#define UNSIGNED(name) DESCRIBE(name, TYPE_UNSIGNED, sizeof(name))
#define SIGNED(name) DESCRIBE(name, TYPE_SIGNED, sizeof(name))
#define HANDLE(name) DESCRIBE(name, TYPE_HANDLE, sizeof(name))
#define ENUM(name, ...) DESCRIBE(name, TYPE_ENUM, sizeof(name), (const struct constant[]){__VA_ARGS__})
#define FLAGS(name, ...) DESCRIBE(name, TYPE_FLAGS, sizeof(name), (const struct constant[]){__VA_ARGS__})
#define STRUCT(name, ...) DESCRIBE(name, TYPE_STRUCT, sizeof(name), NULL, (const struct member[]){__VA_ARGS__})
#define UNION(name, ...) DESCRIBE(name, TYPE_UNION, sizeof(name), NULL, (const struct member[]){__VA_ARGS__})
#define MEMBER(owner, name, type, form, length)                                                    \
    {#name, &type_##type, &form_##form, length, offsetof(owner, name), sizeof(((owner *)0)->name)}

UNSIGNED(uint8_t)
UNSIGNED(uint16_t)
UNSIGNED(uint32_t)
UNSIGNED(uint64_t)
UNSIGNED(size_t)
SIGNED(char)
SIGNED(int)
SIGNED(int32_t)
SIGNED(int64_t)
DESCRIBE(float, TYPE_FLOAT, sizeof(float))
DESCRIBE(void, TYPE_UNSIGNED, 1)
