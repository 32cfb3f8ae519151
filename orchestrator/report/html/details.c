#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/html/parts.h"
#include "orchestrator/results/facts.h"
#include "shared/catalogue/catalogue.h"
#include "shared/fields.h"
#include "shared/printing.h"

/* Keeps the page small enough to open when every image case fails. */
enum {
    PICTURE_LIMIT = 100
};

char *result_id(const char *name, json_int_t repeat)
{
    return format_text(repeat > 0 ? "%s/%llu" : "%s", name, repeat + 1ULL);
}

xmlNode *add_entry(xmlNode *list, const char *term)
{
    add_text(add_element(list, "dt", NULL), "%s", term);
    return add_element(list, "dd", NULL);
}

static void add_fact(const char *label, const char *text, void *list)
{
    xmlNode *entry = add_entry(list, label);
    if (strcmp(label, "rule") == 0) {
        int length = (int)strcspn(text, " ");
        add_text(add_element(entry, "code", "rule"), "%.*s", length, text);
        text += length;
    } else if (strcmp(label, "call") == 0 || strcmp(label, "source") == 0) {
        entry = add_element(entry, "code", NULL);
    }
    add_text(entry, "%s", text);
}

static void add_cited_rules(xmlNode *list, const json_t *ids)
{
    xmlNode *entry = json_array_size(ids) > 0 ? add_entry(list, "rules") : NULL;
    for (size_t i = 0; i < json_array_size(ids); i++)
        add_text(add_element(entry, "code", "rule"), "%s ", text_item(ids, i));
}

static void add_steps(xmlNode *list, const json_t *steps)
{
    if (json_array_size(steps) == 0)
        return;
    xmlNode *items = add_element(add_entry(list, "steps"), "ol", NULL);
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_text(add_element(items, "li", NULL), "%s", text_item(steps, i));
}

/* The keyboard must reach a log to scroll it, and a command to copy it. */
static void add_block(xmlNode *list, const json_t *record, const char *field)
{
    if (!*text_field(record, field))
        return;
    xmlNode *block = add_element(add_entry(list, field), "pre", field);
    add_text(set_attribute(block, "tabindex", "0"), "%s", text_field(record, field));
}

void add_picture_entry(struct page *page, xmlNode *list, const struct result *result)
{
    const json_t *picture = json_object_get(result->record, "picture");
    if (!picture)
        return;
    xmlNode *entry = add_entry(list, "image");
    if (page->pictures++ >= PICTURE_LIMIT)
        add_text(entry, "Only the first %d pictures are shown.", PICTURE_LIMIT);
    else if (!add_picture(entry, picture))
        add_text(entry, "The picture in the results is damaged.");
}

void add_details(xmlNode *list, const struct result *result)
{
    const struct test_case *test = find_case(result->name);
    if (test)
        add_text(add_entry(list, "checks"), "%s", test->why);
    if (is_failure(result->status))
        visit_facts(result, add_fact, list);
    else
        add_cited_rules(list, json_object_get(result->record, "rules"));
    add_steps(list, json_object_get(result->record, "steps"));
    add_block(list, result->record, "log");
    add_block(list, result->record, "rerun");
    if (*text_field(result->record, "hint"))
        add_text(add_entry(list, "hint"), "%s", text_field(result->record, "hint"));
}
