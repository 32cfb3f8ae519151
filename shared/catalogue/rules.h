/* What the specifications require, and where they are silent, under the ids that cases cite. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum rule_kind {
    RULE_DRIVER,   /* breaking it is a failure */
    RULE_USAGE,    /* a duty of the application: cases obey it and never provoke it */
    RULE_ADVISORY, /* A-nn: the specification is silent, so the worst result is a warning */
};

struct rule {
    const char *id;
    enum rule_kind kind;
    const char *since;  /* the first revision with it: "OpenCL 3.1", "cl_khr_semaphore 0.9.1" */
    const char *source; /* a function, section, #anchor or VUID number of the specification */
    const char *text;
};

/* Every rule, family by family. */
const struct rule *all_rules(size_t *count);
/* NULL if there is no such rule. */
const struct rule *find_rule(const char *id);
/* Why no case checks the rule, or NULL if no reason is recorded. */
const char *why_no_case(const struct rule *rule);
/* Whether the rule's source names the function, as "cl{Build,Link}Program" does clLinkProgram. */
bool rule_is_about(const struct rule *rule, const char *function);
/* Where the specification has it, as "OpenCL 2.1: clCloneKernel". The caller frees it. */
char *rule_place(const struct rule *rule);
