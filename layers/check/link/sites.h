#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the code at `address` is in the same program or library as one of the site's frames. */
bool site_passes_through(uint32_t site, const void *address);
