/* The simpler scripts that a script can be turned into. */
#pragma once

#include "orchestrator/script/script.h"

/* Start it zeroed. */
struct edit_cursor {
    size_t kind, index;
};

/*
 * The first valid and simpler script at or after the cursor, or NULL. Lines that the edit makes
 * invalid go with it. The caller frees it, and moves `index` on if it has no use for it.
 */
struct script *next_simpler(const struct script *script, struct edit_cursor *cursor);

/* As it is read back from its text. */
struct script *copy_script(const struct script *script);
