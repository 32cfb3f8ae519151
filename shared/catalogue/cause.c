#include "shared/catalogue/cause.h"

#include <bsd/string.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/catalogue/rules.h"
#include "shared/data/pattern.h"
#include "shared/terms.h"

void apply_stake(struct failure *failure, const struct stake *stake)
{
    if (failure->kind == FAILURE_REFUSAL && stake->access_rule)
        strlcpy(failure->rule, stake->access_rule, sizeof failure->rule);
    if (failure->kind != FAILURE_DATA || !stake->rule)
        return;
    const char *rule = stake->rule;
    if (failure->mismatch == MISMATCH_DISPLACED && stake->layout_rule)
        rule = stake->layout_rule;
    if (failure->mismatch == MISMATCH_STALE && stake->order_rule) {
        failure->kind = FAILURE_ORDER;
        rule = stake->order_rule;
    }
    if (!*failure->rule)
        strlcpy(failure->rule, rule, sizeof failure->rule);
}

static bool binds_api(const char *id, const char *api)
{
    for (enum api each = 0; each < API_COUNT; each++)
        if (strcmp(api, api_names[each]) == 0)
            return strncasecmp(id, api_short_names[each], strlen(api_short_names[each])) == 0;
    return true;
}

/* The first cited rule that binds the failing worker's driver, or else the very first. */
static const char *cited_rule(const char *rules, const char *api)
{
    const char *first = "";
    char *rest = strdupa(rules);
    for (const char *id; (id = strsep(&rest, " "));) {
        const struct rule *rule = find_rule(id);
        if (rule && binds_api(id, api))
            return rule->id;
        if (rule && !*first)
            first = rule->id;
    }
    return first;
}

/* A lost write leaves whatever was there, which is a matter of the case. */
static bool is_lost(const struct failure *failure)
{
    return failure->mismatch == MISMATCH_STALE || failure->mismatch == MISMATCH_NEVER_WRITTEN;
}

/* For a script that cites nothing. */
static const char *rule_about(const char *function)
{
    size_t count;
    const struct rule *rules = all_rules(&count);
    for (const struct rule *rule = rules; *function && rule < rules + count; rule++)
        if (rule->kind == RULE_DRIVER && rule_is_about(rule, function))
            return rule->id;
    return "";
}

void settle_failure(struct outcome *outcome, const char *rules)
{
    struct failure *failure = &outcome->failure;
    if (failure->kind == FAILURE_UNSTATED)
        failure->kind = outcome->status == STATUS_CRASH     ? FAILURE_CRASH
                        : outcome->status == STATUS_TIMEOUT ? FAILURE_HANG
                                                            : FAILURE_BEHAVIOUR;
    if (outcome->suite_error)
        *failure->rule = '\0';
    else if (!*failure->rule)
        strlcpy(failure->rule,
                *rules ? cited_rule(rules, failure->api)
                       : rule_about(called_function(failure->call)),
                sizeof failure->rule);
    /* A semaphore holds no data: under its rule, a write is missed by reading too early. */
    if (failure->kind == FAILURE_DATA && is_lost(failure) && strstr(failure->rule, "SEM-"))
        failure->kind = FAILURE_ORDER;
}

/* Adds `text`, as far as its first character of `stops`. */
static void add_part(struct cause_key *key, const char *text, const char *stops)
{
    size_t length = strlen(key->text), start = length;
    snprintf(key->text + length, sizeof key->text - length, "%s%.*s", length && *text ? "." : "",
             (int)strcspn(text, stops), text);
    for (char *at = key->text + start; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._-", *at))
            *at = '_';
}

static void add_check(struct cause_key *key, const struct failure *failure)
{
    char digits[8];
    snprintf(digits, sizeof digits, "%06x", (unsigned)mix_seed_text(0, failure->check) & 0xffffff);
    add_part(key, digits, "");
}

/* The function, and for a query what it asked. */
static void add_call(struct cause_key *key, const char *call)
{
    const char *function = called_function(call), *name = strstr(call, " CL_");
    add_part(key, function, "");
    if (name && strstr(function, "Info"))
        add_part(key, name + 1, ",) ");
}

/* A call that dies of an invalid argument lacks one test. Any other dies in whatever case. */
static bool died_of_invalid_call(const struct failure *failure)
{
    const struct rule *rule = find_rule(failure->rule);
    return rule && strstr(rule->text, "CL_INVALID_") &&
           rule_is_about(rule, called_function(failure->call));
}

/* Submitted work runs in a driver's own thread, and so crashes during any one of these. */
static bool crashed_at_work(const struct failure *failure)
{
    return failure->kind == FAILURE_CRASH &&
           fnmatch("vk@(QueueSubmit*|*WaitIdle|WaitForFences)", called_function(failure->call),
                   FNM_EXTMATCH) == 0;
}

static void add_death(struct cause_key *key, const struct failure *failure)
{
    if (crashed_at_work(failure)) {
        add_part(key, "vulkan.submitted_work", "");
    } else if (*failure->call) {
        add_call(key, failure->call);
    } else {
        add_part(key, failure->api, "");
        add_part(key, failure->check, "");
    }
    if (died_of_invalid_call(failure))
        add_part(key, failure->rule, "");
}

/* Every hand-over rests on the same few calls, so one fault in them breaks many of their rules. */
static void add_rule_or_family(struct cause_key *key, const char *rule)
{
    bool sharing = fnmatch("*-@(X*|SEM)-*", rule, FNM_EXTMATCH) == 0;
    add_part(key, sharing ? strndupa(rule, strrchr(rule, '-') - rule) : rule, "");
}

static void add_particulars(struct cause_key *key, const struct failure *failure)
{
    switch (failure->kind) {
    case FAILURE_DATA:
        add_rule_or_family(key, failure->rule);
        return add_part(key, is_lost(failure) ? "lost" : mismatch_kind_names[failure->mismatch],
                        "");
    case FAILURE_ORDER:
        return add_rule_or_family(key, failure->rule);
    case FAILURE_CRASH:
    case FAILURE_HANG:
        return add_death(key, failure);
    case FAILURE_REFUSAL:
        add_call(key, failure->call);
        return add_part(key, failure->actual, "");
    case FAILURE_BEHAVIOUR:
        add_check(key, failure);
        return add_call(key, failure->call);
    case FAILURE_ERROR_CODE:
        add_part(key, failure->rule, "");
        if (strcmp(failure->actual, "CL_SUCCESS") != 0)
            return add_part(key, failure->actual, "");
        add_part(key, "no", "");
        return add_part(key, failure->expected, " ");
    default:
        return add_part(key, failure->rule, "");
    }
}

struct cause_key cause_of(const struct outcome *outcome)
{
    struct cause_key key = {""};
    const struct failure *failure = &outcome->failure;
    add_part(&key, outcome->suite_error ? "handoff" : failure_kind_names[failure->kind], "");
    if (outcome->suite_error)
        add_check(&key, failure);
    else
        add_particulars(&key, failure);
    return key;
}
