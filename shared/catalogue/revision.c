#include "shared/catalogue/revision.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/catalogue/rules.h"

/* "3.0 CUDA", "0.9.1" or "2" as a number that orders revisions. */
static uint64_t rank(const char *digits)
{
    uint64_t number = 0;
    for (int part = 0; part < 3; part++) {
        char *end = NULL;
        number = number << 16 | (digits ? strtoul(digits, &end, 10) : 0);
        digits = end && *end == '.' ? end + 1 : NULL;
    }
    return number;
}

/* The length of the specification's name in `since`. A space and the revision follow it. */
static size_t name_length(const struct rule *rule)
{
    return strcspn(rule->since, " ");
}

static uint64_t rank_of(const struct rule *rule)
{
    return rank(rule->since + name_length(rule));
}

/* What a first revision has binds even a device that gives its extensions no numbers. */
static bool is_from_first_revision(const struct rule *rule)
{
    size_t count;
    const struct rule *rules = all_rules(&count);
    for (const struct rule *other = rules; other < rules + count; other++)
        if (strncmp(other->since, rule->since, name_length(rule) + 1) == 0 &&
            rank_of(other) < rank_of(rule))
            return false;
    return true;
}

/* The device's revision of the rule's specification if that is older, or else NULL. */
static const char *older_revision(const json_t *device, const struct rule *rule)
{
    size_t length = name_length(rule);
    const char *core = json_string_value(json_object_get(device, "version"));
    const json_t *extensions = json_object_get(device, "extensions");
    const char *reported =
        core && strncmp(core, rule->since, length + 1) == 0
            ? core + length + 1
            : json_string_value(json_object_getn(extensions, rule->since, length));
    bool older = reported && rank(reported) < rank_of(rule) && !is_from_first_revision(rule);
    return older ? reported : NULL;
}

bool predates_rule(const json_t *device, const char *id)
{
    const struct rule *rule = find_rule(id);
    if (!rule)
        suite_error("there is no rule %s", id);
    return older_revision(device, rule);
}

struct outcome judge_by_revision(struct outcome outcome, const char *rules, const json_t *device)
{
    const struct rule *rule = find_rule(strndupa(rules, strcspn(rules, " ")));
    if (!rule || !is_failure(outcome.status) || outcome.suite_error)
        return outcome;
    const char *reported = older_revision(device, rule);
    if (!reported)
        return outcome;
    struct outcome excused = {.status = STATUS_WARN};
    snprintf(excused.reason, sizeof excused.reason,
             "%.800s; %s dates from %s, and the driver reports %.*s", outcome.reason, rule->id,
             rule->since, (int)strcspn(reported, " "), reported);
    return excused;
}
