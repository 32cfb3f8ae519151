#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/html/parts.h"
#include "orchestrator/results/facts.h"

enum {
    OPEN_LIMIT = 3, /* causes that are unfolded at first */
    LISTED_CASES = 100,
};

static void add_link(xmlNode *parent, const char *name, json_int_t repeat)
{
    char *id = result_id(name, repeat);
    xmlNode *link = set_attribute(add_element(parent, "a", NULL), "href", "#%s", id);
    add_text(add_element(link, "code", NULL), "%s", name);
    free(id);
}

static void add_other_cases(xmlNode *list, const struct cause *cause)
{
    if (cause->case_count < 2)
        return;
    xmlNode *entry = add_entry(list, "also"), *items = add_element(entry, "ul", NULL);
    for (size_t i = 0; i < cause->case_count && i < LISTED_CASES; i++)
        if (strcmp(cause->cases[i]->name, cause->simplest.name) != 0)
            add_link(add_element(items, "li", NULL), cause->cases[i]->name, 0);
    if (cause->case_count > LISTED_CASES)
        add_text(entry, "Only the first %d are listed here.", LISTED_CASES);
}

static void add_summary(xmlNode *node, const struct causes *causes, const struct cause *cause,
                        const struct result *result)
{
    xmlNode *summary = add_element(node, "summary", NULL);
    add_text(add_element(summary, "span", cause->known ? "badge skip" : "badge fail"), "%s",
             cause_title(cause));
    xmlNode *title = add_text(add_element(summary, "span", "title"), "%zu. ", cause->number);
    add_text(add_element(title, "code", "rule"), "%s ", broken_rule(result));
    add_text(add_element(title, "code", NULL), "%s", result->name);
    char *reach = cause_reach(causes, cause);
    if (reach)
        add_text(title, " and %s", reach);
    free(reach);
    add_text(add_element(summary, "span", "quiet"), "%s", result->emulated ? "emulated" : "");
    add_text(add_element(summary, "span", "reason"), "%s", result->reason);
}

static void write_cause(struct page *page, const struct cause *cause)
{
    struct result result = kept_open(&cause->simplest);
    xmlNode *node = add_element(NULL, "details", "cause");
    set_attribute(node, "id", "cause:%zu", cause->number);
    if (!cause->known && cause->number <= OPEN_LIMIT)
        set_attribute(node, "open", "open");
    add_summary(node, &page->merged->causes, cause, &result);

    xmlNode *list = add_element(node, "dl", NULL);
    add_link(add_entry(list, "case"), result.name, result.repeat);
    add_picture_entry(page, list, &result);
    add_details(list, &result);
    add_other_cases(list, cause);
    save_markup(node, page->out);
    result_close(&result);
}

void write_causes(struct page *page)
{
    const struct causes *causes = &page->merged->causes;
    if (causes->count == 0)
        return;
    fputs("<section id=\"causes\">\n<h2>Causes</h2>\n", page->out);
    for (size_t i = 0; i < causes->unexpected; i++)
        write_cause(page, causes->sorted[i]);
    size_t known = causes->count - causes->unexpected;
    if (known > 0) {
        fprintf(page->out,
                "<details class=\"known\"><summary>%zu cause%s of known failures</summary>\n",
                known, known == 1 ? "" : "s");
        for (size_t i = causes->unexpected; i < causes->count; i++)
            write_cause(page, causes->sorted[i]);
        fputs("</details>\n", page->out);
    }
    fputs("</section>\n", page->out);
}
