/* Each takes its own name as argv[0] and returns the exit status. */
#pragma once

int command_run(int argc, char **argv);
int command_script(int argc, char **argv);
int command_replay(int argc, char **argv);
int command_explore(int argc, char **argv);
int command_reproduce(int argc, char **argv);
int command_list(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_report(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_faults(int argc, char **argv);
int command_check(int argc, char **argv);
int command_exec(int argc, char **argv);
