/* What the program does with descriptors that a recorded call gave. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>

#include "layers/record/answers.h"
#include "shared/trace/notes.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
int __real_close(int fd);
int __wrap_close(int fd);
int __real_fcntl64(int fd, int command, ...);
int __wrap_fcntl(int fd, int command, ...);
int __wrap_fcntl64(int fd, int command, ...) __attribute__((alias("__wrap_fcntl")));

int __wrap_close(int fd)
{
    if (recorder && fd >= 0 && find_descriptor(fd)) {
        struct call *call = statement_begin(KIND_RELEASE);
        fprintf(call->out, "close(%s)", variable_text(find_descriptor(fd)));
        bind_descriptor(0, fd);
        call->shares = true;
        statement_end(call, NULL, NULL);
    }
    return __real_close(fd);
}

static void record_fcntl(variable fd, int command, int least, int result)
{
    bool duplicates = command == F_DUPFD_CLOEXEC;
    struct call *call = statement_begin(duplicates ? KIND_ACTION : KIND_QUERY);
    variable id = define(call, duplicates ? new_descriptor()
                                          : new_variable("fd_flags", ROLE_VALUE, "int %s", NULL));
    fprintf(call->out, "%s = fcntl(", variable_text(id));
    fprintf(call->out, duplicates ? "%s, F_DUPFD_CLOEXEC, %d)" : "%s, F_GETFD)", variable_text(fd),
            least);
    if (duplicates)
        bind_descriptor(id, result);
    else
        remember_answer((struct recorded_answer){ANSWER_VALUE, id, result});
    call->shares = true;
    statement_end(call, NULL, NULL);
}

int __wrap_fcntl(int fd, int command, ...)
{
    /* As the C library does: any argument fits a pointer. */
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    int result = __real_fcntl64(fd, command, argument), error = errno;
    if (recorder && find_descriptor(fd) && (command == F_DUPFD_CLOEXEC || command == F_GETFD))
        record_fcntl(find_descriptor(fd), command, (int)(intptr_t)argument, result);
    errno = error;
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier) */
