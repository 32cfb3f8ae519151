/* trace.txt */
#pragma once

#include <stdio.h>

#include "orchestrator/reproduce/recording.h"

void print_listing(FILE *out, const struct recording *recording);
