/* Script files as cases, named script.STEM. */
#pragma once

#include "shared/catalogue/catalogue.h"
#include "shared/text.h"

struct script_cases {
    struct test_case *cases; /* by name */
    size_t count;
};

/* Exits, naming the file, line and rule, unless each file is a script that the model accepts. */
struct script_cases load_script_cases(struct words paths);
void script_cases_free(struct script_cases *scripts);

/* The caller frees it. */
char *script_case_name(const char *path);
/* A case that runs `script`. All its arguments must outlast it. */
struct test_case case_of_script(const struct script *script, const char *name, const char *path);
