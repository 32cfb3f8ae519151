/*
 * Every multi-process case prints as a script that replays to the same steps. The linker puts
 * workers in the place of the real ones, which answer whatever the model expects.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/pool.h"
#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/model/model.h"
#include "orchestrator/script/text/text.h"
#include "orchestrator/script/verbs/builder.h"
#include "shared/printing.h"
#include "shared/race/judge.h"
#include "tests/shared/support.h"

#define WRAPS(function) __asm__("__wrap_" #function)

static const struct expected *expected;
static bool opencl_exports;
static struct trace {
    uint64_t digest;
    size_t steps;
} trace;

void real_apply(struct model *model, const struct instruction *in) __asm__("__real_model_apply");
void watched_apply(struct model *model, const struct instruction *in) WRAPS(model_apply);
struct worker *take(struct end *end, const char *role) WRAPS(take_worker);
struct worker *take_fresh(struct end *end, const char *role) WRAPS(take_fresh_worker);
void ask_batch(struct worker *worker, int mailbox) WRAPS(worker_ask_batch);
struct answer await_batch(struct worker *worker) WRAPS(worker_await);
void retire(struct worker *worker) WRAPS(worker_retire);
void reap(struct worker *worker, double seconds) WRAPS(worker_reap);
void calibrate_at_once(struct calibration *calibration, chain_timer *timer, void *context)
    WRAPS(calibrate);
enum race_finding always_held(struct race_history *history, const struct race_observation *seen)
    WRAPS(judge_race);
bool offered(const struct end *end, enum object_kind object, enum handle_type handle,
             const char *ability) WRAPS(end_offers);
bool has_anything(const struct end *end, const char *capability) WRAPS(end_has);
const char *no_obstacle(const struct end *one, const struct end *other, enum handle_type handle)
    WRAPS(why_ends_cannot_share);

void watched_apply(struct model *model, const struct instruction *in)
{
    expected = &model->expected;
    real_apply(model, in);
}

struct worker *take(struct end *end, const char *role)
{
    struct worker *worker = case_alloc(sizeof *worker);
    *worker = (struct worker){.end = end, .roles = {role}};
    return worker;
}

struct worker *take_fresh(struct end *end, const char *role)
{
    trace.digest = mix_seed_text(trace.digest, "fresh");
    return take(end, role);
}

static void mix_bytes(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        trace.digest = trace.digest * 1099511628211 + ((const unsigned char *)bytes)[i];
}
#if __has_builtin(__builtin_clear_padding)
#define MIX(member) (__builtin_clear_padding(&(member)), mix_bytes(&(member), sizeof(member)))
#else
#define MIX(member) mix_bytes(&(member), sizeof(member))
#endif

/* Member by member, since the rest of a step's union holds anything. */
static void mix_step(struct step *step)
{
    char text[200] = "";
    step_describe(step, NULL, text, sizeof text);
    trace.digest = mix_seed_text(trace.digest, text);
    MIX(step->op), MIX(step->context), MIX(step->queue), MIX(step->objects), MIX(step->handle);
    MIX(step->duty);

    enum argument_type argument = step_kinds[step->op].argument;
    if (argument == ARGUMENT_ACCESS) {
        MIX(step->access.route), MIX(step->access.offset), MIX(step->access.size);
        MIX(step->access.position), MIX(step->access.content), MIX(step->access.transform);
    } else if (argument == ARGUMENT_MEMORY || argument == ARGUMENT_MEMORY_IMPORT) {
        MIX(step->memory);
    } else if (argument == ARGUMENT_HABITS) {
        MIX(step->habits);
    } else if (argument == ARGUMENT_SYNC || argument == ARGUMENT_SYNC_IMPORT) {
        MIX(step->sync);
    } else if (argument == ARGUMENT_VALUES || argument == ARGUMENT_TIMED_VALUES) {
        MIX(step->values);
    }
}

void ask_batch(struct worker *worker, int mailbox)
{
    (void)mailbox;
    trace.digest = mix_seed_text(trace.digest, worker->roles[0]);
    for (size_t i = 0; i < worker->batch_size; i++, trace.steps++) {
        assert_null(step_flaw(&worker->batch[i]));
        mix_step(&worker->batch[i]);
    }
    worker->busy = true;
}

