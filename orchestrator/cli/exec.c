#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orchestrator/check/misuse.h"
#include "orchestrator/check/program.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/machine.h"
#include "orchestrator/faults/reached.h"
#include "shared/exit_status.h"

static void die_of(int number)
{
    sigset_t none;
    sigemptyset(&none);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(number);
}

/* A program that passes has shown nothing unless it met the fault. */
static int run_with_fault(const char **words, const struct fault *fault)
{
    struct program program;
    watch_for_reached_faults();
    program_start(&program, words);
    program_wait(&program);
    if (!fault_was_reached())
        fprintf(stderr, "handoff: the program never reached the fault %s\n", fault->name);
    stop_watching_for_reached_faults();
    if (WIFSIGNALED(program.wait_status))
        die_of(WTERMSIG(program.wait_status));
    return program_exit_status(&program);
}

int command_exec(int argc, char **argv)
{
    const struct syntax syntax = {
        "-- COMMAND...",
        "Runs any program on the reference layers, with an injected fault, or both.",
        .operands_end_flags = true,
    };
    struct options options = parse_options(argc, argv, OPTIONS_REFERENCE | OPTIONS_FAULT, &syntax);
    if (options.operands.count == 0)
        give_up("exec needs a program to run, as in: handoff exec --reference -- clinfo");
    if (!options.machine.reference && !options.machine.fault)
        give_up("exec needs --reference, --fault NAME or both");

    watch_for_misuse(&options.machine);
    /* The loaders drop a bad layer silently, and only a probe shows it. */
    struct machine machine;
    machine_open(&machine, &options.machine);
    machine_describe_layers(&machine, stderr);
    machine_close(&machine);

    if (options.machine.fault)
        return run_with_fault(options.operands.items, options.machine.fault);
    execvp(options.operands.items[0], (char **)options.operands.items);
    give_up("cannot run %s: %s", options.operands.items[0], strerror(errno));
}
