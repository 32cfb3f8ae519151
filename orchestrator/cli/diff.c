#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/flags.h"
#include "orchestrator/report/merged.h"
#include "orchestrator/results/facts.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

enum change {
    CHANGE_BROKEN,
    CHANGE_LOST,
    CHANGE_FIXED,
    CHANGE_OTHER,
    CHANGE_REMOVED,
    CHANGE_ADDED,
    CHANGE_NONE,
};

static const char *const change_titles[CHANGE_NONE] = {
    "now failing", "no longer passing", "now passing", "changed", "only before", "only after"};

struct cursor {
    const struct merged *run;
    size_t next;
};

struct standing {
    const struct case_tally *tally; /* NULL if the run lacks the case */
    const struct kept_result *worst;
};

static const char *name_at(struct cursor cursor)
{
    return cursor.next < cursor.run->count ? cursor.run->results[cursor.next].name : NULL;
}

static struct standing take_case(struct cursor *cursor, const char *name)
{
    struct standing found = {index_find(&cursor->run->causes.cases, name)};
    for (; name_at(*cursor) && strcmp(name_at(*cursor), name) == 0; cursor->next++)
        if (!found.worst && cursor->run->results[cursor->next].status == found.tally->worst)
            found.worst = &cursor->run->results[cursor->next];
    return found;
}

static const char *next_name(struct cursor one, struct cursor other)
{
    const char *left = name_at(one), *right = name_at(other);
    return left && (!right || strcmp(left, right) < 0) ? left : right;
}

static enum change classify(const struct kept_result *before, const struct kept_result *after)
{
    if (!before || !after)
        return before ? CHANGE_REMOVED : CHANGE_ADDED;
    if (before->status == after->status)
        return CHANGE_NONE;
    if (is_failure(after->status) && !is_failure(before->status))
        return CHANGE_BROKEN;
    if (before->status == STATUS_PASS)
        return CHANGE_LOST;
    return after->status == STATUS_PASS ? CHANGE_FIXED : CHANGE_OTHER;
}

static void print_standing(struct standing standing)
{
    fputs(standing.worst ? status_names[standing.worst->status] : "absent", stdout);
    if (!standing.worst || !is_intermittent(standing.tally))
        return;
    char *rate = failure_rate(standing.tally);
    printf(" (intermittent: %s)", rate);
    free(rate);
}

static void print_change(const char *name, struct standing before, struct standing after)
{
    printf("  %s  ", name);
    print_standing(before);
    fputs(" -> ", stdout);
    print_standing(after);
    putchar('\n');
    if (!before.worst || !after.worst)
        return;
    struct result result = kept_open(after.worst);
    if (*result.reason)
        print_line(stdout, "      %s", result.reason);
    result_close(&result);
}

/* Counts the cases with this kind of change, and prints them unless it is none. */
static size_t show_changes(const struct merged runs[2], enum change wanted)
{
    struct cursor earlier = {&runs[0]}, later = {&runs[1]};
    size_t count = 0;
    for (const char *name; (name = next_name(earlier, later));) {
        struct standing before = take_case(&earlier, name), after = take_case(&later, name);
        if (classify(before.worst, after.worst) != wanted)
            continue;
        if (count++ == 0 && wanted != CHANGE_NONE)
            printf("\n%s\n", change_titles[wanted]);
        if (wanted != CHANGE_NONE)
            print_change(name, before, after);
    }
    return count;
}

static bool compare(const struct merged runs[2])
{
    size_t counts[CHANGE_NONE + 1];
    for (enum change change = 0; change <= CHANGE_NONE; change++)
        counts[change] = show_changes(runs, change);

    bool same = true;
    putchar('\n');
    for (enum change change = 0; change < CHANGE_NONE; change++) {
        if (counts[change] > 0)
            printf("%zu %s, ", counts[change], change_titles[change]);
        same &= counts[change] == 0;
    }
    printf("%zu unchanged\n", counts[CHANGE_NONE]);
    return same;
}

int command_diff(int argc, char **argv)
{
    const struct syntax syntax = {
        "DIR DIR",
        "Shows the cases whose status differs between two runs, and exits 1 if any does.\n"
        "A DIR may be a folder of shards."};
    struct words folders = parse_flags(argc, argv, &syntax);
    if (folders.count != 2)
        give_up("diff needs two folders of results, the earlier one first");

    struct merged runs[2];
    struct problem problem;
    for (int i = 0; i < 2; i++)
        if (!merged_load(&runs[i], &folders.items[i], 1, NULL, &problem))
            give_up("%s", problem.text);
    for (int i = 0; i < 2; i++) {
        print_line(stdout, "%-8s%s", i == 0 ? "before" : "after", folders.items[i]);
        merged_describe(&runs[i], "        ");
    }

    bool same = compare(runs);
    for (int i = 0; i < 2; i++) {
        merged_warn_of_gaps(&runs[i]);
        merged_free(&runs[i]);
    }
    return same ? EXIT_AS_EXPECTED : EXIT_UNEXPECTED;
}
