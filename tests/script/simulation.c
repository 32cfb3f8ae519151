#include "tests/script/simulation.h"

#include <math.h>

#include "orchestrator/ends/pool.h"
#include "tests/shared/support.h"

static const double message_seconds = 50e-6, spin_seconds = 10e-9;

struct simulated_worker {
    struct worker worker;
    double idle_at; /* when its queue will have run everything */
};

static struct driver driver;
static struct traffic traffic;
static double clock_now = 1, stall_end, signalled_at;
static struct {
    uint32_t object;
    double at; /* INFINITY once it is reset */
} last_signal;

int simulated_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");
struct worker *simulated_take(struct end *end, const char *role) __asm__("__wrap_take_worker");
void simulated_ask(struct worker *worker, int mailbox) __asm__("__wrap_worker_ask_batch");
struct answer simulated_await(struct worker *worker) __asm__("__wrap_worker_await");

int simulated_clock(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){(time_t)clock_now, (long)(fmod(clock_now, 1) * 1e9)};
    return 0;
}

struct worker *simulated_take(struct end *end, const char *role)
{
    struct simulated_worker *taken = case_alloc(sizeof *taken);
    taken->worker = (struct worker){.end = end, .roles = {role}};
    return &taken->worker;
}

void simulated_ask(struct worker *worker, int mailbox)
{
    (void)mailbox;
    assert_false(worker->busy);
    assert_in_range(worker->batch_size, 1, BATCH_LIMIT);
    worker->busy = true;
    traffic.messages++;
    traffic.steps += worker->batch_size;
}

static void stall(const struct step *step, double *idle_at)
{
    bool calibrating = step->stall.nanoseconds == 0;
    if (calibrating || !driver.skips_stalls)
        *idle_at += (double)step->stall.dispatches * step->stall.spins * spin_seconds;
    if (step->stall.unwatched)
        return;
    stall_end = *idle_at + (calibrating ? 0 : driver.status_delay);
    traffic.longest_stall = fmax(traffic.longest_stall, (double)step->stall.nanoseconds / 1e9);
}

static void wait_for_signal(double *idle_at)
{
    if (!driver.ignores_waits)
        *idle_at = fmax(*idle_at, signalled_at);
    if (driver.blocks_in_wait)
        clock_now = *idle_at;
    clock_now += driver.wait_cost + driver.hiccup;
    driver.hiccup = 0;
}

static void signal_list(const struct step *step, double *idle_at)
{
    signalled_at = *idle_at;
    *idle_at += step->count > 1 ? driver.list_lag : 0;
    last_signal.object = step->objects[step->count - 1];
    last_signal.at = *idle_at;
}

/* A query is a wait that takes no time. */
static bool wait_on_host(const struct step *step)
{
    double arrival = step->objects[0] == last_signal.object ? last_signal.at : signalled_at;
    double timeout = step->op == OP_HOST_WAIT ? (double)step->timeout / 1e9 : 0;
    clock_now = fmax(clock_now, fmin(arrival, clock_now + timeout));
    return clock_now >= arrival;
}

/* Returns the answer of a step that has one: for most, whether the stall was pending. */
static bool serve(const struct step *step, double *idle_at)
{
    bool pending = clock_now < stall_end;
    *idle_at = fmax(*idle_at, clock_now);
    if (step->op == OP_HOST_WAIT || step->op == OP_QUERY_SYNC)
        return wait_on_host(step);
    if (step->op == OP_STALL)
        stall(step, idle_at);
    else if (step->op == OP_AWAIT_STALL)
        clock_now = fmax(clock_now, stall_end);
    else if (step->op == OP_SIGNAL)
        signal_list(step, idle_at);
    else if (step->op == OP_RESET_FENCE && clock_now >= last_signal.at)
        last_signal.at = INFINITY;
    else if (step->op == OP_WAIT)
        wait_for_signal(idle_at);
    else if (step->op == OP_READ && driver.runs_one_at_a_time)
        *idle_at = fmax(*idle_at, stall_end);
    else if (step->op == OP_CHECK || step->op == OP_FINISH || step->op == OP_RESET)
        clock_now = *idle_at;
    return pending;
}

struct answer simulated_await(struct worker *worker)
{
    bool truth = false;
    for (size_t i = 0; i < worker->batch_size; i++)
        truth = serve(&worker->batch[i], &((struct simulated_worker *)worker)->idle_at);
    enum answer_type type = step_kinds[worker->batch[worker->batch_size - 1].op].answer;
    worker->batch_size = 0;
    worker->busy = false;
    clock_now += message_seconds;
    if (type == ANSWER_PAYLOAD)
        return (struct answer){type, .payload = truth};
    return (struct answer){type, .truth = truth};
}

static void perform(void *test)
{
    run_scenario(test, 1);
}

struct outcome simulate(void (*script)(struct builder *), struct driver simulated)
{
    json_t *device = json_pack(
        "{s[ssssssss]}", "capabilities", "semaphore.opaque_fd.export", "semaphore.opaque_fd.import",
        "buffer.opaque_fd.export", "buffer.opaque_fd.import", "timeline.opaque_fd.export",
        "timeline.opaque_fd.import", "fence.opaque_fd.export", "fence.opaque_fd.import");
    static struct end vulkan = {.api = API_VULKAN}, opencl = {.api = API_OPENCL, .absence = "none"};
    static const struct ends ends = {{{&opencl, &vulkan}, {&opencl, &vulkan}}};
    vulkan.device = device;
    use_ends(&ends);
    driver = simulated;
    traffic = (struct traffic){0};

    const struct scenario scenario = {.run = script, .object = OBJECT_SEMAPHORE};
    struct test_case test = {"simulated", .rules = "", .scenario = &scenario,
                             .producer = API_VULKAN, .consumer = API_VULKAN};
    struct outcome outcome = {0};
    attempt(perform, &test, &outcome);
    run_cleanups(&outcome);
    json_decref(device);
    return outcome;
}

struct traffic simulated_traffic(void)
{
    return traffic;
}
