#include "orchestrator/run/console.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shared/catalogue/rules.h"
#include "shared/fields.h"
#include "shared/printing.h"

enum {
    LOG_LINES = 24,
    STEP_LINES = 24,
};

static bool on_terminal(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

/* What fails the run is in capitals, so that it stands out in a log. */
static void print_heading(const struct result *result, bool loud)
{
    for (const char *letter = status_names[result->status]; *letter; letter++)
        putchar(loud ? toupper(*letter) : *letter);
    printf(" %s", result->name);
    if (result->repeat > 0)
        printf(" (run %" JSON_INTEGER_FORMAT ")", result->repeat + 1);
    printf("%s%s", result->emulated ? " [emulated]" : "", verdict_remarks[result->verdict]);
}

static void print_rules(const json_t *ids)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const struct rule *rule = find_rule(text_item(ids, i));
        print_line(stdout, "  rule   %s  %s", text_item(ids, i), rule ? rule->text : "");
    }
}

static void print_steps(const json_t *steps)
{
    size_t count = json_array_size(steps);
    size_t first = count > STEP_LINES ? count - STEP_LINES : 0;
    if (first > 0)
        printf("  steps  (%zu earlier ones are in the results)\n", first);
    for (size_t i = first; i < count; i++)
        print_line(stdout, "  %-7s%s", i == 0 ? "steps" : "", text_item(steps, i));
}

static void print_details(const struct result *result, enum log_extent extent)
{
    const json_t *record = result->record;
    print_last_lines(stdout, "  ", result->reason, SIZE_MAX);
    if (result->suite_error)
        puts("  This is a fault of handoff or of the system under it, not of the driver.");
    else if (is_failure(result->status))
        print_rules(json_object_get(record, "rules"));
    print_steps(json_object_get(record, "steps"));
    print_last_lines(stdout, "  log    ", text_field(record, "log"),
                     extent == LOG_WHOLE ? SIZE_MAX : LOG_LINES);
    print_line(stdout, "  rerun  %s", text_field(record, "rerun"));
    if (*text_field(record, "hint"))
        print_line(stdout, "  hint   %s", text_field(record, "hint"));
}

void console_show(const struct result *result, enum log_extent extent)
{
    bool loud = verdict_fails_run(result->verdict) || result->suite_error;
    bool routine = !loud && (result->status == STATUS_PASS || result->status == STATUS_SKIP);
    if (routine && on_terminal())
        return;

    console_clear_progress();
    print_heading(result, loud);
    if (!loud && result->status != STATUS_SKIP && *result->reason)
        print_text(stdout, ": %s", result->reason);
    putchar('\n');
    if (loud) {
        print_details(result, extent);
        putchar('\n');
    }
    fflush(stdout);
}

void console_progress(const struct tally *tally, size_t planned)
{
    if (!on_terminal())
        return;
    printf("\r%zu of %zu: %zu pass, %zu skip, %zu unexpected\033[K", tally->total, planned,
           tally->statuses[STATUS_PASS], tally->statuses[STATUS_SKIP], tally->unexpected);
    fflush(stdout);
}

void console_clear_progress(void)
{
    if (on_terminal())
        fputs("\r\033[K", stdout);
}
