#include "orchestrator/run/summary.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "orchestrator/results/expectations.h"
#include "shared/printing.h"

enum {
    MAX_REASONS = 1000,
    SHOWN_REASONS = 15,
    COUNTS_SIZE = 256,
};

struct skip_group {
    const char *reason;
    json_int_t count;
};

static void count_skip(struct summary *summary, const char *reason)
{
    if (!summary->skip_counts)
        summary->skip_counts = json_object();
    json_t *count = json_object_get(summary->skip_counts, reason);
    if (count)
        json_integer_set(count, json_integer_value(count) + 1);
    else if (json_object_size(summary->skip_counts) < MAX_REASONS)
        json_object_set_new(summary->skip_counts, reason, json_integer(1));
}

static void count_attempt(struct attempts *attempts, const struct result *result)
{
    if (result->status != STATUS_SKIP)
        attempts->ran++;
    else if (strncmp(result->reason, LISTED_PREFIX, strlen(LISTED_PREFIX)) != 0)
        attempts->skipped++;
}

void summary_add(struct summary *summary, const struct test_case *test, const struct result *result)
{
    tally_add(test->single_process ? &summary->single_process
                                   : &summary->cells[test->producer][test->consumer],
              result);
    if (result->status == STATUS_SKIP)
        count_skip(summary, result->reason);
    bool vulkan_only = test->producer == API_VULKAN && test->consumer == API_VULKAN;
    if (!test->single_process)
        count_attempt(vulkan_only ? &summary->vulkan_only : &summary->with_opencl, result);
}

void summary_free(struct summary *summary)
{
    json_decref(summary->skip_counts);
}

static int commonest_first(const void *left, const void *right)
{
    const struct skip_group *one = left, *other = right;
    if (one->count != other->count)
        return one->count > other->count ? -1 : 1;
    return strcmp(one->reason, other->reason);
}

static void print_skips(json_t *counts, size_t skipped)
{
    struct skip_group groups[MAX_REASONS];
    size_t group_count = 0;
    const char *reason;
    const json_t *count;
    json_object_foreach (counts, reason, count)
        groups[group_count++] = (struct skip_group){reason, json_integer_value(count)};
    qsort(groups, group_count, sizeof *groups, commonest_first);

    puts("\nskipped");
    for (size_t i = 0; i < group_count && i < SHOWN_REASONS; i++) {
        print_line(stdout, "%6" JSON_INTEGER_FORMAT "  %s", groups[i].count, groups[i].reason);
        skipped -= groups[i].count;
    }
    if (skipped)
        printf("%6zu  for other reasons, which are in the results\n", skipped);
}

/* Returns the length. */
static int format_counts(char text[COUNTS_SIZE], const struct tally *tally)
{
    int length = 0;
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (tally->statuses[status])
            length += snprintf(text + length, COUNTS_SIZE - length, "%s%zu %s", length ? ", " : "",
                               tally->statuses[status], status_names[status]);
    return length ? length : snprintf(text, COUNTS_SIZE, "none");
}

static void print_matrix(const struct summary *summary)
{
    char cells[1 + API_COUNT][API_COUNT][COUNTS_SIZE]; /* the first row holds the headings */
    int widths[API_COUNT];
    for (enum api consumer = 0; consumer < API_COUNT; consumer++) {
        widths[consumer] =
            snprintf(cells[0][consumer], COUNTS_SIZE, "%s consumer", api_titles[consumer]);
        for (enum api producer = 0; producer < API_COUNT; producer++) {
            int length =
                format_counts(cells[1 + producer][consumer], &summary->cells[producer][consumer]);
            widths[consumer] = MAX(widths[consumer], length);
        }
    }
    widths[API_COUNT - 1] = 0;
    for (size_t row = 0; row <= API_COUNT; row++) {
        printf("%6s %-8s", row ? api_titles[row - 1] : "", row ? "producer" : "");
        for (enum api consumer = 0; consumer < API_COUNT; consumer++)
            printf("   %-*s", widths[consumer], cells[row][consumer]);
        putchar('\n');
    }
}

static void print_totals(const struct tally *totals, double seconds)
{
    char counts[COUNTS_SIZE];
    format_counts(counts, totals);
    printf("%zu result%s in %.1f s%s: %s", totals->total, totals->total == 1 ? "" : "s", seconds,
           totals->emulated ? ", emulated" : "", counts);
    if (totals->verdicts[VERDICT_EXPECTED_FAILURE])
        printf("; %zu in the baseline", totals->verdicts[VERDICT_EXPECTED_FAILURE]);
    if (totals->verdicts[VERDICT_KNOWN_FLAKE])
        printf("; %zu known to flake", totals->verdicts[VERDICT_KNOWN_FLAKE]);
    if (totals->unexpected)
        printf("; %zu unexpected", totals->unexpected);
    if (totals->suite_errors)
        printf("; %zu not the driver's fault", totals->suite_errors);
    putchar('\n');
}

void summary_print(const struct summary *summary, const struct tally *totals, double seconds)
{
    if (totals->statuses[STATUS_SKIP])
        print_skips(summary->skip_counts, totals->statuses[STATUS_SKIP]);
    putchar('\n');
    if (totals->total > summary->single_process.total)
        print_matrix(summary);
    if (summary->single_process.total) {
        char counts[COUNTS_SIZE];
        format_counts(counts, &summary->single_process);
        printf("%-18s%s\n", "single process", counts);
    }
    if (totals->total)
        putchar('\n');
    print_totals(totals, seconds);
}

bool summary_lacks_sharing(const struct summary *summary)
{
    if (summary->with_opencl.ran > 0)
        return false;
    return summary->with_opencl.skipped > 0 ||
           (summary->vulkan_only.skipped > 0 && summary->vulkan_only.ran == 0);
}
