#include "orchestrator/machine/drivers.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/printing.h"
#include "orchestrator/machine/icd.h"

#define INDENT "          "

enum {
    LOG_LINES = 6
};

static const struct {
    const char *variable, *folder, *packages;
} loaders[API_COUNT] = {
    {"OCL_ICD_VENDORS", ICD_FOLDER, "pocl-opencl-icd"},
    {"VK_DRIVER_FILES", "/usr/share/vulkan/icd.d", "mesa-vulkan-drivers"},
};

void print_probe_log(FILE *out, const struct probe *probe)
{
    print_last_lines(out, INDENT "log: ", probe->log ? probe->log : "", LOG_LINES);
}

/* Finds what dlerror() said, which reads "LIBRARY: cause". Returns how many it printed. */
static size_t print_load_errors(FILE *out, enum api api, const char *log)
{
    regex_t dlerror_text;
    if (!log || regcomp(&dlerror_text, "[^ '\"]+\\.so[.0-9]*: [^'\"]+", REG_EXTENDED | REG_NEWLINE))
        return 0;

    size_t printed = 0;
    regmatch_t match;
    for (const char *rest = log; regexec(&dlerror_text, rest, 1, &match, 0) == 0;
         rest += match.rm_eo) {
        const char *error = rest + match.rm_so;
        int length = match.rm_eo - match.rm_so;
        if (memmem(log, error - log, error, length))
            continue;
        print_line(out, "%-10sa library did not load: %.*s", api_titles[api], length, error);
        printed++;
    }
    regfree(&dlerror_text);
    return printed;
}

static void print_where_drivers_come_from(FILE *out, enum api api)
{
    const char *chosen = getenv(loaders[api].variable);
    if (chosen)
        print_line(out, INDENT "drivers come from %s=%s; check it, or unset it",
                   loaders[api].variable, chosen);
    else
        fprintf(out, INDENT "drivers are listed in %s; %s selects one of them\n",
                loaders[api].folder, loaders[api].variable);
}

void print_driver_trouble(FILE *out, enum api api, const struct probe *probe)
{
    if (print_load_errors(out, api, probe->log))
        fputs(INDENT "reinstall its package, or run ldd on it to see what it lacks\n", out);
    if (json_array_size(probe->devices) > 0)
        return;

    if (is_failure(probe->outcome.status)) {
        print_line(out, "%-10sa driver failed when asked for its devices: %s", api_titles[api],
                   probe->outcome.reason);
        print_probe_log(out, probe);
    } else {
        fprintf(out, "%-10sno device; install your GPU's driver, or a CPU one (Debian: %s)\n",
                api_titles[api], loaders[api].packages);
    }
    print_where_drivers_come_from(out, api);
}
