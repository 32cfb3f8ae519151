#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "tests/shared/support.h"

enum {
    TYPE = 7,
    SIZE = 24,
    MOST_FORGED_FDS = 32,
};

/* A message as it travels. */
struct packet {
    uint32_t magic, type, size;
    uint16_t fd_count, absent;
    char payload[SIZE + 1];
};
#define HEADER_SIZE offsetof(struct packet, payload)
#define WHOLE_SIZE (HEADER_SIZE + SIZE)

static int near, far;
static char inbox[IPC_MAX_PAYLOAD];

static int connect_ends(void **state)
{
    int ends[2];
    begin_counting(state);
    assert_int_equal(ipc_pair(ends), IPC_OK);
    near = ends[0];
    far = ends[1];
    return 0;
}

static int close_ends(void **state)
{
    close(near);
    close(far);
    return end_counting(state);
}

/* Not close-on-exec, so that the flag on a received copy is the channel's doing. */
static int new_file(void)
{
    return (int)SYSTEM_OK(memfd_create("carried", 0));
}

static ino_t identity(int fd)
{
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    return status.st_ino;
}

static void send_files(uint32_t type, size_t size, unsigned fd_count)
{
    struct ipc_message message = {type, case_alloc(size), size, .fd_count = fd_count};
    for (unsigned i = 0; i < fd_count; i++)
        message.fds[i] = new_file();
    assert_int_equal(ipc_send(near, &message), IPC_OK);
    ipc_close_fds(&message);
}

/* What ipc_send() makes of SIZE bytes and this many descriptors. */
static struct packet real_packet(unsigned fd_count)
{
    struct packet packet = {0};
    send_files(TYPE, SIZE, fd_count);
    assert_int_equal(recv(far, &packet, sizeof packet, 0), WHOLE_SIZE);
    assert_int_equal(packet.fd_count, fd_count);
    return packet;
}

static void forge(struct packet packet, size_t length, unsigned carried)
{
    int file = new_file();
    struct cmsghdr *rights = case_alloc(CMSG_SPACE(MOST_FORGED_FDS * sizeof file));
    *rights = (struct cmsghdr){CMSG_LEN(carried * sizeof file), SOL_SOCKET, SCM_RIGHTS};
    for (unsigned i = 0; i < carried; i++)
        memcpy(CMSG_DATA(rights) + i * sizeof file, &file, sizeof file);
    struct msghdr message = {.msg_iov = &(struct iovec){&packet, length},
                             .msg_iovlen = 1,
                             .msg_control = rights,
                             .msg_controllen = carried ? rights->cmsg_len : 0};
    assert_int_equal(sendmsg(near, &message, 0), length);
    close(file);
}

static void expect_still_usable(void)
{
    send_files(TYPE, SIZE, 0);
    assert_int_equal(ipc_expect(far, TYPE, inbox, SIZE, NULL, 0), IPC_OK);
}

static void expect_refusal(size_t capacity, enum ipc_result result)
{
    struct ipc_message message;
    size_t before = open_descriptors();
    assert_int_equal(ipc_receive(far, inbox, capacity, &message), result);
    assert_int_equal(message.fd_count, 0);
    assert_int_equal(open_descriptors(), before);
    expect_still_usable();
}

static void round_trip(size_t size, unsigned fd_count, unsigned absent)
{
    unsigned char *payload = case_alloc(size);
    for (size_t i = 0; i < size; i++)
        payload[i] = any_number();
    struct ipc_message sent = {any_number(), payload, size, .fd_count = fd_count}, received;
    for (unsigned i = 0; i < fd_count; i++)
        sent.fds[i] = absent & BIT(i) ? -1 : new_file();

    assert_int_equal(ipc_send(near, &sent), IPC_OK);
    assert_int_equal(ipc_receive(far, inbox, size, &received), IPC_OK);
    assert_int_equal(received.type, sent.type);
    assert_int_equal(received.size, size);
    assert_memory_equal(received.payload, payload, size);
    assert_int_equal(received.fd_count, fd_count);
    for (unsigned i = 0; i < fd_count; i++) {
        assert_int_equal(received.fds[i] == -1, sent.fds[i] == -1);
        if (sent.fds[i] == -1)
            continue;
        assert_int_equal(identity(received.fds[i]), identity(sent.fds[i]));
        assert_int_equal(fcntl(received.fds[i], F_GETFD), FD_CLOEXEC);
    }
    ipc_close_fds(&sent);
    ipc_close_fds(&received);
}

