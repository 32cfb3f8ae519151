#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/formats.h"
#include "orchestrator/report/markup.h"
#include "orchestrator/results/run_record.h"
#include "shared/catalogue/rules.h"
#include "shared/fields.h"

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

static void add_details(xmlNode *node, const struct result *result)
{
    const json_t *rules = json_object_get(result->record, "rules");
    const json_t *steps = json_object_get(result->record, "steps");
    add_text(node, "%s\n", result->reason);
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const struct rule *rule = find_rule(text_item(rules, i));
        add_text(node, "rule   %s  %s\n", text_item(rules, i), rule ? rule->text : "");
    }
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_text(node, "%-7s%s\n", i == 0 ? "steps" : "", text_item(steps, i));
    if (*text_field(result->record, "rerun"))
        add_text(node, "rerun  %s\n", text_field(result->record, "rerun"));
    if (*text_field(result->record, "hint"))
        add_text(node, "hint   %s\n", text_field(result->record, "hint"));
}

static xmlNode *add_line(xmlNode *parent, const char *tag)
{
    return add_element(add_text(parent, "\n"), tag, NULL);
}

static void add_case(xmlNode *suite, const struct result *result)
{
    xmlNode *node = add_line(suite, "testcase");
    set_attribute(node, "classname", "%.*s%s", (int)strcspn(result->name, "."), result->name,
                  result->emulated ? " (emulated)" : "");
    if (result->repeat > 0)
        set_attribute(node, "name", "%s (run %llu)", result->name, result->repeat + 1ULL);
    else
        set_attribute(node, "name", "%s", result->name);
    set_attribute(node, "time", "%.6f", result->seconds);

    enum junit_kind kind = junit_kind(result);
    if (kind == JUNIT_PASSED)
        return;
    xmlNode *outcome = add_element(node, junit_tags[kind], NULL);
    set_attribute(outcome, "message", "%s%s%s%s", status_names[result->status],
                  verdict_remarks[result->verdict], *result->reason ? ": " : "", result->reason);
    if (kind != JUNIT_SKIPPED) {
        set_attribute(outcome, "type", "%s", status_names[result->status]);
        add_details(outcome, result);
    }
    if (*text_field(result->record, "log"))
        add_text(add_element(node, "system-err", NULL), "%s", text_field(result->record, "log"));
}

static void add_gap(xmlNode *suite, const char *gap)
{
    xmlNode *node = set_attribute(add_line(suite, "testcase"), "classname", "incomplete");
    set_attribute(node, "name", "%s", gap);
    set_attribute(add_element(node, "error", NULL), "message", "%s", gap);
}

static xmlNode *add_property(xmlNode *properties, const char *name)
{
    return set_attribute(add_line(properties, "property"), "name", "%s", name);
}

static void add_properties(xmlNode *suite, const struct merged *merged)
{
    xmlNode *properties = add_line(suite, "properties");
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
}

static void set_totals(xmlNode *node, const struct merged *merged)
{
    size_t gaps = json_array_size(merged->gaps);
    size_t counts[JUNIT_KIND_COUNT] = {[JUNIT_ERROR] = gaps};
    for (size_t i = 0; i < merged->count; i++)
        counts[junit_kind(&merged->results[i])]++;
    set_attribute(node, "name", "handoff%s", merged->emulated ? " (emulated)" : "");
    set_attribute(node, "tests", "%zu", merged->count + gaps);
    set_attribute(node, "failures", "%zu", counts[JUNIT_FAILURE]);
    set_attribute(node, "errors", "%zu", counts[JUNIT_ERROR]);
    set_attribute(node, "skipped", "%zu", counts[JUNIT_SKIPPED]);
    set_attribute(node, "time", "%.3f", merged->seconds);
}

void write_junit(const struct merged *merged, FILE *out)
{
    xmlNode *root = add_element(NULL, "testsuites", NULL);
    xmlNode *suite = add_line(root, "testsuite");
    set_totals(root, merged);
    set_totals(suite, merged);
    add_properties(suite, merged);
    for (size_t i = 0; i < json_array_size(merged->gaps); i++)
        add_gap(suite, text_item(merged->gaps, i));
    for (size_t i = 0; i < merged->count; i++)
        add_case(suite, &merged->results[i]);

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    save_markup(root, out);
}
