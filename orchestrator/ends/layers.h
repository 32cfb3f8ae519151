/* The environment variables that make the loaders use CPU drivers and handoff's layers. */
#pragma once

#include <stdio.h>

#include "orchestrator/ends/settings.h"

/*
 * Follows `reference`, `fault` and `validate`, with the layers that were built with `program`, or
 * with this one if it is NULL. Each call starts from the user's own environment.
 */
void select_layers(const struct machine_settings *settings, const char *program);

/* Whether the user has left the reports of misuse on, under `--reference`. */
bool reference_is_strict(void);
/* Puts the checker's layers between the application and all those selected so far. */
void add_checking_layers(void);
/* Lets the checker see what later children do with their descriptors. */
void preload_descriptor_checks(void);

/* Shell assignments, each followed by a space, for the user's own choice of drivers and layers. */
void print_users_variables(FILE *out);

/* Whether the user has OpenCL layers of their own, once select_layers() has run. */
bool user_has_opencl_layers(void);

/* It lasts until the next call. */
const char *layer_folder(const char *program);
