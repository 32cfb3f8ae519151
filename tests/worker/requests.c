/* The test stands in for the lane of a real worker, on the first device of each API. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "ipc/protocol.h"
#include "tests/shared/support.h"
#include "worker/worker.h"

enum {
    FIRST = 1,
    SECOND,
    THIRD,
    HANDLE
};

static int control, mailbox;
static pid_t worker;

static void start_greeted_by(const char *api, struct greeting greeting)
{
    int controls[2], mailboxes[2], progress = memfd_create("progress", 0);
    assert_int_equal(ipc_pair(controls), IPC_OK);
    assert_int_equal(ipc_pair(mailboxes), IPC_OK);
    SYSTEM_OK(ftruncate(progress, sizeof(struct progress)));
    SYSTEM_OK(
        pwrite(progress, &greeting, sizeof greeting, offsetof(struct progress, greetings.lane)));
    control = controls[0];
    mailbox = mailboxes[0];
    int theirs[] = {controls[1], mailboxes[1], progress};

    fflush(NULL);
    worker = (pid_t)SYSTEM_OK(fork());
    if (worker == 0) {
        close(control);
        for (size_t i = 0; i < COUNT_OF(theirs); i++)
            theirs[i] = fcntl(theirs[i], F_DUPFD, FIRST_FREE_FD);
        for (size_t i = 0; i < COUNT_OF(theirs); i++)
            dup2(theirs[i], CONTROL_FD + (int)i);
        worker_main(3, (char *[]){"worker", (char *)api, "0"});
    }
    for (size_t i = 0; i < COUNT_OF(theirs); i++)
        close(theirs[i]);
}

static void start(enum api api)
{
    start_greeted_by(api_names[api], our_greeting());
}

static void expect_exit(int expected)
{
    int status;
    close(control);
    close(mailbox);
    SYSTEM_OK(waitpid(worker, &status, 0));
    assert_int_equal(status, W_EXITCODE(expected, 0));
}

static struct reply request(struct ipc_message message)
{
    struct reply reply;
    assert_int_equal(ipc_send(control, &message), IPC_OK);
    assert_int_equal(ipc_expect(control, MESSAGE_REPLY, &reply, sizeof reply, NULL, 0), IPC_OK);
    return reply;
}

static struct answer take(struct step step)
{
    struct reply reply = request((struct ipc_message){MESSAGE_STEPS, &step, sizeof step});
    assert_string_equal(reply.outcome.reason, "");
    return reply.answer;
}

static void expect_request_refused(struct ipc_message message, const char *words)
{
    struct reply reply = request(message);
    expect_part(reply.outcome.reason, words);
    assert_true(reply.outcome.suite_error);
}

static void expect_refused(struct step step, const char *words)
{
    expect_request_refused((struct ipc_message){MESSAGE_STEPS, &step, sizeof step}, words);
}

#define ON(op, id, ...) ((struct step){op, .count = 1, .objects = {id}, __VA_ARGS__})

static uint64_t payload_of(object_id id)
{
    return answered_payload(take(ON(OP_QUERY_SYNC, id)));
}

static void each_timeline_of_a_step_has_its_own_value(void **state)
{
    (void)state;
    start(API_VULKAN);
    take(ON(OP_CREATE_SYNC, FIRST, .sync.kind = OBJECT_TIMELINE));
    take(ON(OP_CREATE_SYNC, SECOND, .sync.kind = OBJECT_FENCE));
    take(ON(OP_CREATE_SYNC, THIRD, .sync.kind = OBJECT_TIMELINE));
    take((struct step){OP_SIGNAL, .count = 3, .objects = {FIRST, SECOND, THIRD},
                       .values = {GiB(5), 0, 3}});
    take((struct step){OP_FINISH});
    assert_int_equal(payload_of(FIRST), GiB(5));
    assert_int_equal(payload_of(THIRD), 3);

    /* With the first value for both, this would never end. */
    take((struct step){OP_WAIT, .count = 2, .objects = {FIRST, THIRD}, .values = {GiB(5), 3}});
    take((struct step){OP_FINISH});
    expect_exit(0);
}

static void every_fence_of_a_step_counts(void **state)
{
    (void)state;
    const struct step all = {OP_SIGNAL, .count = 3, .objects = {FIRST, SECOND, THIRD}};
    start(API_VULKAN);
    for (int id = FIRST; id <= THIRD; id++)
        take(ON(OP_CREATE_SYNC, id, .sync.kind = OBJECT_FENCE));
    take(all);
    take((struct step){OP_FINISH});
    for (int id = FIRST; id <= THIRD; id++)
        assert_int_equal(payload_of(id), 1);

    /* Only the middle one is pending. */
    take(ON(OP_RESET_FENCE, SECOND));
    take((struct step){OP_STALL, .stall = {.dispatches = 200, .spins = 60000}});
    take(ON(OP_SIGNAL, SECOND));
    struct step wait = all;
    wait.op = OP_WAIT;
    take(wait);
    assert_int_equal(payload_of(SECOND), 1);
    expect_exit(0);
}

