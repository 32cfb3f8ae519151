#include "shared/trace/notes.h"

#include <string.h>

const struct recorder *recorder;

void noted_copy(void *target, const void *source, size_t size)
{
    NOTE(copied, target, (struct pitches){0}, source, (struct pitches){0}, size, 1, 1);
    memcpy(target, source, size);
}
