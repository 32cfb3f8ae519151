#include "shared/catalogue/outcome.h"

const char *const status_names[] = {"pass", "fail", "crash",       "timeout",
                                    "skip", "warn", "inconclusive"};
