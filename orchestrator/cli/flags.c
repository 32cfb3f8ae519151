#include "orchestrator/cli/flags.h"

#include <bsd/stdlib.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

enum {
    FIRST_CODE = 256, /* getopt_long's code for flags[0], above those of short options */
    HELP_COLUMN = 27,
};

void flag_switch(const struct flag *flag, const char *text)
{
    (void)text;
    *(bool *)flag->target = true;
}

void flag_text(const struct flag *flag, const char *text)
{
    *(const char **)flag->target = text;
}

void flag_count(const struct flag *flag, const char *text)
{
    const char *error;
    *(uint32_t *)flag->target = (uint32_t)strtonum(text, 1, flag->limit, &error);
    if (error)
        give_up("--%s takes a whole number from 1 to %" PRIu32 ", not '%s'", flag->name,
                flag->limit, text);
}

void flag_seconds(const struct flag *flag, const char *text)
{
    const int longest = 86400;
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= longest))
        give_up("--%s takes seconds, above 0 and at most %d, not '%s'", flag->name, longest, text);
    *(double *)flag->target = seconds;
}

void flag_words(const struct flag *flag, const char *text)
{
    struct words *words = flag->target;
    words->items = reallocarray(words->items, words->count + 1, sizeof *words->items);
    if (!words->items)
        suite_error("no host memory for --%s", flag->name);
    words->items[words->count++] = text;
}

static const struct flag *flags_of(const struct syntax *syntax)
{
    static const struct flag none[] = {{0}};
    return syntax->flags ? syntax->flags : none;
}

static _Noreturn void show_help(const char *command, const struct syntax *syntax)
{
    printf("usage: handoff %s [FLAG...]%s%s\n\n%s\n\n", command, syntax->operands ? " " : "",
           syntax->operands ? syntax->operands : "", syntax->summary);
    for (const struct flag *flag = flags_of(syntax); flag->name; flag++) {
        int width = printf("  --%s %s", flag->name, flag->value ? flag->value : "");
        printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", flag->help);
    }
    printf("%-*s%s\n", HELP_COLUMN, "  --help", "show this text");
    exit(EXIT_AS_EXPECTED);
}

static _Noreturn void reject_unknown(char **argv, const struct option *known)
{
    char *choices = NULL;
    for (; known->name; known++) {
        char dashed[64];
        snprintf(dashed, sizeof dashed, "--%s", known->name);
        append_choice(&choices, dashed);
    }
    char letter[] = {'-', (char)optopt, '\0'};
    give_up("%s has no flag '%s'; its flags are %s", argv[0], optopt ? letter : argv[optind - 1],
            choices);
}

/* As in `--output $UNSET --resume`. The form --output=--resume remains for those who mean it. */
static bool took_next_flag(char **argv)
{
    return optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0;
}

static void take_flag(int code, char **argv, const struct syntax *syntax,
                      const struct option *known)
{
    if (code == 'h' || (code == '?' && optopt == 'h'))
        show_help(argv[0], syntax);
    if (code == '?' && optopt < FIRST_CODE)
        reject_unknown(argv, known);

    const struct flag *flag = &flags_of(syntax)[(code < FIRST_CODE ? optopt : code) - FIRST_CODE];
    if (code == '?')
        give_up("--%s takes no value", flag->name);
    if (code == ':' || (flag->value && (!*optarg || took_next_flag(argv))))
        give_up("--%s needs a value: %s", flag->name, flag->help);
    flag->parse(flag, optarg);
}

struct words parse_flags(int argc, char **argv, const struct syntax *syntax)
{
    struct option known[MAX_FLAGS + 2] = {0};
    int count = 0;
    for (const struct flag *flag = flags_of(syntax); flag->name; flag++, count++)
        known[count] = (struct option){flag->name, flag->value != NULL, NULL, FIRST_CODE + count};
    known[count] = (struct option){"help", no_argument, NULL, 'h'};

    const char *letters = syntax->operands_end_flags ? "+:h" : ":h";
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;)
        take_flag(code, argv, syntax, known);

    if (!syntax->operands && optind < argc)
        give_up("%s takes only flags, not '%s'", argv[0], argv[optind]);
    return (struct words){(const char **)argv + optind, argc - optind};
}
