#include "orchestrator/reproduce/shrunk.h"

#include <stdlib.h>

#include "orchestrator/explore/shrinker.h"
#include "orchestrator/run/lanes.h"
#include "orchestrator/script/text/text.h"
#include "orchestrator/script/verbs/builder.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

/* Of a shorter script, dropping calls leaves about as little, and in a fraction of the time. */
enum {
    SHORT_ENOUGH = 20
};

static bool keep_result(const struct test_case *test, json_t *record, void *kept)
{
    (void)test;
    *(json_t **)kept = json_incref(record);
    return true;
}

static void write_out(void *test)
{
    struct test_case *scripted = test;
    if (scripted->scenario)
        scripted->script = build_script(scripted);
}

static void free_shrinker(void *shrinker)
{
    shrinker_free(shrinker);
}

/* NULL unless the driver fails the case. */
static struct shrinker *shrink(const struct test_case *test, const struct script *script,
                               struct machine machine, const struct options *options)
{
    json_t *record = NULL;
    struct shrinker *shrinker = NULL;
    machine.settings.isolate = false;
    int interruption =
        run_plan(&(struct plan){&test, 1, 1}, &machine, options, keep_result, &record);
    if (!interruption && *text_field(record, "cause") && !json_object_get(record, "suite_error")) {
        shrinker = shrinker_new(script, record, test->name);
        defer(free_shrinker, shrinker);
        interruption = run_shrinker(shrinker, &machine, *options);
    }
    json_decref(record);
    if (interruption) {
        run_cleanups(&(struct outcome){0});
        die_by_signal(interruption);
    }
    return shrinker;
}

const struct test_case *shrunk_case(const struct test_case *test, const struct machine *machine,
                                    const struct options *options, const char *folder)
{
    struct test_case *shorter = case_alloc(sizeof *shorter);
    *shorter = *test;
    if (!attempt(write_out, shorter, &(struct outcome){0}) || !shorter->script ||
        shorter->script->length <= SHORT_ENOUGH)
        return test;
    const struct shrinker *shrinker = shrink(test, shorter->script, *machine, options);
    machine_use(machine);
    if (!shrinker)
        return test;
    char *account = shrinker_account(shrinker);
    defer(free, account);
    print_line(stdout, "script    %s", account);
    if (shrinker->recurrence != RECURS_FRESH || shrinker->best->length == shrinker->first_length)
        return test;

    *shorter = case_of_script(shrinker->best, test->name, case_printf("%s/" SHRUNK_SCRIPT, folder));
    struct problem problem;
    FILE *file = open_output(shorter->path, &problem);
    if (file)
        print_script(file, shorter->script, account);
    if (!file || !close_output(file, shorter->path, &problem))
        give_up("%s", problem.text);
    return shorter;
}
