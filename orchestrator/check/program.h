/* The user's program, run as a child that keeps the terminal and gets the signals meant for it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct program {
    pid_t pid;
    int signals; /* readable when program_attend() has something to do */
    bool ended, interrupted;
    bool has_children; /* it, or any process that it left behind, is alive */
    int wait_status;
};

/* Exits if it cannot be run. */
void program_start(struct program *program, const char **words);
/* Does not block. */
void program_attend(struct program *program);
void program_wait(struct program *program);
/* With all of its descendants. */
void program_kill(struct program *program);

/* As a shell gives it. */
int program_exit_status(const struct program *program);
