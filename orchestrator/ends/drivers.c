#include "orchestrator/ends/drivers.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "shared/printing.h"

#define INDENT "          "

enum {
    LOG_LINES = 6
};

void print_probe_log(FILE *out, const struct probe *probe)
{
    print_last_lines(out, INDENT "log: ", probe->log ? probe->log : "", LOG_LINES);
}

/* Finds what dlerror() said, which reads "LIBRARY: cause". NULL if the log has no such text. */
static const char *find_load_error(const char *log, int *length)
{
    regex_t dlerror_text;
    if (!log || regcomp(&dlerror_text, "[^ '\"]+\\.so[.0-9]*: [^'\"]+", REG_EXTENDED | REG_NEWLINE))
        return NULL;
    regmatch_t match = {0};
    bool found = regexec(&dlerror_text, log, 1, &match, 0) == 0;
    regfree(&dlerror_text);
    *length = match.rm_eo - match.rm_so;
    return found ? log + match.rm_so : NULL;
}

static char *explain_empty_probe(enum api api, const struct probe *probe)
{
    if (is_failure(probe->outcome.status))
        return format_text("%s %s driver failed when it was probed",
                           strchr("AEIOU", *api_titles[api]) ? "an" : "a", api_titles[api]);
    if (probe->obstacle)
        return format_text("there is no %s device; %s", api_titles[api], probe->obstacle);
    int length;
    const char *error = find_load_error(probe->log, &length);
    if (error)
        return format_text("there is no %s device; a library did not load: %.*s", api_titles[api],
                           length, error);
    return format_text("there is no %s device", api_titles[api]);
}

char *explain_absence(const struct end *end)
{
    char *cause = explain_empty_probe(end->api, end->probe);
    const char *side = end_side_name(end);
    if (!side)
        return cause;
    char *whole = format_text("on the %s's side, %s", side, cause);
    free(cause);
    return whole;
}

/* Returns how many it printed. */
static size_t print_load_errors(FILE *out, enum api api, const char *log)
{
    size_t printed = 0;
    int length;
    for (const char *error = log; (error = find_load_error(error, &length)); error += length) {
        if (memmem(log, error - log, error, length))
            continue;
        print_line(out, "%-10sa library did not load: %.*s", api_titles[api], length, error);
        printed++;
    }
    return printed;
}

static void print_where_drivers_come_from(FILE *out, const struct end *end)
{
    enum api api = end->api;
    const char *chosen = getenv(api_traits[api].driver_variable);
    if (end->launcher.wrap)
        fprintf(out, INDENT "drivers come from what the wrapper leaves in %s, or else in %s\n",
                api_traits[api].driver_variable, api_traits[api].driver_folder);
    else if (chosen)
        print_line(out, INDENT "drivers come from %s=%s; check it, or unset it",
                   api_traits[api].driver_variable, chosen);
    else
        fprintf(out, INDENT "drivers are listed in %s; %s selects one of them\n",
                api_traits[api].driver_folder, api_traits[api].driver_variable);
}

void print_driver_trouble(FILE *out, const struct end *end)
{
    enum api api = end->api;
    const struct probe *probe = end->probe;
    bool unloaded = print_load_errors(out, api, probe->log) > 0;
    if (probe->obstacle) {
        print_line(out, "%-10sno device; %s", api_titles[api], probe->obstacle);
        return;
    }
    if (unloaded)
        fputs(INDENT "reinstall its package, or run ldd on it to see what it lacks\n", out);
    if (json_array_size(probe->devices) > 0)
        return;

    if (is_failure(probe->outcome.status)) {
        print_line(out, "%-10sa driver failed when asked for its devices: %s", api_titles[api],
                   probe->outcome.reason);
        print_probe_log(out, probe);
    } else {
        fprintf(out, "%-10sno device; install your GPU's driver, or a CPU one (Debian: %s)\n",
                api_titles[api], api_traits[api].cpu_driver_package);
    }
    print_where_drivers_come_from(out, end);
}
