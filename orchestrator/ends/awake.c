#include "orchestrator/ends/awake.h"

#include <signal.h>
#include <sys/param.h>

#include "shared/util.h"

static volatile unsigned own_pulse, *shared_pulse = &own_pulse;

void share_pulse(volatile unsigned *pulse)
{
    shared_pulse = pulse;
}

/* A frozen cgroup or a paused machine sends no signal, so only the gap shows it. */
double awake_time(void)
{
    static double awake, last_reading;
    double reading = now();
    awake += MIN(reading - last_reading, 2 * NAP_SECONDS);
    last_reading = reading;
    ++*shared_pulse;
    return awake;
}

bool was_suspended(void)
{
    sigset_t continued;
    sigemptyset(&continued);
    sigaddset(&continued, SIGCONT);
    sigprocmask(SIG_BLOCK, &continued, NULL);
    return sigtimedwait(&continued, NULL, &(struct timespec){0}) == SIGCONT;
}
