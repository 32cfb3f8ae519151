/* The environment variables that make the loaders use CPU drivers and handoff's layers. */
#pragma once

#include "orchestrator/cli/options.h"

/* Follows `reference`, `fault` and `validate`. Each call starts from the user's own environment. */
void select_layers(const struct options *options);

/* The variables that choose drivers and layers, as the user set them: "NAME=value". */
struct words users_driver_variables(void);
