#include "orchestrator/reproduce/control.h"

#include <string.h>

#include "orchestrator/reproduce/proof.h"
#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/verbs/builder.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"

#define ALSO "The failure also happens with nothing shared"
#define ONLY "The failure does not happen with nothing shared"
#define UNKNOWN "No control can tell whether it happens with nothing shared"

static struct proof run_unshared(const struct workplace *workplace, const struct program *unshared,
                                 struct source_form form)
{
    return prove(workplace->scratch, source_of(unshared, form), unshared->symptom,
                 proof_seconds(workplace));
}

static const char *control_calls(const struct workplace *workplace, const struct program *shown,
                                 struct source_form form)
{
    struct program unshared = unshared_program(shown);
    if (unshared.obstacle)
        return case_printf(UNKNOWN ": %s.", unshared.obstacle);
    struct proof proof = run_unshared(workplace, &unshared, form);
    if (proof.showing != SHOWING_FAULT && proof.showing != SHOWING_NO_FAULT)
        return case_printf(UNKNOWN ": the same calls on memory of their own %s.",
                           proof.showing == SHOWING_OTHER ? proof.ending : "do not build");
    return case_printf("%s: the same calls, on memory of their own and with no semaphores, %s.",
                       proof.showing == SHOWING_FAULT ? ALSO : ONLY, proof.ending);
}

/* `process` makes every write and read itself, and hands nothing over. */
static struct script *one_process_script(const struct script *script, process_id process)
{
    struct script *alone = script_new();
    defer(script_free, alone);
    *alone = *script;
    alone->origin = alone->rules = NULL;
    alone->instructions = NULL;
    alone->length = alone->capacity = 0;
    /* The poison is the exporter's, so only what has been written since can be read. */
    bool *is_memory_name = case_alloc(ID_COUNT), *is_written = case_alloc(ID_COUNT);
    for (size_t i = 0; i < script->length; i++) {
        struct instruction line = script->instructions[i];
        enum verb verb = line.verb;
        bool accesses = verb == DO_WRITE || verb == DO_TRANSFORM || verb == DO_EXPECT ||
                        verb == DO_READ || verb == DO_CHECK;
        if (verb == DO_BUFFER || verb == DO_IMAGE) {
            is_memory_name[line.names[0]] = true;
            is_written[line.names[0]] = line.guards = false;
            line.between[0] = (struct party){process};
            line.between[1] = (struct party){process == 1 ? 2 : 1};
        } else if (accesses && is_memory_name[line.names[0]] &&
                   (is_written[line.names[0]] || verb == DO_WRITE)) {
            is_written[line.names[0]] = true;
            line.who = (struct party){process};
        } else if (verb == DO_DISCARD ? !is_memory_name[line.names[0]]
                                      : verb != DO_PROCESS && verb != DO_CONTEXT &&
                                            verb != DO_END && !opens_block(verb)) {
            continue;
        }
        script_insert(alone, alone->length, &line);
    }
    return alone;
}

static bool checks_data(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (program->statements[i].kind == KIND_CHECK)
            return true;
    return false;
}

static enum showing control_side(const struct workplace *workplace, const struct script *alone,
                                 struct source_form form)
{
    if (!check_script(alone, &(struct refusal){0}))
        return SHOWING_OTHER;
    struct test_case test = case_of_script(alone, "script.control", NULL);
    struct recorded_run run = record_case(workplace, &test, 1);
    struct program whole = program_until_failure(run.recording, run.result, true);
    if (whole.obstacle || !checks_data(&whole))
        return SHOWING_OTHER;
    struct program part = slice_program(&whole, REACH_QUEUES), unshared = unshared_program(&part);
    return unshared.obstacle ? SHOWING_OTHER : run_unshared(workplace, &unshared, form).showing;
}

/* Data cannot cross with nothing shared, so each side reads what it wrote itself. */
static const char *control_data(const struct workplace *workplace, const struct script *script,
                                struct source_form form)
{
    bool is_known = true;
    for (process_id process = 1; process <= 2; process++) {
        enum showing showing = control_side(workplace, one_process_script(script, process), form);
        if (showing == SHOWING_FAULT)
            return case_printf(ALSO
                               ": the %s alone gets wrong data from the same writes and reads, "
                               "on memory of its own.",
                               script->processes[process]);
        is_known &= showing == SHOWING_NO_FAULT;
    }
    return is_known ? ONLY
               ": each side alone gets the right data from the same writes and reads, on "
               "memory of its own."
                    : UNKNOWN ": one side cannot make these writes and reads alone.";
}

const char *run_control(const struct workplace *workplace, const struct test_case *test,
                        const struct program *shown, struct source_form form)
{
    if (!program_shares(shown))
        return ALSO ": the reproducer shares nothing.";
    if (shown->symptom == SYMPTOM_DATA && !test->single_process)
        return control_data(workplace, test->script ? test->script : build_script(test), form);
    if (shown->symptom == SYMPTOM_DATA || shown->symptom == SYMPTOM_ERROR_CODE ||
        shown->symptom == SYMPTOM_ANSWER)
        return UNKNOWN ": what the check expects follows from the sharing.";
    return control_calls(workplace, shown, form);
}
