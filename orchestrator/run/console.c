#include "orchestrator/run/console.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shared/fields.h"
#include "shared/printing.h"

bool console_is_terminal(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

/* What fails the run is in capitals, so that it stands out in a log. */
void console_heading(const struct result *result)
{
    bool loud = verdict_fails_run(result->verdict);
    for (const char *letter = status_names[result->status]; *letter; letter++)
        putchar(loud ? toupper(*letter) : *letter);
    printf(" %s", result->name);
    if (result->repeat > 0)
        printf(" (run %" JSON_INTEGER_FORMAT ")", result->repeat + 1);
    printf("%s%s", result->emulated ? " [emulated]" : "", verdict_remarks[result->verdict]);
}

void console_show(const struct result *result, bool new_cause)
{
    bool loud = verdict_fails_run(result->verdict);
    bool routine = !loud && (result->status == STATUS_PASS || result->status == STATUS_SKIP);
    bool repetition = loud && is_failure(result->status) && !new_cause;
    if ((routine || repetition) && console_is_terminal())
        return;

    console_clear_progress();
    console_heading(result);
    if (!loud && result->status != STATUS_SKIP && *result->reason)
        print_text(stdout, ": %s", result->reason);
    putchar('\n');
    if (loud && !repetition)
        print_last_lines(stdout, "  ", result->reason, SIZE_MAX);
    if (loud && !is_failure(result->status) && *text_field(result->record, "rerun"))
        print_line(stdout, "  rerun  %s", text_field(result->record, "rerun"));
    fflush(stdout);
}

void console_progress(const struct tally *tally, size_t planned)
{
    if (!console_is_terminal())
        return;
    printf("\r%zu of %zu: %zu pass, %zu skip, %zu unexpected\033[K", tally->total, planned,
           tally->statuses[STATUS_PASS], tally->statuses[STATUS_SKIP], tally->unexpected);
    fflush(stdout);
}

void console_clear_progress(void)
{
    if (console_is_terminal())
        fputs("\r\033[K", stdout);
}
