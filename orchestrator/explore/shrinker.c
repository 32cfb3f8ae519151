#include "orchestrator/explore/shrinker.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/run/lanes.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/printing.h"

enum {
    MOST_RUNS = 200, /* of one script, for a fault that is rare or needs warm workers */
    RACE_RUNS = 3,
    FRESH_RUNS = 3,
    PATIENT_SECONDS = 15,
    SHRINKING_SECONDS = 60,
    HANG_SECONDS = 3, /* while shrinking; the result must still outlast --timeout */
};

static bool depends_on_timing(const struct script *script)
{
    for (size_t i = 0; i < script->length; i++) {
        enum verb verb = script->instructions[i].verb;
        if (verb == DO_RACE || verb == DO_RACE_EVENT || verb == DO_STALL)
            return true;
    }
    return false;
}

static bool has_status(const json_t *record, enum status status)
{
    return strcmp(text_field(record, "status"), status_names[status]) == 0;
}

static void enter(struct shrinker *shrinker, enum shrinker_phase phase)
{
    shrinker->phase = phase;
    shrinker->runs = shrinker->failures = shrinker->passes = 0;
    shrinker->deadline = awake_time() + (phase == SHRINKING ? SHRINKING_SECONDS : PATIENT_SECONDS);
}

struct shrinker *shrinker_new(const struct script *script, json_t *record, const char *name)
{
    struct shrinker *shrinker = must_alloc(sizeof *shrinker);
    *shrinker = (struct shrinker){copy_script(script),
                                  json_incref(record),
                                  .first_length = script->length,
                                  .name = format_text("%s", name),
                                  .failed = true,
                                  .cleared = json_object()};
    enter(shrinker, REPEATING);
    return shrinker;
}

void shrinker_free(struct shrinker *shrinker)
{
    script_free(shrinker->best);
    script_free(shrinker->candidate);
    json_decref(shrinker->record);
    json_decref(shrinker->cleared);
    free(shrinker->name);
    free(shrinker);
}

/* Many edits come to the same script. */
static bool is_new(struct shrinker *shrinker, const struct script *script)
{
    char *text = script_text(script);
    bool known = json_object_get(shrinker->cleared, text);
    json_object_set_new(shrinker->cleared, text, json_null());
    free(text);
    return !known;
}

static void drop_candidate(struct shrinker *shrinker)
{
    script_free(shrinker->candidate);
    shrinker->candidate = NULL;
    shrinker->cursor.index++;
}

static void find_candidate(struct shrinker *shrinker)
{
    shrinker->runs = shrinker->failures = shrinker->passes = 0;
    while (!shrinker->candidate && shrinker->phase == SHRINKING) {
        shrinker->out_of_time = awake_time() > shrinker->deadline;
        if (!shrinker->out_of_time)
            shrinker->candidate = next_simpler(shrinker->best, &shrinker->cursor);
        if (shrinker->candidate) {
            if (!is_new(shrinker, shrinker->candidate))
                drop_candidate(shrinker);
        } else if (shrinker->progressed && !shrinker->out_of_time) {
            shrinker->progressed = false;
            shrinker->cursor = (struct edit_cursor){0};
        } else {
            enter(shrinker, CONFIRMING_FRESH);
        }
    }
}

bool shrinker_next(struct shrinker *shrinker, struct job *job)
{
    if (shrinker->phase == SHRINKING && !shrinker->candidate)
        find_candidate(shrinker);
    if (shrinker->phase == SHRINKER_DONE)
        return false;
    bool confirming = shrinker->phase == CONFIRMING_FRESH;
    /* Whether a stray access crashes depends on what else the process has mapped. */
    bool crashes_when_fresh = has_status(shrinker->record, STATUS_CRASH) && shrinker->patience == 1;
    shrinker->fresh = confirming || shrinker->failed || crashes_when_fresh;
    bool hangs = has_status(shrinker->record, STATUS_TIMEOUT);
    shrinker->test = case_of_script(shrinker->candidate ? shrinker->candidate : shrinker->best,
                                    shrinker->name, NULL);
    *job = (struct job){&shrinker->test, confirming ? 0 : shrinker->runs, .late = true,
                        .fresh = shrinker->fresh,
                        .timeout = hangs && shrinker->phase < CONFIRMING_FRESH ? HANG_SECONDS : 0};
    return true;
}

