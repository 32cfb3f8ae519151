#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/formats.h"
#include "orchestrator/report/markup.h"
#include "orchestrator/results/facts.h"
#include "orchestrator/results/run_record.h"
#include "shared/fields.h"

enum {
    LISTED_CASES = 100
};

enum junit_kind {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_KIND_COUNT,
};

static const char *const junit_tags[JUNIT_KIND_COUNT] = {NULL, "failure", "error", "skipped"};

/* JUnit has nothing between passed and failed but skipped, so whatever is neither goes there. */
static enum junit_kind junit_kind(const struct result *result)
{
    if (!verdict_fails_run(result->verdict))
        return result->status == STATUS_PASS ? JUNIT_PASSED : JUNIT_SKIPPED;
    bool abnormal = result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT;
    return abnormal || result->suite_error ? JUNIT_ERROR : JUNIT_FAILURE;
}

static void add_fact(const char *label, const char *text, void *node)
{
    if (text && *text)
        add_text(node, "%-7s%s\n", label, text);
}

static void add_other_cases(xmlNode *node, const struct causes *causes, const struct cause *cause)
{
    char *reach = cause_reach(causes, cause);
    add_fact("also", reach, node);
    free(reach);
    for (size_t i = 0; i < cause->case_count && i < LISTED_CASES; i++)
        if (strcmp(cause->cases[i]->name, cause->simplest.name) != 0)
            add_fact("", cause->cases[i]->name, node);
}

/* A cause is told in full by its simplest case, to which the others point. */
static void add_details(xmlNode *node, const struct causes *causes, const struct result *result)
{
    const struct cause *cause = cause_for(causes, result);
    bool in_full = cause && is_simplest(cause, result);
    add_text(node, "%s\n", result->reason);
    if (cause)
        add_text(node, "cause  %zu, %s%s%s\n", cause->number, cause_title(cause),
                 in_full ? "" : ": see ", in_full ? "" : cause->simplest.name);
    if (in_full)
        visit_facts(result, add_fact, node);
    else if (cause)
        add_fact("rule", broken_rule(result), node);
    const json_t *steps = in_full ? json_object_get(result->record, "steps") : NULL;
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_fact(i == 0 ? "steps" : "", text_item(steps, i), node);
    add_fact("rerun", text_field(result->record, "rerun"), node);
    add_fact("hint", text_field(result->record, "hint"), node);

    const struct case_tally *tally = index_find(&causes->cases, result->name);
    char *rate = is_intermittent(tally) ? failure_rate(tally) : NULL;
    if (rate)
        add_text(node, "rate   intermittent: %s\n", rate);
    free(rate);
    if (in_full)
        add_other_cases(node, causes, cause);
}

static xmlNode *add_line(xmlNode *parent, const char *tag)
{
    return add_element(add_text(parent, "\n"), tag, NULL);
}

static void add_outcome(xmlNode *node, const struct causes *causes, const struct result *result)
{
    enum junit_kind kind = junit_kind(result);
    if (kind == JUNIT_PASSED)
        return;
    xmlNode *outcome = add_element(node, junit_tags[kind], NULL);
    set_attribute(outcome, "message", "%s%s%s%s", status_names[result->status],
                  verdict_remarks[result->verdict], *result->reason ? ": " : "", result->reason);
    if (kind != JUNIT_SKIPPED) {
        set_attribute(outcome, "type", "%s", status_names[result->status]);
        add_details(outcome, causes, result);
    }
    if (*text_field(result->record, "log"))
        add_text(add_element(node, "system-err", NULL), "%s", text_field(result->record, "log"));
}

static void write_case(const struct causes *causes, const struct result *result, FILE *out)
{
    xmlNode *node = add_element(NULL, "testcase", NULL);
    set_attribute(node, "classname", "%.*s%s", (int)strcspn(result->name, "."), result->name,
                  result->emulated ? " (emulated)" : "");
    if (result->repeat > 0)
        set_attribute(node, "name", "%s (run %llu)", result->name, result->repeat + 1ULL);
    else
        set_attribute(node, "name", "%s", result->name);
    set_attribute(node, "time", "%.6f", result->seconds);
    add_outcome(node, causes, result);
    save_markup(node, out);
}

static void write_gap(const char *gap, FILE *out)
{
    xmlNode *node = set_attribute(add_element(NULL, "testcase", NULL), "classname", "incomplete");
    set_attribute(node, "name", "%s", gap);
    set_attribute(add_element(node, "error", NULL), "message", "%s", gap);
    save_markup(node, out);
}

static xmlNode *add_property(xmlNode *properties, const char *name)
{
    return set_attribute(add_line(properties, "property"), "name", "%s", name);
}

static void write_properties(const struct merged *merged, FILE *out)
{
    xmlNode *properties = add_element(NULL, "properties", NULL);
    set_attribute(add_property(properties, "causes"), "value", "%zu", merged->causes.unexpected);
    set_attribute(add_property(properties, "emulated"), "value",
                  merged->emulated ? "true" : "false");
    if (*merged->fault)
        set_attribute(add_property(properties, "fault"), "value", "%s", merged->fault);
    size_t i;
    const json_t *device;
    json_array_foreach (merged->devices, i, device) {
        char *origin = end_origin(device);
        set_attribute(add_property(properties, end_label(device)), "value", "%s, %s%s",
                      text_field(device, "name"), text_field(device, "driver"), origin);
        free(origin);
    }
    save_markup(properties, out);
}

static void write_totals(const char *tag, const struct merged *merged, const size_t *counts,
                         FILE *out)
{
    fprintf(out,
            "<%s name=\"handoff%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
            "time=\"%.3f\">\n",
            tag, merged->emulated ? " (emulated)" : "",
            merged->count + json_array_size(merged->gaps), counts[JUNIT_FAILURE],
            counts[JUNIT_ERROR], counts[JUNIT_SKIPPED], merged->seconds);
}

void write_junit(const struct merged *merged, FILE *out)
{
    const struct causes *causes = &merged->causes;
    size_t counts[JUNIT_KIND_COUNT] = {[JUNIT_ERROR] = json_array_size(merged->gaps)};
    for (size_t i = 0; i < merged->count; i++) {
        const struct kept_result *kept = &merged->results[i];
        counts[junit_kind(&(struct result){
            .status = kept->status, .verdict = kept->verdict, .suite_error = kept->suite_error})]++;
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    write_totals("testsuites", merged, counts, out);
    write_totals("testsuite", merged, counts, out);
    write_properties(merged, out);
    for (size_t i = 0; i < json_array_size(merged->gaps); i++)
        write_gap(text_item(merged->gaps, i), out);

    for (size_t i = 0; i < causes->unexpected; i++) {
        struct result result = kept_open(&causes->sorted[i]->simplest);
        write_case(causes, &result, out);
        result_close(&result);
    }
    for (size_t i = 0; i < merged->count; i++) {
        struct result result = kept_open(&merged->results[i]);
        const struct cause *cause = cause_for(causes, &result);
        if (!cause || cause->known || !is_simplest(cause, &result))
            write_case(causes, &result, out);
        result_close(&result);
    }
    fputs("</testsuite>\n</testsuites>\n", out);
}
