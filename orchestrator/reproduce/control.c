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

static struct proof run_unshared(const struct studio *studio, const struct program *unshared,
                                 struct source_form form)
{
    return prove(studio->scratch, source_of(unshared, form), unshared->symptom,
                 proof_seconds(studio));
}

static const char *control_calls(const struct studio *studio, const struct program *shown,
                                 struct source_form form)
{
    struct program unshared = unshared_program(shown);
    if (unshared.obstacle)
        return case_printf(UNKNOWN ": %s.", unshared.obstacle);
    struct proof proof = run_unshared(studio, &unshared, form);
    if (proof.showing != SHOWING_FAULT && proof.showing != SHOWING_NO_FAULT)
        return case_printf(UNKNOWN ": the same calls on memory of their own %s.",
                           proof.showing == SHOWING_OTHER ? proof.ending : "do not build");
    return case_printf("%s: the same calls, on memory of their own and with no semaphores, %s.",
                       proof.showing == SHOWING_FAULT ? ALSO : ONLY, proof.ending);
}

/* `process` makes every write and read itself, and hands nothing over. */
static struct script *solo_script(const struct script *script, process_id process)
{
    struct script *solo = script_new();
    defer(script_free, solo);
    *solo = *script;
    solo->origin = solo->rules = NULL;
    solo->instructions = NULL;
    solo->length = solo->capacity = 0;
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
        script_insert(solo, solo->length, &line);
    }
    return solo;
}

static bool checks_data(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (program->statements[i].kind == KIND_CHECK)
            return true;
    return false;
}

static enum showing control_side(const struct studio *studio, const struct script *solo,
                                 struct source_form form)
{
    if (!check_script(solo, &(struct refusal){0}))
        return SHOWING_OTHER;
    struct test_case test = case_of_script(solo, "script.control", NULL);
    struct take take = record_case(studio, &test, 1);
    struct program whole = program_until_failure(take.recording, take.result, true);
    if (whole.obstacle || !checks_data(&whole))
        return SHOWING_OTHER;
    struct program part = slice_program(&whole, REACH_QUEUES), unshared = unshared_program(&part);
    return unshared.obstacle ? SHOWING_OTHER : run_unshared(studio, &unshared, form).showing;
}

/* Data cannot cross with nothing shared, so each side reads what it wrote itself. */
static const char *control_data(const struct studio *studio, const struct script *script,
                                struct source_form form)
{
    bool is_known = true;
    for (process_id process = 1; process <= 2; process++) {
        enum showing showing = control_side(studio, solo_script(script, process), form);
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

const char *run_control(const struct studio *studio, const struct test_case *test,
                        const struct program *shown, struct source_form form)
{
    if (!program_shares(shown))
        return ALSO ": the reproducer shares nothing.";
    if (shown->symptom == SYMPTOM_DATA && !test->single_process)
        return control_data(studio, test->script ? test->script : build_script(test), form);
    if (shown->symptom == SYMPTOM_DATA || shown->symptom == SYMPTOM_ERROR_CODE ||
        shown->symptom == SYMPTOM_ANSWER)
        return UNKNOWN ": what the check expects follows from the sharing.";
    return control_calls(studio, shown, form);
}