static void descriptors_and_minus_one_keep_their_places(void **state)
{
    (void)state;
    for (unsigned count = 0; count <= IPC_MAX_FDS; count++)
        for (unsigned absent = 0; absent < BIT(count); absent++)
            round_trip(any_below(IPC_MAX_PAYLOAD), count, absent);
    round_trip(0, 0, 0);
    round_trip(0, IPC_MAX_FDS, 0);
    round_trip(IPC_MAX_PAYLOAD, IPC_MAX_FDS, 0);
}

static void the_ends_are_close_on_exec(void **state)
{
    (void)state;
    assert_int_equal(fcntl(near, F_GETFD), FD_CLOEXEC);
    assert_int_equal(fcntl(far, F_GETFD), FD_CLOEXEC);
}

static void a_bad_message_is_not_sent(void **state)
{
    (void)state;
    assert_int_equal(ipc_send(near, &(struct ipc_message){TYPE, inbox, IPC_MAX_PAYLOAD + 1}),
                     IPC_OVERSIZED);
    assert_int_equal(ipc_send(near, &(struct ipc_message){.fd_count = IPC_MAX_FDS + 1}),
                     IPC_FD_COUNT);
    int closed = new_file();
    close(closed);
    assert_int_equal(ipc_send(near, &(struct ipc_message){.fds = {closed}, .fd_count = 1}),
                     IPC_SYSTEM);
    assert_int_equal(errno, EBADF);
    expect_still_usable();
}

static void a_cut_at_any_byte_is_named(void **state)
{
    (void)state;
    for (size_t length = 1; length < WHOLE_SIZE; length++) {
        forge(real_packet(2), length, 2);
        expect_refusal(SIZE, length < HEADER_SIZE ? IPC_SHORT : IPC_TRUNCATED);
    }
}

static void foreign_bytes_are_named(void **state)
{
    (void)state;
    for (unsigned bit = 0; bit < 32; bit++) {
        struct packet packet = real_packet(1);
        packet.magic ^= BIT(bit);
        forge(packet, WHOLE_SIZE, 1);
        expect_refusal(SIZE, IPC_FOREIGN);
    }
}

static void more_than_the_buffer_or_the_header_allows_is_oversized(void **state)
{
    (void)state;
    send_files(TYPE, SIZE + 1, IPC_MAX_FDS);
    expect_refusal(SIZE, IPC_OVERSIZED);
    forge(real_packet(1), WHOLE_SIZE + 1, 1);
    expect_refusal(sizeof inbox, IPC_OVERSIZED);
}

static void missing_and_surplus_descriptors_are_named(void **state)
{
    (void)state;
    for (unsigned announced = 0; announced <= IPC_MAX_FDS; announced++) {
        for (unsigned carried = 0; carried <= MOST_FORGED_FDS; carried++) {
            if (carried == announced)
                continue;
            forge(real_packet(announced), WHOLE_SIZE, carried);
            expect_refusal(SIZE, IPC_FD_COUNT);
        }
    }
}

static void impossible_counts_are_named(void **state)
{
    (void)state;
    struct packet packet = real_packet(0);
    packet.fd_count = IPC_MAX_FDS + 1;
    forge(packet, WHOLE_SIZE, IPC_MAX_FDS + 1);
    expect_refusal(SIZE, IPC_FD_COUNT);

    packet.fd_count = 2;
    packet.absent = BIT(2);
    forge(packet, WHOLE_SIZE, 1);
    expect_refusal(SIZE, IPC_FD_COUNT);
}

