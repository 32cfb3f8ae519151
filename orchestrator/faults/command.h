#pragma once

/* `handoff faults`. Takes its own name as argv[0] and returns the exit status. */
int command_faults(int argc, char **argv);
