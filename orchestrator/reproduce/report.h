/* What a reproduction found, in words: report.md, and the first comment of reproducer.c. */
#pragma once

#include <stdio.h>

#include "orchestrator/reproduce/proof.h"
#include "orchestrator/reproduce/recorded_run.h"

/* Any text may be NULL. */
struct findings {
    const struct workplace *workplace;
    const struct test_case *test;
    struct recorded_run run;
    bool calls_opencl, calls_vulkan;
    const char *obstacle; /* why there is no reproducer */
    const char *source;
    bool states_no_value; /* the reproducer tests for the answer that the case got */
    struct proof proof;
    const char *without_fault; /* how it ended without the injected fault */
    const char *control;
};

const char *heading_of(const struct findings *findings);
/* A sentence on whether there is a reproducer, and whether it showed the fault. */
const char *proof_sentence(const struct findings *findings);
void print_report(FILE *out, const struct findings *findings);
