#include "layers/reference/core/misuse.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool misuse_is_reported(void)
{
    const char *strict = getenv("HANDOFF_REFERENCE_STRICT");
    return !strict || strcmp(strict, "0") != 0;
}

void misuse(const char *format, ...)
{
    if (!misuse_is_reported())
        return;

    char line[512] = "handoff-reference: misuse: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof(line) - length, format, arguments);
    va_end(arguments);

    length = strlen(line);
    line[length] = '\n';
    TEMP_FAILURE_RETRY(write(STDERR_FILENO, line, length + 1));
}
