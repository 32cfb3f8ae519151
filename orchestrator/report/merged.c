#include "orchestrator/report/merged.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "orchestrator/results/reader.h"
#include "orchestrator/results/run_record.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"
#include "shared/text.h"

enum {
    NAMED_GAPS = 16
};

struct loading {
    struct merged *merged;
    const struct expectations *expectations;
};

static void take_result(const struct result *read, void *context)
{
    const struct loading *loading = context;
    struct merged *merged = loading->merged;
    struct result result = *read;
    if (loading->expectations)
        result.verdict = expectations_judge(loading->expectations, (json_t *)result.record);
    merged->results = grow_array(merged->results, merged->count, sizeof *merged->results);
    merged->results[merged->count++] = keep_result(&result);
    tally_add(&merged->tally, &result);
    causes_add(&merged->causes, &result);
    merged->seconds += result.seconds;
}

static bool same_selection(const json_t *one, const json_t *other)
{
    return strcmp(text_field(one, "selection"), text_field(other, "selection")) == 0;
}

/* The index of the run that is shard `start` of the same selection as `run`, or -1. */
static int find_shard(const struct merged *merged, const json_t *run, json_int_t start)
{
    size_t i;
    const json_t *other;
    json_array_foreach (merged->runs, i, other)
        if (same_selection(run, other) && integer_field(other, "fraction_start") == start)
            return (int)i;
    return -1;
}

static bool check_fit(const struct merged *merged, const json_t *run, const char *folder,
                      struct problem *problem)
{
    size_t i;
    const json_t *other;
    json_array_foreach (merged->runs, i, other) {
        const char *obstacle = run_merge_obstacle(other, run);
        if (obstacle)
            return complain(problem, "cannot merge %s with %s: they differ in %s", folder,
                            text_item(merged->folders, i), obstacle);
    }
    json_int_t start = integer_field(run, "fraction_start");
    int twin = find_shard(merged, run, start);
    if (twin >= 0 && start > 0)
        return complain(problem, "%s and %s both hold shard %lld of %lld of the same cases",
                        text_item(merged->folders, twin), folder, start,
                        integer_field(run, "fraction"));
    return true;
}

/* Runs that fit together have like devices, so the label tells them apart. */
static void add_devices(struct merged *merged, const json_t *run)
{
    size_t i, j;
    json_t *device, *known;
    json_array_foreach (json_object_get(run, "devices"), i, device) {
        bool seen = false;
        const char *label = strdupa(end_label(device));
        json_array_foreach (merged->devices, j, known)
            seen |= strcmp(end_label(known), label) == 0;
        if (!seen)
            json_array_append(merged->devices, device);
    }
}

static void note_failed_probes(struct merged *merged, const json_t *run, const char *folder)
{
    const char *api;
    const json_t *reason;
    json_object_foreach (run_failed_probes(run), api, reason)
        json_array_append_new(merged->gaps,
                              json_sprintf("the %s cases in %s could not run: %s", api, folder,
                                           text_field(run_failed_probes(run), api)));
}

static bool add_run(struct loading *loading, const char *folder, struct problem *problem)
{
    struct merged *merged = loading->merged;
    struct results_summary summary;
    if (!results_read(folder, take_result, loading, &summary, problem))
        return false;
    if (!summary.run)
        return complain(problem, "%s in %s holds no run", RESULTS_FILE, folder);

    bool fits = check_fit(merged, summary.run, folder, problem);
    json_t *name = json_text(folder);
    json_array_append_new(merged->runs, summary.run);
    json_array_append_new(merged->folders, name);
    add_devices(merged, summary.run);
    merged->emulated |= json_is_true(json_object_get(summary.run, "emulated"));
    merged->fault = text_field(summary.run, "fault");

    json_int_t planned = integer_field(summary.run, "planned");
    if (!summary.ended || (json_int_t)summary.tally.total < planned)
        json_array_append_new(
            merged->gaps, json_sprintf("the run in %s did not finish: it holds %zu of %lld results",
                                       json_string_value(name), summary.tally.total, planned));
    note_failed_probes(merged, summary.run, json_string_value(name));
    return fits;
}

