/* The commands that read result folders. argv[0] is the command's name. */
#pragma once

int command_report(int argc, char **argv);
int command_diff(int argc, char **argv);
