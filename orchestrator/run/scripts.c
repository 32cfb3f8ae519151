#include "orchestrator/run/scripts.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

static _Noreturn void give_up_on(const char *path, const struct refusal *refusal)
{
    const char *place = refusal->line ? case_printf("%s:%u", path, refusal->line) : path;
    if (refusal->rule)
        give_up("%s: %s. %s: %s", place, refusal->reason, refusal->rule, usage_text(refusal->rule));
    give_up("%s: %s", place, refusal->reason);
}

static bool only_declares_processes(const struct script *script)
{
    for (size_t i = 0; i < script->length; i++)
        if (script->instructions[i].verb != DO_PROCESS)
            return false;
    return true;
}

static struct script *load_script(const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = must_alloc(LARGEST_SCRIPT + 1);
    size_t size = file ? fread(text, 1, LARGEST_SCRIPT + 1, file) : 0;
    if (!file || ferror(file))
        give_up("cannot read %s: %s", path, strerror(errno));
    fclose(file);

    struct refusal refusal;
    struct script *script = parse_script(text, size, &refusal);
    free(text);
    if (!script || !check_script(script, &refusal))
        give_up_on(path, &refusal);
    if (only_declares_processes(script))
        give_up("%s: its processes do nothing", path);
    return script;
}

/* A name goes into globs, CSV and JUnit, so it keeps to the characters of other cases' names. */
char *script_case_name(const char *path)
{
    static const char extension[] = ".script";
    const char *stem = basename(path);
    size_t length = strlen(stem), suffix = strlen(extension);
    if (length > suffix && strcmp(stem + length - suffix, extension) == 0)
        length -= suffix;
    char *name = format_text("script.%.*s", (int)length, stem);
    for (char *letter = name; *letter; letter++)
        *letter =
            isalnum((unsigned char)*letter) || strchr(".-", *letter) ? (char)tolower(*letter) : '_';
    return name;
}

struct test_case case_of_script(const struct script *script, const char *name, const char *path)
{
    struct test_case test = {name, "A script.",      script->rules ? script->rules : "",
                             "",   .script = script, .path = path};
    for (size_t i = 0; i < script->length; i++) {
        const struct instruction *line = &script->instructions[i];
        if (line->verb == DO_PROCESS && line->who.process == 1)
            test.producer = line->api;
        if (line->verb == DO_PROCESS && line->who.process <= 2)
            test.consumer = line->api;
    }
    return test;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct test_case *)one)->name, ((const struct test_case *)other)->name);
}

struct script_cases load_script_cases(struct words paths)
{
    struct test_case *cases = must_alloc(paths.count * sizeof *cases);
    for (size_t i = 0; i < paths.count; i++) {
        const struct script *script = load_script(paths.items[i]);
        cases[i] = case_of_script(script, script_case_name(paths.items[i]), paths.items[i]);
    }
    qsort(cases, paths.count, sizeof *cases, compare_names);
    for (size_t i = 1; i < paths.count; i++)
        if (compare_names(&cases[i - 1], &cases[i]) == 0)
            give_up("%s and %s would both be reported as %s; rename one", cases[i - 1].path,
                    cases[i].path, cases[i].name);
    return (struct script_cases){cases, paths.count};
}

void script_cases_free(struct script_cases *scripts)
{
    for (size_t i = 0; i < scripts->count; i++) {
        script_free((void *)scripts->cases[i].script);
        free((void *)scripts->cases[i].name);
    }
    free(scripts->cases);
}
