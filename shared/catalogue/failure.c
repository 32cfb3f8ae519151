#include "shared/catalogue/failure.h"

#include <string.h>

const char *const failure_kind_names[] = {"",     "data",    "order",     "crash",     "hang",
                                          "leak", "refusal", "behaviour", "error_code"};
const char *const mismatch_kind_names[] = {"", "stale", "never-written", "displaced", "corrupt"};

#define ENDS(text) memchr(failure->text, '\0', sizeof failure->text)

bool failure_is_well_formed(const struct failure *failure)
{
    return failure->kind < FAILURE_KIND_COUNT && failure->mismatch < MISMATCH_KIND_COUNT &&
           ENDS(check) && ENDS(source) && ENDS(call) && ENDS(expected) && ENDS(actual) &&
           ENDS(role) && ENDS(api) && ENDS(rule);
}
