/* Each habit against a driver that keeps what it imports. */
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <unistd.h>

#include <cmocka.h>

#include "layers/faults/common/descriptors.h"

static bool is_open(int fd)
{
    return fcntl(fd, F_GETFD) >= 0;
}

static void accepted_imports_follow_the_habit(void **state)
{
    (void)state;
    static const struct {
        enum fd_habit habit;
        bool stays_open, is_owed;
    } habits[] = {
        {FD_AS_DRIVER, true, false},         {FD_CLOSED_AT_ONCE, false, false},
        {FD_CLOSED_LATE, true, true},        {FD_CLOSED_TWICE, false, true},
        {FD_CLOSED_ON_FAILURE, true, false}, {FD_LEAKED, true, false},
    };
    for (size_t i = 0; i < sizeof(habits) / sizeof(*habits); i++) {
        int fd = open("/dev/null", O_RDONLY);
        struct fd_import import = begin_fd_import(fd, habits[i].habit);
        assert_int_equal(end_fd_import(import, true), habits[i].is_owed ? fd : -1);
        assert_int_equal(is_open(fd), habits[i].stays_open);
        assert_int_equal(close(import.drivers), 0);
        close(fd);
    }
}

static void refused_imports_leave_only_the_callers_descriptor(void **state)
{
    (void)state;
    for (enum fd_habit habit = FD_AS_DRIVER; habit <= FD_LEAKED; habit++) {
        int fd = open("/dev/null", O_RDONLY);
        struct fd_import import = begin_fd_import(fd, habit);
        assert_int_equal(end_fd_import(import, false), -1);
        assert_int_equal(close(fd) == 0, habit != FD_CLOSED_ON_FAILURE);
        assert_false(is_open(import.drivers));
    }
}

static void bad_descriptors_reach_the_driver_unchanged(void **state)
{
    (void)state;
    for (enum fd_habit habit = FD_AS_DRIVER; habit <= FD_LEAKED; habit++) {
        assert_int_equal(begin_fd_import(-1, habit).drivers, -1);
        assert_int_equal(begin_fd_import(1 << 30, habit).drivers, 1 << 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepted_imports_follow_the_habit),
        cmocka_unit_test(refused_imports_leave_only_the_callers_descriptor),
        cmocka_unit_test(bad_descriptors_reach_the_driver_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
