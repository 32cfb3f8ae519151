#include "orchestrator/results/name_pattern.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"

/* regcomp() makes a copy for every repetition, so nested counts can take all memory. */
enum {
    COPY_LIMIT = 256
};

static bool repeats_too_much(const char *text)
{
    double copies = 1, count = 1;
    for (const char *at = text; *at; at++) {
        if (*at == '{' || *at == ',')
            count = fmax(*at == ',' ? count : 1, (double)strtoul(at + 1, NULL, 10) + 1);
        else if (*at == '}')
            copies *= count;
        else if (strchr("+*?", *at) && at > text && strchr("+*?})", at[-1]))
            copies *= 2;
    }
    return copies > COPY_LIMIT;
}

/* POSIX has no \d, and no escapes inside brackets. NULL if it has no equivalent. */
static const char *posix_escape(char escaped, bool in_brackets, char spare[static 3])
{
    if (escaped == 'd')
        return in_brackets ? "0-9" : "[0-9]";
    if (in_brackets)
        return escaped == 'w'   ? "[:alnum:]_"
               : escaped == '-' ? "[.-.]"
               : escaped == '.' ? "."
                                : NULL;
    if (isalnum((unsigned char)escaped) && !strchr("wWsSbB", escaped))
        return NULL;
    memcpy(spare, (char[]){'\\', escaped, '\0'}, 3);
    return spare;
}

static bool translate(const char *text, char *out, struct problem *problem)
{
    int brackets = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && at[1]) {
            char spare[3];
            const char *replacement = posix_escape(*++at, brackets > 0, spare);
            if (!replacement)
                return complain(problem, "\\%c is not supported here", *at);
            out = stpcpy(out, replacement);
            continue;
        }
        *out++ = *at;
        if (brackets == 0 && strncmp(at, "(?:", 3) == 0)
            at += 2;
        else if (*at == '[')
            brackets++;
        else if (*at == ']' && brackets > 0)
            brackets--;
    }
    return true;
}

static bool compile(regex_t *pattern, const char *posix, struct problem *problem)
{
    int error = regcomp(pattern, posix, REG_EXTENDED | REG_NOSUB);
    if (error)
        regerror(error, pattern, problem->text, sizeof problem->text);
    return !error;
}

bool name_pattern_compile(regex_t *pattern, const char *text, struct problem *problem)
{
    if (repeats_too_much(text))
        return complain(problem, "its repetition counts multiply to more than %d", COPY_LIMIT);
    char *posix = must_alloc(strlen(text) * strlen("[:alnum:]_") + 1);
    bool ok = translate(text, posix, problem) && compile(pattern, posix, problem);
    free(posix);
    return ok;
}
