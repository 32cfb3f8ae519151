#include <stdlib.h>

#include "orchestrator/report/formats.h"
#include "orchestrator/report/html/parts.h"
#include "orchestrator/results/run_record.h"
#include "shared/fields.h"

/* The assembler finds these on the include path. */
__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"orchestrator/report/html/page.css\"\n.byte 0\n"
        "page_script: .incbin \"orchestrator/report/html/page.js\"\n.byte 0\n"
        ".popsection");
extern const char page_style[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

const char *const status_signs[] = {"✓", "✗", "✗", "✗", "–", "!", "?"};

static void add_count(xmlNode *title, const char *class, size_t count, const char *words)
{
    if (count == 0)
        return;
    xmlNode *part = add_element(add_text(title, " "), "span", NULL);
    add_text(set_attribute(part, "class", "headline %s", class), "%zu %s", count, words);
}

static void add_headline(xmlNode *header, const struct merged *merged)
{
    const struct tally *tally = &merged->tally;
    xmlNode *title = add_text(add_element(header, "h1", NULL), "handoff ");
    size_t causes = merged->causes.unexpected;
    if (tally->unexpected > 0) {
        xmlNode *part = add_element(title, "span", "headline fail");
        add_text(part, "✗ %zu unexpected of %zu results", tally->unexpected, tally->total);
        if (causes > 0)
            add_text(part, ", %zu cause%s", causes, causes == 1 ? "" : "s");
        add_count(title, "pass", tally->statuses[STATUS_PASS], "pass");
    } else if (json_array_size(merged->gaps) > 0) {
        add_text(add_element(title, "span", "headline warn"), "! incomplete");
        add_count(title, "pass", tally->statuses[STATUS_PASS], "pass");
    } else if (tally->statuses[STATUS_PASS] == 0) {
        add_text(add_element(title, "span", "headline skip"), "– nothing passed");
    } else {
        add_text(add_element(title, "span", "headline pass"), "✓ %zu of %zu pass, none unexpected",
                 tally->statuses[STATUS_PASS], tally->total);
    }
    size_t known = tally->verdicts[VERDICT_EXPECTED_FAILURE] + tally->verdicts[VERDICT_KNOWN_FLAKE];
    add_count(title, "warn", known, known == 1 ? "known failure" : "known failures");
    add_count(title, "warn", tally->statuses[STATUS_WARN], "warn");
    add_count(title, "warn", tally->statuses[STATUS_INCONCLUSIVE], "inconclusive");
    add_count(title, "skip", tally->statuses[STATUS_SKIP], "skipped");
}

static xmlNode *add_notice(xmlNode *header, const char *title)
{
    xmlNode *notice = add_element(header, "p", "notice warn");
    add_text(add_element(notice, "strong", NULL), "%s ", title);
    return notice;
}

static void add_notices(xmlNode *header, const struct merged *merged)
{
    if (merged->emulated)
        add_text(add_notice(header, "Emulated."),
                 "handoff's reference layers provided the sharing, so these results do not show "
                 "that the drivers can share.");
    if (*merged->fault)
        add_text(add_notice(header, "Injected fault:"), "%s", merged->fault);
    for (size_t i = 0; i < json_array_size(merged->gaps); i++)
        add_text(add_notice(header, "Incomplete:"), "%s.", text_item(merged->gaps, i));
}

static void add_facts(xmlNode *header, const struct merged *merged)
{
    xmlNode *list = add_element(header, "dl", NULL);
    size_t i;
    const json_t *entry;
    json_array_foreach (merged->devices, i, entry) {
        add_text(add_element(list, "dt", NULL), "%s", end_label(entry));
        xmlNode *value = add_element(list, "dd", NULL);
        add_text(value, "%s ", text_field(entry, "name"));
        char *origin = end_origin(entry);
        add_text(add_element(value, "span", "quiet"), "%s · %s%s", text_field(entry, "driver"),
                 text_field(entry, "version"), origin);
        free(origin);
    }
    json_array_foreach (merged->runs, i, entry) {
        add_text(add_element(list, "dt", NULL), "run");
        xmlNode *value = add_element(list, "dd", NULL);
        add_text(value, "%s ", text_item(merged->folders, i));
        add_text(add_element(value, "span", "quiet"), "%s · seed %s · handoff %s",
                 text_field(entry, "started"), text_field(entry, "seed"),
                 text_field(entry, "version"));
    }
}

void write_html(const struct merged *merged, FILE *out)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>handoff results%s</title>\n<style>\n%s</style>\n<main>\n",
            merged->emulated ? " (emulated)" : "", page_style);
    xmlNode *header = add_element(NULL, "header", NULL);
    add_headline(header, merged);
    add_notices(header, merged);
    add_facts(header, merged);
    save_markup(header, out);

    struct page page = {merged, out};
    write_causes(&page);
    write_grids(&page);
    write_cases(&page);
    fprintf(out, "</main>\n<script>\n%s</script>\n</html>\n", page_script);
}