static void an_object_serves_only_as_its_own_kind(void **state)
{
    (void)state;
    for (enum api api = 0; api < API_COUNT; api++) {
        start(api);
        take(ON(OP_CREATE_PRIVATE, FIRST, .memory.size = 64));
        take((struct step){OP_MAKE_HANDLE, .handle = HANDLE, .made.type = HANDLE_SYNC_FD});
        expect_refused(ON(OP_SIGNAL, FIRST), "gave buffer #1 to the step \"signal\"");
        expect_refused(ON(OP_WAIT, HANDLE), "gave handle #4");
        expect_refused(ON(OP_ACQUIRE, HANDLE), "needs the kind buffer or image");
        expect_refused(ON(OP_WRITE, HANDLE, .access.size = 4), "gave handle #4");
        expect_refused((struct step){OP_HANDLE_FLAGS, .handle = FIRST}, "needs the kind handle");
        expect_refused(ON(OP_RELEASE, SECOND), "which this worker does not have");
        expect_exit(0);
    }

    start(API_VULKAN);
    take(ON(OP_CREATE_SYNC, FIRST, .sync.kind = OBJECT_SEMAPHORE));
    expect_refused(ON(OP_RESET_FENCE, FIRST), "needs the kind fence");
    expect_refused(ON(OP_HOST_SIGNAL, FIRST), "needs the kind timeline");
    expect_refused(ON(OP_HOST_WAIT, FIRST), "needs the kind timeline or fence");
    expect_refused(ON(OP_QUERY_SYNC, FIRST), "needs the kind timeline or fence");
    expect_exit(0);
}

static void no_driver_is_given_what_would_crash_it(void **state)
{
    (void)state;
    for (enum api api = 0; api < API_COUNT; api++) {
        start(api);
        take(ON(OP_CREATE_PRIVATE, FIRST, .memory.size = 64));
        expect_refused((struct step){OP_POLL_STALL}, "before it began one");
        expect_refused(ON(OP_WRITE, FIRST, .access = {.offset = 4, .size = 64}), "which has 64");
        expect_refused(ON(OP_READ, FIRST, .access = {.offset = UINT64_MAX, .size = 4}),
                       "which has 64");
        expect_refused(ON(OP_CHECK, FIRST, .access.size = 64), "a read that gave 0");
        take(ON(OP_READ, FIRST, .access.size = 32));
        expect_refused(ON(OP_CHECK, FIRST, .access.size = 64), "a read that gave 32");
        expect_exit(0);
    }
}

static void an_answer_does_not_outlast_its_step(void **state)
{
    (void)state;
    start(API_OPENCL);
    struct step steps[] = {{OP_COUNT_FDS}, {OP_FINISH}};
    assert_true(answered_count(take(steps[0])) >= FIRST_FREE_FD);
    assert_int_equal(take(steps[1]).type, ANSWER_NONE);
    assert_int_equal(request((struct ipc_message){MESSAGE_STEPS, steps, sizeof steps}).answer.type,
                     ANSWER_NONE);
    expect_exit(0);
}

static void malformed_requests_are_suite_errors(void **state)
{
    (void)state;
    start(API_OPENCL);
    expect_refused((struct step){OP_COUNT}, "a step with an invalid op");
    expect_refused((struct step){OP_HEAP_USAGE}, "asked OpenCL to");
    expect_refused((struct step){OP_SEND}, "no mailbox");

    struct case_request named = {"no.such.case"};
    const struct ipc_message run_case = {MESSAGE_CASE, &named, sizeof named, {STDERR_FILENO}, 1};
    expect_request_refused(run_case, "no single-process case no.such.case");
    memset(named.name, 'x', sizeof named.name);
    expect_request_refused(run_case, "malformed");
    expect_request_refused((struct ipc_message){MESSAGE_STEPS, &named, 7}, "malformed");
    expect_request_refused((struct ipc_message){MESSAGE_PROBE}, "malformed");
    expect_request_refused((struct ipc_message){MESSAGE_REPLY}, "malformed");

    struct handle_note note = {HANDLE, HANDLE_TYPE_COUNT};
    const struct ipc_message handle = {MESSAGE_HANDLE, &note, sizeof note, {STDERR_FILENO}, 1};
    assert_int_equal(ipc_send(mailbox, &handle), IPC_OK);
    expect_refused((struct step){OP_RECEIVE, .handle = HANDLE}, "a malformed note");
    expect_exit(0);
}

static void a_worker_serves_no_other_version_and_no_unknown_api(void **state)
{
    (void)state;
    struct greeting newer = our_greeting();
    newer.version++;
    start_greeted_by("vulkan", newer);
    expect_exit(2);
    start_greeted_by("vulkan", (struct greeting){0});
    expect_exit(2);
    start_greeted_by("opengl", our_greeting());
    expect_exit(2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(each_timeline_of_a_step_has_its_own_value),
        COUNTED_TEST(every_fence_of_a_step_counts),
        COUNTED_TEST(an_object_serves_only_as_its_own_kind),
        COUNTED_TEST(no_driver_is_given_what_would_crash_it),
        COUNTED_TEST(an_answer_does_not_outlast_its_step),
        COUNTED_TEST(malformed_requests_are_suite_errors),
        COUNTED_TEST(a_worker_serves_no_other_version_and_no_unknown_api),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
