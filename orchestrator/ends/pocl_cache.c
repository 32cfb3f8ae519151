#include "orchestrator/ends/pocl_cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "shared/files.h"
#include "shared/printing.h"

static const uint64_t room_for_a_build = MiB(4);

static char *cache_folder(void)
{
    const char *own = getenv("POCL_CACHE_DIR"), *xdg = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (own)
        return format_text("%s", own);
    if (xdg && *xdg)
        return format_text("%s/pocl/kcache", xdg);
    return home ? format_text("%s/.cache/pocl/kcache", home) : format_text("/tmp/pocl/kcache");
}

/* PoCL has tried to make the folder already, so this only learns why it could not. */
static bool is_usable(const char *folder, struct problem *problem)
{
    if (!make_folder(folder, problem))
        return false;
    struct statvfs disk;
    if (access(folder, W_OK) != 0 || statvfs(folder, &disk) != 0)
        return complain(problem, "cannot write to %s: %s", folder, strerror(errno));
    bool full = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < room_for_a_build;
    return !full || complain(problem, "the disk of %s is full", folder);
}

const char *pocl_cache_trouble(void)
{
    static struct problem trouble;
    struct problem cause;
    char *folder = cache_folder();
    bool usable = is_usable(folder, &cause);
    free(folder);
    if (usable)
        return NULL;
    complain(&trouble,
             "PoCL has no cache: %.500s; set POCL_CACHE_DIR to a folder that you can write",
             cause.text);
    return trouble.text;
}
