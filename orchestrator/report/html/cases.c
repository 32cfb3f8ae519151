#include "orchestrator/report/html/parts.h"
#include "shared/catalogue/catalogue.h"
#include "shared/catalogue/rules.h"
#include "shared/fields.h"

enum {
    OPEN_LIMIT = 5,      /* results that are unfolded at first */
    PICTURE_LIMIT = 100, /* keeps the page small enough to open when every image case fails */
};

enum attention {
    ATTENTION_UNEXPECTED,
    ATTENTION_NOTABLE,
    ATTENTION_NONE,
    ATTENTION_COUNT,
};

struct listing {
    xmlNode *node;
    size_t opened, pictures;
};

static enum attention attention(const struct result *result)
{
    if (verdict_fails_run(result->verdict))
        return ATTENTION_UNEXPECTED;
    return result->status == STATUS_PASS || result->status == STATUS_SKIP ? ATTENTION_NONE
                                                                          : ATTENTION_NOTABLE;
}

static xmlNode *add_entry(xmlNode *list, const char *term)
{
    add_text(add_element(list, "dt", NULL), "%s", term);
    return add_element(list, "dd", NULL);
}

static void add_rules(xmlNode *list, const json_t *ids, bool in_full)
{
    xmlNode *entry = json_array_size(ids) > 0 ? add_entry(list, "rules") : NULL;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const struct rule *rule = in_full ? find_rule(text_item(ids, i)) : NULL;
        xmlNode *line = rule ? add_element(entry, "p", NULL) : entry;
        add_text(add_element(line, "code", NULL), "%s ", text_item(ids, i));
        if (rule)
            add_text(add_element(add_text(line, "%s ", rule->text), "span", "quiet"), "%s",
                     rule->source);
    }
}

static void add_steps(xmlNode *list, const json_t *steps)
{
    if (json_array_size(steps) == 0)
        return;
    xmlNode *items = add_element(add_entry(list, "steps"), "ol", NULL);
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_text(add_element(items, "li", NULL), "%s", text_item(steps, i));
}

static void add_block(xmlNode *list, const json_t *record, const char *field)
{
    if (*text_field(record, field))
        add_text(add_element(add_entry(list, field), "pre", field), "%s",
                 text_field(record, field));
}

static void add_images(struct listing *listing, xmlNode *list, const json_t *picture)
{
    if (!picture)
        return;
    xmlNode *entry = add_entry(list, "image");
    if (listing->pictures++ >= PICTURE_LIMIT)
        add_text(entry, "Only the first %d pictures are shown.", PICTURE_LIMIT);
    else if (!add_picture(entry, picture))
        add_text(entry, "The picture in the results is damaged.");
}

static void add_details(struct listing *listing, xmlNode *node, const struct result *result)
{
    xmlNode *list = add_element(node, "dl", NULL);
    const struct test_case *test = find_case(result->name);
    if (test)
        add_text(add_entry(list, "checks"), "%s", test->why);
    if (result->suite_error)
        add_text(add_entry(list, "blame"), "handoff or the system under it, not the driver");
    add_images(listing, list, json_object_get(result->record, "picture"));
    add_rules(list, json_object_get(result->record, "rules"), attention(result) != ATTENTION_NONE);
    add_steps(list, json_object_get(result->record, "steps"));
    add_block(list, result->record, "log");
    add_block(list, result->record, "rerun");
    add_block(list, result->record, "hint");
}

static void add_summary(xmlNode *node, const struct result *result)
{
    xmlNode *summary = add_element(node, "summary", NULL);
    xmlNode *badge = add_element(summary, "span", NULL);
    set_attribute(badge, "class", "badge %s", status_names[result->status]);
    add_text(badge, "%s %s", status_signs[result->status], status_names[result->status]);

    xmlNode *title = add_element(summary, "span", "title");
    add_text(add_element(title, "code", NULL), "%s", result->name);
    if (result->repeat > 0)
        add_text(title, " (run %llu)", result->repeat + 1ULL);
    add_text(title, "%s", verdict_remarks[result->verdict]);
    add_text(add_element(summary, "span", "quiet"), "%s%.3f s",
             result->emulated ? "emulated · " : "", result->seconds);
    if (*result->reason)
        add_text(add_element(summary, "span", "reason"), "%s", result->reason);
}

static void add_result(struct listing *listing, const struct result *result)
{
    bool unexpected = attention(result) == ATTENTION_UNEXPECTED;
    xmlNode *node =
        add_element(add_text(listing->node, "\n"), "details", unexpected ? "unexpected" : NULL);
    set_attribute(node, "id", result->repeat > 0 ? "%s/%llu" : "%s", result->name,
                  result->repeat + 1ULL);
    set_attribute(node, "data-status", "%s", status_names[result->status]);
    if (unexpected && listing->opened++ < OPEN_LIMIT)
        set_attribute(node, "open", "open");
    add_summary(node, result);
    add_details(listing, node, result);
}

/* The script adds the search box and the check boxes, which would do nothing without it. */
static void add_filters(xmlNode *parent, const struct tally *tally)
{
    xmlNode *filters = set_attribute(add_element(parent, "div", NULL), "id", "filters");
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (tally->statuses[status] == 0)
            continue;
        xmlNode *label = add_element(filters, "label", status_names[status]);
        add_text(label, "%zu %s", tally->statuses[status], status_names[status]);
    }
}

void add_cases(xmlNode *parent, const struct merged *merged)
{
    add_text(add_element(parent, "h2", NULL), "Cases");
    add_filters(parent, &merged->tally);
    struct listing listing = {set_attribute(add_element(parent, "div", NULL), "id", "cases")};
    for (enum attention level = 0; level < ATTENTION_COUNT; level++)
        for (size_t i = 0; i < merged->count; i++)
            if (attention(&merged->results[i]) == level)
                add_result(&listing, &merged->results[i]);
}