static void a_full_descriptor_table_is_named(void **state)
{
    (void)state;
    struct rlimit usual;
    struct ipc_message message;
    SYSTEM_OK(getrlimit(RLIMIT_NOFILE, &usual));
    int first_free = new_file();
    close(first_free);

    for (unsigned room = 0; room < IPC_MAX_FDS; room++) {
        send_files(TYPE, SIZE, IPC_MAX_FDS);
        SYSTEM_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){first_free + room, usual.rlim_max}));
        enum ipc_result result = ipc_receive(far, inbox, SIZE, &message);
        SYSTEM_OK(setrlimit(RLIMIT_NOFILE, &usual));
        assert_int_equal(result, IPC_FDS_LOST);
    }
    expect_part(ipc_describe(IPC_FDS_LOST), "ulimit -n");
    expect_still_usable();
}

static void expecting_takes_only_an_exact_match(void **state)
{
    (void)state;
    static const struct {
        uint32_t type;
        unsigned size, fd_count;
        enum ipc_result result;
    } trials[] = {
        {TYPE + 1, SIZE, 2, IPC_UNEXPECTED}, {TYPE, SIZE - 1, 2, IPC_TRUNCATED},
        {TYPE, SIZE + 1, 2, IPC_OVERSIZED},  {TYPE, SIZE, 1, IPC_FD_COUNT},
        {TYPE, SIZE, 3, IPC_FD_COUNT},       {TYPE, SIZE, 2, IPC_OK},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        int fds[2] = {-1, -1};
        send_files(trials[i].type, trials[i].size, trials[i].fd_count);
        assert_int_equal(ipc_expect(far, TYPE, inbox, SIZE, fds, 2), trials[i].result);
        for (size_t at = 0; at < COUNT_OF(fds); at++)
            assert_int_equal(fds[at] != -1 && close(fds[at]) == 0, trials[i].result == IPC_OK);
    }
}

static void last_words_arrive_before_the_close_and_nothing_raises_sigpipe(void **state)
{
    (void)state;
    send_files(TYPE, SIZE, 0);
    close(near);
    near = -1;
    assert_int_equal(ipc_expect(far, TYPE, inbox, SIZE, NULL, 0), IPC_OK);
    assert_int_equal(ipc_expect(far, TYPE, inbox, SIZE, NULL, 0), IPC_CLOSED);
    assert_int_equal(ipc_send(far, &(struct ipc_message){TYPE}), IPC_CLOSED);
}

static void dying_with_a_request_unread_is_a_close(void **state)
{
    (void)state;
    send_files(TYPE, SIZE, 1);
    close(far);
    far = -1;
    assert_int_equal(ipc_expect(near, TYPE, inbox, SIZE, NULL, 0), IPC_CLOSED);
}

static void every_result_has_words_of_its_own(void **state)
{
    (void)state;
    errno = EBADF;
    assert_string_equal(ipc_describe(IPC_SYSTEM), strerror(EBADF));
    for (enum ipc_result one = IPC_OK; one <= IPC_UNEXPECTED; one++)
        for (enum ipc_result other = IPC_OK; other < one; other++)
            assert_string_not_equal(ipc_describe(one), ipc_describe(other));
}

#define CHANNEL_TEST(test) cmocka_unit_test_setup_teardown(test, connect_ends, close_ends)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHANNEL_TEST(descriptors_and_minus_one_keep_their_places),
        CHANNEL_TEST(the_ends_are_close_on_exec),
        CHANNEL_TEST(a_bad_message_is_not_sent),
        CHANNEL_TEST(a_cut_at_any_byte_is_named),
        CHANNEL_TEST(foreign_bytes_are_named),
        CHANNEL_TEST(more_than_the_buffer_or_the_header_allows_is_oversized),
        CHANNEL_TEST(missing_and_surplus_descriptors_are_named),
        CHANNEL_TEST(impossible_counts_are_named),
        CHANNEL_TEST(a_full_descriptor_table_is_named),
        CHANNEL_TEST(expecting_takes_only_an_exact_match),
        CHANNEL_TEST(last_words_arrive_before_the_close_and_nothing_raises_sigpipe),
        CHANNEL_TEST(dying_with_a_request_unread_is_a_close),
        CHANNEL_TEST(every_result_has_words_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
