#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/machine.h"
#include "shared/exit_status.h"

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

    /* The loaders drop a bad layer silently, and only a probe shows it. */
    struct machine machine;
    machine_open(&machine, &options.machine);
    machine_describe_layers(&machine, stderr);
    machine_close(&machine);

    execvp(options.operands.items[0], (char **)options.operands.items);
    give_up("cannot run %s: %s", options.operands.items[0], strerror(errno));
}
