/* A driver is held only to the rules of the revisions that it reports. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "shared/catalogue/outcome.h"

/*
 * Whether the device reports a revision older than the rule. `device` has the probe's "version"
 * and "extensions". A device that lacks the extension altogether is for a case's needs to skip.
 */
bool predates_rule(const json_t *device, const char *id);

/*
 * A case accuses under the first of its `rules`. If the driver predates that one, whatever it
 * did is at worst a warning.
 */
struct outcome judge_by_revision(struct outcome outcome, const char *rules, const json_t *device);
