#include <stdlib.h>

#include "orchestrator/report/html/parts.h"
#include "orchestrator/results/facts.h"

enum attention {
    ATTENTION_UNEXPECTED,
    ATTENTION_NOTABLE,
    ATTENTION_NONE,
    ATTENTION_COUNT,
};

static enum attention attention(const struct kept_result *result)
{
    if (verdict_fails_run(result->verdict))
        return ATTENTION_UNEXPECTED;
    return result->status == STATUS_PASS || result->status == STATUS_SKIP ? ATTENTION_NONE
                                                                          : ATTENTION_NOTABLE;
}

static void add_summary(xmlNode *node, const struct result *result, const char *id)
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
    xmlNode *aside = add_text(add_element(summary, "span", "quiet"), "%s%.3f s · ",
                              result->emulated ? "emulated · " : "", result->seconds);
    add_text(set_attribute(add_element(aside, "a", NULL), "href", "#%s", id), "link");
    if (*result->reason)
        add_text(add_element(summary, "span", "reason"), "%s", result->reason);
}

static void add_cause(xmlNode *list, const struct causes *causes, const struct cause *cause,
                      const struct result *result)
{
    xmlNode *link = add_element(add_entry(list, "cause"), "a", NULL);
    add_text(set_attribute(link, "href", "#cause:%zu", cause->number), "%zu. %s", cause->number,
             cause_title(cause));
    const struct case_tally *tally = index_find(&causes->cases, result->name);
    if (!is_intermittent(tally))
        return;
    char *rate = failure_rate(tally), *line = flakes_line(tally->name);
    xmlNode *entry = add_text(add_entry(list, "rate"),
                              "Intermittent: it %s. The line for a flakes file is ", rate);
    add_text(add_element(entry, "code", NULL), "%s", line);
    free(rate);
    free(line);
}

static void write_result(struct page *page, const struct kept_result *kept)
{
    struct result result = kept_open(kept);
    char *id = result_id(result.name, result.repeat);
    xmlNode *node =
        add_element(NULL, "details", verdict_fails_run(result.verdict) ? "unexpected" : NULL);
    set_attribute(node, "id", "%s", id);
    set_attribute(node, "data-status", "%s", status_names[result.status]);
    add_summary(node, &result, id);

    xmlNode *list = add_element(node, "dl", NULL);
    const struct cause *cause = cause_for(&page->merged->causes, &result);
    if (cause)
        add_cause(list, &page->merged->causes, cause, &result);
    if (!cause || !is_simplest(cause, &result))
        add_picture_entry(page, list, &result);
    add_details(list, &result);
    save_markup(node, page->out);
    free(id);
    result_close(&result);
}

/* The script adds the search box and the check boxes, which would do nothing without it. */
static void write_filters(const struct tally *tally, FILE *out)
{
    xmlNode *filters = set_attribute(add_element(NULL, "div", NULL), "id", "filters");
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (tally->statuses[status] == 0)
            continue;
        xmlNode *label = add_element(filters, "label", status_names[status]);
        add_text(add_element(label, "span", NULL), "%zu", tally->statuses[status]);
        add_text(label, " %s", status_names[status]);
    }
    save_markup(filters, out);
}

void write_cases(struct page *page)
{
    const struct merged *merged = page->merged;
    fputs("<h2>Cases</h2>\n", page->out);
    write_filters(&merged->tally, page->out);
    fputs("<div id=\"cases\">\n", page->out);
    for (enum attention level = 0; level < ATTENTION_COUNT; level++)
        for (size_t i = 0; i < merged->count; i++)
            if (attention(&merged->results[i]) == level)
                write_result(page, &merged->results[i]);
    fputs("</div>\n", page->out);
}
