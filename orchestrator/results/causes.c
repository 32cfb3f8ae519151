#include "orchestrator/results/causes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/printing.h"

static const char *const titles[FAILURE_KIND_COUNT] = {
    [FAILURE_UNSTATED] = "failure",
    [FAILURE_DATA] = "wrong data",
    [FAILURE_ORDER] = "wrong order",
    [FAILURE_CRASH] = "crash",
    [FAILURE_HANG] = "hang",
    [FAILURE_LEAK] = "leak",
    [FAILURE_REFUSAL] = "valid call refused",
    [FAILURE_BEHAVIOUR] = "wrong behaviour",
    [FAILURE_ERROR_CODE] = "wrong error code",
};

const char *cause_title(const struct cause *cause)
{
    return cause->suite_error ? "not the driver's fault" : titles[cause->kind];
}

static enum failure_kind kind_of(const struct result *result)
{
    const char *word = text_field(json_object_get(result->record, "failure"), "kind");
    for (enum failure_kind kind = FAILURE_DATA; kind < FAILURE_KIND_COUNT; kind++)
        if (strcmp(word, failure_kind_names[kind]) == 0)
            return kind;
    return FAILURE_UNSTATED;
}

/* Results from before there were causes have only their reason, whose numbers are left out. */
static char *key_of(const struct result *result)
{
    if (*text_field(result->record, "cause"))
        return format_text("%s", text_field(result->record, "cause"));
    char *key = format_text("%s: %.200s", status_names[result->status], result->reason), *out = key;
    for (const char *at = key; *at;) {
        if (isdigit((unsigned char)*at))
            at += strspn(at, "0123456789abcdefx");
        else
            *out++ = *at++;
    }
    *out = '\0';
    return key;
}

/* What a baseline knows is kept apart from what it does not. */
static char *index_name(const struct result *result)
{
    char *key = key_of(result);
    char *name = format_text("%d%s", verdict_fails_run(result->verdict), key);
    free(key);
    return name;
}

const struct cause *cause_for(const struct causes *causes, const struct result *result)
{
    if (!is_failure(result->status))
        return NULL;
    char *name = index_name(result);
    const struct cause *cause = index_find(&causes->by_key, name);
    free(name);
    return cause;
}

bool is_simplest(const struct cause *cause, const struct result *result)
{
    return result->repeat == cause->simplest.repeat &&
           strcmp(result->name, cause->simplest.name) == 0;
}

/* A line holds steps with ", " between them, and the first may say how many are left out. */
static size_t count_steps(const struct result *result)
{
    const json_t *lines = json_object_get(result->record, "steps");
    const char *first = text_item(lines, 0);
    size_t count = *first == '(' ? strtoul(first + 1, NULL, 10) : 0;
    for (size_t i = 0; i < json_array_size(lines); i++)
        for (const char *at = text_item(lines, i); at; at = strstr(at + !!*at, ", "))
            count++;
    return count;
}

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

/* No two results tie, so the order in which they arrive does not matter. */
static bool is_simpler(const struct result *result, size_t steps, const struct cause *cause)
{
    const struct kept_result *other = &cause->simplest;
    int order = COMPARE(steps, cause->simplest_steps);
    order = order ? order : COMPARE(strlen(result->name), strlen(other->name));
    order = order ? order : strcmp(result->name, other->name);
    return order ? order < 0 : result->repeat < other->repeat;
}

static void add_member(struct causes *causes, struct cause *cause, const struct case_tally *tally)
{
    char *pair = format_text("%p%p", (void *)cause, (const void *)tally);
    if (!index_find(&causes->members, pair)) {
        index_add(&causes->members, pair, 1);
        cause->cases = grow_array(cause->cases, cause->case_count, sizeof *cause->cases);
        cause->cases[cause->case_count++] = tally;
    }
    free(pair);
}

bool causes_add(struct causes *causes, const struct result *result)
{
    const struct case_tally *tally = case_tally_add(&causes->cases, result);
    if (!is_failure(result->status))
        return false;

    char *name = index_name(result);
    struct cause *cause = index_find(&causes->by_key, name);
    bool is_new = !cause;
    if (is_new) {
        cause = index_add(&causes->by_key, name, sizeof *cause);
        *cause = (struct cause){key_of(result), kind_of(result),
                                !verdict_fails_run(result->verdict), result->suite_error};
    }
    free(name);
    size_t steps = count_steps(result);
    if (is_new || is_simpler(result, steps, cause)) {
        kept_free(&cause->simplest);
        cause->simplest = keep_result(result);
        cause->simplest_steps = steps;
    }
    add_member(causes, cause, tally);
    return is_new;
}

static int by_urgency(const void *left, const void *right)
{
    const struct cause *one = *(struct cause *const *)left, *other = *(struct cause *const *)right;
    int order = COMPARE(one->known, other->known);
    order = order ? order : COMPARE(other->suite_error, one->suite_error);
    order = order ? order : COMPARE(one->kind, other->kind);
    order = order ? order : COMPARE(other->case_count, one->case_count);
    return order ? order : strcmp(one->key, other->key);
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(struct case_tally *const *)left)->name,
                  (*(struct case_tally *const *)right)->name);
}

void causes_sort(struct causes *causes)
{
    free(causes->sorted);
    causes->count = causes->by_key.count;
    causes->unexpected = 0;
    causes->sorted = must_alloc(causes->count * sizeof *causes->sorted);
    for (size_t i = 0; i < causes->count; i++)
        causes->sorted[i] = causes->by_key.items[i];
    qsort(causes->sorted, causes->count, sizeof *causes->sorted, by_urgency);
    for (size_t i = 0; i < causes->count; i++) {
        struct cause *cause = causes->sorted[i];
        cause->number = i + 1;
        causes->unexpected += !cause->known;
        qsort(cause->cases, cause->case_count, sizeof *cause->cases, by_name);
    }
}

void causes_free(struct causes *causes)
{
    for (size_t i = 0; i < causes->by_key.count; i++) {
        struct cause *cause = causes->by_key.items[i];
        free(cause->key);
        free(cause->cases);
        kept_free(&cause->simplest);
    }
    index_free(&causes->by_key);
    index_free(&causes->cases);
    index_free(&causes->members);
    free(causes->sorted);
}
