#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/html/parts.h"
#include "orchestrator/results/case_name.h"

enum {
    PAIR_COUNT = API_COUNT * API_COUNT,
    MAX_GROUPS = 128,
};

struct group {
    struct case_place place;
    struct tally pairs[PAIR_COUNT]; /* a group of single-process cases uses the first */
};

struct groups {
    struct group items[MAX_GROUPS];
    size_t count;
};

/* Beyond the limit a case is still listed, but has no tile. */
static void count_result(struct groups *groups, const struct kept_result *result)
{
    struct case_place place = place_case(result->name);
    struct group *group = groups->items, *end = group + groups->count;
    while (group < end && strcmp(group->place.group, place.group) != 0)
        group++;
    if (group == groups->items + MAX_GROUPS)
        return;
    if (group == end)
        groups->items[groups->count++].place = place;
    tally_add(&group->pairs[place.sharing ? place.producer * API_COUNT + place.consumer : 0],
              &(struct result){.status = result->status, .verdict = result->verdict});
}

static int by_group(const void *left, const void *right)
{
    const struct group *one = left, *other = right;
    return strcmp(one->place.group, other->place.group);
}

static enum status worst_status(const struct tally *tally)
{
    static const enum status worst_first[] = {STATUS_CRASH, STATUS_TIMEOUT,      STATUS_FAIL,
                                              STATUS_WARN,  STATUS_INCONCLUSIVE, STATUS_PASS};
    if (tally->unexpected > 0)
        return STATUS_FAIL;
    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (tally->statuses[worst_first[i]] > 0)
            return worst_first[i];
    return STATUS_SKIP;
}

static xmlNode *add_tile(xmlNode *parent, const struct tally *tally)
{
    return set_attribute(add_element(parent, "button", NULL), "class", "tile %s",
                         status_names[worst_status(tally)]);
}

static void add_counts(xmlNode *tile, const struct tally *tally)
{
    enum status worst = worst_status(tally);
    add_text(add_element(tile, "b", NULL), "%s %zu of %zu pass", status_signs[worst],
             tally->statuses[STATUS_PASS], tally->total);

    xmlNode *rest = add_element(tile, "small", NULL);
    const char *separator = "";
    for (enum status status = STATUS_FAIL; status < STATUS_COUNT; status++) {
        if (tally->statuses[status] == 0)
            continue;
        add_text(rest, "%s%zu %s", separator, tally->statuses[status], status_names[status]);
        separator = ", ";
    }
    if (tally->unexpected > 0)
        add_text(rest, "%s%zu unexpected", *separator ? "; " : "", tally->unexpected);
    else if (is_failure(worst))
        add_text(rest, "; as expected");
}

static xmlNode *add_pair_title(xmlNode *node, int pair)
{
    return add_text(node, "%s → %s", api_titles[pair / API_COUNT], api_titles[pair % API_COUNT]);
}

/* A narrow screen has no room for the head of the table, so each cell also names its pair. */
static void add_matrix_row(xmlNode *table, const struct group *group)
{
    xmlNode *row = add_element(table, "tr", NULL);
    add_text(set_attribute(add_element(row, "th", NULL), "scope", "row"), "%s", group->place.group);
    for (int pair = 0; pair < PAIR_COUNT; pair++) {
        bool empty = group->pairs[pair].total == 0;
        xmlNode *cell = add_element(row, "td", empty ? "empty" : NULL);
        if (empty) {
            add_text(add_element(cell, "span", "quiet"), "no cases");
            continue;
        }
        xmlNode *tile = add_tile(cell, &group->pairs[pair]);
        add_pair_title(add_element(tile, "span", "pair"), pair);
        add_counts(tile, &group->pairs[pair]);
        set_attribute(tile, "value", "*.%s-%s.%s.*", api_short_names[pair / API_COUNT],
                      api_short_names[pair % API_COUNT], group->place.group);
    }
}

static xmlNode *add_matrix(xmlNode *parent)
{
    add_text(add_element(parent, "h2", NULL), "Sharing");
    xmlNode *table = add_element(parent, "table", NULL);
    xmlNode *row = add_element(table, "tr", "pairs");
    add_text(add_element(row, "th", "quiet"), "producer → consumer");
    for (int pair = 0; pair < PAIR_COUNT; pair++)
        add_pair_title(set_attribute(add_element(row, "th", NULL), "scope", "col"), pair);
    return table;
}

static xmlNode *add_tiles(xmlNode *parent)
{
    add_text(add_element(parent, "h2", NULL), "Single process");
    return add_element(parent, "div", "tiles");
}

void write_grids(const struct page *page)
{
    const struct merged *merged = page->merged;
    struct groups groups = {0};
    for (size_t i = 0; i < merged->count; i++)
        count_result(&groups, &merged->results[i]);
    qsort(groups.items, groups.count, sizeof *groups.items, by_group);

    xmlNode *sharing = add_element(NULL, "section", NULL), *matrix = NULL;
    xmlNode *single = add_element(NULL, "section", NULL), *tiles = NULL;
    for (const struct group *group = groups.items; group < groups.items + groups.count; group++) {
        if (group->place.sharing) {
            matrix = matrix ? matrix : add_matrix(sharing);
            add_matrix_row(matrix, group);
        } else {
            tiles = tiles ? tiles : add_tiles(single);
            xmlNode *tile = add_tile(tiles, group->pairs);
            add_text(add_element(tile, "code", NULL), "%s", group->place.group);
            add_counts(tile, group->pairs);
            set_attribute(tile, "value", "%s.*", group->place.group);
        }
    }
    save_markup(sharing, page->out);
    save_markup(single, page->out);
}
