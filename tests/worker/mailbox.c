/* A case that skips may leave handles unread, and its worker goes on to serve the next case. */
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/steps/objects.h"
#include "tests/shared/support.h"
#include "worker/dispatch.h"

static int slot;

static void post(object_id id, int fd)
{
    struct handle_note note = {.id = id, .type = HANDLE_SYNC_FD};
    const struct ipc_message message = {MESSAGE_HANDLE, &note, sizeof note, {fd}, 1};
    assert_int_equal(ipc_send(slot, &message), IPC_OK);
}

static void serve(struct step step)
{
    struct outcome outcome = {0};
    attempt(serve_batch, &(struct batch){&step, 1, -1}, &outcome);
    assert_string_equal(outcome.reason, "");
}

static void the_next_case_receives_only_its_own_handle(void **state)
{
    (void)state;
    post(1, STDERR_FILENO);
    post(2, -1);
    serve((struct step){.op = OP_RESET});

    const struct step receive = {.op = OP_RECEIVE, .handle = 1};
    post(1, -1);
    serve(receive);
    assert_int_equal(handle_of(&receive)->fd, -1);
    serve((struct step){.op = OP_RESET});
}

static int open_mailbox(void **state)
{
    (void)state;
    static struct progress progress;
    int ends[2];
    choose_api(API_VULKAN);
    this_worker.progress = &progress;
    /* Taken first, so that neither end of the pair gets this number. */
    assert_int_equal(dup2(STDERR_FILENO, MAILBOX_FD), MAILBOX_FD);
    assert_int_equal(ipc_pair(ends), IPC_OK);
    assert_int_equal(dup2(ends[0], MAILBOX_FD), MAILBOX_FD);
    slot = ends[1];
    return close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(the_next_case_receives_only_its_own_handle),
    };
    return cmocka_run_group_tests(tests, open_mailbox, NULL);
}
