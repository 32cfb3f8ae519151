#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/flags.h"
#include "orchestrator/report/merged.h"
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
    const struct result *next, *end;
};

static int severity(enum status status)
{
    return is_failure(status) ? STATUS_COUNT + status : status;
}

/* The worst of the repeats of `name`, or NULL if the cursor is at another case. */
static const struct result *take_case(struct cursor *cursor, const char *name)
{
    const struct result *worst = NULL;
    for (; cursor->next != cursor->end && strcmp(cursor->next->name, name) == 0; cursor->next++)
        if (!worst || severity(cursor->next->status) > severity(worst->status))
            worst = cursor->next;
    return worst;
}

static const char *next_name(struct cursor one, struct cursor other)
{
    if (one.next == one.end)
        return other.next == other.end ? NULL : other.next->name;
    if (other.next == other.end || strcmp(one.next->name, other.next->name) < 0)
        return one.next->name;
    return other.next->name;
}

static enum change classify(const struct result *before, const struct result *after)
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

static void print_change(const char *name, const struct result *before, const struct result *after)
{
    printf("  %s  %s -> %s\n", name, before ? status_names[before->status] : "absent",
           after ? status_names[after->status] : "absent");
    if (before && after && *after->reason)
        print_line(stdout, "      %s", after->reason);
}

static struct cursor start_of(const struct merged *run)
{
    return (struct cursor){run->results, run->count ? run->results + run->count : NULL};
}

/* Counts the cases with this kind of change, and prints them unless it is none. */
static size_t show_changes(const struct merged runs[2], enum change wanted)
{
    struct cursor earlier = start_of(&runs[0]), later = start_of(&runs[1]);
    size_t count = 0;
    for (const char *name; (name = next_name(earlier, later));) {
        const struct result *before = take_case(&earlier, name), *after = take_case(&later, name);
        if (classify(before, after) != wanted)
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
        "Shows the cases whose status differs between two runs, and exits 1 if any does."};
    struct words folders = parse_flags(argc, argv, &syntax);
    if (folders.count != 2)
        give_up("diff needs two folders of results, the earlier one first");

    struct merged runs[2];
    struct problem problem;
    for (int i = 0; i < 2; i++)
        if (!merged_load(&runs[i], &folders.items[i], 1, &problem))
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
