#pragma once

#include <jansson.h>

/*
 * From lines of MODULE+OFFSET, a new array of frames with `module` and `offset`. Where addr2line
 * can tell, they have `function` and `source` too. It ends at the C library.
 */
json_t *describe_frames(const char *frames);
