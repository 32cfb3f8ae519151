/* How the program ends. */
#pragma once

#include "shared/util.h"

enum exit_status {
    EXIT_AS_EXPECTED = 0,
    EXIT_UNEXPECTED = 1,
    EXIT_TROUBLE = 2, /* bad usage, or a fault of handoff itself */
    EXIT_NOTHING_SHOWN = 77,
};

/* Prints one line on standard error and exits with EXIT_TROUBLE. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);
