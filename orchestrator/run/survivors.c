#include "orchestrator/run/survivors.h"

#include <string.h>

#include "shared/catalogue/check.h"

bool is_mild_failure(const struct outcome *outcome)
{
    enum failure_kind kind = outcome->failure.kind;
    return outcome->status == STATUS_FAIL && !outcome->suite_error &&
           (kind == FAILURE_REFUSAL || kind == FAILURE_BEHAVIOUR || kind == FAILURE_ERROR_CODE);
}

/* A damaged driver crashes, hangs or runs out of resources. It does not check arguments otherwise.
 */
bool needs_confirming(const struct outcome *outcome)
{
    const struct failure *failure = &outcome->failure;
    /* These may be races, which a second run would only hide. */
    if (!is_failure(outcome->status) || failure->kind == FAILURE_DATA ||
        failure->kind == FAILURE_ORDER)
        return false;
    if (!is_mild_failure(outcome) || strstr(failure->actual, "CL_OUT_OF_"))
        return true;
    return failure->kind != FAILURE_ERROR_CODE && !strstr(called_function(failure->call), "Info");
}
