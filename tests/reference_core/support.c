#include "tests/reference_core/support.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_open(int fd)
{
    return fcntl(fd, F_GETFD) >= 0;
}

bool is_readable(int fd, int timeout_ms)
{
    struct pollfd entry = {.fd = fd, .events = POLLIN};
    return poll(&entry, 1, timeout_ms) == 1 && entry.revents == POLLIN;
}

static int count_paths(const char *pattern)
{
    glob_t paths;
    assert_int_equal(glob(pattern, GLOB_NOSORT, NULL, &paths), 0);
    int count = (int)paths.gl_pathc;
    globfree(&paths);
    return count;
}

struct usage current_usage(void)
{
    return (struct usage){count_paths("/proc/self/fd/*"), count_paths("/proc/self/task/*")};
}

void expect_usage_returns_to(struct usage before)
{
    struct usage now;
    for (int attempt = 0; attempt < 2000; attempt++) {
        now = current_usage();
        if (now.descriptors <= before.descriptors && now.threads <= before.threads)
            return;
        usleep(5000);
    }
    fail_msg("descriptors went from %d to %d, threads from %d to %d", before.descriptors,
             now.descriptors, before.threads, now.threads);
}

void expect_clean_exit(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void kill_child(pid_t child)
{
    assert_true(child > 0);
    assert_int_equal(kill(child, SIGKILL), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
}
