#include "tests/reference_core/support.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char prefix[] = "handoff-reference: misuse: ";
static int real_stderr, captured;
static off_t consumed;

static const char *unread_output(void)
{
    static char text[65536];
    ssize_t length = pread(captured, text, sizeof(text) - 1, consumed);
    assert_true(length >= 0);
    text[length] = '\0';
    consumed += length;
    return text;
}

int capture_reports(void **state)
{
    (void)state;
    unsetenv("HANDOFF_REFERENCE_STRICT");
    consumed = 0;
    real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    captured = memfd_create("stderr", MFD_CLOEXEC);
    return dup2(captured, STDERR_FILENO) < 0;
}

int restore_stderr(void **state)
{
    (void)state;
    dup2(real_stderr, STDERR_FILENO);
    const char *rest = unread_output();
    fputs(rest, stderr);
    close(real_stderr);
    close(captured);
    return strstr(rest, prefix) != NULL;
}

void expect_misuse(const char *text)
{
    const char *output = unread_output();
    if (strncmp(output, prefix, strlen(prefix)) != 0 || !strstr(output, text) ||
        strchr(output, '\n') != output + strlen(output) - 1)
        fail_msg("expected one report of '%s', got '%s'", text, output);
}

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
