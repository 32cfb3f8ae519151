/* The shrinker against made-up drivers, whose faults are tests of a script's text. */
#include <stdlib.h>
#include <string.h>

#include "orchestrator/explore/shrinker.h"
#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/text/text.h"
#include "tests/shared/support.h"

static const char long_script[] =
    "handoff-script 1\n"
    "process producer vulkan\n"
    "process consumer opencl\n"
    "process third vulkan\n"
    "image picture shape=3d extent=9x9x4 format=r32_uint tiling=optimal handle=opaque_fd "
    "exporter=third\n"
    "buffer frame size=64K handle=dma_buf exporter=third dedicated guards\n"
    "semaphore ready handle=opaque_fd exporter=third\n"
    "repeat 8\n"
    "producer write picture by=copy\n"
    "producer expect picture by=sampler\n"
    "end\n"
    "race producer consumer\n"
    "producer write frame by=copy\n"
    "producer release frame picture\n"
    "producer signal ready\n"
    "consumer/second wait ready\n"
    "consumer/second acquire picture frame\n"
    "consumer/second expect frame by=map\n"
    "consumer/second expect picture by=kernel\n";

/* Returns the cause of a failure, or NULL. */
typedef const char *driver(const char *text, const struct job *job);

static json_t *record_of(const char *cause)
{
    return json_pack("{ss ss*}", "status", cause ? "fail" : "pass", "cause", cause);
}

static struct shrinker *shrink(driver *run)
{
    struct refusal refusal;
    struct script *script = parse_script(long_script, strlen(long_script), &refusal);
    json_t *record = record_of("the_fault");
    struct shrinker *shrinker = shrinker_new(script, record, "script.test");
    script_free(script);
    for (struct job job; shrinker_next(shrinker, &job);) {
        assert_true(check_script(job.test->script, &refusal));
        char *text = script_text(job.test->script);
        json_decref(record);
        record = record_of(run(text, &job));
        shrinker_tell(shrinker, record);
        free(text);
    }
    json_decref(record);
    return shrinker;
}

static void expect_shrunk(driver *run, enum recurrence recurrence, const char *lines)
{
    struct shrinker *shrinker = shrink(run);
    char *text = script_text(shrinker->best);
    assert_string_equal(strstr(text, "\n\n") + 2, lines);
    assert_int_equal(shrinker->recurrence, recurrence);
    free(text);
    shrinker_free(shrinker);
}

static const char *loses_mapped_reads(const char *text, const struct job *job)
{
    (void)job;
    return strstr(text, "producer write frame") && strstr(text, "expect frame by=map") &&
                   strstr(text, "acquire")
               ? "the_fault"
               : NULL;
}

static const char mapped_read[] = "process producer vulkan\n"
                                  "process consumer opencl\n"
                                  "buffer frame size=4 handle=opaque_fd exporter=producer\n"
                                  "producer write frame by=kernel\n"
                                  "producer release frame\n"
                                  "producer finish\n"
                                  "consumer acquire frame\n"
                                  "consumer expect frame by=map\n";

static void only_what_the_fault_needs_is_left(void **state)
{
    (void)state;
    expect_shrunk(loses_mapped_reads, RECURS_FRESH, mapped_read);
}

static const char *also_fails_without_images(const char *text, const struct job *job)
{
    return strstr(text, "image") ? loses_mapped_reads(text, job) : "another_fault";
}

static void another_cause_is_not_followed(void **state)
{
    (void)state;
    struct shrinker *shrinker = shrink(also_fails_without_images);
    char *text = script_text(shrinker->best);
    assert_non_null(strstr(text, "image picture shape=2d extent=1x1 format=rgba8_unorm"));
    assert_int_equal(shrinker->best->length, 9);
    free(text);
    shrinker_free(shrinker);
}

static const char *needs_a_warm_worker(const char *text, const struct job *job)
{
    return job->repeat == 4 ? loses_mapped_reads(text, job) : NULL;
}

static void a_fault_of_warm_workers_is_shrunk_and_called_so(void **state)
{
    (void)state;
    expect_shrunk(needs_a_warm_worker, RECURS_WARM, mapped_read);
}

/* Its race shows on the first run of the whole script, and from the third run of any other. */
static const char *loses_some_races(const char *text, const struct job *job)
{
    bool shows = job->test->script->length == 18 || job->repeat >= 2;
    return shows && strstr(text, "race") ? loses_mapped_reads(text, job) : NULL;
}

static void a_race_is_tried_several_times(void **state)
{
    (void)state;
    struct shrinker *shrinker = shrink(loses_some_races);
    assert_in_range(shrinker->best->length, 9, 11);
    shrinker_free(shrinker);
}

/* Once a script has no loop, only what earlier runs left in the workers makes it fail. */
static const char *is_easier_when_warm(const char *text, const struct job *job)
{
    return !job->fresh || strstr(text, "repeat") ? loses_mapped_reads(text, job) : NULL;
}

static void what_failed_on_fresh_workers_still_does(void **state)
{
    (void)state;
    struct shrinker *shrinker = shrink(is_easier_when_warm);
    assert_int_equal(shrinker->recurrence, RECURS_FRESH);
    assert_in_range(shrinker->best->length, 10, 12);
    shrinker_free(shrinker);
}

static const char *never_fails(const char *text, const struct job *job)
{
    (void)text, (void)job;
    return NULL;
}

static void a_failure_that_does_not_recur_is_kept_whole(void **state)
{
    (void)state;
    struct shrinker *shrinker = shrink(never_fails);
    assert_int_equal(shrinker->best->length, 18);
    assert_int_equal(shrinker->recurrence, RECURS_NEVER);
    shrinker_free(shrinker);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(only_what_the_fault_needs_is_left),
        COUNTED_TEST(another_cause_is_not_followed),
        COUNTED_TEST(a_fault_of_warm_workers_is_shrunk_and_called_so),
        COUNTED_TEST(a_race_is_tried_several_times),
        COUNTED_TEST(what_failed_on_fresh_workers_still_does),
        COUNTED_TEST(a_failure_that_does_not_recur_is_kept_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
