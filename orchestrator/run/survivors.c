#include "orchestrator/run/survivors.h"

#include <string.h>

bool is_mild_failure(const struct outcome *outcome)
{
    enum failure_kind kind = outcome->failure.kind;
    return outcome->status == STATUS_FAIL && !outcome->suite_error &&
           (kind == FAILURE_REFUSAL || kind == FAILURE_BEHAVIOUR || kind == FAILURE_ERROR_CODE);
}

/*
 * A damaged driver crashes, hangs or runs out of something. What it says of arguments stands, and
 * so does whatever may be a race, which a second run would only hide.
 */
bool needs_confirming(const struct outcome *outcome)
{
    const struct failure *failure = &outcome->failure;
    if (!is_failure(outcome->status))
        return false;
    switch (failure->kind) {
    case FAILURE_DATA:
    case FAILURE_ORDER:
    case FAILURE_BEHAVIOUR:
        return false;
    case FAILURE_REFUSAL:
    case FAILURE_ERROR_CODE:
        return strstr(failure->actual, "CL_OUT_OF_") || strstr(failure->actual, "_ALLOCATION_");
    default:
        return true;
    }
}
