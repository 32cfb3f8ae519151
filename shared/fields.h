#pragma once

#include <jansson.h>

/* A string field of a record, or "" if it is absent or no string. */
static inline const char *text_field(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

/* An integer field of a record, or 0. */
static inline json_int_t integer_field(const json_t *record, const char *key)
{
    return json_integer_value(json_object_get(record, key));
}

/* A string of an array, or "". */
static inline const char *text_item(const json_t *array, size_t index)
{
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}
