/* check_app VARIANT [one|two], where the last is the number of processes. */
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app.h"

enum {
    FRAMES = 5
};

static const char *variant;

bool is(const char *name)
{
    return strcmp(variant, name) == 0;
}

bool uses_semaphores(void)
{
    return !is("host_waits") && !is("polling") && !is("sleep") && !is("told_too_early");
}

static void pass_offer(int channel, struct offer *offer, bool sends)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof offer->fds)];
    } control = {{CMSG_LEN(sizeof offer->fds), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){offer, sizeof *offer},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    memcpy(control.bytes + CMSG_LEN(0), offer->fds, sizeof offer->fds);
    REQUIRE((sends ? sendmsg(channel, &message, 0) : recvmsg(channel, &message, 0)) ==
            sizeof *offer);
    memcpy(offer->fds, control.bytes + CMSG_LEN(0), sizeof offer->fds);
}

static void consume(int channel)
{
    struct offer offer = {0};
    pass_offer(channel, &offer, false);
    opencl_start(offer);
    unsigned frame = 0;
    do {
        if (frame > 0)
            opencl_read_frame(frame);
        REQUIRE(write(channel, &frame, sizeof frame) == sizeof frame);
    } while (read(channel, &frame, sizeof frame) == sizeof frame);
    opencl_stop();
}

static void hand_over(int channel, struct offer offer)
{
    unsigned ready;
    if (channel == -1) {
        if (is("leak"))
            offer.fds[FD_MEMORY] = dup(offer.fds[FD_MEMORY]);
        opencl_start(offer);
        return;
    }
    pass_offer(channel, &offer, true);
    for (int i = is("leak") ? FD_READY : FD_MEMORY; i < FD_COUNT; i++)
        close(offer.fds[i]);
    if (is("close_twice"))
        close(offer.fds[FD_BACK]);
    REQUIRE(read(channel, &ready, sizeof ready) == sizeof ready);
}

static void produce(int channel)
{
    hand_over(channel, vulkan_start());
    for (unsigned frame = 1; frame <= FRAMES; frame++) {
        vulkan_submit_frame(frame);
        if (is("host_waits") || is("polling"))
            vulkan_wait_for_frame();
        if (channel == -1) {
            opencl_read_frame(frame);
        } else {
            REQUIRE(write(channel, &frame, sizeof frame) == sizeof frame);
            if (is("told_too_early"))
                vulkan_wait_for_frame();
            REQUIRE(read(channel, &frame, sizeof frame) == sizeof frame);
        }
        vulkan_wait_for_frame();
    }
    if (channel == -1) {
        opencl_stop();
    } else {
        int status;
        close(channel);
        REQUIRE(wait(&status) > 0 && status == 0);
    }
    vulkan_stop();
}

/* Drivers leak, and the exit status must be the checker's. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void); // NOLINT
int __lsan_is_turned_off(void)                                         // NOLINT
{
    return 1;
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 2);
    variant = argv[1];
    int ends[2] = {-1, -1};
    if (argc > 2 && strcmp(argv[2], "two") == 0) {
        REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
        if (fork() == 0) {
            close(ends[0]);
            consume(ends[1]);
            return 0;
        }
        close(ends[1]);
    }
    produce(ends[0]);
    return 0;
}
