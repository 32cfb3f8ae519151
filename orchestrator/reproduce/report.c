/* A driver's or a user's words go only into indented blocks, where Markdown leaves them as text. */
#include "orchestrator/reproduce/report.h"

#include <string.h>
#include <sys/utsname.h>

#include "shared/catalogue/check.h"
#include "shared/catalogue/rules.h"
#include "shared/fields.h"
#include "shared/printing.h"

#define BUILD_COMMAND "cc reproducer.c -lOpenCL -lvulkan"

enum {
    OUTPUT_LINES = 12,
    LONGEST_HEADING_LINE = 300,
};

/* Such as "handoff exec --reference -- ", for a reproducer that needs handoff's layers. */
static const char *launcher_of(const struct findings *findings)
{
    const struct machine_settings *settings = &findings->workplace->options->machine;
    if (!settings->reference && !settings->fault)
        return "";
    return case_printf("handoff exec%s%s%s -- ", settings->reference ? " --reference" : "",
                       settings->fault ? " --fault " : "",
                       settings->fault ? settings->fault->name : "");
}

const char *heading_of(const struct findings *findings)
{
    const json_t *result = findings->run.result;
    const char *reason = text_field(result, "reason"), *rule = text_field(result, "broke");
    int length = (int)strcspn(reason, "\n");
    return case_printf(
        "%s%s%s%s\n%.*s\n" BUILD_COMMAND " && %s./a.out\n"
        "Exits 1 (or dies) if the fault shows, 0 if not, and 77 if the device cannot run it.",
        findings->test->name, *rule ? " breaks " : "", rule,
        findings->workplace->machine->emulated ? " (emulated sharing)" : "",
        length < LONGEST_HEADING_LINE ? length : LONGEST_HEADING_LINE,
        run_failed(findings->run) ? reason : "", launcher_of(findings));
}

const char *proof_sentence(const struct findings *findings)
{
    const char *ending = findings->proof.ending;
    if (!findings->source)
        return case_printf("There is no reproducer: %s.", findings->obstacle);
    switch (findings->proof.showing) {
    case SHOWING_NO_COMPILER:
        return "The reproducer was not tried, since there is no C compiler; set CC to name one.";
    case SHOWING_NOT_BUILT:
        return "The reproducer was not tried, since it did not build here.";
    case SHOWING_FAULT:
        return case_printf(
            "The reproducer was built and run, and showed the fault: it %s.%s", ending,
            findings->without_fault
                ? case_printf(" Without the injected fault it %s.", findings->without_fault)
                : "");
    default:
        return case_printf("The reproducer was built and run, and did not show the fault: it %s.",
                           ending);
    }
}

static void print_field(FILE *out, const char *label, const char *text)
{
    if (*text)
        print_last_lines(out, case_printf("    %-10s", label), text, OUTPUT_LINES);
}

static void print_failure(FILE *out, const struct findings *findings)
{
    const json_t *result = findings->run.result, *facts = json_object_get(result, "failure");
    fputs(run_failed(findings->run) ? "## What happens\n\n" : "## The case did not fail\n\n", out);
    print_field(out, text_field(result, "status"),
                *text_field(result, "reason") ? text_field(result, "reason") : findings->test->why);
    print_field(out, "call", text_field(facts, "call"));
    print_field(out, "expected", text_field(facts, "expected"));
    print_field(out, "actual", text_field(facts, "actual"));

    const struct rule *rule = find_rule(text_field(result, "broke"));
    if (!rule)
        return;
    fputs("\n## What the specification requires\n\n", out);
    print_field(out, "rule", case_printf("%s, in handoff's words: %s", rule->id, rule->text));
    print_field(out, "where", rule->source);
    print_field(out, "since", rule->since);
}

static void print_drivers(FILE *out, const struct findings *findings)
{
    const struct machine *machine = findings->workplace->machine;
    fputs("\n## Drivers\n\n", out);
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end; end++) {
        const json_t *device = (*end)->device;
        const char *side = end_side_name(*end);
        if (!device ||
            !((*end)->api == API_OPENCL ? findings->calls_opencl : findings->calls_vulkan))
            continue;
        print_field(out, api_titles[(*end)->api],
                    case_printf("%s%s%s", text_field(device, "name"), side ? ", for the " : "",
                                side ? side : ""));
        print_field(out, "",
                    case_printf("%s, driver %s", text_field(device, "platform"),
                                text_field(device, "driver")));
        print_field(out, "", text_field(device, "version"));
    }
    struct utsname system;
    uname(&system);
    print_field(out, "system",
                case_printf("%s %s %s", system.sysname, system.release, system.machine));
    if (machine->emulated)
        fputs(
            "\nSharing is **emulated** by handoff's reference layers, and not by these drivers.\n",
            out);
    if (machine->fault)
        fprintf(out, "\nThe fault `%s` is **injected** by handoff, and is not these drivers'.\n",
                machine->fault->name);
}

static void print_instructions(FILE *out, const struct findings *findings)
{
    fputs("\n## How to reproduce it\n\n", out);
    if (findings->source)
        fprintf(
            out,
            "`reproducer.c` needs only the Khronos headers and loaders:\n\n"
            "    " BUILD_COMMAND "\n    %s./a.out\n\n"
            "It exits 1 if the fault shows, or dies if the fault is a crash. It exits 0 if the "
            "fault does\n"
            "not show, and 77 if the device cannot run it. To choose a device, set `CL_DEVICE` or\n"
            "`VK_DEVICE` to a part of its name.\n\n",
            launcher_of(findings));
    if (findings->source && findings->states_no_value)
        fputs("The check names no single right value, so any answer but the wrong one passes.\n\n",
              out);
    print_line(out, "%s", proof_sentence(findings));
    if (findings->source && findings->proof.output && *findings->proof.output &&
        findings->proof.showing != SHOWING_NO_COMPILER) {
        fputc('\n', out);
        print_last_lines(out, "    ", findings->proof.output, OUTPUT_LINES);
    }
    if (findings->control)
        fprintf(out, "\n%s\n", findings->control);
    fputs("\n`trace.txt` has every call of the case. It ran under handoff " HANDOFF_VERSION ":\n\n",
          out);
    print_line(out, "    %s", text_field(findings->run.result, "rerun"));
}

void print_report(FILE *out, const struct findings *findings)
{
    const char *rule = text_field(findings->run.result, "broke");
    fprintf(out, "# `%s`%s%s\n\n", findings->test->name, *rule ? " breaks " : "", rule);
    print_failure(out, findings);
    print_drivers(out, findings);
    print_instructions(out, findings);
}
