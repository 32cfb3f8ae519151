#include "shared/catalogue/rules.h"

#include <fnmatch.h>
#include <string.h>

#include "shared/printing.h"

/*
 * The texts paraphrase OpenCL 3.1 and Vulkan 1.4; where they disagree, the specification wins.
 * "(derived)" marks a consequence that it does not state outright. Ids are never reused.
 * A driver reports "OpenCL 3.0" whichever edition of that text it follows, so what a later edition
 * added dates from 3.1. The same goes for an extension whose text changed with no new number.
 */
static const struct rule rules[] = {
#define RULE(id, kind, since, source, text) {id, RULE_##kind, since, source, text},
#include "shared/catalogue/rules/opencl_sharing.def"

#include "shared/catalogue/rules/vulkan_sharing.def"

#include "shared/catalogue/rules/opencl_core.def"

#include "shared/catalogue/rules/advisories.def"
};

static const struct exemption {
    const char *id;
    const char *why;
} exemptions[] = {
#define NO_CASE(id, why) {id, why},
#include "shared/catalogue/rules/no_case.def"
    {NULL, NULL},
};

const struct rule *all_rules(size_t *count)
{
    *count = COUNT_OF(rules);
    return rules;
}

const struct rule *find_rule(const char *id)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].id, id) == 0)
            return &rules[i];
    return NULL;
}

const char *why_no_case(const struct rule *rule)
{
    for (const struct exemption *entry = exemptions; entry->id; entry++)
        if (strcmp(entry->id, rule->id) == 0)
            return entry->why;
    if (rule->kind == RULE_ADVISORY)
        return "It says which answers the cases must accept, and demands none.";
    return rule->kind == RULE_USAGE ? "It is a duty of the application, which every case obeys."
                                    : NULL;
}

bool rule_is_about(const struct rule *rule, const char *function)
{
    /* "clA, cl{B,C}D; E" becomes the extended glob "@(clA|cl@(B|C)D|E)". */
    char glob[256] = "@(", *out = glob + 2;
    for (const char *at = rule->source; *at && out < glob + sizeof glob - 4; at++) {
        if (*at == '{')
            out = stpcpy(out, "@(");
        else if (*at == '}' || *at == ',' || *at == ';')
            *out++ = *at == '}' ? ')' : '|';
        else if (*at != ' ')
            *out++ = *at;
    }
    *out = ')';
    return fnmatch(glob, function, FNM_EXTMATCH) == 0;
}

char *rule_place(const struct rule *rule)
{
    return format_text("%s%s%s", rule->since, *rule->source ? ": " : "", rule->source);
}