struct answer await_batch(struct worker *worker)
{
    const struct step *step = &worker->batch[worker->batch_size - 1];
    struct answer answer = {step_kinds[step->op].answer};
    if (answer.type == ANSWER_TRUTH)
        answer.truth = step->op != OP_HOST_WAIT || step->timeout > LONGEST_DELAY ||
                       expected->satisfied || expected->state;
    else if (answer.type == ANSWER_PAYLOAD)
        answer.payload = expected->state;
    else if (answer.type == ANSWER_BYTES)
        answer.bytes = (int64_t)(trace.steps * GiB(1));
    else if (answer.type == ANSWER_ROUTES)
        answer.routes = UINT32_MAX;
    else if (answer.type == ANSWER_MEMORY_TYPES)
        answer.memory_types = BIT(0) | BIT(2);
    else if (answer.type == ANSWER_FD_NUMBER)
        answer.fd_number = 1000 + step->handle;
    else if (answer.type == ANSWER_FD_FLAGS)
        answer.fd_flags = FD_CLOEXEC;
    worker->batch_size = 0;
    worker->busy = false;
    return answer;
}

void retire(struct worker *worker)
{
    worker->reaped = true;
}

void reap(struct worker *worker, double seconds)
{
    (void)seconds;
    worker->reaped = true;
}

void calibrate_at_once(struct calibration *calibration, chain_timer *timer, void *context)
{
    (void)timer, (void)context;
    calibration->spins_per_second = 1e8;
}

enum race_finding always_held(struct race_history *history, const struct race_observation *seen)
{
    (void)history, (void)seen;
    return RACE_HELD;
}

bool offered(const struct end *end, enum object_kind object, enum handle_type handle,
             const char *ability)
{
    const struct api_traits *api = &api_traits[end->api];
    bool exports = strcmp(ability, "export") == 0;
    if (exports && end->api == API_OPENCL && !opencl_exports)
        return false;
    return handle_carries(handle, object) && (exports ? api->exports : api->objects) & BIT(object);
}

bool has_anything(const struct end *end, const char *capability)
{
    (void)end, (void)capability;
    return true;
}

const char *no_obstacle(const struct end *one, const struct end *other, enum handle_type handle)
{
    (void)one, (void)other, (void)handle;
    return NULL;
}

static void run_as_written(void *test)
{
    run_scenario(test, 7);
}

static void run_from_text(void *test)
{
    struct capture capture;
    print_script(capture_start(&capture), build_script(test), "a comment\nof two lines");
    char *text = capture_finish(&capture);
    defer(free, text);
    struct refusal refusal;
    struct script *script = parse_script(text, strlen(text), &refusal);
    if (!script)
        suite_error("line %u: %s", refusal.line, refusal.reason);
    defer(script_free, script);
    run_script(script, 7);
}

/* It has no steps if the case skipped. */
static struct trace trace_of(void (*run)(void *), const struct test_case *test)
{
    struct outcome outcome = {0};
    trace = (struct trace){0};
    attempt(run, (void *)test, &outcome);
    run_cleanups(&outcome);
    if (outcome.status != STATUS_PASS && (outcome.status != STATUS_SKIP || opencl_exports))
        fail_msg("%s: %s: %s", test->name, status_names[outcome.status], outcome.reason);
    return trace;
}

static void replay_every_case(void)
{
    static struct end opencl = {.api = API_OPENCL}, vulkan = {.api = API_VULKAN};
    static const struct ends ends = {{{&opencl, &vulkan}, {&opencl, &vulkan}}};
    opencl.device = vulkan.device = json_true();
    use_ends(&ends);

    size_t count, with_steps = 0;
    const struct test_case *cases = all_cases(&count);
    for (const struct test_case *test = cases; test < cases + count; test++) {
        if (test->scenario->stress && !opencl_exports)
            continue;
        struct trace written = trace_of(run_as_written, test), read = trace_of(run_from_text, test);
        if (written.steps != read.steps || written.digest != read.digest)
            fail_msg("%s has %zu steps, and its text %zu others", test->name, written.steps,
                     read.steps);
        with_steps += written.steps > 0;
    }
    assert_true(with_steps > count / 2);
}

static void on_drivers_that_offer_everything(void **state)
{
    (void)state;
    opencl_exports = true;
    replay_every_case();
}

static void where_only_vulkan_exports(void **state)
{
    (void)state;
    opencl_exports = false;
    replay_every_case();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(on_drivers_that_offer_everything),
        COUNTED_TEST(where_only_vulkan_exports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
