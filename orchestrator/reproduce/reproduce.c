#include "orchestrator/reproduce/reproduce.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "orchestrator/ends/description.h"
#include "orchestrator/ends/layers.h"
#include "orchestrator/reproduce/control.h"
#include "orchestrator/reproduce/listing.h"
#include "orchestrator/reproduce/report.h"
#include "orchestrator/reproduce/shrunk.h"
#include "orchestrator/run/record.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

enum {
    TRIES = 3, /* for a case to fail, and for a reproducer to lose a race */
    LONGEST_HANG = 10,
};

static void remove_scratch(void *scratch)
{
    static const char *const files[] = {"trace.jsonl", "reproducer.c", "reproducer"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(case_printf("%s/%s", (const char *)scratch, files[i]));
    rmdir(scratch);
}

/* The scratch folder is inside it, since programs may be barred from running in /tmp. */
static const char *prepare_folder(const char *folder)
{
    static const char *const outputs[] = {"report.md", "trace.txt", "reproducer.c", SHRUNK_SCRIPT};
    struct problem problem;
    if (!make_folder(folder, &problem))
        give_up("%s", problem.text);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (access(case_printf("%s/%s", folder, outputs[i]), F_OK) == 0)
            give_up("%s already holds a %s; choose another --output", folder, outputs[i]);
    char *whole = realpath(folder, NULL),
         *scratch = case_printf("%s/.scratch-XXXXXX", whole ? whole : folder);
    free(whole);
    if (!mkdtemp(scratch))
        give_up("cannot write in %s: %s", folder, strerror(errno));
    defer(remove_scratch, scratch);
    return scratch;
}

static struct proof try_source(const struct workplace *workplace, const char *source,
                               enum symptom symptom)
{
    struct proof proof = prove(workplace->scratch, source, symptom, proof_seconds(workplace));
    bool may_be_a_race = symptom == SYMPTOM_DATA || symptom == SYMPTOM_ANSWER;
    for (int tries = 1; may_be_a_race && tries < TRIES && proof.showing == SHOWING_NO_FAULT;
         tries++)
        proof = prove_again(workplace->scratch, symptom, proof_seconds(workplace));
    return proof;
}

static const char *ending_without_fault(const struct workplace *workplace, enum symptom symptom)
{
    struct machine_settings sound = workplace->options->machine;
    sound.fault = NULL;
    select_layers(&sound, NULL);
    struct proof proof = prove_again(workplace->scratch, symptom, proof_seconds(workplace));
    select_layers(&workplace->options->machine, NULL);
    return proof.ending;
}

/* With no way to try it, only one call's code is sure to need no more than its objects. */
static bool is_worth_keeping(struct proof proof, enum symptom symptom)
{
    return proof.showing == SHOWING_FAULT ||
           (proof.showing == SHOWING_NO_COMPILER && symptom == SYMPTOM_ERROR_CODE);
}

/* The shortest that shows the fault, or else the longest. */
static void find_reproducer(struct findings *findings, const struct program *whole)
{
    static const struct {
        enum reach reach;
        bool trims_kernels;
    } candidates[] = {{REACH_OBJECTS, true}, {REACH_QUEUES, true}, {REACH_ALL, false}};
    const struct workplace *workplace = findings->workplace;
    struct source_form form = {
        heading_of(findings),
        .hang_seconds = (unsigned)ceil(fmin(workplace->options->machine.timeout, LONGEST_HANG))};
    for (size_t i = whole->symptom == SYMPTOM_NONE ? COUNT_OF(candidates) - 1 : 0;
         i < COUNT_OF(candidates); i++) {
        struct program part = slice_program(whole, candidates[i].reach);
        findings->obstacle = part.obstacle;
        if (part.obstacle || part.count == 0)
            continue;
        form.trims_kernels = candidates[i].trims_kernels;
        const char *source = source_of(&part, form);
        if (findings->source && strcmp(source, findings->source) == 0)
            continue;
        findings->source = source;
        findings->proof =
            whole->symptom == SYMPTOM_NONE
                ? prove(workplace->scratch, source, SYMPTOM_DATA, proof_seconds(workplace))
                : try_source(workplace, source, whole->symptom);
        if (!is_worth_keeping(findings->proof, whole->symptom))
            continue;
        if (findings->proof.showing == SHOWING_FAULT && workplace->machine->fault)
            findings->without_fault = ending_without_fault(workplace, whole->symptom);
        if (findings->proof.showing == SHOWING_FAULT || !program_shares(&part))
            findings->control = run_control(workplace, findings->test, &part, form);
        return;
    }
}

static const char *obstacle_of_setting(const struct findings *findings)
{
    const struct launcher *launchers = findings->workplace->options->machine.launchers;
    const json_t *result = findings->run.result;
    if (json_object_get(result, "suite_error"))
        return "the failure is not the driver's";
    if (strcmp(text_field(result, "status"), status_names[STATUS_SKIP]) == 0)
        return "the case skipped";
    if (findings->run.recording->statements.count == 0)
        return "the case made no call";
    if (launchers[SIDE_PRODUCER].program || launchers[SIDE_CONSUMER].program)
        return "a side runs another build of handoff, and a reproducer is one program";
    return NULL;
}

static void examine(struct findings *findings)
{
    const struct recording *recording = findings->run.recording;
    for (size_t i = 0; i < recording->statements.count; i++) {
        const char *function = recording->statements.items[i].function;
        findings->calls_opencl |= function && *function == 'c';
        findings->calls_vulkan |= function && *function == 'v';
    }
    findings->obstacle = obstacle_of_setting(findings);
    if (findings->obstacle)
        return;
    struct program whole =
        program_until_failure(recording, findings->run.result, !findings->test->single_process);
    findings->obstacle = whole.obstacle;
    if (findings->obstacle)
        return;
    const char *verdict = whole.count ? whole.statements[whole.count - 1].verdict : NULL;
    findings->states_no_value = verdict && strcmp(verdict, "answered") == 0;
    find_reproducer(findings, &whole);
}

static void write_files(const struct findings *findings, const char *folder)
{
    struct capture report;
    print_report(capture_start(&report), findings);
    write_text(folder, "report.md", capture_for_case(&report));
    if (findings->source)
        write_text(folder, "reproducer.c", findings->source);
}

static void write_trace(const struct recording *recording, const char *folder)
{
    struct capture listing;
    print_listing(capture_start(&listing), recording);
    write_text(folder, "trace.txt", capture_for_case(&listing));
}

static int conclude(const struct findings *findings, const char *folder)
{
    size_t lines = 0;
    for (const char *at = findings->source; at && *at; at++)
        lines += *at == '\n';
    print_line(stdout, "%s", proof_sentence(findings));
    if (findings->source && findings->proof.showing == SHOWING_NOT_BUILT)
        print_last_lines(stdout, "  ", findings->proof.output, 5);
    if (findings->control)
        puts(findings->control);
    print_line(stdout, "wrote report.md%s in %s",
               lines ? case_printf(", trace.txt and reproducer.c (%zu lines)", lines)
                     : " and trace.txt",
               folder);
    if (json_object_get(findings->run.result, "suite_error"))
        return EXIT_TROUBLE;
    if (!run_failed(findings->run))
        return EXIT_NOTHING_SHOWN;
    return findings->source && (findings->proof.showing == SHOWING_FAULT ||
                                findings->proof.showing == SHOWING_NO_COMPILER)
               ? EXIT_AS_EXPECTED
               : EXIT_UNEXPECTED;
}

int reproduce(const struct test_case *test, struct options *options, const char *folder)
{
    struct machine machine;
    options->machine.isolate = true;
    machine_open(&machine, &options->machine);
    const struct workplace workplace = {options, &machine, prepare_folder(folder)};
    machine_describe(&machine, stdout);
    test = shrunk_case(test, &machine, options, folder);

    struct findings findings = {&workplace, test, record_case(&workplace, test, TRIES)};
    const json_t *result = findings.run.result;
    record_add_rerun(findings.run.result, test, options, false);
    printf("\n%s %s\n", text_field(result, "status"), test->name);
    if (*text_field(result, "reason"))
        print_last_lines(stdout, "  ", text_field(result, "reason"), 5);
    examine(&findings);
    write_trace(findings.run.recording, folder);
    write_files(&findings, folder);
    int status = conclude(&findings, folder);
    run_cleanups(&(struct outcome){0});
    machine_close(&machine);
    return status;
}
