#include "orchestrator/results/verdict.h"

#include <string.h>

#include "shared/exit_status.h"
#include "shared/fields.h"

const char *const verdict_names[] = {"ok",      "expected_failure", "known_flake",
                                     "failure", "unexpected_pass",  "required"};

const char *const verdict_remarks[] = {
    [VERDICT_OK] = "",
    [VERDICT_EXPECTED_FAILURE] = " (as the baseline expects)",
    [VERDICT_KNOWN_FLAKE] = " (a known flake)",
    [VERDICT_FAILURE] = "",
    [VERDICT_UNEXPECTED_PASS] = " (but the baseline expects a failure)",
    [VERDICT_REQUIRED] = " (but --require names it)",
};

static int index_of(const char *name, const char *const *names, int count)
{
    int index = 0;
    while (index < count && strcmp(name, names[index]) != 0)
        index++;
    return index;
}

/* Such a name needs no quoting in CSV or on a terminal. */
static bool is_case_name(const char *name)
{
    return *name && name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-.")] == '\0';
}

static bool verdict_fits(enum verdict verdict, enum status status)
{
    switch (verdict) {
    case VERDICT_OK:
        return !is_failure(status);
    case VERDICT_UNEXPECTED_PASS:
        return status == STATUS_PASS;
    case VERDICT_REQUIRED:
        return status != STATUS_PASS && !is_failure(status);
    case VERDICT_COUNT:
        return false;
    default:
        return is_failure(status);
    }
}

const char *result_parse(const json_t *record, struct result *result)
{
    const json_t *seconds = json_object_get(record, "seconds");
    const json_t *emulated = json_object_get(record, "emulated");
    *result = (struct result){
        .record = record,
        .name = text_field(record, "name"),
        .reason = text_field(record, "reason"),
        .status = index_of(text_field(record, "status"), status_names, STATUS_COUNT),
        .seconds = json_number_value(seconds),
        .repeat = integer_field(record, "repeat"),
        .emulated = json_is_true(emulated),
        .suite_error = json_is_true(json_object_get(record, "suite_error")),
    };
    if (json_object_get(record, "verdict"))
        result->verdict = index_of(text_field(record, "verdict"), verdict_names, VERDICT_COUNT);
    else
        result->verdict = is_failure(result->status) ? VERDICT_FAILURE : VERDICT_OK;

    if (!is_case_name(result->name))
        return "name";
    if (result->status == STATUS_COUNT)
        return "status";
    if (!verdict_fits(result->verdict, result->status))
        return "verdict";
    if (!json_is_number(seconds) || result->seconds < 0)
        return "seconds";
    return json_is_boolean(emulated) ? NULL : "emulated";
}

void tally_add(struct tally *tally, const struct result *result)
{
    tally->total++;
    tally->statuses[result->status]++;
    tally->verdicts[result->verdict]++;
    tally->unexpected += verdict_fails_run(result->verdict);
    tally->suite_errors += result->suite_error;
    tally->emulated += result->emulated;
}

int tally_exit_status(const struct tally *tally, bool whole)
{
    if (tally->suite_errors > 0)
        return EXIT_TROUBLE;
    if (tally->unexpected > 0 || !whole)
        return EXIT_UNEXPECTED;
    size_t silent = tally->statuses[STATUS_SKIP] + tally->statuses[STATUS_INCONCLUSIVE];
    return silent == tally->total ? EXIT_NOTHING_SHOWN : EXIT_AS_EXPECTED;
}
