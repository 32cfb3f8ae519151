#pragma once

#include <jansson.h>
#include <stdbool.h>

struct words {
    const char **items;
    size_t count;
};

/* A JSON string from any bytes: those that are not valid UTF-8 become visible escapes. */
json_t *json_text(const char *text);

/* A JSON string of two hex digits for each byte. */
json_t *json_hex(const void *bytes, size_t size);

bool starts_with(const char *text, const char *prefix);
