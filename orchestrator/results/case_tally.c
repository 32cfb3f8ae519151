#include "orchestrator/results/case_tally.h"

#include <string.h>

#include "orchestrator/results/expectations.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/text.h"

static int severity(enum status status)
{
    return is_failure(status) ? STATUS_COUNT + status : status;
}

/* The only word that is no status is "missing", which expects no run at all. */
static enum status expected_status(const json_t *record)
{
    const char *word = text_field(record, "expected");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (strcmp(word, status_names[status]) == 0)
            return status;
    return *word ? STATUS_SKIP : STATUS_PASS;
}

const struct case_tally *case_tally_add(struct index *cases, const struct result *result)
{
    struct case_tally *tally = index_find(cases, result->name);
    if (!tally) {
        size_t size = strlen(result->name) + 1;
        tally = index_add(cases, result->name, sizeof *tally + size);
        memcpy(tally->name, result->name, size);
    }
    tally->runs++;
    tally->passes += result->status == STATUS_PASS;
    tally->failures += is_failure(result->status) && !result->suite_error;
    if (severity(result->status) > severity(tally->worst))
        tally->worst = result->status;
    tally->expected = expected_status(result->record);
    tally->verdicts |= BIT(result->verdict);
    tally->suite_error |= result->suite_error;
    tally->left_out |= result->status == STATUS_SKIP && starts_with(result->reason, LISTED_PREFIX);
    return tally;
}

bool is_intermittent(const struct case_tally *tally)
{
    return tally->passes > 0 && tally->failures > 0;
}

bool has_stale_entry(const struct case_tally *tally)
{
    return tally->expected != STATUS_PASS && !is_failure(tally->worst) && !tally->left_out &&
           !(tally->verdicts & BIT(VERDICT_UNEXPECTED_PASS));
}

char *flakes_line(const char *name)
{
    char *line = must_alloc(2 * strlen(name) + 3), *out = line;
    *out++ = '^';
    for (; *name; name++) {
        if (*name == '.')
            *out++ = '\\';
        *out++ = *name;
    }
    *out = '$';
    return line;
}
