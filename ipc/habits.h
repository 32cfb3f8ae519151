/*
 * How a Vulkan process goes about its work. No habit changes what a script means: each takes
 * another path through the driver. The first choice of each is the default.
 */
#pragma once

#include <stddef.h>

#include "ipc/wire.h"

/* Of a call that synchronization2 has another version of. */
enum call_form {
    FORM_1,
    FORM_2
};

enum barrier_masks {
    MASKS_FULL,   /* a barrier of all stages and all memory before each command */
    MASKS_NARROW, /* only between the uses of one resource, with their stages and accesses */
};

enum batching {
    BATCHES_ONE,     /* waits, commands and signals share a batch */
    BATCHES_SEVERAL, /* the waits, each command and the signals are batches of one call */
    BATCHES_APART,   /* each of those batches, and the fence, is a call of its own */
};

/* Each can do all that the next can. */
enum queue_family {
    FAMILY_GRAPHICS, /* on a device with no graphics, the first that computes */
    FAMILY_COMPUTE,
    FAMILY_TRANSFER,
    FAMILY_COUNT
};

enum layout_habit {
    LAYOUTS_GENERAL,
    LAYOUTS_OPTIMAL, /* each command has an image in the layout that is meant for it */
};

enum rendering {
    RENDERING_PASSES,
    RENDERING_DYNAMIC
};

struct habits {
    enum call_form submit;
    enum call_form barrier;
    enum barrier_masks masks;
    enum batching batches;
    enum queue_family family;
    enum layout_habit layouts;
    enum rendering rendering;
};

/* Each habit: its member, which is also its name in scripts, and the words for its choices. */
#define EACH_HABIT(ROW)                                                                            \
    ROW(submit, form_names)                                                                        \
    ROW(barrier, form_names)                                                                       \
    ROW(masks, masks_names)                                                                        \
    ROW(batches, batching_names)                                                                   \
    ROW(family, family_names)                                                                      \
    ROW(layouts, layout_habit_names)                                                               \
    ROW(rendering, rendering_names)

extern const char *const form_names[2],
    *const masks_names[2], *const batching_names[3], *const family_names[FAMILY_COUNT],
                                                         *const layout_habit_names[2],
                                                             *const rendering_names[2];

/* For a value that may hold any bytes. */
bool habits_are_valid(const struct habits *habits);
bool habits_are_default(const struct habits *habits);
/* Such as "submit=2 family=compute". Empty if all are the defaults. */
void habits_describe(const struct habits *habits, char *text, size_t size);
