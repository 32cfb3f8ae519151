/* Writes a scenario's script. Nothing here runs it, skips or fails: the model and interpreter do.
 */
#pragma once

#include "orchestrator/script/script.h"
#include "shared/catalogue/catalogue.h"
#include "shared/catalogue/check.h"

struct builder {
    const struct test_case *test;
    const void *argument; /* the variant's */
    struct process *producer, *consumer;
    struct interpreter *live; /* runs each instruction at once, for benchmarks; or NULL */
    struct draft *draft;
};

/* The case's script for the ends in use. It lasts until the case ends. */
struct script *build_script(const struct test_case *test);
/* Builds it and runs it. */
void run_scenario(const struct test_case *test, uint64_t seed);

void emit(struct builder *b, struct instruction instruction);

/* What is said once between one of these and end_block() runs many times, or not at all. */
void begin_repeat(struct builder *b, unsigned times);
/* Fails if open descriptors keep growing after a warm-up. A cycle destroys what it makes. */
void begin_leak_loop(struct builder *b, unsigned cycles);
/* Ends early at an image that is not offered. Whatever it makes is freed at its end. */
void begin_optional(struct builder *b);
/* Once for each memory type of the buffer that it starts by sharing. It frees what it makes. */
void begin_each_memory_type(struct builder *b);
/* Likewise for each modifier of the image that it starts by sharing. Each turn is optional. */
void begin_each_modifier(struct builder *b);
void end_block(struct builder *b);
