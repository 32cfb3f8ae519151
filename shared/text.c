#include "shared/text.h"

/* Chooses between two signatures of strnvis(), which is not used; libbsd warns otherwise. */
#define LIBBSD_NETBSD_VIS 1
#include <bsd/vis.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;

    char *escaped = must_alloc(strlen(text) * 4 + 1);
    strvis(escaped, text, VIS_OCTAL);
    string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *json_hex(const void *bytes, size_t size)
{
    char *digits = must_alloc(size * 2 + 1);
    for (size_t i = 0; i < size; i++)
        snprintf(digits + i * 2, 3, "%02x", ((const unsigned char *)bytes)[i]);
    json_t *string = json_string(digits);
    free(digits);
    return string;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}
