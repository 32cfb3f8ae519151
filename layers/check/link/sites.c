/* Backtraces. Each goes to the judge once, and is a number from then on. */
#include "layers/check/link/sites.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "layers/check/link/link.h"

enum {
    MOST_FRAMES = 16,
    MOST_RECENT = 32,
};

struct site {
    const char *call;
    void *frames[MOST_FRAMES];
    uint32_t number;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the rest */
static void *tree;
static struct site **sites; /* site n is at n - 1 */
static uint32_t site_count;

static int compare_sites(const void *left, const void *right)
{
    return memcmp(left, right, offsetof(struct site, number));
}

/* NULL for the checker's own code. */
static const struct link_map *module_of(const void *address)
{
    Dl_info info;
    struct link_map *module;
    if (!address || !dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP))
        return NULL;
    return strstr(module->l_name, "/libhandoff_check") ? NULL : module;
}

static void describe(const struct site *site)
{
    char program[PATH_MAX] = "", *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    fputs(site->call, out);
    bool named = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    for (size_t i = 0; i < MOST_FRAMES; i++) {
        const struct link_map *module = module_of(site->frames[i]);
        /* One byte back from a return address is inside the call. */
        if (module)
            fprintf(out, "\n%s+%#zx", *module->l_name || !named ? module->l_name : program,
                    (size_t)((uintptr_t)site->frames[i] - module->l_addr - 1));
    }
    fclose(out);
    handoff_attach((struct event){EVENT_SITE, .site = site->number}, text, size, -1);
    free(text);
}

static uint32_t number_of(struct site here)
{
    pthread_mutex_lock(&lock);
    struct site **known = tfind(&here, &tree, compare_sites);
    here.number = known ? (*known)->number : ++site_count;
    if (!known) {
        sites = handoff_allocate(sites, site_count * sizeof *sites);
        sites[site_count - 1] = memcpy(handoff_allocate(NULL, sizeof here), &here, sizeof here);
        tsearch(sites[site_count - 1], &tree, compare_sites);
    }
    pthread_mutex_unlock(&lock);

    /* Outside the lock, since this takes the dynamic linker's. */
    if (!known)
        describe(&here);
    return here.number;
}

/*
 * Unwinding takes longer than many a call. A thread that is as deep in its stack as it was before,
 * and has the same return addresses in the same places, is at the same site.
 */
struct recent {
    struct site site;
    const void *depth;
    void *const *places[MOST_FRAMES];
    size_t count;
};

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context, void *data)
{
    struct recent *recent = data;
    void *address = (void *)_Unwind_GetIP(context);
    void *const *place = (void *const *)_Unwind_GetCFA(context) - 1;
    /* The first is handoff_site() itself, whose callee's frame does not last. */
    if ((const void *)place < recent->depth)
        return _URC_NO_REASON;
    if (!address)
        return _URC_END_OF_STACK;
    recent->places[recent->count] = place;
    recent->site.frames[recent->count++] = address;
    return recent->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool is_here(const struct recent *recent, const char *call, const void *depth)
{
    if (recent->depth != depth || recent->site.call != call)
        return false;
    for (size_t i = 0; i < recent->count; i++)
        if (*recent->places[i] != recent->site.frames[i])
            return false;
    return true;
}

static _Thread_local struct recent recents[MOST_RECENT];
static _Thread_local unsigned oldest;

uint32_t handoff_site(const char *call)
{
    const void *depth = __builtin_frame_address(0);
    for (const struct recent *recent = recents; recent < recents + MOST_RECENT; recent++)
        if (is_here(recent, call, depth))
            return recent->site.number;
    struct recent here = {{call}, depth};
    _Unwind_Backtrace(take_frame, &here);
    here.site.number = number_of(here.site);
    recents[oldest++ % MOST_RECENT] = here;
    return here.site.number;
}

bool site_passes_through(uint32_t site, const void *address)
{
    pthread_mutex_lock(&lock);
    const struct site *known = sites[site - 1];
    pthread_mutex_unlock(&lock);

    const struct link_map *module = module_of(address);
    for (size_t i = 0; module && i < MOST_FRAMES; i++)
        if (module_of(known->frames[i]) == module)
            return true;
    return false;
}
