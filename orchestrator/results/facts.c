#include "orchestrator/results/facts.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/results/common.h"
#include "shared/catalogue/rules.h"
#include "shared/fields.h"
#include "shared/printing.h"

struct visit {
    fact_visitor *visitor;
    void *context;
};

static void say(struct visit visit, const char *label, char *text)
{
    if (*text)
        visit.visitor(label, text, visit.context);
    free(text);
}

static void say_rule(struct visit visit, const char *id)
{
    const struct rule *rule = find_rule(id);
    say(visit, "rule", format_text("%s%s%s", id, rule ? "  " : "", rule ? rule->text : ""));
    if (rule)
        say(visit, "spec", rule_place(rule));
}

const char *broken_rule(const struct result *result)
{
    if (result->suite_error || *text_field(result->record, "cause"))
        return text_field(result->record, "broke");
    return text_item(json_object_get(result->record, "rules"), 0);
}

void visit_facts(const struct result *result, fact_visitor *visitor, void *context)
{
    struct visit visit = {visitor, context};
    const json_t *record = result->record, *rules = json_object_get(record, "rules");
    if (result->suite_error)
        visitor("blame", "This is a fault of handoff or of the system under it, not of the driver.",
                context);
    else if (*text_field(record, "cause"))
        say_rule(visit, broken_rule(result));
    else
        for (size_t i = 0; i < json_array_size(rules); i++)
            say_rule(visit, text_item(rules, i));

    const char *call = text_field(json_object_get(record, "failure"), "call");
    if (!strstr(result->reason, call))
        visitor("call", call, context);
    say(visit, "source", format_text("%s", text_field(record, "source")));
}

char *cause_reach(const struct causes *causes, const struct cause *cause)
{
    if (cause->case_count < 2)
        return NULL;
    char *traits = common_traits(causes, cause);
    char *text =
        format_text("%zu more case%s%s%s", cause->case_count - 1, cause->case_count > 2 ? "s" : "",
                    traits ? ": " : "", traits ? traits : "");
    free(traits);
    return text;
}

char *failure_rate(const struct case_tally *tally)
{
    return format_text("failed %u of %u runs (%.3g%%)", tally->failures, tally->runs,
                       100.0 * tally->failures / tally->runs);
}
