/* From a failure to the one rule that it broke, and to the key that it shares with its kin. */
#pragma once

#include "shared/catalogue/outcome.h"

/* What a failure of one access of a script would mean. The model supplies it. */
struct stake {
    const char *rule;        /* for wrong data, or NULL */
    const char *layout_rule; /* for displaced pixels, or NULL */
    const char *order_rule;  /* for stale data, if a wait had to hold the read back; or NULL */
    const char *access_rule; /* for a read or write that is refused, or NULL */
};

/* Gives a failure of that access its rule, unless the check knew a more particular one. */
void apply_stake(struct failure *failure, const struct stake *stake);

/*
 * Completes the failure of a case that cites `rules`: its kind, and its rule if the check gave
 * none. A failure that is not the driver's has no rule.
 */
void settle_failure(struct outcome *outcome, const char *rules);

struct cause_key {
    char text[192]; /* letters, digits and "._-", so it can name a file */
};

/*
 * Of a settled failure. It is meant to be equal for one fault, and holds nothing that depends on
 * the seed, the process or the time. docs/results.md says what goes into it.
 */
struct cause_key cause_of(const struct outcome *outcome);
