#include "orchestrator/run/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/exit_status.h"
#include "shared/printing.h"

#define PARENT "handoff-results"
#define LATEST PARENT "/latest"

/* Returns false if it exists. */
static bool claim_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST)
        give_up("cannot make %s: %s; choose another place with --output", path, strerror(errno));
    return false;
}

char *default_output_folder(bool resume)
{
    char latest[NAME_MAX + 1] = "";
    if (readlink(LATEST, latest, NAME_MAX) > 0 && resume)
        return format_text(PARENT "/%s", latest);

    claim_folder(PARENT);
    /* mkdir() decides between runs that start together. */
    for (unsigned long number = strtoul(latest, NULL, 10) + 1;; number++) {
        char *folder = format_text(PARENT "/%lu", number);
        if (claim_folder(folder)) {
            unlink(LATEST);
            if (symlink(basename(folder), LATEST) != 0 && errno != EEXIST)
                print_line(stderr, "handoff: cannot link " LATEST ": %s", strerror(errno));
            return folder;
        }
        free(folder);
    }
}
