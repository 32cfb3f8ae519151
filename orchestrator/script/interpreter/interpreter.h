/*
 * Runs scripts on workers. Each instruction becomes steps for one worker, and is submitted to its
 * device before any later step of another begins. A failure ends the case where it is found.
 */
#pragma once

#include "orchestrator/script/script.h"

/* Skips if the ends cannot run it. Runs it again with a longer stall while a race goes unseen. */
void run_script(const struct script *script, uint64_t seed);

/*
 * For benchmarks, whose clocks decide how long a script is: `author` adds to `script` and hands
 * each instruction to interpret() as it goes.
 */
struct interpreter;
void run_live(const struct script *script, uint64_t seed,
              void (*author)(struct interpreter *, void *), void *argument);
void interpret(struct interpreter *it, const struct instruction *instruction);

/* Lets the process's latest steps run while the script goes on. */
void leave_running(struct interpreter *it, process_id process);
/* Waits until the process, or every process, has served all its steps. */
void join(struct interpreter *it, process_id process);
void join_all(struct interpreter *it);
/* A lap is timed by the process's own clock, and leaves the socket out. */
void start_lap(struct interpreter *it, process_id process);
uint64_t lap_nanoseconds(struct interpreter *it, process_id process);
