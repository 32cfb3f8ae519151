/* Lays statements out as turns of processes, with loops for what repeats. */
#pragma once

#include "orchestrator/reproduce/recording.h"

struct passage {
    const char *process;  /* its constant; NULL if there is only one, or if `text` has the turns */
    const char *text;     /* lines, each with its newline */
    const char *likeness; /* equal for passages that can stand in for each other */
    bool stalls;          /* its rounds may be multiplied */
};

/* Changes the passages. The text is not indented as a whole, and lasts until run_cleanups(). */
const char *lay_out(struct passage *passages, size_t count);
