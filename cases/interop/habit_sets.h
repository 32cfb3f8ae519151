/* The sets of habits that cases are run with. A variant's argument is a `struct habits`. */
#pragma once

#include "orchestrator/script/verbs/verbs.h"

enum {
    HABIT_SET_COUNT = 14
};

/*
 * Every two habits meet in one of these. The graphics queue's sets manage that by themselves, since
 * many devices have no other, and three of them need only Vulkan 1.1.
 */
extern const struct variant habit_sets[HABIT_SET_COUNT + 1];
/* The ways to submit, for objects that no barrier or queue family concerns. */
extern const struct variant submission_sets[];

/* Gives the case's habits to each Vulkan side. */
void adopt_habit_set(struct builder *b);
