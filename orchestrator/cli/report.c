#include <stdlib.h>
#include <sys/stat.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/flags.h"
#include "orchestrator/report/case_name.h"
#include "orchestrator/report/formats.h"
#include "orchestrator/results/reader.h"
#include "orchestrator/run/console.h"
#include "orchestrator/run/summary.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

static bool same_file(const char *one, const char *other)
{
    struct stat left, right;
    return stat(one, &left) == 0 && stat(other, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static void protect_inputs(const char *output, struct words folders)
{
    for (size_t i = 0; i < folders.count; i++) {
        char *input = path_in(folders.items[i], RESULTS_FILE);
        bool same = same_file(input, output);
        free(input);
        if (same)
            give_up("a report in %s would overwrite the results it is made from", output);
    }
}

static void write_file(const char *path, void (*write)(const struct merged *, FILE *),
                       const struct merged *merged, struct words folders)
{
    if (!path)
        return;
    protect_inputs(path, folders);
    struct problem problem;
    FILE *out = open_output(path, &problem);
    if (out)
        write(merged, out);
    if (!out || !close_output(out, path, &problem))
        give_up("%s", problem.text);
}

static void print_report(const struct merged *merged)
{
    static const struct single_process_case any_record;
    struct summary summary = {0};
    merged_describe(merged, "");
    putchar('\n');
    for (size_t i = 0; i < merged->count; i++) {
        const struct result *result = &merged->results[i];
        struct case_place place = place_case(result->name);
        struct test_case test = {.single_process = place.sharing ? NULL : &any_record,
                                 .producer = place.producer,
                                 .consumer = place.consumer};
        summary_add(&summary, &test, result);
        if (verdict_fails_run(result->verdict))
            console_show(result, LOG_END);
    }
    summary_print(&summary, &merged->tally, merged->seconds);
    summary_free(&summary);
    merged_warn_of_gaps(merged);
}

int command_report(int argc, char **argv)
{
    const char *html = NULL, *junit = NULL;
    const struct flag flags[] = {
        {"html", "FILE", "write one self-contained page", flag_text, &html},
        {"junit", "FILE", "write JUnit XML", flag_text, &junit},
        {0},
    };
    const struct syntax syntax = {
        "DIR...",
        "Merges the results in the folders and sums them up. The exit status is that of one run\n"
        "of them all, and at least 1 if the results are incomplete.",
        flags};
    struct words folders = parse_flags(argc, argv, &syntax);
    if (folders.count == 0)
        give_up("report needs at least one folder of results");

    struct merged merged;
    struct problem problem;
    if (!merged_load(&merged, folders.items, folders.count, &problem))
        give_up("%s", problem.text);
    write_file(html, write_html, &merged, folders);
    /* Only a file that exists shows that two paths lead to it. */
    if (html && junit && same_file(html, junit))
        give_up("--html and --junit both name %s; it now holds the page", junit);
    write_file(junit, write_junit, &merged, folders);
    print_report(&merged);

    int status = tally_exit_status(&merged.tally, json_array_size(merged.gaps) == 0);
    merged_free(&merged);
    return status;
}
