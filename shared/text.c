#include "shared/text.h"

/* Chooses between two signatures of strnvis(), which is not used; libbsd warns otherwise. */
#define LIBBSD_NETBSD_VIS 1
#include <bsd/vis.h>
#include <stdlib.h>
#include <string.h>

#include "shared/check.h"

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