static bool holds_run(const char *folder)
{
    char *path = path_in(folder, RESULTS_FILE);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool add_folder(struct loading *loading, const char *folder, struct problem *problem)
{
    struct dirent **entries = NULL;
    int count = holds_run(folder) ? 0 : scandir(folder, &entries, NULL, versionsort);
    size_t earlier = json_array_size(loading->merged->runs);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        /* handoff-results/latest is a second name for a folder beside it. */
        const char *name = entries[i]->d_name;
        bool is_alias = entries[i]->d_type == DT_LNK && strcmp(name, "latest") == 0;
        char *shard = path_in(folder, name);
        if (ok && *name != '.' && !is_alias && holds_run(shard))
            ok = add_run(loading, shard, problem);
        free(shard);
        free(entries[i]);
    }
    free(entries);
    return ok &&
           (json_array_size(loading->merged->runs) > earlier || add_run(loading, folder, problem));
}

static void note_missing_shards(struct merged *merged, const json_t *run)
{
    json_int_t fraction = integer_field(run, "fraction"), missing = 0;
    for (json_int_t start = 1; start <= fraction; start++)
        if (find_shard(merged, run, start) < 0 && missing++ < NAMED_GAPS)
            json_array_append_new(merged->gaps,
                                  json_sprintf("shard %lld of %lld is missing", start, fraction));
    if (missing > NAMED_GAPS)
        json_array_append_new(merged->gaps,
                              json_sprintf("%lld more shards are missing", missing - NAMED_GAPS));
}

static bool first_of_selection(const struct merged *merged, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (same_selection(json_array_get(merged->runs, i), json_array_get(merged->runs, index)))
            return false;
    return true;
}

/* Several seeds may each have found one cause, and so have one name for it. */
static bool all_explored(const struct merged *merged)
{
    size_t i;
    const json_t *run;
    json_array_foreach (merged->runs, i, run)
        if (!json_is_true(json_object_get(run, "explored")))
            return false;
    return true;
}

static int by_name_and_repeat(const void *left, const void *right)
{
    const struct kept_result *one = left, *other = right;
    int order = strcmp(one->name, other->name);
    return order ? order : (one->repeat > other->repeat) - (one->repeat < other->repeat);
}

bool merged_load(struct merged *merged, const char *const *folders, size_t count,
                 const struct expectations *expectations, struct problem *problem)
{
    *merged = (struct merged){json_array(), json_array(), json_array(), json_array(), .fault = ""};
    for (size_t i = 0; i < count; i++)
        if (!add_folder(&(struct loading){merged, expectations}, folders[i], problem))
            return false;
    causes_sort(&merged->causes);
    for (size_t i = 0; i < json_array_size(merged->runs); i++)
        if (first_of_selection(merged, i))
            note_missing_shards(merged, json_array_get(merged->runs, i));
    merged->emulated |= merged->tally.emulated > 0;

    if (merged->count > 0)
        qsort(merged->results, merged->count, sizeof *merged->results, by_name_and_repeat);
    for (size_t i = 1; i < merged->count && !all_explored(merged); i++)
        if (by_name_and_repeat(&merged->results[i - 1], &merged->results[i]) == 0)
            return complain(problem, "%s has two results; to compare runs, use handoff diff",
                            merged->results[i].name);
    return true;
}

void merged_free(struct merged *merged)
{
    for (size_t i = 0; i < merged->count; i++)
        kept_free(&merged->results[i]);
    causes_free(&merged->causes);
    free(merged->results);
    json_decref(merged->runs);
    json_decref(merged->folders);
    json_decref(merged->devices);
    json_decref(merged->gaps);
}

void merged_describe(const struct merged *merged, const char *indent)
{
    size_t i;
    const json_t *device;
    json_array_foreach (merged->devices, i, device) {
        char *origin = end_origin(device);
        print_line(stdout, "%s%-6s  %s, %s%s", indent, end_label(device),
                   text_field(device, "name"), text_field(device, "driver"), origin);
        free(origin);
    }
    if (merged->emulated)
        printf("%ssharing is emulated by handoff's reference layers\n", indent);
    if (*merged->fault)
        print_line(stdout, "%sthe fault %s is injected", indent, merged->fault);
}

void merged_warn_of_gaps(const struct merged *merged)
{
    fflush(stdout);
    for (size_t i = 0; i < json_array_size(merged->gaps); i++)
        print_line(stderr, "handoff: incomplete: %s", text_item(merged->gaps, i));
}
