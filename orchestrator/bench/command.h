#pragma once

/* `handoff bench`. Takes its own name as argv[0] and returns the exit status. */
int command_bench(int argc, char **argv);
