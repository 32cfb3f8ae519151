#pragma once

#include <stdint.h>

#include "shared/catalogue/catalogue.h"

/* Runs a scenario's script, again with a longer stall for as long as a race goes unseen. */
void perform_scenario(const struct test_case *test, uint64_t seed);
