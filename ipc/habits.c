#include "ipc/habits.h"

#include <stdio.h>
#include <string.h>

#include "shared/util.h"

const char *const form_names[] = {"1", "2"};
const char *const masks_names[] = {"full", "narrow"};
const char *const batching_names[] = {"one", "several", "apart"};
const char *const family_names[] = {"graphics", "compute", "transfer"};
const char *const layout_habit_names[] = {"general", "optimal"};
const char *const rendering_names[] = {"passes", "dynamic"};

bool habits_are_valid(const struct habits *habits)
{
#define AND_IN_RANGE(member, names) &&habits->member < COUNT_OF(names)
    return true EACH_HABIT(AND_IN_RANGE);
#undef AND_IN_RANGE
}

bool habits_are_default(const struct habits *habits)
{
    return memcmp(habits, &(struct habits){0}, sizeof *habits) == 0;
}

static void append_habit(char *text, size_t size, const char *habit, const char *choice)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s=%s", used ? " " : "", habit, choice);
}

void habits_describe(const struct habits *habits, char *text, size_t size)
{
    text[0] = '\0';
#define APPEND(member, names)                                                                      \
    if (habits->member)                                                                            \
        append_habit(text, size, #member, (names)[habits->member]);
    EACH_HABIT(APPEND)
#undef APPEND
}
