#include "tests/results/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "tests/fuzz/mutate.h"

enum {
    MOST_FDS = IPC_MAX_FDS * 3,
    MOST_PAYLOAD = 24,
    TYPE = 7,
};

static int ends[2], carried;

static void send_raw(const struct input *input, size_t fd_count)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int) * MOST_FDS)] = {0};
    struct msghdr packet = {.msg_iov = &(struct iovec){(void *)input->bytes, input->size},
                            .msg_iovlen = 1};
    if (fd_count > 0) {
        packet.msg_control = control;
        packet.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
        *(struct cmsghdr *)control =
            (struct cmsghdr){CMSG_LEN(fd_count * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        for (size_t i = 0; i < fd_count; i++)
            memcpy(control + CMSG_LEN(i * sizeof(int)), &carried, sizeof(int));
    }
    assert_int_equal(sendmsg(ends[0], &packet, 0), input->size);
}

/* Takes the bytes of a valid message off the wire, so that this test knows nothing of the format.
 */
static size_t send_mutant(const struct ipc_message *valid)
{
    static const char *const words[] = {"\x01", "\x04", "\x05", "\x20", "\xff\xff\xff\xff", NULL};
    static struct input input;
    char sample[256];
    assert_int_equal(ipc_send(ends[0], valid), IPC_OK);
    ssize_t size = recv(ends[1], sample, sizeof sample, 0);
    assert_in_range(size, 1, sizeof sample - 1);
    mutate(&input, sample, size, words);

    size_t fd_count = 0;
    for (unsigned i = 0; i < valid->fd_count; i++)
        fd_count += valid->fds[i] != -1;
    if (random_below(3) == 0)
        fd_count = random_below(MOST_FDS + 1);
    send_raw(&input, fd_count);
    return fd_count;
}

static enum ipc_result receive(const struct ipc_message *valid, size_t sent_fds)
{
    /* Exactly as large as stated, so that the sanitizer sees any write beyond it. */
    size_t capacity = random_below(4) ? valid->size : random_below(MOST_PAYLOAD * 2);
    void *buffer = malloc(capacity ? capacity : 1);
    struct ipc_message message = {.size = capacity, .fd_count = valid->fd_count};
    enum ipc_result result = random_below(2) ? ipc_receive(ends[1], buffer, capacity, &message)
                                             : ipc_expect(ends[1], TYPE, buffer, capacity,
                                                          message.fds, message.fd_count);
    free(buffer);
    if (result != IPC_OK)
        return result;

    assert_in_range(message.size, 0, capacity);
    assert_in_range(message.fd_count, 0, IPC_MAX_FDS);
    for (unsigned i = 0; i < message.fd_count; i++) {
        if (message.fds[i] == -1)
            continue;
        assert_int_equal(fcntl(message.fds[i], F_GETFD), FD_CLOEXEC);
        sent_fds--;
    }
    assert_int_equal(sent_fds, 0);
    ipc_close_fds(&message);
    return result;
}

static void no_message_leaks_a_descriptor(void **state)
{
    (void)state;
    assert_int_equal(ipc_pair(ends), IPC_OK);
    carried = open("/dev/null", O_RDONLY);
    size_t open_before = count_descriptors(), seen[IPC_UNEXPECTED + 1] = {0};
    char payload[MOST_PAYLOAD] = "payload";
    for (size_t round = fuzz_start(20000); round > 0; round--) {
        struct ipc_message valid = {TYPE, payload, random_below(MOST_PAYLOAD)};
        valid.fd_count = random_below(IPC_MAX_FDS + 1);
        for (unsigned i = 0; i < valid.fd_count; i++)
            valid.fds[i] = random_below(4) ? carried : -1;
        enum ipc_result result = receive(&valid, send_mutant(&valid));
        assert_non_null(ipc_describe(result));
        seen[result]++;
        if (round % 64 == 1)
            assert_int_equal(count_descriptors(), open_before);
    }

    /* The other two need a system that fails. */
    for (enum ipc_result result = 0; result <= IPC_UNEXPECTED; result++)
        assert_true(seen[result] > 0 || result == IPC_SYSTEM || result == IPC_FDS_LOST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_message_leaks_a_descriptor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
