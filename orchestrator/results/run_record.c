#include "orchestrator/results/run_record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shared/fields.h"
#include "shared/printing.h"

enum {
    FRACTION_LIMIT = 1000000
};

static const struct {
    const char *key;
    const char *description;
    bool binds_merge; /* all of them bind a resume */
} settings[] = {
    {"version", "the version of handoff", true},
    {"emulated", "--reference", true},
    {"fault", "--fault", true},
    {"repeat", "--repeat", true},
    {"validate", "--validate", false},
    {"seed", "--seed", false},
    {"fraction", "--fraction", false},
    {"fraction_start", "--fraction-start", false},
    {"selection", "the selection of cases", false},
    {"planned", "the selection of cases", false},
    {"expectations", "--baseline, --skips, --flakes or --require", false},
};

/* JSON numbers lose the low bits of 64 in most readers, so seeds and digests are strings. */
json_t *run_record(const struct run_description *run)
{
    char started[32];
    struct tm utc;
    strftime(started, sizeof started, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));

    json_t *record = json_pack("{ss si}", "type", "run", "format", RESULTS_FORMAT);
    json_object_set_new(record, "seed", json_sprintf("%" PRIu64, run->seed));
    json_object_set_new(record, "version", json_string(run->version));
    json_object_set_new(record, "started", json_string(started));
    json_object_set_new(record, "emulated", json_boolean(run->emulated));
    json_object_set_new(record, "fault", run->fault ? json_string(run->fault) : json_null());
    json_object_set_new(record, "validate", json_boolean(run->validate));
    json_object_set_new(record, "repeat", json_integer(run->repeat));
    json_object_set_new(record, "fraction", json_integer(run->fraction));
    json_object_set_new(record, "fraction_start", json_integer(run->fraction_start));
    json_object_set_new(record, "planned", json_integer((json_int_t)run->planned));
    json_object_set_new(record, "selection", json_sprintf("%016" PRIx64, run->selection));
    json_object_set_new(record, "expectations", json_sprintf("%016" PRIx64, run->expectations));
    json_object_set_new(record, "failed_probes",
                        run->failed_probes ? json_deep_copy(run->failed_probes) : json_object());
    json_object_set_new(record, "devices",
                        run->devices ? json_deep_copy(run->devices) : json_array());
    return record;
}

uint64_t run_seed(const json_t *run)
{
    return strtoull(text_field(run, "seed"), NULL, 10);
}

json_t *run_failed_probes(const json_t *run)
{
    return json_object_get(run, "failed_probes");
}

/* "" if it serves both sides, as every device does that lists none. */
static const char *only_side(const json_t *device)
{
    const json_t *sides = json_object_get(device, "sides");
    return json_array_size(sides) == 1 ? text_item(sides, 0) : "";
}

const char *end_label(const json_t *device)
{
    static char label[64];
    const char *side = only_side(device);
    snprintf(label, sizeof label, "%s%s%s", side, *side ? " " : "", text_field(device, "api"));
    return label;
}

char *end_origin(const json_t *device)
{
    const char *program = text_field(device, "program"), *wrap = text_field(device, "wrap");
    return format_text("%s%s%s%s", *program ? ", from " : "", program, *wrap ? ", under " : "",
                       wrap);
}

static bool shard_is_valid(const json_t *run)
{
    if (!json_object_get(run, "fraction"))
        return true;
    json_int_t fraction = integer_field(run, "fraction");
    json_int_t start = integer_field(run, "fraction_start");
    return start >= 1 && start <= fraction && fraction <= FRACTION_LIMIT;
}

bool run_check(const json_t *run, struct problem *problem)
{
    json_int_t format = integer_field(run, "format");
    if (strcmp(text_field(run, "type"), "run") != 0 || format < 1)
        return complain(problem, "this is not the run record that handoff's results start with");
    if (format > RESULTS_FORMAT)
        return complain(problem,
                        "results of format %lld need a newer handoff; this one reads format %d",
                        format, RESULTS_FORMAT);
    if (!*text_field(run, "seed") || !json_is_array(json_object_get(run, "devices")))
        return complain(problem, "the run record lacks \"seed\" or \"devices\"");
    if (!shard_is_valid(run))
        return complain(problem, "the run record has a bad \"fraction\" or \"fraction_start\"");
    return true;
}

static bool differ(const json_t *one, const json_t *other, const char *key)
{
    const json_t *left = json_object_get(one, key), *right = json_object_get(other, key);
    return (left || right) && !json_equal(left, right);
}

/* UUIDs and indices differ between like machines. Only an index tells two equal cards apart. */
static const char *end_obstacle(const json_t *one, const json_t *other, bool merging)
{
    static const char ends[] = "the --producer- or --consumer- device, wrap or program";
    const char *side = only_side(one), *other_side = only_side(other);
    if (differ(one, other, "api") || (*side && *other_side && strcmp(side, other_side) != 0))
        return NULL;
    if (strcmp(side, other_side) != 0 || differ(one, other, "wrap") ||
        differ(one, other, "program"))
        return ends;
    if (differ(one, other, "name") || differ(one, other, "driver") || differ(one, other, "version"))
        return "the device or its driver";
    return *side && !merging && differ(one, other, "index") ? ends : NULL;
}

static const char *ends_obstacle(const json_t *one, const json_t *other, bool merging)
{
    size_t i, j;
    const json_t *left, *right;
    json_array_foreach (json_object_get(one, "devices"), i, left) {
        json_array_foreach (json_object_get(other, "devices"), j, right) {
            const char *found = end_obstacle(left, right, merging);
            if (found)
                return found;
        }
    }
    return NULL;
}

static size_t device_count(const json_t *run)
{
    return json_array_size(json_object_get(run, "devices"));
}

static const char *obstacle(const json_t *one, const json_t *other, bool merging)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if ((settings[i].binds_merge || !merging) && differ(one, other, settings[i].key))
            return settings[i].description;
    const char *in_ends = ends_obstacle(one, other, merging);
    if (in_ends)
        return in_ends;
    if (differ(one, other, "selection"))
        return NULL;
    if (differ(one, other, "fraction"))
        return "--fraction";
    /* A machine whose driver did not load would contribute nothing but skips. */
    return device_count(one) != device_count(other) ? "the drivers that load" : NULL;
}

const char *run_resume_obstacle(const json_t *earlier, const json_t *later)
{
    if (json_object_size(run_failed_probes(earlier)) != json_object_size(run_failed_probes(later)))
        return "the drivers that fail when probed";
    return obstacle(earlier, later, false);
}

const char *run_merge_obstacle(const json_t *one, const json_t *other)
{
    return obstacle(one, other, true);
}