static void keep_record(struct shrinker *shrinker, json_t *record)
{
    json_decref(shrinker->record);
    shrinker->record = json_incref(record);
}

static bool judge_candidate(struct shrinker *shrinker, json_t *record, bool alike)
{
    bool timed = depends_on_timing(shrinker->candidate);
    /* Without its race a script may fail by luck, and would then be of no use to anyone. */
    bool must_be_sure = !timed && depends_on_timing(shrinker->best) && shrinker->patience == 1;
    /* What fails on fresh workers must go on doing so, and not by what earlier runs left. */
    bool proves = shrinker->fresh || shrinker->patience > 1;
    if (alike && proves && shrinker->failures >= (must_be_sure ? RACE_RUNS : 1)) {
        script_free(shrinker->best);
        shrinker->best = shrinker->candidate;
        shrinker->candidate = NULL;
        shrinker->progressed = true;
        keep_record(shrinker, record);
        return true;
    }
    /* A driver's own thread crashes during whichever call comes next, which changes the cause. */
    uint32_t tries = has_status(record, STATUS_PASS)
                         ? MAX(shrinker->patience, timed ? RACE_RUNS : 1)
                     : has_status(record, STATUS_CRASH) ? MAX(shrinker->patience, RACE_RUNS)
                                                        : shrinker->patience;
    if (!alike && shrinker->runs >= tries)
        drop_candidate(shrinker);
    return false;
}

static void conclude(struct shrinker *shrinker, enum recurrence recurrence)
{
    shrinker->recurrence = recurrence;
    enter(shrinker, SHRINKER_DONE);
}

bool shrinker_tell(struct shrinker *shrinker, json_t *record)
{
    bool alike = strcmp(text_field(record, "cause"), text_field(shrinker->record, "cause")) == 0;
    shrinker->failed = alike;
    shrinker->runs++;
    shrinker->failures += alike;
    shrinker->passes += !*text_field(record, "cause");
    if (shrinker->phase == SHRINKING)
        return judge_candidate(shrinker, record, alike);

    if (alike)
        keep_record(shrinker, record);
    if (alike && shrinker->phase == REPEATING) {
        shrinker->patience = shrinker->passes == 0 ? 1 : MIN(4 * shrinker->runs, MOST_RUNS);
        enter(shrinker, SHRINKING);
    } else if (alike) {
        conclude(shrinker, shrinker->phase == CONFIRMING_FRESH ? RECURS_FRESH : RECURS_WARM);
    } else if (shrinker->phase == CONFIRMING_FRESH) {
        if (shrinker->runs == FRESH_RUNS)
            enter(shrinker, CONFIRMING_WARM);
    } else if (shrinker->runs == MOST_RUNS || awake_time() > shrinker->deadline) {
        conclude(shrinker, RECURS_NEVER);
    }
    return false;
}

char *shrinker_account(const struct shrinker *shrinker)
{
    static const char *const recurrences[] = {
        [RECURRENCE_UNKNOWN] = "stopped before it was confirmed",
        [RECURS_FRESH] = "fails on fresh workers",
        [RECURS_WARM] =
            "needs warm workers, or luck: replay it with --repeat 200, without --isolate",
        [RECURS_NEVER] = "did not fail again when it was repeated",
    };
    const char *recurrence = recurrences[shrinker->recurrence];
    if (shrinker->best->length == shrinker->first_length)
        return format_text("%zu instructions; %s", shrinker->first_length, recurrence);
    return format_text("shrunk from %zu instructions to %zu%s; %s", shrinker->first_length,
                       shrinker->best->length, shrinker->out_of_time ? " in the time allowed" : "",
                       recurrence);
}

static bool next_job(void *shrinker, size_t lane, struct job *job)
{
    (void)lane;
    return shrinker_next(shrinker, job);
}

static bool take_result(const struct test_case *test, json_t *record, void *shrinker)
{
    (void)test;
    shrinker_tell(shrinker, record);
    return true;
}

int run_shrinker(struct shrinker *shrinker, const struct machine *machine, struct options options)
{
    options.jobs = 1;
    return run_jobs((struct job_source){next_job, shrinker}, machine, &options, take_result,
                    shrinker);
}
