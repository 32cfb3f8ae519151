/* What every format says of a failure, as labelled lines. */
#pragma once

#include "orchestrator/results/causes.h"

typedef void fact_visitor(const char *label, const char *text, void *context);

/* Who is to blame, the rule and its place in the specification, the call and the source line. */
void visit_facts(const struct result *result, fact_visitor *visit, void *context);

/* The rule that it broke. Older results have only the case's rules, and this is their first. */
const char *broken_rule(const struct result *result);
/* Such as "14 more cases: only linear images", or NULL if it has one case. The caller frees it. */
char *cause_reach(const struct causes *causes, const struct cause *cause);
/* "failed 1 of 60 runs", for a case that is intermittent. The caller frees it. */
char *failure_rate(const struct case_tally *tally);
