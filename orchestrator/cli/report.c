#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/flags.h"
#include "orchestrator/report/formats.h"
#include "orchestrator/results/baseline_update.h"
#include "orchestrator/results/case_name.h"
#include "orchestrator/results/reader.h"
#include "orchestrator/run/console.h"
#include "orchestrator/run/diagnosis.h"
#include "orchestrator/run/summary.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

struct request {
    struct words folders, baselines, flakes;
    const char *html, *junit, *updated;
    bool full;
};

static bool same_file(const char *one, const char *other)
{
    struct stat left, right;
    return stat(one, &left) == 0 && stat(other, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static void protect_inputs(const char *output, const struct request *request,
                           const struct merged *merged)
{
    for (size_t i = 0; i < json_array_size(merged->folders); i++) {
        char *input = path_in(text_item(merged->folders, i), RESULTS_FILE);
        bool same = same_file(input, output);
        free(input);
        if (same)
            give_up("a report in %s would overwrite the results it is made from", output);
    }
    bool same = request->updated && same_file(request->updated, output);
    for (size_t i = 0; i < request->baselines.count; i++)
        same |= same_file(request->baselines.items[i], output);
    for (size_t i = 0; i < request->flakes.count; i++)
        same |= same_file(request->flakes.items[i], output);
    if (same)
        give_up("a report in %s would overwrite the expectations it is judged by", output);
}

static void write_file(const char *path, void (*write)(const struct merged *, FILE *),
                       const struct request *request, const struct merged *merged)
{
    if (!path)
        return;
    protect_inputs(path, request, merged);
    struct problem problem;
    FILE *out = open_output(path, &problem);
    if (out)
        write(merged, out);
    if (!out || !close_output(out, path, &problem))
        give_up("%s", problem.text);
}

static void print_report(struct merged *merged, enum detail detail)
{
    static const struct single_process_case any_record;
    struct summary summary = {0};
    merged_describe(merged, "");
    for (size_t i = 0; i < merged->count; i++) {
        struct result result = kept_open(&merged->results[i]);
        struct case_place place = place_case(result.name);
        struct test_case test = {.single_process = place.sharing ? NULL : &any_record,
                                 .producer = place.producer,
                                 .consumer = place.consumer};
        summary_add(&summary, &test, &result);
        result_close(&result);
    }
    print_diagnosis(&merged->causes, detail);
    const char *shown = "";
    for (size_t i = 0; i < merged->count; i++) {
        const struct kept_result *kept = &merged->results[i];
        if (!verdict_fails_run(kept->verdict) || is_failure(kept->status) ||
            strcmp(kept->name, shown) == 0)
            continue;
        fputs(*shown ? "" : "\n", stdout);
        shown = kept->name;
        struct result result = kept_open(kept);
        console_show(&result, false);
        result_close(&result);
    }
    summary_print(&summary, &merged->tally, merged->seconds);
    summary_free(&summary);
    merged_warn_of_gaps(merged);
}

static void add_file(struct expectations *expectations, enum expectation_file kind,
                     const char *path)
{
    struct problem problem;
    if (!expectations_load(expectations, kind, path, &problem))
        give_up("%s", problem.text);
}

/* NULL if the verdicts of the run are to stand. */
static struct expectations *read_expectations(const struct request *request)
{
    if (!request->baselines.count && !request->flakes.count && !request->updated)
        return NULL;
    struct expectations *expectations = expectations_new();
    for (size_t i = 0; i < request->baselines.count; i++)
        add_file(expectations, EXPECT_BASELINE, request->baselines.items[i]);
    for (size_t i = 0; i < request->flakes.count; i++)
        add_file(expectations, EXPECT_FLAKES, request->flakes.items[i]);
    if (request->updated)
        add_file(expectations, EXPECT_BASELINE,
                 access(request->updated, F_OK) == 0 ? request->updated : "/dev/null");
    return expectations;
}

static void load(struct merged *merged, const struct request *request, bool warn)
{
    struct expectations *expectations = read_expectations(request);
    struct problem problem;
    if (!merged_load(merged, request->folders.items, request->folders.count, expectations,
                     &problem))
        give_up("%s", problem.text);
    size_t count;
    const struct test_case *cases = all_cases(&count);
    if (expectations && warn)
        expectations_warn_unknown(expectations, cases, count, stderr);
    expectations_free(expectations);
}

static void update(const struct request *request)
{
    struct merged merged;
    load(&merged, request, false);
    char *label = format_text("%s%s%s", merged.emulated ? " [emulated]" : "",
                              *merged.fault ? " under the injected fault " : "", merged.fault);
    struct problem problem;
    if (!update_baseline(request->updated, &merged.causes, label, &problem))
        give_up("%s", problem.text);
    putchar('\n');
    free(label);
    merged_free(&merged);
}

int command_report(int argc, char **argv)
{
    struct request request = {0};
    const struct flag flags[] = {
        {"html", "FILE", "write one self-contained page", flag_text, &request.html},
        {"junit", "FILE", "write JUnit XML", flag_text, &request.junit},
        {"full", NULL, "print every cause with all its cases, steps and logs", flag_switch,
         &request.full},
        {"baseline", "FILE", "judge again, by this baseline instead of the run's", flag_words,
         &request.baselines},
        {"flakes", "FILE", "judge again, with these flakes too", flag_words, &request.flakes},
        {"update-baseline", "FILE", "edit this baseline to fit the results, and judge by it",
         flag_text, &request.updated},
        {0},
    };
    const struct syntax syntax = {
        "DIR...",
        "Merges the results in the folders and sums them up by cause. A DIR may be a folder of\n"
        "shards. The exit status is that of one run of them all, and at least 1 if the results\n"
        "are incomplete.",
        flags};
    request.folders = parse_flags(argc, argv, &syntax);
    if (request.folders.count == 0)
        give_up("report needs at least one folder of results");
    if (request.updated)
        update(&request);

    struct merged merged;
    load(&merged, &request, true);
    write_file(request.html, write_html, &request, &merged);
    /* Only a file that exists shows that two paths lead to it. */
    if (request.html && request.junit && same_file(request.html, request.junit))
        give_up("--html and --junit both name %s; it now holds the page", request.junit);
    write_file(request.junit, write_junit, &request, &merged);
    print_report(&merged, request.full ? DETAIL_FULL : DETAIL_TO_FIT);

    int status = tally_exit_status(&merged.tally, json_array_size(merged.gaps) == 0);
    merged_free(&merged);
    free(request.baselines.items);
    free(request.flakes.items);
    return status;
}
