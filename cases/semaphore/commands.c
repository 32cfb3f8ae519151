/* The events of a signal and a wait, which the application may rely on as on any other's. */
#include "cases/fixture/commands.h"
#include "cases/semaphore/semaphores.h"

static void *make_subject(const struct fixture *f)
{
    return plain_semaphore(f);
}

static cl_int issue(const struct call *call, enum operation operation)
{
    cl_semaphore_khr semaphore = call->subject;
    return try_operation(call->f, operation,
                         (struct operands){1, &semaphore, NULL, call->wait_count, call->waits},
                         call->event);
}

static cl_int issue_signal(const struct call *call)
{
    return issue(call, SIGNAL);
}

static cl_int issue_wait(const struct call *call)
{
    return issue(call, WAIT);
}

static const struct command signal_command = {"clEnqueueSignalSemaphoresKHR",
                                              CL_COMMAND_SEMAPHORE_SIGNAL_KHR, make_subject,
                                              issue_signal, .after = issue_wait};
static const struct command wait_command = {"clEnqueueWaitSemaphoresKHR",
                                            CL_COMMAND_SEMAPHORE_WAIT_KHR, make_subject, issue_wait,
                                            .before = issue_signal};

static const struct single_process_case cases[] = {
    {"semaphore.event.signal.wait_list", "A signal's event follows every event of its list.",
     "CL-SEM-05 CL-SEM-06", "semaphore", command_waits_for_list, .argument = &signal_command},
    {"semaphore.event.signal.queue_order", "A signal's event follows earlier commands.",
     "CL-SEM-05 CL-SEM-06", "semaphore", command_keeps_queue_order, .argument = &signal_command},
    {"semaphore.event.wait.wait_list", "A wait's event follows every event of its list.",
     "CL-SEM-07", "semaphore", command_waits_for_list, .argument = &wait_command},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
