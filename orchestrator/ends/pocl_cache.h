/* PoCL compiles in a folder. Without it, it offers no device or fails builds, and never says why.
 */
#pragma once

/* What is wrong with that folder, and the remedy, or NULL. The next call overwrites it. */
const char *pocl_cache_trouble(void);
