/* Verbs for shared images, which the verbs of memory.h then work on. */
#pragma once

#include "orchestrator/stage/memory.h"

/*
 * A poisoned image that both sides have and the producer has acquired. NULL if a side does not
 * offer it, or refuses a layout that it need not understand. The result counts both.
 */
struct memory *share_image(struct stage *stage, struct memory_spec spec);
/* Skips the case, or leaves it at its warning, unless share_image() has ever succeeded. */
void require_some_image(struct stage *stage);
/* Ends the case at its warning if a read has shown that the APIs lay the image out differently. */
void require_one_layout(struct memory *image);
